"""A handle stays under the pointer, for every node type that has handles."""

import numpy as np
import pytest

from frameloom.editor.session.gizmo import Gizmo
from frameloom.graph.nodes.mistakes import mistakes_in
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.sdk import PixelNode, param

ASPECT = 16 / 9
NODES = [
    *(
        ("shape_mask", {"shape": shape, "rotation": 30, "scale": 1.2})
        for shape in NODE_TYPES["shape_mask"].params["shape"].choices
    ),
    ("radial_mask", {"stretch": 1.5}),
    ("transform", {"rotation": -20, "scale": 0.5}),
    ("crop", {}),
    ("letterbox", {}),
    ("letterbox", {"aspect": 1.0}),
]


@pytest.mark.parametrize(("type_name", "values"), NODES)
def test_a_dragged_handle_ends_where_the_pointer_does(type_name, values):
    node = NODE_TYPES[type_name](**values)
    gizmo = Gizmo(node, ASPECT)
    assert len(gizmo.grips) >= 3
    for index, grip in enumerate(gizmo.grips):
        radial = grip.at - gizmo.origin
        by = {"angle": radial * (0.6 + 0.8j - 1), "scale": radial / 10}.get(
            grip.kind, -0.03 * grip.outward or 0.02 - 0.01j
        )
        after = Gizmo(node.replace(**gizmo.dragged(grip, by)), ASPECT).grips
        ends = [each.at for each in after if each.kind == "vertices"] if grip.kind == "edge" else [after[index].at]
        assert min(abs(end - grip.at - by) for end in ends) < 1e-3, grip


def test_a_plugins_parameters_declare_its_handles_which_keep_to_their_ranges_and_snap():
    class Spot(PixelNode):
        across: float = param(0.5, range=(0, 1), doc="Across.", handle="x")
        reach: float = param(0.2, range=(0, 0.3), doc="Reach.", handle="radius")
        turn: int = param(0, range=(-180, 180), doc="Turn.", handle="angle")

    gizmo = Gizmo(Spot(), ASPECT)
    grips = {grip.kind: grip for grip in gizmo.grips}
    assert gizmo.dragged(grips["move"], ASPECT / 4 + 1j) == {"across": 0.75}
    assert gizmo.dragged(grips["radius"], -5j) == {"reach": 0.3}
    assert gizmo.dragged(grips["angle"], 0.15, snap=True) == {"turn": 45}


def test_a_misspelt_or_repeated_handle_is_a_mistake():
    params = {
        name: param(0.5, range=(0, 1), doc="A number.", handle=kind)
        for name, kind in zip("abc", ("x", "x", "raduis"), strict=True)
    }
    assert list(mistakes_in(PixelNode, "", params)) == [
        "`a` and `b` both have the handle 'x'.",
        "the `handle` of `c` is not one. Did you mean 'radius'?",
    ]


def test_a_stroke_draws_a_box_a_circle_or_a_polygon_of_its_main_corners():
    def drawn(type_name, stroke, **values):
        return Gizmo(NODE_TYPES[type_name](**values), 2).drawn(stroke)

    box = {"x": 0.25, "y": 0.4, "width": 0.6, "height": 0.4, "rotation": 0, "feather": 0.1}
    assert drawn("shape_mask", [0.8 + 0.6j, 0.2 + 0.2j], rotation=30) == box
    assert drawn("radial_mask", [1 + 0.5j, 1.3 + 0.9j]) == {"x": 0.5, "y": 0.5, "radius": 0.5, "softness": 0.125}
    assert drawn("shape_mask", [0.5, 0.51]) == {}
    corners = np.array([0.2 + 0.2j, 0.8 + 0.2j, 0.5 + 0.8j])
    stroke = np.linspace(corners, np.roll(corners, -1), 40, endpoint=False, axis=1).ravel()
    lasso = drawn("shape_mask", stroke.tolist(), shape="polygon", scale=2)
    assert (lasso["x"], lasso["y"], lasso["scale"]) == (0.25, 0.4, 1)
    assert lasso["points"] == ((-0.3, -0.2), (0.3, -0.2), (0, 0.4))
