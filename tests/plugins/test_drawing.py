"""Plug-ins' nodes in pictures and in exports, and the errors that their authors get."""

import json

import numpy as np
import pytest

import frameloom
from frameloom.cli.main import main
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.runtime.engine import worker_engine
from support.graphs import chain, chain_text, changed, draw, encode, luminance, names, plan_of, plate_feed, seen_from
from support.plugins import HEADER, compute_shader, pass_class, pixel_class, pixel_function
from support.replay import replay

PLATE = np.random.default_rng(0).random((36, 64, 3), np.float32)


def drawn(*nodes):
    return draw(chain(*nodes), PLATE, linear=True)[..., :3]


def fault_of(*nodes):
    with pytest.raises(frameloom.PresetError) as raised:
        drawn(*nodes)
    (fault,) = raised.value.faults
    return fault


def test_a_pixel_node_fuses_with_built_in_ones(plugins):
    plugins.add("invert")
    plugins.load()
    nodes = {"type": "exposure", "stops": -1}, {"type": "invert", "amount": 0.75}
    np.testing.assert_allclose(drawn(*nodes), 0.75 - 0.25 * PLATE, atol=1e-3)
    assert names(plan_of(chain(*nodes), feeds=plate_feed()))[-1].endswith("exposure + invert + output")


def test_plugins_with_equal_names_of_folders_files_classes_and_helpers_do_not_clash(plugins):
    for folder, name, change in ((plugins, "halve", "0.5 * x"), (plugins.another(), "lift", "x + 0.25")):
        more = "gain: float = param(1.0, range=(0, 1), doc='More.')" if name == "lift" else ""
        folder.write("look.py", pixel_class(name, more))
        folder.write(f"{name}.wgsl", "#import helpers  // its own\n" + pixel_function(name, "changed(color)"))
        folder.write("helpers.wgsl", f"fn changed(x: vec3f) -> vec3f {{ return {change}; }}")
    assert plugins.load() == []
    np.testing.assert_allclose(drawn("halve", "lift", {"type": "halve", "id": "b"}), PLATE / 4 + 0.125, atol=1e-3)


def test_a_helper_may_have_the_name_of_one_in_a_built_in_neighbour(plugins):
    plugins.add("look")
    plugins.write(
        "look.wgsl", pixel_function("look", "exposure(color)") + "fn exposure(x: vec3f) -> vec3f { return x * x; }"
    )
    plugins.load()
    np.testing.assert_allclose(drawn({"type": "exposure", "stops": -1}, "look"), PLATE**2 / 4, atol=1e-3)


def test_an_error_in_a_shader_node_is_not_blamed_on_the_plugin_that_it_fuses_with(plugins):
    plugins.add("invert")
    plugins.load()
    code = "fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f { return colour; }"
    fault = fault_of("invert", {"type": "shader", "code": code})
    assert (fault.node, "`colour`" in fault.message) == ("shader", True), fault


@pytest.mark.parametrize("size", ["8,4, 1", "16"])
def test_a_pass_finds_its_own_files_and_built_in_modules_and_exports_with_its_workgroups(plugins, tmp_path, size):
    plugins.write("look.py", pass_class("look"))
    plugins.write("main.wgsl", "#import parts/square\n" + compute_shader("squared(value)", size))
    plugins.write(
        "parts/square.wgsl",
        "#import lib/pixel\nfn squared(x: vec3f) -> vec3f { return finite(vec4f(x * x, 0.0)).rgb; }",
    )
    plugins.load()
    np.testing.assert_allclose(drawn("look"), PLATE**2, atol=2e-3)

    (tmp_path / "a.toml").write_text(chain_text("look"))
    assert main(["export", str(tmp_path / "a.toml"), "-o", str(tmp_path / "out"), "--size", "64x36"]) == 0
    step = next(
        each for each in json.loads((tmp_path / "out/manifest.json").read_text())["passes"] if each["name"] == "look"
    )
    assert step["workgroups"] == {"8,4, 1": [8, 9, 1], "16": [4, 36, 1]}[size]
    if size == "16":
        color = np.float16(np.dstack([PLATE, np.ones((36, 64))]))
        np.testing.assert_allclose(replay(tmp_path / "out", {"color": color})[..., :3], encode(PLATE**2), atol=1.01)


UNIFORMS = "derived = {'extra': 'vec2f'}\ndef uniforms(self, frame):\n    return "


