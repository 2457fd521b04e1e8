"""The light node's values, and what an edit of them costs."""

import numpy as np
import pytest

from frameloom.graph.nodes.node import NODE_TYPES
from support.graphs import LUMA


def rgb_of(**values):
    return np.array(NODE_TYPES["light"](intensity=1.0, **values).motion(0, 0).lights[0]["intensity"])


def test_the_default_temperature_is_exactly_white():
    assert rgb_of().tolist() == [1, 1, 1]


def test_a_temperature_of_2856_kelvin_is_illuminant_a():
    assert rgb_of(temperature=2856) == pytest.approx([1.845, 0.826, 0.233], abs=0.005)  # from x = 0.4476, y = 0.4074


@pytest.mark.parametrize("kelvin", [1500, 3000, 50_000])
@pytest.mark.parametrize("color", [(1, 1, 1), (0.1, 0.3, 1), (0, 0, 0)])
def test_a_temperature_keeps_the_luminance(kelvin, color):
    rgb = rgb_of(temperature=kelvin, color=color)
    assert rgb.min() >= 0
    assert rgb @ LUMA == pytest.approx(color @ LUMA, rel=1e-3)
