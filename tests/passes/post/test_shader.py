import pickle

import numpy as np
import pytest

import frameloom
from frameloom import PresetError
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.node import NODE_TYPES
from support.graphs import chain, chain_text, changed, draw, names, parse, plan_of, plate_feed, through

TINT = """\
// Scales, and adds a tint. /* Not a block comment.
const HALF = 0.5;
struct Pair { helper: f32, other: f32 }
fn helper(x: vec3f) -> vec3f { return x * Pair(HALF, 0.0).helper; }
fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {
    /* A /* nested */ comment with an @ in it. */
    return helper(color) * params.gain + select(vec3f(0.0), params.color, params.on != 0u);
}
"""
DECLARED = {"gain": {"default": 2, "min": 0, "max": 8}, "color": {"default": "#ff0000"}, "on": False}
NODE = {"type": "shader", "code": TINT, "parameters": DECLARED}
GREY = np.full((2, 4, 3), 0.25, np.float32)


def function(body, first="color: vec3f", result="vec3f"):
    return f"fn shade({first}, pixel: Pixel, params: Params) -> {result} {{\n{body}\n}}\n"


def test_declared_parameters_reach_the_code_and_are_held_to_their_range():
    assert through("shader", GREY, NODE | {"gain": 4, "on": True})[0, 0] == pytest.approx([1.5, 0.5, 0.5])
    with pytest.raises(PresetError, match="outside the range 0 to 8"):
        chain(NODE | {"gain": 9})


def test_two_shaders_with_the_same_names_fuse_with_their_neighbours():
    other = {**NODE, "id": "other", "code": TINT.replace("0.5", "0.25")}
    document = chain("exposure", NODE, other, {**NODE, "id": "again", "gain": 6})
    assert names(plan_of(document, feeds=plate_feed())) == ["exposure + shader + other + again + output"]
    assert draw(document, GREY, linear=True)[0, 0, 0] == pytest.approx(0.25 * 0.5 * 3)


def test_a_shader_can_gather_and_knows_the_time():
    code = function(
        "return read_at(source, 1.0 - pixel.uv) * params.time + f32(params.frame + params.seed);",
        "source: texture_2d<f32>",
        "vec4f",
    )
    plate = np.arange(24.0).reshape(2, 4, 3)
    assert through("shader", plate, {"code": code}, time=0.5, seed=3) == pytest.approx(plate[::-1, ::-1] / 2 + 33)


def test_a_file_with_a_bom_and_crlf_is_the_same_code(tmp_path):
    (tmp_path / "a.wgsl").write_bytes(("\ufeff" + TINT.replace("\n", "\r\n")).encode())
    assert np.array_equal(through("shader", GREY, {"path": str(tmp_path / "a.wgsl"), "parameters": DECLARED}), GREY)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (TINT.replace("helper(color)", "hepler(color)"), "line 7: .*hepler"),
        (TINT.replace("params.gain", "params.gian"), "line 7: .*gian"),
        (TINT.replace("0.5;", "0.5"), "line 2: a `;` is missing"),
        (function("let a = 1;\nreturn 1.0;"), "line 3: "),
        (TINT.replace("fn shade", "fn shape"), "needs `fn shade"),
        ("fn shade(color: vec3f) -> vec3f { return color; }", "shade"),
        (TINT + "@group(0) @binding(9) var<uniform> x: f32;", "line 9: .*no attributes"),
        ("#import lib/color\n" + TINT, "line 1: .*imports"),
        (TINT + "fn more() {", "line 9: .*still open"),
        (function("return color" + "+1.0" * 14000 + ";"), "line 2: .*too long"),
        (function("return " + "(" * 9000 + "color" + ")" * 9000 + ";"), "line 2: .*deeply"),
        (TINT + " " * 70_000, "64 KB"),
    ],
    ids=range(12),
)
def test_an_error_names_its_node_and_its_own_line(code, cause):
    with pytest.raises(PresetError, match=f"nodes.mine.*{cause}") as caught:
        draw(chain({**NODE, "id": "fine"}, {**NODE, "id": "mine", "code": code}, "vignette"), GREY)
    assert "_in_" not in str(caught.value)


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"a; }": 1}, "a name is a letter"),
        ({"path": 1}, "its own use"),
        ({"a": {"default": 5, "max": 2}}, "outside the range"),
        ({"a": {"defualt": 5}}, "Did you mean 'default'"),
        ({"a": {"min": 1, "max": 1}}, "below max"),
        ({"a": "red"}, "expected a colour"),
    ],
)
def test_a_bad_declaration_names_its_key(declared, cause):
    with pytest.raises(PresetError, match=f"nodes.shader.parameters.*{cause}"):
        chain({"type": "shader", "parameters": declared})


def test_a_shader_survives_saving_and_the_trip_to_the_render_process(tmp_path):
    document = changed(
        parse(chain_text()).with_node("mine", "shader").with_values("mine", code=TINT, parameters=DECLARED),
        mine__gain=3,
    )
    assert '"""' in dumps(document, tmp_path)
    assert parse(dumps(document, tmp_path)) == pickle.loads(pickle.dumps(document)) == document


def test_a_slider_of_a_shader_is_set_like_any_other():
    assert (frameloom.render(chain(NODE), plate=GREY, set={"shader.gain": 8})[..., :3] == 255).all()


def test_a_parameter_may_have_the_name_of_any_attribute_of_the_node():
    """Else each new attribute of Node would refuse every preset that has a parameter of that name."""
    shader = NODE_TYPES["shader"]
    keys = {"code", "path", "parameters", "inputs", "keyframes"}  # of the node's own table, and refused since 0.1
    names = sorted({name for name in dir(shader) if name[0] != "_"} - keys - {"struct"})  # a keyword of WGSL
    mean = f"({' + '.join(f'q.{name}' for name in names)}) / {len(names)}.0"
    code = f"fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f {{ return vec3f({mean}); }}"
    node = {"type": "shader", "code": code, "parameters": dict.fromkeys(names, 0.25)}
    assert through("shader", GREY, node)[0, 0] == pytest.approx([0.25] * 3)