@pytest.mark.parametrize(
    ("body", "wgsl", "message"),
    [
        ("", None, "the WGSL file {wgsl} is missing."),
        (
            "",
            pixel_function("other"),
            "{wgsl} must have `fn look(color: vec3f, pixel: Pixel, params: LookParams) -> vec3f`.",
        ),
        ("", "fn look(color: vec3f) -> vec3f { return color; }", "but has `fn look(color: vec3f) -> vec3f`."),
        ("gathers = True", pixel_function("look"), "{wgsl} must have `fn look(source: texture_2d<f32>, pixel: Pixel,"),
        ("", pixel_function("look", "colour"), "{wgsl}, line 2: unknown name `colour`. Did you mean `color`?"),
        ("", pixel_function("look", "(color"), "{wgsl}, line 2: this `(` is never closed."),
        ("", pixel_function("look", "color.rg"), "{wgsl}, line 2: `color.rg` has the wrong type: `look` must return"),
        ("", "/* ( /* { */ */ // [\n" + pixel_function("look") + "}", "{wgsl}, line 5: this `}}` closes nothing."),
        ("", "#import post/reeding\n" + pixel_function("look"), "{wgsl}, in an #import: there is no WGSL module"),
        ("", "fn look(image: texture_2d<f32>) -> vec4f { return vec4f(); }", "set `gathers = True` in the class."),
        ("", "#import absent\n" + pixel_function("look"), "absent.wgsl is missing."),
        ("def prepare(self, passes):\n    return [][0]", "", "{python}, line 6: IndexError: list index out of range"),
        ("def build(self, passes):\n    raise SystemExit", "", "{python}, line 6: SystemExit"),
        (
            "def is_identity(self):\n    return self.amont",
            ...,
            "{python}, line 6: AttributeError: 'Look' object has no",
        ),
        (UNIFORMS + "1 / 0", ..., "{python}, line 7: ZeroDivisionError: division by zero"),
        (UNIFORMS + "{'extra': (1, 2)}", ..., "{python}: Look.uniforms gives no `enabled`. It should return `super()."),
        (UNIFORMS + "super().uniforms(frame)", ..., "Look.uniforms gives no `extra`."),
        (UNIFORMS + "super().uniforms(frame) | {'extra': 1.0}", ..., "{python}: TypeError: "),
    ],
)
def test_a_mistake_in_a_pixel_node_is_a_fault_on_it_that_names_the_file(plugins, body, wgsl, message):
    python, path = plugins.write("look.py", pixel_class("look", body)), plugins.path / "look.wgsl"
    if wgsl is not None:
        path.write_text(pixel_function("look") if wgsl is ... else wgsl)
    assert plugins.load() == []
    fault = fault_of({"type": "look", "id": "mine"})
    assert fault.node == "mine"
    assert message.format(python=python, wgsl=path) in fault.message


def reading(image):
    """A `pass_class` that reads this in place of its input."""
    build = f"import numpy as np\npasses.compute('main', reads=[{{'color': {image}}}], writes=[self.result])"
    return pass_class("look", build)


@pytest.mark.parametrize(
    ("python", "wgsl", "message"),
    [
        (pass_class("look"), compute_shader(name="run"), "main.wgsl must have `@compute @workgroup_size("),
        (pass_class("look"), "const N = 8;" + compute_shader(size="N, N"), "`@workgroup_size(N, N)` cannot be counted"),
        (pass_class("look").replace("def build", "def built"), "", "Look needs a method build(self, passes)"),
        (
            pass_class("look", "passes.compute('main', reads=[], writes={'a': passes.texture('a', 'rgba16')})"),
            compute_shader(),
            "'rgba16' is not a texture format. Did you mean",
        ),
        (reading("passes.texture('a', 'rgba16float')"), compute_shader(), "reads look.a, which no earlier pass writes"),
        (reading("StaticTexture('a', 'r32float', np.ones((2, 2)))"), compute_shader(), "must be a tuple of arrays"),
        (
            reading("StaticTexture('a', 'r32float', (np.ones((1, 1, 1, 1)),))"),
            compute_shader(),
            "1 channels of float64",
        ),
        (pass_class("look").replace("])", "], threads=Groups(3 / 2))"), compute_shader(), "needs whole numbers"),
    ],
)
def test_a_mistake_in_a_pass_is_a_fault_on_its_node(plugins, python, wgsl, message):
    plugins.write("look.py", python)
    plugins.write("main.wgsl", wgsl)
    plugins.load()
    fault = fault_of("look")
    assert (fault.node, message in fault.message) == ("look", True), fault


def test_an_edit_of_a_providers_wgsl_is_checked_again_and_blamed_on_it_and_not_on_its_consumer(plugins, small_scene):
    plugins.write(
        "dim.py",
        HEADER + "class Dim(SceneNode, type='dim'):\n    shadow = Output(SHADOW)\n"
        "    def build(self, passes): passes.provide_value(self.shadow, shader='dim')",
    )
    good = (
        "fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 { return 0.5; }\n"
        "fn sun_reaching(position: vec3f) -> f32 { return 0.5; }"
    )
    path = plugins.write("dim.wgsl", good)
    plugins.load()
    document = presets.with_scene(presets.load("minimal"), small_scene).with_node("dim", "dim")
    document = document.with_wire(Socket("dim", "shadow"), Socket("lit", "shadow"))
    assert plan_of(document).passes
    for wgsl, message in (
        (good.replace("sun_reaching", "b"), " lacks `fn sun_reaching"),
        (good.replace("0.5", "half"), ", line 1: unknown name"),
    ):
        path.write_text(wgsl)
        with pytest.raises(frameloom.PresetError) as raised:
            draw(document)
        assert (raised.value.faults[0].node, f"{path}{message}" in str(raised.value)) == ("dim", True), raised.value


