"""The reproject node, and through it the holding of frames. Warped pictures are compared with ones drawn in full."""

import math
from dataclasses import replace

import numpy as np
import pytest

from frameloom.errors import FrameloomWarning
from frameloom.graph.nodes.ports import Socket
from frameloom.passes.temporal.reproject import drift_between
from frameloom.runtime.queries import camera_state
from frameloom.runtime.temporal import AccumulationMode
from support.graphs import changed, difference, draw, frame, names, plan_of, seen_from, shared_engine
from support.models import Model, flat
from support.volumes import spliced

SIZE = 64, 36
PIXEL = 1080 / SIZE[1]  # one of these pictures' pixels, in pixels at 1080p
STILL = {"cascades__size": 128, "ssr__bypass": True, "occlusion__bypass": True}


def wall_and_post():
    """A wall with a smooth pattern, and a post two pixels wide that stands well in front of it."""
    model = Model()
    pattern = model.texture(np.random.default_rng(0).integers(40, 250, (12, 12, 3)))
    wall = flat([1, 1, 1]) | {"pbrMetallicRoughness": {"baseColorTexture": pattern}}
    model.square(wall, scale=[4, 4, 4], translation=[0, 0, -1])
    return model.square(flat([1, 0, 0]), scale=[0.05, 0.4, 1], translation=[0, 0, 1])


def with_reproject(document, ports=("color", "depth", "normal"), **values):
    document = document.with_node("reproject", "reproject")
    document = document.with_wire(Socket("camera", "camera"), Socket("reproject", "camera"))
    for port in ("color", "depth", "normal"):
        document = document.with_wire(Socket("upscale", port), Socket("reproject", port))
    for port in ports:
        document = document.with_wire(Socket("reproject", port), Socket("input", port))
    return document.with_values("reproject", **{"shift": 5 * PIXEL, "parallax": 64.0, **values})


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return wall_and_post().write(tmp_path_factory.mktemp("scene") / "post.gltf")


@pytest.fixture(scope="module")
def start(scene):
    return with_reproject(frame(scene, **STILL, **seen_from((0, 0, 3), (0, 0, -1))))


def moved(document, x=0.01):
    return changed(document, camera__position=[x, 0, 3])


def is_held(document, time=0.0, mode=AccumulationMode.FLOW, everything=False, **choices):
    """Draws the next frame, and returns whether it was made without any of the scene's passes."""
    engine = shared_engine()
    choices |= {"port": choices.get("port") and Socket.parse(choices["port"])}
    engine.load(document, engine.settings(size=SIZE, **choices))
    timings = engine.draw_and_wait(time, 0, everything=everything, mode=mode)
    ran = {step.name for step in timings.passes} if timings else set()
    return any("reproject" in name for name in ran) and not ran & {"lit", "visibility", "taa"}


def warped(before, after, **choices):
    """The picture that is warped from `before` to `after`, the one drawn in full there, and the one from before."""
    stale = draw(before, **choices).copy()
    assert is_held(after, **choices)
    picture = shared_engine().read().astype(float)
    return picture, draw(after, **choices), stale


MOVES = {
    "orbit": seen_from((0.16, 0, 3), (0, 0, -1)),
    "turn": seen_from((0, 0, 3), (0.1, 0.07, -1)),
    "track": seen_from((0.1, -0.06, 3), (0.1, -0.06, -1)),
    "push": seen_from((0, 0, 2.8), (0, 0, -1)),
    "zoom": seen_from((0, 0, 3), (0, 0, -1), fov=38),
}


@pytest.mark.parametrize("move", MOVES)
def test_a_warped_frame_is_far_nearer_the_full_one_than_the_frame_before_is(start, move):
    picture, full, stale = warped(start, changed(start, **MOVES[move]))
    inner = np.s_[2:-2, 2:-2, :3]
    assert difference(picture, full)[inner].mean() < 0.4 * difference(stale, full)[inner].mean()


def test_a_thin_post_moves_by_its_own_parallax_and_leaves_wall_behind(start):
    """It is 2 m away, so the camera's 0.15 m move it by 3.7 pixels, which is more than its width."""
    picture, _, stale = warped(start, changed(start, **seen_from((0.15, 0, 3), (0.15, 0, -1))))
    was, now = (np.flatnonzero(each[18, :, 1] < 0.2 * each[18, :, 0]) for each in (stale, picture))
    expected = 0.15 / 2 / math.tan(math.radians(20)) * SIZE[1] / 2
    assert now.mean() == pytest.approx(was.mean() - expected, abs=0.6)
    assert len(now) <= len(was) + 1


def test_depth_and_normals_are_those_of_the_present_camera(start):
    after = changed(start, **seen_from((0.1, 0, 2.9), (0, 0, -1)))
    depth, full, stale = (each[..., 0] for each in warped(start, after, port="reproject.depth"))
    assert np.percentile(np.abs(depth - full), 90) < 0.005 < 0.05 < np.median(np.abs(stale - full))
    normal, _, _ = warped(start, after, port="reproject.normal")
    assert np.median(normal[..., :3], axis=(0, 1)) == pytest.approx(np.array([-0.1, 0, 3.9]) / 3.901, abs=0.004)


def test_an_orthographic_camera_is_warped_too(tmp_path):
    model = wall_and_post().head_on().animate("translation", [0, 1], [[0, 0, 5], [0.7, 0.4, 5]])
    document = with_reproject(frame(model.write(tmp_path / "level.gltf"), **STILL))
    stale = draw(document).copy()
    assert is_held(document, time=0.2)
    picture, full = shared_engine().read().copy(), draw(document, time=0.2)
    assert difference(picture, full)[3:-3, 3:-3].mean() < 0.25 * difference(stale, full)[3:-3, 3:-3].mean()


