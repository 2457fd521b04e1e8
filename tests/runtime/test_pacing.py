"""Dynamic resolution, and frames on demand."""

import json

import numpy as np
import pytest

import frameloom
from frameloom.gpu.timings import PassTiming, Timings
from frameloom.graph.nodes.ports import Socket
from frameloom.passes.temporal.upscale import Upscale
from frameloom.runtime.queries import gpu_counters, pick
from frameloom.runtime.resolution import ResolutionController
from support.everything import rich_model
from support.graphs import changed, draw, frame, names, plan_of, played, shared_engine
from support.models import Model, flat

SIZE = (96, 64)


def catmull_rom(picture, size):
    """Keys 1981 with a = -1/2, held within the nearest four texels."""
    taps = []
    for axis, side in enumerate(size[::-1]):
        places = (np.arange(side) + 0.5) * picture.shape[axis] / side - 0.5
        near = np.floor(places)[:, None] + np.arange(-1, 3)
        x = np.abs(near - places[:, None])
        weights = np.where(x < 1, 1.5 * x**3 - 2.5 * x**2 + 1, -0.5 * x**3 + 2.5 * x**2 - 4 * x + 2)
        taps.append((np.clip(near, 0, picture.shape[axis] - 1).astype(int), weights))
    (rows, down), (columns, across) = taps
    around = picture[rows[:, None, :, None], columns[None, :, None, :]]
    inner = around[:, :, 1:3, 1:3]
    return np.clip(np.einsum("yxijc,yi,xj->yxc", around, down, across), inner.min(axis=(2, 3)), inner.max(axis=(2, 3)))


@pytest.mark.parametrize("rasteriser", ["hardware", "compute"])
def test_a_scaled_frame_is_a_smaller_frame_enlarged(tmp_path, rasteriser):
    document = frame(rich_model().floor().write(tmp_path / "all.gltf"), visibility__rasteriser=rasteriser)
    document = changed(document, culling__occlusion="on", cascades__size=256)
    draw(changed(document, upscale__scale=0.9, daylight__hour=9), size=SIZE, port="upscale.color")  # leaves a border
    scaled = draw(changed(document, upscale__scale=0.75), size=SIZE, port="upscale.color")
    assert gpu_counters(shared_engine())["scale"] == 0.75
    small = draw(document, size=(72, 48), port="taa.color")
    assert np.allclose(scaled, catmull_rom(small, SIZE), rtol=0.004, atol=0.001)


def test_depth_and_picking_follow_the_scale(small_scene):
    engine, seen = shared_engine(), []
    for scale in (1, 0.5):
        depth = draw(frame(small_scene, upscale__scale=scale, taa__bypass=True), size=SIZE, port="upscale.depth")
        seen.append((depth[..., 0], [pick(engine, x, 0.5) is None for x in (0.02, 0.5, 0.98)]))
    assert np.median(np.abs(seen[0][0] / seen[1][0] - 1)[seen[0][0] < 1e9]) < 0.03
    assert seen[0][1] == seen[1][1] == [True, False, True]


def test_a_step_in_scale_builds_nothing_and_keeps_the_history(tmp_path):
    tilted = Model().square(flat([1, 1, 1]), rotation=[0, 0, 0.1, 0.995]).head_on(1.5).write(tmp_path / "tilted.gltf")
    document = frame(tilted, upscale__scale=0.75, daylight__bypass=True, taa__feedback=0.98)
    steps = [document] * 8 + [changed(document, upscale__scale=scale) for scale in (1, 0.625)]
    engine = shared_engine()
    played(steps[:1], SIZE)
    program, objects = engine.executor.programs[0], set(map(id, engine.executor.pool._objects.values()))
    for number, step in enumerate(steps):
        engine.load(step, engine.settings(size=SIZE, output_format="rgba32float"))
        engine.draw(number / 60, 0)
    assert engine.executor.programs[0] is program
    assert set(map(id, engine.executor.pool._objects.values())) == objects
    kept, settled, fresh = (
        engine.read(),
        draw(steps[-1], size=SIZE, linear=True),
        played([changed(steps[-1], taa__feedback=0.9)], SIZE)[0],
    )
    edges = np.abs(fresh - settled).max(axis=2) > 0.05
    assert edges.sum() > 50
    assert np.abs(kept - settled)[edges].mean() < 0.7 * np.abs(fresh - settled)[edges].mean()


def test_unused_it_runs_no_pass_and_a_wire_around_it_is_warned_of(small_scene):
    assert "upscale" not in names(plan_of(frame(small_scene)))
    around = frame(small_scene, upscale__scale=0.5).with_wire(Socket("visibility", "depth"), Socket("input", "depth"))
    plan = plan_of(around)
    assert plan.scaler is None
    assert "'input' reads visibility.depth" in plan.hints.warnings[0]


@pytest.mark.parametrize(("full_ms", "expected"), [(5, (1, 1)), (16, (0.55, 0.69)), (200, (0.5, 0.5))])
def test_the_governor_finds_the_budget_and_stays_there(full_ms, expected):
    """Timings arrive two frames late, and 1 ms of a frame does not shrink."""
    governor, node, scales = ResolutionController(), Upscale(budget=8), []
    for number in range(120):
        passes = (PassTiming("", (), 0, 0),) * 10
        late = Timings(number - 2, 1 + (full_ms - 1) * scales[number - 2] ** 2, 0, passes) if number > 1 else None
        scales.append(governor.scale_for(node, late, number, 10))
    assert len(set(scales[30:])) == 1
    assert expected[0] <= scales[-1] <= expected[1]


def test_a_budget_steers_a_renderer_down_and_up_again():
    renderer = frameloom.Renderer("standard", (48, 32), scene="town")
    for name, value in (("scene.blocks", 1), ("cascades.bypass", True), ("upscale.least", 0.75)):
        renderer.set(name, value)
    for budget, frames, expected in ((0.001, range(6), 0.75), (10_000, range(6, 26), 1)):
        renderer.set("upscale.budget", budget)
        for number in frames:
            renderer.submit(number / 60)
            renderer.flush()
        assert renderer.counters()["scale"] == expected


def test_a_frame_is_needed_exactly_when_it_would_run_a_pass(small_scene, tmp_path):
    log = tmp_path / "frames.jsonl"
    renderer = frameloom.Renderer("tape_rewind", (32, 18), scene=small_scene, statistics=log)
    for name, value in ("tape.strength", 0), ("sky_shadows.size", 96), ("sky_shadows.count", 8), ("cascades.size", 256):
        renderer.set(name, value)
    edits = {10: ("camera.fov", 40.0), 12: ("tape.strength", 1), 14: ("tape.strength", 0), 16: ("daylight.hour", 16.01)}
    needed = []
    for number in range(52):
        if number in edits:
            renderer.set(*edits[number])
        needed.append(renderer.needs_frame(number / 60))
        assert renderer.needs_frame(number / 60) == needed[-1]
        renderer.submit(number / 60)
    renderer.flush()
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [line["frame"] for line in lines] == list(range(52))
    assert needed == [line["ran"] > 0 for line in lines]
    assert np.flatnonzero(np.diff(needed)).tolist() == [7, 11, 14, 15, 48]
    assert all(len(line["passes"]) == line["ran"] <= 2 for line in lines[12:15])
    assert lines[0]["gpu_ms"] > 0 == lines[9]["gpu_ms"]


def test_statistics_that_cannot_be_written_are_refused_at_once(tmp_path):
    with pytest.raises(frameloom.FrameloomError, match="cannot write"):
        frameloom.Renderer("standard", statistics=tmp_path / "none" / "frames.jsonl")