def test_providers_whose_classes_have_one_name_can_feed_one_shader(plugins, small_scene):
    shadow = (
        "fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 { return u.dim.dim; }"
        "fn sun_reaching(position: vec3f) -> f32 { return 1.0; }"
    )
    probes = (
        "struct Ambient { diffuse: vec3f }"
        "fn ambient_at(at: vec3f, n: vec3f, v: vec3f, l: vec3f) -> Ambient { return Ambient(vec3f(u.fill.fill)); }"
        "fn ambient_reflection(ambient: Ambient, lobe: vec3f, roughness: f32) -> vec3f { return vec3f(0.0); }"
    )
    wiring = ("dim", "shadow", shadow, None), ("fill", "probes", probes, "ProbesInfo()")
    for name, port, wgsl, info in wiring:
        plugins.write(f"{name}.wgsl", wgsl)
        plugins.write(
            f"{name}.py",
            f"{HEADER}class Mine(SceneNode, type='{name}'):\n    {port} = Output({port.upper()})\n"
            f"    {name} = param(0.0, range=(0, 1), doc='How much.')\n    def build(self, p):\n"
            f"        p.provide_value(self.{port}, {{'{name}': p.params()}}, shader='{name}', info={info})",
        )
    assert plugins.load() == []
    document = changed(presets.with_scene(presets.load("minimal"), small_scene), **seen_from([0, 6, 0]))
    for name, port, *_ in wiring:
        document = document.with_node(name, name).with_wire(Socket(name, port), Socket("lit", port))
    dark, half, full = (luminance(document.with_values("dim", dim=share))[-1, 32] for share in (0, 0.5, 1))
    assert (dark.max(), full.min() > 100) == (0, True)
    np.testing.assert_allclose(half, full / 2, rtol=2e-3)


def test_a_clusters_worker_takes_up_a_plugin_that_was_added_after_it_started(plugins):
    plugins.add("invert")
    engine = worker_engine(None)
    np.testing.assert_allclose(draw(chain("invert"), PLATE, linear=True, engine=engine)[..., :3], 1 - PLATE, atol=1e-3)


@pytest.fixture
def export(tmp_path, capsys):
    """Exports a finish of some nodes, and returns the exit status and what was said."""

    def export(target, *nodes):
        (tmp_path / "a.toml").write_text(chain_text(*nodes))
        status = main(["export", str(tmp_path / "a.toml"), "-o", str(tmp_path / target), "--lut-size", "2"])
        return status, capsys.readouterr().err

    return export


def test_a_lut_holds_a_node_that_ignores_its_pixel_and_leaves_out_one_that_does_not(plugins, export, tmp_path):
    plugins.add("invert")
    plugins.add("fade", result="color * pixel.uv.x")
    status, said = export("a.cube", "invert", "fade")
    assert (status, "left out invert" in said, "left out fade" in said) == (0, False, True)
    rows = np.loadtxt((tmp_path / "a.cube").read_text().splitlines()[-8:])
    np.testing.assert_allclose(rows, [[1 - r, 1 - g, 1 - b] for b in (0, 1) for g in (0, 1) for r in (0, 1)], atol=1e-4)


def test_a_buffer_is_refused_as_wgsl_but_exports_as_a_preset_that_names_its_plugin(plugins, export, tmp_path):
    build = """
        gains = passes.dynamic_buffer("gains", 1, lambda node, frame: [1, 1, 1, 1])
        passes.compute("main", reads=[self.color, {"gains": gains}], writes=[self.result])
    """
    plugins.write("gain.py", pass_class("look", build))
    plugins.write("main.wgsl", compute_shader("value * gains[0].rgb"))
    status, said = export("out", "look")
    assert (status, (tmp_path / "out").exists()) == (2, False)
    assert "the pass 'look' binds the storage buffer `gains`" in said
    status, said = export("b.toml", "look")
    needs = "needs the plug-in gain.py for the node type 'look'."
    assert (status, needs in said) == (0, True)
    assert (tmp_path / "b.toml").read_text().startswith(f"# This preset {needs}\n")
    assert "look" in presets.load(tmp_path / "b.toml").nodes


def test_a_preset_is_not_called_self_contained_while_a_plugins_node_names_a_file(plugins, export):
    plugins.add("look", "table: str = file(suffixes=('.csv',), doc='A table.')")
    status, said = export("b.toml", {"type": "look", "table": "a.csv"})
    assert (status, "a.csv, which its plug-in cannot embed" in said) == (2, True)
