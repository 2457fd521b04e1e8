"""The compute rasteriser against the hardware one, and against closed forms."""

import numpy as np
import pytest

from frameloom.gpu.device import open_device
from frameloom.passes.raster import compute_raster
from frameloom.runtime import autotune as trials
from frameloom.runtime.engine import Engine
from frameloom.runtime.queries import gpu_counters
from support.everything import rich_model
from support.graphs import changed, draw, frame, plan_of, shared_engine
from support.models import Model

SIZE = (160, 90)


def with_rasteriser(document, name):
    return changed(document, visibility__rasteriser=name, cascades__rasteriser=name)


def by_both(document, port, **choices):
    return [draw(with_rasteriser(document, name), size=SIZE, port=port, **choices) for name in ("compute", "hardware")]


def assert_alike(document, time):
    ids, depths = (by_both(document, f"visibility.{port}", time=time) for port in ("ids", "depth"))
    same = ids[0] == ids[1]
    assert len(np.unique(ids[1])) > 4
    assert same.mean() > 0.998
    assert np.percentile(np.abs(depths[0] / depths[1] - 1)[same], 99) < 1e-3


@pytest.mark.parametrize(("scene", "time"), [("room", 3), ("town", 1), ("town", 8.5), ("town", 20)])
def test_both_see_the_same_triangles_at_the_same_depths(scene, time):
    assert_alike(frame(scene, scene__blocks=2), time)


def test_so_they_do_with_skins_cut_outs_and_an_orthographic_camera(tmp_path):
    assert_alike(frame(rich_model().write(tmp_path / "all.gltf")), 0.3)


def test_both_cast_the_same_shadows():
    compute, hardware = by_both(frame(cascades__size=256, taa__bypass=True), "lit.sunlit")
    assert 20 < hardware[..., 0].mean() < 200
    assert (np.abs(compute.astype(int) - hardware) > 2).mean() < 0.002


def closed_ball(path, rng):
    """A cube's surface blown up unevenly, with triangles from slivers to ones that span a third of the sky."""
    stops = np.sort([-1, *np.tanh(3 * rng.normal(size=22)), 1]).round(6)
    a, b = np.meshgrid(stops, stops)
    first = (np.arange(23)[:, None] * 24 + np.arange(23)).reshape(-1, 1)
    cells = (first + np.array([0, 1, 25, 0, 25, 24])).ravel()
    faces = [np.roll(np.dstack([a, b, 0 * a + side]), axis, 2).reshape(-1, 3) for axis in range(3) for side in (1, -1)]
    points = np.concatenate(faces)
    points *= 1 + 0.5 * np.sin(5 * points @ [1, 2, 3])[:, None]
    model, indices = Model(), np.concatenate([cells + 576 * face for face in range(6)])
    attributes = {"POSITION": model.accessor(np.float32(points))}
    mesh = model.mesh({"doubleSided": True}, attributes, indices=model.accessor(np.uint16(indices)))
    return model.node(mesh=mesh).write(path)


@pytest.mark.parametrize("fov", [2, 60, 150])
def test_no_sky_shows_from_inside_a_closed_mesh(tmp_path, fov):
    rng = np.random.default_rng(fov)
    document = frame(closed_ball(tmp_path / "ball.gltf", rng), camera__view="free", camera__fov=fov)
    for _ in range(12):
        pose = {"camera__position": rng.uniform(-0.25, 0.25, 3).tolist(), "camera__target": rng.normal(size=3).tolist()}
        ids = draw(changed(document, visibility__rasteriser="compute", **pose), size=(333, 251), port="visibility.ids")
        assert ids.all()


def test_a_floor_that_passes_behind_the_camera_has_its_exact_depth(tmp_path):
    pose = {"camera__view": "free", "camera__position": [0, 2, 0], "camera__target": [0, 2, -1], "camera__fov": 90}
    document = frame(
        Model().floor(half_side=1000).write(tmp_path / "floor.gltf"), visibility__rasteriser="compute", **pose
    )
    depth = draw(document, size=SIZE, port="visibility.depth")[..., 0]
    below_horizon = (np.arange(45) + 0.5) / 45
    assert (depth[:45] == 1e9).all()
    assert np.allclose(depth[45:], 2 / below_horizon[:, None], rtol=1e-3)


def test_an_overflowing_queue_is_reported_and_loses_nothing(monkeypatch):
    document = frame("town", scene__blocks=1, visibility__rasteriser="compute")
    whole = draw(document, size=SIZE, port="visibility.ids")
    assert gpu_counters(shared_engine())["queue_overflow"] == 0
    monkeypatch.setattr(compute_raster, "QUEUED_CELLS", 8)
    engine = Engine(open_device(), beside=shared_engine())
    assert np.array_equal(draw(document, size=SIZE, port="visibility.ids", engine=engine), whole)
    assert gpu_counters(engine)["queue_overflow"] > 0


def test_the_hardware_stands_in_where_compute_cannot_run(small_scene):
    document = with_rasteriser(frame(small_scene), "compute")
    assert "no 64-bit atomics" in plan_of(document).hints.warnings[0]
    too_large = plan_of(changed(document, cascades__size=8192), rasterises_in_compute=True)
    assert [warning.split(":")[0] for warning in too_large.hints.warnings] == ["cascades"]
    assert "compute" in too_large.hints.reports["visibility"]


@pytest.mark.parametrize(("compute", "expected"), [(0.5, True), (0.95, False)])
def test_the_faster_is_measured_once_and_remembered(monkeypatch, tmp_path, compute, expected):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path))
    monkeypatch.setattr(trials, "_known", {})
    seconds = {"compute": compute, "hardware": 1}
    assert trials.compute_is_faster("A", lambda trial: seconds[trial.nodes["visibility"].node.rasteriser]) is expected
    trials._known.clear()
    assert trials.compute_is_faster("A", None) is expected
    assert trials.compute_is_faster("B", lambda trial: 1) is False


def test_a_first_render_runs_the_trial(monkeypatch, tmp_path, small_scene):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path))
    monkeypatch.setattr(trials, "_known", {})
    engine = Engine(open_device(), beside=shared_engine())
    draw(frame(small_scene), port="visibility.ids", engine=engine)
    (verdict,) = (tmp_path / "rasterisers").iterdir()
    assert verdict.read_text().split()[0] in engine.plan.hints.reports["visibility"]
