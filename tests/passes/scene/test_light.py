"""The light node's values, and what an edit of them costs."""

import numpy as np
import pytest

from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.resources import StaticBuffer
from support.graphs import LUMA, plan_of
from support.lights import lit_by
from support.models import Model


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


def test_a_chain_of_lights_shares_the_scenes_geometry_and_materials(tmp_path):
    scene = Model().floor().write(tmp_path / "a.gltf")

    def buffers(*lights):
        plan = plan_of(lit_by(scene, *lights))
        bound = (binding.resource for step in plan.passes for binding in step.shader.bindings)
        return {(each.name, each.serial) for each in bound if isinstance(each, StaticBuffer)}

    packed = {"positions", "vertices", "triangles", "instances", "materials"}
    unlit, lit = ({each for each in buffers(*[{}] * count) if each[0] in packed} for count in (0, 3))
    assert {name for name, _ in unlit} == packed
    assert unlit == lit
