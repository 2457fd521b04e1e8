"""Symbolic sizes, mip levels and sample counts."""

import numpy as np
import pytest

from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES, Node
from frameloom.graph.nodes.ports import COLOR, Input, Output
from frameloom.graph.nodes.resources import Texture
from frameloom.graph.nodes.settings import Settings
from frameloom.graph.nodes.sizes import FULL_SCREEN, Fixed, Rows, Scaled, Screen
from frameloom.graph.nodes.symbols import Module
from frameloom.graph.nodes.work import Draw, Raster
from frameloom.paths import shipped_finishes
from support.graphs import chain, changed, draw, frame, plan_of, plate_feed

EACH_TEXEL = """
@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {{
    if any(id.xy >= size_of_result()) {{ return; }}
    textureStore(result, id.xy, {});
}}
"""


def run(passes, value, result, **reads):
    passes.compute(
        "test", reads=[reads, {"test": Module(EACH_TEXEL.format(value))}], writes={"result": result}, label=result.name
    )


@pytest.fixture
def register(monkeypatch):
    def registered(build):
        color = Input(COLOR)
        members = {"color": color, "result": Output(COLOR, name="color"), "build": build, "type_name": "tried"}
        monkeypatch.setitem(NODE_TYPES, "tried", type("Tried", (Node,), members))
        return chain("tried")

    return registered


@pytest.mark.parametrize(
    ("extent", "output", "size"),
    [
        (Fixed(9, 1), (1920, 1080), (9, 1)),
        (FULL_SCREEN, (1921, 1081), (1921, 1081)),
        (Screen(2), (1921, 1081), (961, 541)),
        (Screen(64, (48, 32)), (65, 64), (96, 32)),
        (Rows(270), (3840, 2160), (480, 270)),
        (Rows(270), (100, 50), (100, 50)),
        (Scaled((300, 200), 0.25), (1920, 1080), (405, 270)),
        (Scaled((300, 200), 0.25, keeps_width=True), (1920, 1080), (300, 270)),
        (Scaled((1, 200), 0.001), (64, 36), (1, 1)),
    ],
)
def test_a_rule_gives_its_size(extent, output, size):
    assert extent.at(output) == size


@pytest.mark.parametrize("name", shipped_finishes())
def test_the_plan_of_a_finish_at_one_size_gives_its_plan_at_any_other(name):
    def plan_at(size):
        images = {port: Texture(port, "rgba16float", size, rule=FULL_SCREEN) for port in ("color", "depth", "normal")}
        return plan_of(document, size=size, feeds=images)

    document, other = presets.load(name), (3001, 1703)
    small, large = plan_at((64, 36)), plan_at(other)
    nodes = resolve(document, Settings()).nodes
    assert large.frame(nodes, 0).passes(small.guards)
    for ours, theirs in zip(small.passes, large.passes, strict=True):
        assert ours.shader.source.text == theirs.shader.source.text
        assert ours.work.extent.at(other) == theirs.work.size
        assert [texture.extent.at(other) for texture in ours.writes] == [texture.size for texture in theirs.writes]


def test_a_node_that_asks_for_pixels_ties_its_plan_to_that_size(register):
    def build(self, passes):
        run(passes, f"vec4f({passes.pixels()[1]}.0)", passes.output(self.result))

    document, feeds = register(build), {"color": Texture("color", "rgba16float", (64, 36), rule=FULL_SCREEN)}
    nodes, plan = resolve(document, Settings()).nodes, plan_of(document, feeds=feeds)
    assert plan.frame(nodes, 0).passes(plan.guards)
    assert not plan_of(document, size=(64, 72), feeds=feeds).frame(nodes, 0).passes(plan.guards)


def test_under_dynamic_resolution_only_our_function_gives_the_part_in_use(register, small_scene, monkeypatch):
    def build(self, passes):
        run(
            passes,
            "vec4f(vec2f(size_of_color()), vec2f(textureDimensions(color))).xzyw",
            passes.output(self.result),
            color=passes.image(self.color),
        )

    register(build)
    tried = NODE_TYPES["tried"]
    monkeypatch.setattr(tried, "traits", NODE_TYPES["taa"].traits)
    document = changed(frame(small_scene, cascades__size=128), upscale__scale=0.5).with_node("tried", "tried")
    wire = document.nodes["upscale"].inputs["color"]
    document = document.with_wire(
        wire._replace(node="materials", port="albedo"), wire._replace(node="tried", port="color")
    )
    document = document.with_wire(
        wire._replace(node="tried", port="color"), wire._replace(node="upscale", port="color")
    )
    assert draw(document, size=(32, 16), port="upscale.color")[8, 8, :3].tolist() == [16, 32, 8]


def test_each_mip_level_is_made_from_the_one_before(register):
    def build(self, passes):
        mips = passes.texture("mips", "rgba16float", mip_levels=99)
        run(passes, "textureLoad(color, id.xy, 0)", mips, color=passes.image(self.color))
        while mips.level + 1 < mips.mip_levels:
            taps = [f"textureLoad(finer, 2u * id.xy + vec2u({x}u, {y}u), {mips.level})" for x in (0, 1) for y in (0, 1)]
            finer, mips = mips, mips.next_level()
            run(passes, f"0.25 * ({' + '.join(taps)})", mips, finer=finer)
        run(
            passes,
            "textureLoad(mips, vec2u(0u), i32(textureNumLevels(mips)) - 1)",
            passes.output(self.result),
            mips=mips,
        )

    document, plate = register(build), np.random.default_rng(2).random((8, 8, 3), np.float32)
    assert draw(document, plate, linear=True)[3, 3, :3] == pytest.approx(plate.mean(axis=(0, 1)), abs=2e-3)
    mips = next(
        each for each in plan_of(document, size=(8, 8), feeds=plate_feed((8, 8))).aliases if each.name == "tried.mips"
    )
    assert (mips.mip_levels, mips.bytes) == (4, 8 * (64 + 16 + 4 + 1))


def test_a_render_target_with_four_samples_holds_an_edges_coverage(register):
    shader = """
    @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(array(vec2f(0.25, -9.0), vec2f(0.25, 9.0), vec2f(-30.0, 0.0))[index], 0.5, 1.0);
    }
    @fragment fn white() -> @location(0) vec4f { return vec4f(1.0); }
    """

    def build(self, passes):
        color, depth = (passes.texture(f, f, render_target=True, samples=4) for f in ("rgba16float", "depth32float"))
        triangle = Draw(range(3), range(1), "none", "corner", "white")
        passes.raster("test", Raster((triangle,), depth, color), reads=[{"test": Module(shader)}])
        mean = " + ".join(f"textureLoad(drawn, id.xy, {sample})" for sample in range(4))
        run(passes, f"0.25 * ({mean})", passes.output(self.result), drawn=color)

    # The edge runs down the middle of the third of four columns.
    assert draw(register(build), np.zeros((2, 4, 3), np.float32), linear=True)[0, :, 0].tolist() == [1, 1, 0.5, 0]
