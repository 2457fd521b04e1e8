"""Each check of the sweep fails for a node that deserves it."""

import numpy as np
import pytest

from frameloom import FrameloomError
from frameloom.sdk.testing import apply_node, check_node
from support.plugins import pixel_class

NAN = "bitcast<f32>(0x7fc00000u + pixel.texel.x)"
SCALED = "color * params.amount"


@pytest.mark.parametrize(
    ("body", "result", "finding"),
    [
        ("", "color", "look.amount changes nothing: the picture is the same at each of [0, 1]."),
        ("", f"select({SCALED}, vec3f({NAN}), params.amount == 0.0)", "look.amount = 0 gives NaN or infinity."),
        ("", f"select({SCALED}, vec3f({NAN}), params.amount == 1.0)", "look gives NaN or infinity as it stands."),
        ("", f"select({SCALED}, vec3f({NAN}), color.r > 100.0)", "from negative, huge or invalid light, as it stands."),
        ("mode = choice('a', 'b', structural=True, doc='Unused.')", SCALED, "look.mode changes nothing"),
        ("__doc__ = ''", SCALED, "Look has no docstring"),
    ],
)
def test_a_faulty_node_fails_the_sweep(plugins, body, result, finding):
    plugins.add("look", body, result=result)
    plugins.load()
    with pytest.raises(AssertionError) as raised:
        check_node("look")
    assert finding in str(raised.value)


def test_a_parameter_is_excused_by_alike_or_made_to_matter_by_values(plugins):
    plugins.add("look", "gain = param(0.0, range=(0, 1), doc='More.')", result=f"{SCALED} * params.gain")
    plugins.load()
    with pytest.raises(AssertionError, match=r"^look.amount changes nothing[^\n]*$"):
        check_node("look")
    check_node("look", values={"gain": 1})
    check_node("look", alike=["amount"])
    with pytest.raises(FrameloomError, match=r"no parameter 'amont' to sweep\. Did you mean 'amount'"):
        check_node("look", alike=["amont"])


def test_an_end_that_is_not_drawn_is_still_compiled(plugins):
    body = """
        taps = param(1, range=(1, 100), structural=True, doc="How many.")
        def prepare(self, passes):
            assert self.taps < 100, "too many"
            return ()
    """
    plugins.add("look", body, result=SCALED)
    plugins.load()
    with pytest.raises(FrameloomError, match="AssertionError: too many"):
        check_node("look", at_most={"taps": 2})


def test_a_type_that_is_missing_or_cannot_stand_alone_is_refused(plugins):
    plugins.write("look.py", pixel_class("look") + "1 / 0")
    plugins.load()
    with pytest.raises(FrameloomError, match=r"unknown node type 'look'.*ZeroDivisionError"):
        check_node("look")
    with pytest.raises(FrameloomError, match="it needs a preset that wires it up"):
        check_node("cascades")
    with pytest.raises(FrameloomError, match="film has no node of the type 'tape'"):
        check_node("tape", preset="film")


def test_apply_node_gives_linear_light():
    np.testing.assert_allclose(apply_node("exposure", [[[0.25, 2, 8]]], stops=1), [[[0.5, 4, 16, 1]]], rtol=1e-3)
