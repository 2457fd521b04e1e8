"""Where the warnings of WGSL that browsers refuse appear. tests/web/test_portability.py holds the rules to Tint."""

import sys
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import frameloom
from frameloom.cli.main import main
from frameloom.graph.formats import presets
from frameloom.wgsl.portability.refusals import find_refusals
from frameloom.wgsl.source import Source
from support.graphs import chain, chain_text, draw, plan_of, plate_feed, shared_engine
from support.plugins import compute_shader, pass_class, pixel_class, pixel_function
from support.random_wgsl import random_shader
from support.shaders import per_pixel

MIXED = "f32(5u >> 1u & 1u)"
WARNING = "browsers refuse `5u >> 1u & 1u`: WGSL needs parentheses to mix `>>` with `&`. Write `(5u >> 1u) & 1u`."


def warnings_for(*nodes):
    return list(plan_of(chain(*nodes), feeds=plate_feed()).hints.warnings)


def refusals_in(text):
    return find_refusals(Source((("own", text),)), frozenset(["own"]))


def test_a_warning_has_the_node_the_line_and_the_users_own_names():
    code = f"/* two\nlines */ const MASK = 3u;\n{per_pixel('return color * f32(params.seed + 1u & MASK);')}"
    nodes = {"type": "shader", "id": "fine"}, {"type": "shader", "id": "mine", "code": code}, "vignette"
    assert warnings_for(*nodes) == [
        "mine: line 4: browsers refuse `params.seed + 1u & MASK`: WGSL needs parentheses to mix `+` with `&`. "
        "Write `(params.seed + 1u) & MASK`."
    ]


def test_the_code_is_checked_with_the_shader_that_is_generated_round_it():
    body = "x = params.gain / 0;\nx = f32(params.taps / 0);\nworkgroupBarrier();"
    parameters = {"gain": 1, "taps": {"type": "int"}}
    found = warnings_for(
        {"type": "shader", "code": per_pixel(f"var x = 0.0; {body} return color;"), "parameters": parameters}
    )
    assert [each.partition("`:")[0] for each in found] == [
        "shader: line 3: browsers refuse `params.taps / 0",
        "shader: line 4: browsers refuse `workgroupBarrier()",  # the threads outside the picture have returned
    ]


def test_only_ten_are_listed_for_a_node():
    found = warnings_for({"type": "shader", "code": per_pixel(f"_ = {MIXED};\n" * 13 + "return color;")})
    assert found[9:] == [f"shader: line 11: {WARNING}", "shader: its code has 3 more places that browsers refuse."]


def test_the_suggested_parentheses_keep_the_picture():
    def drawn(expression):
        code = per_pixel(f"let n = pixel.texel.x; return vec3f(f32({expression}) / 64.0);")
        return frameloom.render(
            frameloom.loads(chain_text({"type": "shader", "code": code})), plate=np.zeros((4, 32, 3), np.uint8)
        )

    with pytest.warns(frameloom.FrameloomWarning, match="browsers refuse") as caught:
        before = drawn("n ^ n >> 1u + 1u | 3u & n * 5u")
    assert np.array_equal(before, drawn(str(caught[0].message).split("`")[-2]))
    assert len(np.unique(before)) > 8