@pytest.mark.parametrize("place", ["after", "before"])
def test_it_warps_on_either_side_of_dynamic_resolution(start, scene, place):
    if place == "before":
        plain = frame(scene, **STILL, **seen_from((0, 0, 3), (0, 0, -1)))
        start = spliced(plain, "reproject", "taa.color", shift=5 * PIXEL)
    start = changed(start, upscale__scale=0.75)
    picture, full, stale = warped(start, changed(start, **MOVES["turn"]))
    assert difference(picture, full)[2:-2, 2:-2].mean() < 0.4 * difference(stale, full)[2:-2, 2:-2].mean()


def test_full_frames_are_the_same_with_it_and_have_no_more_passes(start):
    without = start.with_bypass("reproject", True)
    assert (draw(start).copy() == draw(without)).all()
    counts = []
    for document in (start, without):
        draw(document)
        counts.append(shared_engine().draw(0, 0, everything=True))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    "change",
    [
        {"daylight__hour": 9},
        {"camera__ev100": 12},
        {"taa__feedback": 0.5},
        {"reproject__shift": 0.1},
        {"reproject__parallax": 0.1},
    ],
    ids=str,
)
def test_any_other_change_or_a_limit_draws_a_full_frame(start, change):
    draw(start)
    assert is_held(moved(start, 0.005))
    assert not is_held(moved(changed(start, **change)))


def test_time_alone_changes_nothing_but_moving_geometry_does(start, tmp_path):
    draw(start)
    assert is_held(moved(changed(start, daylight__hour=start.nodes["daylight"].node.hour)), time=7)
    model = wall_and_post().animate("translation", [0, 1], [[0, 0, 1], [0.01, 0, 1]])
    swaying = changed(start, scene__source=str(model.write(tmp_path / "sway.gltf")))
    draw(swaying)
    assert is_held(moved(swaying, 0.005))
    assert not is_held(moved(swaying), time=0.01)


def test_only_a_flowing_frame_is_held(start):
    for choices in ({"everything": True}, {"mode": AccumulationMode.HOLD}, {"also": (Socket("lit", "color"),)}):
        draw(start, also=choices.get("also", ()))
        assert not is_held(moved(start), **choices)
    assert not any("reproject" in name for name in names(plan_of(start, is_edited=False)))


def test_after_an_edit_the_picture_gets_its_samples_before_it_is_held(start):
    draw(start)
    edited = changed(start, daylight__hour=9)
    assert [is_held(moved(edited, 0.001 * step)) for step in range(10)] == [False] * 8 + [True] * 2


def test_a_camera_at_rest_gets_full_frames_that_continue_from_the_last_one(start):
    """The motion vectors must span the held frames, or TAA would look for its history in the wrong place."""
    after = changed(start, **MOVES["turn"])
    draw(start)
    assert is_held(changed(start, **seen_from((0, 0, 3), (0.05, 0, -1))))
    assert is_held(after)
    assert not shared_engine().settled
    assert shared_engine().would_draw(0, 0)
    assert not is_held(after)
    picture = shared_engine().read().copy()
    draw(start.with_bypass("reproject", True))
    is_held(after.with_bypass("reproject", True))
    assert (picture == shared_engine().read()).all()


def test_a_finish_with_feedback_goes_on_while_frames_are_held(start):
    code = """fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
        return vec4f(read_at(previous, pixel.uv).rgb + 0.125, 1.0);
    }"""
    document = start.with_node("count", "shader").with_values("count", history=True, code=code)
    for wire in ("vignette.color count.color", "count.color output.color"):
        document = document.with_wire(*map(Socket.parse, wire.split()))
    draw(document, linear=True)
    for step in (1, 2, 3):
        assert is_held(moved(document, 0.003 * step), step / 60, output_format="rgba32float")
        assert shared_engine().read()[18, 32, 0] == pytest.approx(0.125 * (step + 1))


def test_drift_is_measured_in_pixels_at_1080p(start):
    draw(start)
    held = camera_state(shared_engine())
    focal = 540 / math.tan(math.radians(20))
    assert drift_between(held, held) == pytest.approx((0, 0), abs=1e-9)
    aside = replace(held, viewpoint=replace(held.viewpoint, position=(0.04, 0, 3)))
    assert drift_between(held, aside) == pytest.approx((0, focal * 0.04 / 4), abs=1e-6)
    wider = replace(held, half_extent=tuple(1.01 * side for side in held.half_extent))
    assert drift_between(held, wider) == pytest.approx((0.01 * math.hypot(960, 540), 0), abs=1e-6)
    assert drift_between(held, replace(held, basis=-held.basis)) == (math.inf, math.inf)


def test_a_node_that_would_read_a_held_image_is_named_and_no_frame_is_held(scene):
    document = with_reproject(frame(scene, **STILL), ports=["color"])
    assert plan_of(document).hold
    outlined = document.with_node("ink", "outline")
    for wire in ("input.depth ink.depth", "vignette.color ink.color", "ink.color output.color"):
        outlined = outlined.with_wire(*map(Socket.parse, wire.split()))
    plan = plan_of(outlined)
    assert plan.hold is None
    assert "reproject: every frame is drawn in full, as 'ink' reads from 'visibility'" in plan.hints.warnings[0]
    with pytest.warns(FrameloomWarning, match="'steam' reads from"):
        draw(spliced(document, "steam", "reproject.color"))
