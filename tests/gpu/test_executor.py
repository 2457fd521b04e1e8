import gc
import time
from dataclasses import replace

import numpy as np
import pytest
import wgpu

import frameloom
from frameloom.errors import GpuError
from frameloom.gpu.device import open_device
from frameloom.graph.compiler.plan import Plan
from frameloom.graph.formats import presets
from frameloom.runtime.engine import Engine
from support.graphs import chain, changed, difference, draw, frame, seen_from, shared_engine
from support.models import FACING_UP, Model

GREY = np.full((8, 8, 3), 0.5, np.float32)


@pytest.fixture
def engine(own_pipelines):
    return Engine(open_device())


@pytest.fixture
def created(monkeypatch, own_pipelines):
    """Every GPU object made from now on, but for the one command encoder of each submit."""
    made = []
    device_type = type(open_device())
    for owner, name in [(device_type, name) for name in dir(device_type) if name.startswith("create_")] + [
        (type(open_device().create_texture(size=(1, 1, 1), format="r8unorm", usage="COPY_DST")), "create_view")
    ]:
        if name != "create_command_encoder":
            original = getattr(owner, name)
            monkeypatch.setattr(owner, name, lambda *a, _f=original, _n=name, **k: made.append(_n) or _f(*a, **k))
    return made


def ran(engine, document, settings, time=0.0):
    engine.load(document, settings)
    timings = engine.draw_and_wait(time, 0, everything=False)
    return [step.name for step in timings.passes] if timings else []


def test_sharing_textures_changes_no_pixel(small_scene):
    document = presets.with_scene(chain("exposure", "vignette", "tone", "tape"), small_scene)
    shared, apart = (draw(document, fuse=False, share_textures=share) for share in (True, False))
    assert np.array_equal(shared, apart)
    assert shared[..., :3].std() > 10


def test_sizes_from_a_uniform_change_no_pixel(small_scene):
    """A GPU's passes work their sizes out, and a CPU adapter's ask the textures. Odd sides are rounded up."""
    document, engine, pictures = frame(small_scene, upscale__scale=0.8), shared_engine(), []
    for is_cpu in (True, False):
        engine.load(document, replace(engine.settings(size=(63, 35)), is_cpu=is_cpu))
        engine.settle(0, 0)
        pictures.append(engine.read().copy())
        assert any("u.output_size" in step.shader.source.text for step in engine.plan.passes) != is_cpu
    assert np.array_equal(*pictures)


def test_fusing_changes_no_pixel_by_more_than_one_step(small_scene):
    document = frame(small_scene, exposure__stops=0.5)
    assert difference(draw(document), draw(document, fuse=False)).max() <= 1


def test_steady_frames_and_sliders_create_no_gpu_object(created):
    renderer = frameloom.Renderer(changed(presets.load("tape_rewind"), cascades__size=256), (48, 27))
    renderer.submit(0)
    assert "create_compute_pipeline" in created
    created.clear()
    for step, strength in enumerate([1, 0.5, 0, 0, 0.2, 1]):
        renderer.set("tape.strength", strength)
        renderer.set("daylight.hour", 12 + step)
        renderer.set("tone.curve", ["aces", "agx"][step % 2])
        renderer.submit(step / 60)
        renderer.timings()
    assert created == []


def test_a_ramp_that_starts_at_zero_builds_nothing(created, photo):
    renderer = frameloom.Renderer(chain({"type": "tape", "strength": 0}), plate=photo)
    renderer.submit()
    created.clear()
    renderer.set("tape.strength", 1)
    renderer.submit()
    assert created == []
    assert not np.array_equal(renderer.read(), photo)


def test_only_what_an_edit_reaches_is_run(engine, small_scene):
    document, settings = frame(small_scene), engine.settings(size=(32, 18))
    finish = "exposure + tone + vignette + output"
    draw(document, size=(32, 18), engine=engine)
    assert ran(engine, document, settings, time=5) == []
    document = changed(document, vignette__strength=1)
    assert ran(engine, document, settings) == [finish]
    assert ran(engine, changed(document, tone__bypass=True), settings) == ["exposure + vignette + output"]

    document = changed(document, taa__bypass=True, ssr__bypass=True)
    draw(document, size=(32, 18), engine=engine)
    # The output has taken the memory of the occlusion, which is therefore upsampled again.
    assert ran(engine, changed(document, camera__ev100=12), settings) == ["occlusion upsample", "lit", finish]
    assert "visibility" not in ran(engine, changed(document, daylight__hour=9), settings)


