import math
from functools import partial
from itertools import product

import numpy as np
import pytest

from frameloom.editor.session.orbit import (
    current_viewpoint,
    orbited,
    panned,
    with_camera_moved,
    with_camera_reset,
    with_extent_framed,
    zoomed,
)
from frameloom.graph.formats.presets import with_scene
from frameloom.graph.nodes.keyframes import Key, Track
from frameloom.scene.bounds import Sphere
from frameloom.scene.extent import Extent
from frameloom.scene.framing import Orbit, turned
from frameloom.scene.model import Viewpoint
from frameloom.scene.shot import Shot
from support.graphs import frame, seen_from
from support.projection import on_screen

PLANK = Extent(np.array(list(product((0, 3), (0, 1), (0, 1))), float))
VIEW = Viewpoint((0, 1, 4), (0, 1, 0), fov=90)


def test_an_orbit_keeps_its_distance_and_stops_short_of_the_pole():
    assert orbited(VIEW, 0.2, 0).position[0] < 0  # the scene turns with the pointer
    over_the_top = orbited(VIEW, 0.3, 50)
    assert math.dist(over_the_top.position, VIEW.target) == pytest.approx(4)
    assert 4.99 < over_the_top.position[1] < 5


def test_a_pan_keeps_the_target_under_the_pointer():
    assert panned(VIEW, 0.5, 0.25).target == pytest.approx((-4, 3, 0))  # the picture is 8 m high there


def test_a_zoom_never_reaches_the_target():
    assert zoomed(VIEW, 2).position == pytest.approx((0, 1, 2))
    assert zoomed(VIEW, 1e30).position[2] > 0


def shot_for(document, time=0):
    camera = document.nodes["camera"].node
    view = turned(camera.own_viewpoint(PLANK, 1.5) or VIEW, camera.turn_at(time))
    return Shot(view, 1.5, 1, Sphere(PLANK.center, PLANK.radius), extent=PLANK)


def moved(document, move, time=0):
    """Returns the document after the mouse has moved its camera, the viewpoint asked for, and the one it got."""
    shot = shot_for(document, time)
    wanted = move(current_viewpoint(document, "camera", shot, time))
    document = with_camera_moved(document, "camera", shot, wanted, time)
    return document, wanted, current_viewpoint(document, "camera", shot, time)


@pytest.mark.parametrize("view", ["scene", "free", "subject"])
@pytest.mark.parametrize("move", [partial(orbited, right=0.1, down=0), partial(panned, right=0.1, down=0.2)])
def test_the_mouse_does_not_make_a_turning_camera_jump(view, move):
    _, wanted, got = moved(frame(camera__view=view, camera__turntable=8), move, time=3)
    assert (*got.position, *got.target) == pytest.approx((*wanted.position, *wanted.target), abs=2e-3)


def test_an_orbit_of_the_subject_view_keeps_that_view_and_its_distance():
    document, wanted, got = moved(frame(camera__view="subject"), partial(orbited, right=0.2, down=0.1))
    assert document.nodes["camera"].node.view == "subject"
    assert Orbit.of(got.position, got.target) == pytest.approx(Orbit.of(wanted.position, wanted.target), rel=1e-3)


@pytest.mark.parametrize("view", ["scene", "subject"])
@pytest.mark.parametrize("move", [partial(panned, right=0.1, down=0), partial(zoomed, factor=3)])
def test_a_pan_or_a_close_up_frees_the_camera_and_a_reset_or_another_model_takes_that_back(view, move):
    start = frame(camera__view=view)
    document, *_ = moved(start, move)
    camera = document.nodes["camera"].node
    assert (camera.view, camera.interpolation) == ("free", "orbit")
    reset = with_camera_reset(document)
    assert with_camera_reset(reset) is reset
    for each in (reset, with_scene(document, "town")):
        assert shot_for(each).viewpoint == shot_for(start).viewpoint
        assert each.nodes["camera"].node.view == view


def test_a_camera_move_that_was_saved_keeps_its_straight_path():
    keys = Track((Key(0, (0, 0, 3)), Key(1, (3, 0, 0))))
    document, *_ = moved(frame(camera__view="free").with_track("camera", "position", keys), partial(zoomed, factor=2))
    assert document.nodes["camera"].node.interpolation == "straight"


@pytest.mark.parametrize(("is_whole", "view"), [(True, "subject"), (False, "free")])
def test_framing_fills_the_picture_from_the_same_direction(is_whole, view):
    document = frame(**seen_from((30, 20, -40)))
    shot = shot_for(document)
    document = with_extent_framed(document, "camera", shot, PLANK, 0, is_whole=is_whole)
    got = current_viewpoint(document, "camera", shot, 0)
    assert (document.nodes["camera"].node.view, document.nodes["camera"].node.warnings()) == (view, [])
    assert (*Orbit.of(got.position, got.target)[:2], got.fov) == pytest.approx(
        (*Orbit.of((30, 20, -40))[:2], 40), abs=0.1
    )
    assert 0.85 < abs(on_screen(got, 1.5, PLANK.points)).max() < 0.95


def test_a_reset_takes_the_framed_room_back_to_its_own_camera():
    framed = with_extent_framed(frame(), "camera", shot_for(frame()), PLANK, 0, is_whole=True)
    assert with_camera_reset(framed).nodes["camera"].values == frame().nodes["camera"].values
