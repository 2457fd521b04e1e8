import math

import numpy as np
import pytest

from frameloom.editor.session.scene_gizmo import Projection, SceneGizmo
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.scene.model import Viewpoint
from support.projection import on_screen

ASPECT = 1.5
VIEW = Viewpoint((2, 2, 9), (0, 0, 0))


def gizmo_of(view=VIEW, **values):
    node = NODE_TYPES["light"](**{"position": (1.0, 2.0, 3.0), **values})
    gizmo = SceneGizmo(node, Projection(view, ASPECT))
    return node, gizmo, {grip.kind: grip for grip in gizmo.grips}


def place_of(point, view=VIEW):
    x, y = on_screen(view, ASPECT, point)[0]
    return complex((x + 1) / 2 * ASPECT, (1 - y) / 2)


def test_each_kind_of_light_has_the_handles_that_it_uses():
    assert {kind: list(gizmo_of(kind=kind)[2]) for kind in NODE_TYPES["light"].params["kind"].choices} == {
        "point": ["position"],
        "spot": ["position", "target", "cone"],
        "directional": ["position", "target"],
        "area": ["position", "target", "side_x", "side_y", "roll"],
    }


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
@pytest.mark.parametrize("name", ["position", "target"])
def test_a_point_stays_under_the_pointer(name, scale):
    view = Viewpoint(tuple(np.multiply(VIEW.position, scale)), VIEW.target)
    _, gizmo, grips = gizmo_of(view, kind="spot", position=(scale, 2 * scale, 3 * scale))
    moved = gizmo.dragged(grips[name], 0.2 - 0.1j)[name]
    assert place_of(moved, view) - place_of(grips[name].point, view) == pytest.approx(0.2 - 0.1j, abs=1e-4)


@pytest.mark.parametrize("axis", np.eye(3))
def test_a_drag_can_keep_to_an_axis(axis):
    _, gizmo, grips = gizmo_of(position=(-1.0, -1.0, 1.0))
    wanted = gizmo.position + 0.05 * axis
    moved = gizmo.dragged(grips["position"], place_of(wanted) - place_of(gizmo.position), "axis")
    assert moved["position"] == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("position", [(0.0, 1.0, 3.0), (0.0, 1.0, -3.0)])
def test_an_orbit_keeps_the_distance_and_starts_with_the_pointer(position):
    _, gizmo, grips = gizmo_of(position=position)
    moved = gizmo.dragged(grips["position"], 0.1, "orbit")["position"]
    assert math.hypot(*moved) == pytest.approx(math.hypot(*position), rel=1e-4)
    assert place_of(moved).real > place_of(position).real


@pytest.mark.parametrize("position", [(1.0, 2.0, 3.0), (-2.0, 1.0, -3.0)])
@pytest.mark.parametrize(
    ("kind", "handle", "name", "value"),
    [
        ("spot", "cone", "angle", 48),
        ("area", "side_x", "width", 1.1),
        ("area", "side_y", "height", 0.9),
        ("area", "roll", "roll", 5),
    ],
)
def test_dragging_a_handle_to_where_a_value_would_put_it_gives_that_value(position, kind, handle, name, value):
    node, gizmo, grips = gizmo_of(kind=kind, position=position)
    end = gizmo_of(kind=kind, position=position, **{name: value})[2][handle].point
    got = gizmo.dragged(grips[handle], place_of(end) - place_of(grips[handle].point))
    assert got[name] - node.value_of(name) == pytest.approx(value - node.value_of(name), rel=0.2)


def test_the_rectangle_is_the_one_that_shines():
    node, gizmo, grips = gizmo_of(kind="area", roll=25, width=2, height=4)
    sides = [grips[side].point - gizmo.position for side in ("side_x", "side_y")]
    assert np.allclose(sides, node.axes()[:2] * [[1], [2]])


@pytest.mark.parametrize("kind", NODE_TYPES["light"].params["kind"].choices)
@pytest.mark.parametrize("position", [VIEW.position, VIEW.target, (0, 5, 0), (9, 2, 30)])
def test_a_light_on_the_camera_on_its_target_or_behind_the_camera_can_be_drawn_and_dragged(kind, position):
    node, gizmo, grips = gizmo_of(kind=kind, position=position, angle=180)
    assert np.isfinite([*gizmo.outline, *gizmo.aim]).all()
    for grip in grips.values():
        for constraint in ("plane", "axis", "orbit"):
            ((name, value),) = gizmo.dragged(grip, 0.3 + 0.1j, constraint).items()
            node.params[name].parse(value)