def test_shadow_maps_are_kept_while_only_the_jitter_moves(engine, small_scene):
    document, settings = frame(small_scene), engine.settings(size=(32, 18))
    first, second = (set(ran(engine, document, settings)) for _ in range(2))
    assert {name.split()[0] for name in first - second} == {"cascades", "daylight"}
    assert not any(name.startswith(("cascades", "daylight")) for name in second)


def test_resizing_a_lamps_shadow_maps_redraws_what_reads_them(tmp_path):
    model = Model().floor().square(rotation=FACING_UP, scale=[0.2] * 3, translation=[0, 0.5, 0])
    scene = model.lamp({"type": "point", "intensity": 5000}, translation=[0, 1, 0]).write(tmp_path / "a.gltf")
    document = frame(scene, **seen_from([0, 2, 2]))
    coarse, fine = (draw(changed(document, lights__shadow_size=side), port="lit.color") for side in (64, 512))
    assert not np.array_equal(coarse, fine)


def test_history_settles_and_a_cut_forgets_it(engine, test_nodes):
    settled = draw(chain("trail"), GREY, linear=True, engine=engine)[0, 0, 0]
    assert settled == 0.5 * (1 - 0.5**5)  # the first frame, the first with history, and three to settle
    assert engine.draw(0, 0) == 0
    engine.draw(10, 0)
    assert engine.read()[0, 0, 0] == 0.25


def test_a_failed_compile_names_its_line_and_keeps_the_last_plan(engine, test_nodes):
    before = draw(chain("vignette"), GREY, engine=engine)
    with pytest.raises(GpuError, match=r"inline \(from broken\), line 5.*no_such_name"):
        draw(chain("broken"), GREY, engine=engine)
    engine.draw(0, 0, everything=True)
    assert np.array_equal(engine.read(), before)


def test_memory_levels_off_over_resizes_and_preset_switches(engine, photo):
    documents = chain("tone", "tape"), chain("vignette")

    def live_objects():
        gc.collect()
        return wgpu.diagnostics.object_counts.get_dict()["total"]["count"], engine.executor.pool.bytes

    counts = []
    for step in range(201):
        draw(documents[step % 2], photo, size=(1 + step % 50, 1 + step % 25), engine=engine)
        counts += [live_objects()] if step in (50, 200) else []
    assert counts[1][0] <= counts[0][0]
    assert counts[1][1] == counts[0][1]


def test_timings_match_the_clock_and_land_in_the_right_row(engine, test_nodes):
    heavy = [{"type": "heavy", "id": name} for name in "abc"]
    side = 128 if engine.adapter.is_cpu else 1024
    document, plate = chain(*heavy), np.full((side, side, 3), 0.5, np.float32)
    draw(document, plate, engine=engine)
    for planted in "abc":
        rounds = 1500 if engine.adapter.is_cpu else 60000
        draw(changed(document, **{f"{planted}__rounds": rounds}), plate, engine=engine)
        shares = []
        for _ in range(5):  # the best of several, as a busy machine only ever adds to the clock
            started = time.perf_counter()
            timings = engine.draw_and_wait(0, 0, everything=True)
            clock_ms = 1000 * (time.perf_counter() - started)
            shares.append({step.name: step.ms for step in timings.passes}[planted] / clock_ms)
            assert timings.gpu_ms <= clock_ms
        assert max(shares) > 0.75


def test_timestamps_inside_a_pass_or_around_it_change_no_pixel(engine, small_scene, monkeypatch):
    """Lavapipe is timed in a way of its own, so the ways of real GPUs are forced here."""
    expected, timer = draw(frame(small_scene), engine=engine), engine.executor._timer
    monkeypatch.setattr(timer, "_fence", None)
    for inside in {timer._inside_passes, False}:
        monkeypatch.setattr(timer, "_inside_passes", inside)
        draw(frame(small_scene, daylight__hour=9), engine=engine)
        assert np.array_equal(draw(frame(small_scene), engine=engine), expected)


def test_a_delay_on_the_cpu_is_not_charged_to_the_gpu(engine, monkeypatch):
    draw(chain("vignette"), GREY, engine=engine)
    idle_passes = Plan.idle_passes
    monkeypatch.setattr(Plan, "idle_passes", lambda *arguments: time.sleep(0.3) or idle_passes(*arguments))
    timings = engine.draw_and_wait(0, 0, everything=True)
    assert timings.cpu_ms >= 300
    assert timings.gpu_ms < 150


def test_frames_submitted_faster_than_they_finish_are_all_drawn(photo):
    renderer = frameloom.Renderer(chain("tape"), plate=photo)
    for number in range(40):
        renderer.submit(number / 60)
    assert np.array_equal(renderer.read(), frameloom.render(chain("tape"), plate=photo, time=39 / 60))
