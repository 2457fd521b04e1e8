"""The messages for faults in a user's shader, from the real compiler's reports."""

import re

import numpy as np
import pytest
from PIL import Image

from frameloom import PresetError
from frameloom.cli.main import main
from support.graphs import chain, chain_text, draw
from support.shaders import main_image, per_pixel

HELPER = "fn twice(x: f32) -> f32 { return 2.0 * x; }\n"
GLSL_HELPER = "float twice(float x) { return 2. * x; }\n"


def wgsl(line):
    return f"{HELPER}// A comment.\n{per_pixel(line + chr(10) + 'return color;' * ('return' not in line))}"


def glsl(line):
    return f"{GLSL_HELPER}/* A\ncomment. */ {main_image(line + chr(10) + 'c.a = 1.;')}"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (wgsl("let a = colour;"), "unknown name `colour`. Did you mean `color`?"),
        (wgsl("let a = smoothStep(0.0, 1.0, 0.5);"), "Did you mean `smoothstep`?"),
        (wgsl("let a = gain;"), "Did you mean `params.gain`?"),
        (wgsl("let a = read_at(previous, pixel.uv);"), "unknown name `previous`. It needs history = true."),
        (wgsl("let a = params.gian;"), "`params` has no member `gian`. Did you mean `gain`?"),
        (wgsl("let a = pixel.position;"), "It has uv, texel, size, aspect."),
        (wgsl("let a = 1.0"), "a `;` is missing at the end of this line."),
        (wgsl("let a = color * pixel.texel.x;"), "`*` cannot combine `vec3f` and `u32`"),
        (
            wgsl("let a = twice(color);"),
            "argument 1 of `twice(color)` has the wrong type. It is `fn twice(x: f32) -> f32`",
        ),
        (wgsl("let a = twice(1.0, 2.0);"), "has 2 arguments, but needs 1"),
        (wgsl("let a = clamp(color, 0.0, 1.0);"), "argument 2 of `clamp` cannot be `f32`"),
        (wgsl("return vec4f(color, 1.0);"), "`shade` must return `vec3f`"),
        (wgsl("var a = color; a = color.r;"), "`color.r` does not have the type"),
        (wgsl("let a = 1.0; a = 2.0;"), "Copy it to a `var` first"),
        (wgsl("color *= 2.0;"), "`color` is an argument or a `let`"),
        (wgsl("let a = params.amount;"), "The node's `parameters` declares more."),
        (wgsl("let a = read_at(depth, pixel.uv);"), 'ports = { depth = "depth" }'),
        (wgsl("if params.frame { }"), "Compare a number"),
        ("uniform float amount;" + glsl("c.r = amount;"), "A `uniform` line is skipped."),
        (glsl("c.r = 1./0.;"), "Write a large number"),
        (glsl("#define J(a, b) a##b"), "no `##` operator"),
        (wgsl("let a = color.r > 0.0 ? 1.0 : 0.0;"), "Write `select("),
        (wgsl("let a = fwidth(color);"), "`fwidth` works only in a fragment shader"),
        (wgsl("let a = sin(1.0;"), "this ( is never closed"),
        (wgsl("var a: array<f32, 100000000>;"), "an array is limited"),
        (glsl("c.r = itime;"), "unknown name `itime`. Did you mean `iTime`?"),
        (glsl("c.r = 1."), "a `;` is missing at the end of this line."),
        (glsl("c.r = twice(p);"), "There is `float twice(float x)`"),
        (glsl("c = mix(c, 1.);"), "wrong number or types of arguments for `mix`"),
        (glsl("if (p.x > 0.) { c.rgb += p; }"), "`+` cannot combine `vec3` and `vec2`"),
        (glsl("c = vec3(1);"), "`c = vec3(1)` assigns a value of the wrong type"),
        (glsl("} float f() { return vec2(1); } void g() { vec4 c;"), "`f` must return `float`"),
        (glsl("c.r = params.gian;"), "Did you mean `gain`?"),
        (glsl('#include "common"'), "cannot include files"),
    ],
    ids=lambda text: "" if "\n" in text else text[:24],
)
def test_a_fault_is_explained_at_its_line_in_the_users_words(code, message):
    mine = {"type": "shader", "id": "mine", "code": code, "parameters": {"gain": 1}}
    with pytest.raises(PresetError) as caught:
        draw(chain("shader", mine, "vignette"), np.zeros((2, 2, 3), np.float32))
    (fault,) = caught.value.faults
    assert (fault.node, re.search(r"line (\d+): ", fault.message)[1]) == ("mine", "4")
    assert message in fault.message
    assert not re.search(r"\[\d+\]|naga|_in_|_for_shader|frameloom_|Abstract|Scalar", fault.message)


@pytest.mark.parametrize(
    "code", [per_pixel("return color;"), main_image("c = texture(iChannel0, p);")], ids=["WGSL", "GLSL"]
)
def test_a_parameter_with_a_reserved_name_is_a_fault_of_its_own_node(code):
    mine = {"type": "shader", "id": "mine", "code": code, "parameters": {"filter": 1}}
    with pytest.raises(PresetError, match=r"nodes\.mine.*`filter` is a reserved word, so it cannot name a parameter"):
        draw(chain("shader", mine), np.zeros((2, 2, 3), np.float32))


def test_the_command_line_prints_that_message_and_nothing_of_the_compilers(tmp_path, capfd, caplog):
    (path := tmp_path / "a.toml").write_text(chain_text({"type": "shader", "code": wgsl("return vec2f(pixel.uv);")}))
    Image.new("L", (2, 2)).save(plate := tmp_path / "a.png")
    assert main(["render", str(path), "--plate", str(plate), "-o", str(tmp_path / "b.png")]) == 2
    assert capfd.readouterr().err.endswith(
        "line 4: `vec2f(pixel.uv)` has the wrong type: `shade` must return `vec3f`.\n"
    )
    assert caplog.text == ""
