"""The shadows of light nodes, against the share of the source that a straight edge hides."""

import numpy as np
import pytest

from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from frameloom.offline.tracing import with_reference
from frameloom.sdk import CAMERA, COLOR, LIGHTS, Input, Module, Output, SceneNode
from support.graphs import changed, draw, luminance, plan_of, seen_from, shared_engine
from support.lights import lit_by
from support.models import FACING_UP, LAMBERT, Model
from support.rays import floor_points

SIZE = 64, 8
METER = """
#import interfaces/lamp_illuminance
@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let position = vec3f(f32(id.x) / 4.0 - 8.0, -100.0, 0.0);
    let lux = lamp_illuminance(vec3f(0.0, 0.0, -1e4), position, vec3f(0.0, 1.0, 0.0));
    textureStore(lux_out, id.xy, vec4f(lux.w, lux.g, 0.0, 1.0));
}"""


class Meter(SceneNode, type="lux_meter"):
    """Reads `lamp_illuminance` along a line 100 m beneath the scene, from x = -8 in steps of 0.25."""

    camera, lights, lux = Input(CAMERA), Input(LIGHTS), Output(COLOR)

    def build(self, passes):
        passes.compute("meter", reads=[self.camera, self.lights, {"meter": Module(METER)}], writes=[self.lux])


del NODE_TYPES["lux_meter"]


def roofed(path, scale=1.0):
    """A floor, and 0.5 above it a roof that covers -1 < x < 0."""
    model = Model().floor(LAMBERT, 1.5 * scale)
    model.square(LAMBERT, rotation=FACING_UP, scale=[0.5 * scale, scale, 1], translation=[-0.5 * scale, 0.5 * scale, 0])
    return model.write(path)


def share_lit(scene, light, scale=1.0):
    """The share of a light that reaches the floor under the roof's edge, and each pixel's x in units of `scale`."""
    view = seen_from(np.array([0, 0.4, 1e-3]) * scale, fov=20)
    document = lit_by(scene, light | {"intensity": 100 * (1 if light["kind"] == "directional" else scale**2)}, **view)
    lit = luminance(document, SIZE)[..., 0]
    x = floor_points(SIZE)[..., 0] / scale
    height = light["position"][1] / scale
    unshadowed = 100 / np.pi * (1 if light["kind"] == "directional" else height / (height**2 + x**2) ** 1.5)
    return (lit / unshadowed).mean(axis=0), x.mean(axis=0)


def of_a_disc(offset):
    """The share of a unit disc that lies on one side of a line."""
    offset = np.clip(offset, -1, 1)
    return 0.5 + (np.arcsin(offset) + offset * np.sqrt(1 - offset**2)) / np.pi


@pytest.mark.parametrize(
    ("kind", "height", "radius", "scale"),
    [
        ("point", 5, 1.2, 1),  # four maps
        ("point", 5, 1.2, 1e-3),
        ("spot", 5, 0.8, 1e3),  # one, fitted to its cone
        ("point", 1.5, 0.2, 1),  # a cube
        ("directional", 5, 1, 1),
    ],
)
def test_a_penumbra_is_the_share_of_the_source_that_is_seen(tmp_path, kind, height, radius, scale):
    light = {"kind": kind, "position": [0, height * scale, 0], "radius": radius * scale, "angle": 30}
    found, x = share_lit(roofed(tmp_path / "a.gltf", scale), light, scale)
    half_width = radius * 0.5 / (height if kind == "directional" else height - 0.5)
    assert np.abs(found - of_a_disc(x / half_width))[abs(x) < 2 * half_width].mean() < 0.05
    np.testing.assert_allclose(found[x > 1.5 * half_width + 0.03], 1, atol=0.01)  # no acne
    assert found[x < -1.5 * half_width - 0.03].max() == 0


@pytest.mark.parametrize(("kind", "shadow_reach"), [("directional", 1.5), ("point", 4.5)])
def test_a_shadow_catcher_far_outside_the_scene_is_shadowed_only_behind_it(tmp_path, monkeypatch, kind, shadow_reach):
    monkeypatch.setitem(NODE_TYPES, "lux_meter", Meter)
    light = {"kind": kind, "position": [0, 50, 0], "radius": 0, "intensity": 7 * (150**2 if kind == "point" else 1)}
    document = lit_by(roofed(tmp_path / "a.gltf"), light).with_node("meter", "lux_meter")
    for port in Meter.inputs:
        document = document.with_wire(Socket(port, port), Socket("meter", port))
    lux = draw(document, size=SIZE, port="meter.lux", linear=True)[0]
    beyond = abs(np.arange(SIZE[0]) / 4 - 8) - shadow_reach
    np.testing.assert_allclose(lux[:, 0], 7, rtol=0.01)
    np.testing.assert_array_equal(lux[beyond > 0.3, 1], lux[beyond > 0.3, 0])
    assert not lux[beyond < -0.3, 1].any()


def test_a_light_without_shadows_shines_through_the_roof_live_and_traced(tmp_path):
    light = {"kind": "area", "position": [0, 5, 0], "intensity": 100, "shadows": False}
    document = lit_by(roofed(tmp_path / "a.gltf"), light, **seen_from([-0.5, 0.4, 1e-3], [-0.5, 0, 0], fov=10))
    traced = changed(with_reference(document, 4)[0], reference__bounces=1)
    for seen in luminance(document, SIZE), draw(traced, size=SIZE, port="reference.mean", linear=True):
        assert seen[..., 0].mean() == pytest.approx(100 / 25 / np.pi, rel=0.05)


def test_a_keyed_light_follows_its_keys(tmp_path):
    keys = {"position": [[0, [-0.5, 0.3, 0]], [2, [1.5, 0.3, 0]]]}
    document = lit_by(roofed(tmp_path / "a.gltf"), {"keyframes": keys}, **seen_from([0, 0.4, 1e-3], fov=20))
    seen = luminance(document, SIZE, time=0.75)[..., 0]
    assert floor_points(SIZE)[4, seen[4].argmax(), 0] == pytest.approx(0.25, abs=0.03)


def test_a_ninth_light_node_is_warned_that_it_casts_no_shadow(tmp_path):
    plan = plan_of(lit_by(roofed(tmp_path / "a.gltf"), {"shadows": False}, *[{}] * 9))
    assert list(plan.hints.warnings) == ["light9: it casts no shadows, as only 8 light nodes can."]
    assert sum(step.name.startswith("lights shadow") and step.name.endswith("copy") for step in plan.passes) == 8


def test_an_edit_builds_nothing_and_redraws_only_the_maps_that_it_moves(tmp_path):
    document = lit_by(roofed(tmp_path / "a.gltf"), {"kind": "spot"}, {"position": [0, 4, 1]})
    engine = shared_engine()
    settings = engine.settings(size=SIZE, port=Socket("lit", "color"))
    engine.load(document, settings)
    engine.settle(0, 0)
    plan = engine.plan

    def redrawn(**values):
        nonlocal document
        document = changed(document, **values)
        engine.load(document, settings)
        ran = [step.name for step in engine.draw_and_wait(0, 0, everything=False).passes]
        assert engine.plan is plan
        assert "lit" in ran
        return {name.split()[2] for name in ran if name.startswith("lights shadow")}

    assert redrawn(light0__position=[0, 1, 0], light0__angle=170) == {"1"}  # from one map to a cube
    assert redrawn(light1__position=[1, 5, 0]) == {"2"}
    assert redrawn(light0__intensity=5, light1__temperature=3000, light1__range=20) == set()