@pytest.mark.parametrize("command", [["plan"], ["export", "-o", "folder"]])
def test_commands_warn_and_succeed(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.toml").write_text(chain_text({"type": "shader", "code": per_pixel(f"return color * {MIXED};")}))
    assert main([*command, "a.toml"]) == 0
    assert capsys.readouterr().err.count(f"warning: shader: line 2: {WARNING}") == 1


def test_a_plug_ins_warning_names_its_file(plugins):
    plugins.write("look.py", pixel_class("look"))
    plugins.write("look.wgsl", pixel_function("look", f"color * {MIXED}"))
    plugins.write("whole.py", pass_class("whole"))
    plugins.write("main.wgsl", "#import lib/color\n" + compute_shader(f"value * {MIXED}"))
    assert plugins.load() == []
    assert warnings_for("look", "whole") == [
        f"look: {plugins.path / 'look.wgsl'}, line 2: {WARNING}",
        f"whole: {plugins.path / 'main.wgsl'}, line 5: {WARNING}",
    ]


def test_wgsl_that_a_plug_in_gives_as_text_is_checked_too(plugins):
    reads = f"[self.color, {{'made': Module({compute_shader(f'value * {MIXED}')!r})}}]"
    plugins.write("whole.py", pass_class("whole", f"passes.compute('made', reads={reads}, writes=[self.result])"))
    assert plugins.load() == []
    assert warnings_for("whole") == [f"whole: the module made, line 4: {WARNING}"]


POINTERS = """struct Ray { t: f32, d: f32 }
var<private> kept: Ray;
fn bump(p: ptr<function, f32>) { *p += 0.25; }
fn bump_kept(p: ptr<private, f32>) { *p += 0.25; }
fn stretch(p: ptr<function, Ray>) { (*p).t += 0.25; }
"""


def drawn_with_pointers(body):
    code = POINTERS + per_pixel(f"var r = Ray(0.25, 0.0); var a = array(0.0, 1.0); {body} return vec3f(r.t);")
    return draw(chain({"type": "shader", "code": code}), np.zeros((4, 4, 3), np.float32), linear=True)[0, 0, 0]


@pytest.mark.parametrize(
    "body",
    ["bump(&r.t);", "bump(&a[1]);", "let p = &r.t; bump(p);", "let p = &r; bump(&(*p).t);", "bump_kept(&kept.t);"],
)
def test_a_pointer_that_would_crash_the_compiler_is_an_error(body):
    if not shared_engine().adapter.is_vulkan:
        pytest.skip("only the compiler for Vulkan crashes")
    with pytest.raises(frameloom.PresetError, match=r"line \d: `bump.*` passes a pointer to part of a variable"):
        drawn_with_pointers(body)


@pytest.mark.parametrize("body", ["var t = r.t; bump(&t); r.t = t;", "stretch(&r);", "let p = &r; stretch(&*p);"])
def test_whole_variables_can_be_passed(body):
    assert drawn_with_pointers(body) == 0.5


def test_the_built_in_shaders_give_no_warning():
    passes = plan_of(presets.load("vhs"), feeds=plate_feed()).passes + plan_of(presets.load("minimal")).passes
    for source in {step.shader.source for step in passes}:
        assert find_refusals(source, frozenset(name for name, _ in source.modules)) == ()
    spoilt = Source(tuple((name, f"{text}\nconst late = {MIXED};") for name, text in source.modules[-1:]))
    assert refusals_in(spoilt.text)  # so that module was read to its end


@given(st.integers(0, 999), st.data())
def test_damaged_code_raises_nothing(seed, data):
    words = random_shader(seed).split(" ")
    places = st.integers(0, len(words) - 1)
    for _ in range(data.draw(st.integers(1, 3))):
        words[data.draw(places)] = words[data.draw(places)]
    assert all(each.line >= 1 for each in refusals_in(" ".join(words)))


@contextmanager
def counting_calls():
    calls = [0]
    sys.setprofile(lambda *_: calls.__setitem__(0, calls[0] + 1))
    try:
        yield calls
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize(
    "code_of",
    [
        lambda n: f"const a = {' ^ 1u + '.join(['1u'] * n)};",
        lambda n: f"const a = f({'a < ' * n}1);",
        lambda n: "".join(f"const a{k} = a{k + 1} * a{k + 1};" for k in range(n)) + f"const a{n} = 3;",
        lambda n: "".join(
            f"fn f{k + 1}(a: u32) {{ f{k}(a); f{k}(a); if a > 0u {{ storageBarrier(); }} }}" for k in range(n)
        ),
        lambda n: f"fn f() {{ var a = 0; if a > 0 {{}} {'else if a > 1 { a++; }' * n} }}",
    ],
    ids=["operators", "comparisons", "constants", "calls", "branches"],
)
def test_the_work_is_linear_in_the_text(code_of):
    with counting_calls() as few:
        refusals_in(code_of(150))
    with counting_calls() as many:
        refusals_in(code_of(600))
    assert many[0] < 4.5 * few[0]
