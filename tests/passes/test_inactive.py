"""A parameter that a node calls inactive changes no pixel. The finishes are those that test_every_node.py compiles."""

import numpy as np
import pytest

from frameloom.graph.nodes.keyframes import KEYFRAMES
from frameloom.graph.nodes.node import NODE_TYPES, Node
from frameloom.sdk.testing.checks import extremes, has_ends
from frameloom.sdk.testing.drawing import draw_on_card, finish_of, with_values

BRIGHT_FLARE = {"strength": 16, "threshold": 0.2}  # as the card has no real highlight

# Values at which a finish node does something, and has inactive parameters.
CASES = [
    ("bloom", {"threshold": 0}),
    ("cel", {"spec": 0}),
    ("comic", {"ink": 0}),
    ("crop", {"transparent": True}),
    ("film_stock", {"grain": 0, "stock": "monochrome"}),
    ("kuwahara", {}),
    ("lens_flare", {**BRIGHT_FLARE, "ghosts": 0, "streak": 0}),
    ("lens_flare", {**BRIGHT_FLARE, "ghosts": 0, "starburst": 0}),
    ("lens_flare", {**BRIGHT_FLARE, "ghosts": 0, "starburst": 0, "halo": 0}),
    ("lens_flare", {**BRIGHT_FLARE, "starburst": 0, "halo": 0}),
    ("letterbox", {"transparent": True}),
    ("modern_comic", {"line_weight": 0}),
    ("neon", {"glow": 0}),
    ("noir", {"keep": "#808080"}),
    ("outline", {"local_color": 1}),
    ("pixelate", {"palette": ["#000000", "#ff8000"]}),
    ("qualifier", {"hue_width": 360}),
    ("qualifier", {"sat_low": 0, "luma_low": 0.5}),
    *(("shape_mask", {"shape": shape}) for shape in NODE_TYPES["shape_mask"].params["shape"].choices),
    ("text", {"text": "A", "size": 12}),
    ("text", {"text": "{time}", "size": 12}),
    ("text", {"text": "{value}", "size": 12}),
    ("text", {"text": "{frame}", "size": 12, "rate": 24}),
    *(("tone", {"curve": curve}) for curve in NODE_TYPES["tone"].params["curve"].choices),
    ("vhs", {}),
    ("vhs", {"speed": "none"}),
    ("vignette", {"kind": "smoothstep"}),
    ("vignette", {"kind": "power"}),
    ("warmth", {"amount": 0.3}),
]
# Their claims rest on a file or on a name, which has no ends to try.
UNSWEPT = {"cdl", "footage", "image", "input", "lut", "ocio", "overlay"}


@pytest.mark.parametrize(("type_name", "values"), CASES, ids=str)
def test_an_inactive_parameter_changes_no_pixel(type_name, values):
    document = finish_of(NODE_TYPES[type_name], values)
    node = document.nodes[type_name].node
    ends = {name: extremes(node.params[name]) for name in node.inactive() if has_ends(node.params[name])}
    assert ends
    assert not node.is_identity()
    expected = draw_on_card(document)
    for end in (0, -1):
        changed = with_values(document, type_name, {name: both[end] for name, both in ends.items()})
        assert np.abs(draw_on_card(changed) - expected).max() < 1e-3  # a blend with a weight of 0 may still round


def test_every_finish_node_that_makes_such_claims_is_tried():
    claiming = {name for name, each in NODE_TYPES.items() if each.inactive is not Node.inactive}
    finishes = {name for name in claiming if not NODE_TYPES[name].traits.needs_scene}
    assert finishes == {name for name, _ in CASES} | UNSWEPT


def test_a_number_with_keyframes_makes_no_other_inactive():
    still = finish_of(NODE_TYPES["bloom"], {"threshold": 0})
    keyed = still.with_values("bloom", **{KEYFRAMES: {"threshold": [[0, 0], [1, 1]]}})
    assert [list(each.nodes["bloom"].node.inactive()) for each in (still, keyed)] == [["knee"], []]
