"""A provider written from docs/ports.md alone lights the picture, and one that breaks its contract is told how."""

import re
from pathlib import Path

import numpy as np
import pytest
import tomlkit

from frameloom import PresetError
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES, REGISTRY
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.symbols import Module
from frameloom.offline.tracing import with_reference
from support.graphs import changed, draw, luminance, names, parse, plan_of, seen_from
from support.models import FACING_UP, LAMBERT, Model
from support.providers import (
    PROVIDER_TYPES,
    RAMP,
    SHADER_FOLDER,
    SHADER_ROOT,
    STUDIO,
    SUN_COLOR,
    Blinds,
    Ramp,
    Studio,
)

ROOT = Path(__file__).resolve().parents[3]
WGSL = {Studio: STUDIO, Blinds: (SHADER_FOLDER / "blinds.wgsl").read_text(), Ramp: RAMP}

# The floor is far from the origin, so that world space and the scene's own coordinates differ.
CENTER = np.array([1001.0, 0.0, 1000.0])
SIZE = (8, 8)
# Where the pixels' centres fall on the floor, in the scene's own coordinates: a metre apart, as `on_floor` sees them.
X, Z = np.meshgrid(CENTER[0] + np.arange(8) - 3.5, CENTER[2] + np.arange(8) - 3.5)
HALF_FLOAT = 2e-3  # the relative error of a picture stored as rgba16float, with some to spare


@pytest.fixture(autouse=True)
def providers():
    """Registers the providers and their shader root, and afterwards removes them and any type that a test defined."""
    shipped = set(NODE_TYPES)
    NODE_TYPES.update(PROVIDER_TYPES)
    REGISTRY.add_shader_root(SHADER_ROOT, SHADER_FOLDER)
    yield
    del REGISTRY.shader_roots[SHADER_ROOT]
    for name in NODE_TYPES.keys() - shipped:
        del NODE_TYPES[name]


@pytest.fixture(scope="module")
def floor(tmp_path_factory):
    """A white Lambertian floor of side 10 around `CENTER`."""
    model = Model().square(LAMBERT, rotation=FACING_UP, scale=[5, 5, 5], translation=CENTER.tolist())
    return model.write(tmp_path_factory.mktemp("scene") / "floor.gltf")


def replaced(preset, **types):
    """Loads a preset with nodes replaced: `daylight="studio"` puts a node of that type and id in daylight's place."""
    text = (ROOT / "presets" / f"{preset}.toml").read_text()
    for old, new in types.items():
        text = text.replace(f'"{old}.', f'"{new}.')
    tables = tomlkit.parse(text).unwrap()["nodes"]
    nodes = {name: table for name, table in tables.items() if name not in types and table["type"] != "group"}
    nodes |= {name: {"type": name} for name in types.values()}
    return presets.checked(parse(tomlkit.dumps({"format": 1, "nodes": nodes})))


def minimal(shadow="blinds"):
    """The minimal preset with all three providers, and the layers that turn off `LAMBERT`'s specular reflection."""
    document = replaced("minimal", daylight="studio", cascades=shadow, probes="ramp")
    return document.with_wire(Socket("materials", "layers"), Socket("lit", "layers"))


def on_floor(floor, document=None, without=()):
    """Looks straight down at 8 by 8 metres of the floor, with the inputs of `lit` in `without` unwired."""
    document = presets.with_scene(document or minimal(), floor)
    for port in without:
        document = document.without_wire(Socket("lit", port))
    return changed(document, **seen_from(CENTER + np.array([0, 4, 0.001]), CENTER, fov=90))


def sunlight(lux=20000, elevation=30):
    """The RGB luminance of a white floor under the studio's sun."""
    return lux * SUN_COLOR * np.sin(np.radians(elevation)) / np.pi


def skylight(sky=1000):
    """The luminance of a white floor under the studio's sky: the cosine-weighted mean of `sky * (1 + y)`."""
    return sky * 5 / 3


def assert_matches(picture, expected, rtol=HALF_FLOAT):
    np.testing.assert_allclose(picture, np.broadcast_to(expected, picture.shape), rtol=rtol)


def test_a_light_provider_lights_the_floor_and_follows_edits(floor):
    document = on_floor(floor, without=("shadow", "probes"))
    assert_matches(luminance(document, SIZE), sunlight() + skylight())
    edited = changed(document, studio__elevation=60, studio__lux=5000)
    assert_matches(luminance(edited, SIZE), sunlight(5000, 60) + skylight())
    assert_matches(luminance(changed(document, studio__sky=300), SIZE), sunlight() + skylight(300))


def test_a_shadow_provider_in_a_file_casts_stripes_and_follows_edits(floor):
    document = on_floor(floor, without=("probes",))
    for period, shown in ((2, document), (6, changed(document, blinds__period=6))):
        is_lit = X % period < period / 2
        assert_matches(luminance(shown, SIZE), is_lit[..., None] * sunlight() + skylight())


def test_a_probes_provider_gives_the_indirect_light_and_follows_edits(floor):
    document = changed(on_floor(floor, without=("shadow",)), ramp__start=996)
    for slope, shown in ((500, document), (100, changed(document, ramp__slope=100))):
        assert_matches(luminance(shown, SIZE), sunlight() + skylight() / 2 + slope * (Z[..., None] - 996))


def test_the_path_tracer_is_lit_by_a_light_provider(floor):
    document, node_id = with_reference(on_floor(floor), 64)
    traced = draw(document, size=SIZE, port=f"{node_id}.mean", linear=True)[..., :3]  # in cd/m², with no exposure
    assert_matches(traced, sunlight() + skylight(), rtol=0.05)  # one pixel's noise is about 1%
    assert_matches(traced.mean(axis=(0, 1)), sunlight() + skylight(), rtol=0.005)


def test_the_showcase_draws_with_all_three_providers():
    document = replaced("showcase", daylight="studio", cascades="blinds", probes="ramp")
    document = changed(document, glass_shadows__size=64, caustics__size=64)
    assert {"glass 1 lit", "haze march", "steam march", "petals draw", "motes draw"} <= set(names(plan_of(document)))
    picture = draw(document, size=(32, 18), port="steam.color", linear=True)[..., :3]
    assert np.isfinite(picture).all()
    assert picture.std() > 0


def test_the_example_in_the_docs_dims_the_sun(floor):
    page = (ROOT / "docs" / "ports.md").read_text()
    example = re.search(r"## Writing a provider\s+```python\n(.*?)```", page, re.DOTALL)[1]
    exec(example, {"__name__": __name__})
    document = on_floor(floor, minimal(shadow="overcast"), without=("probes",))
    assert_matches(luminance(document, SIZE), 0.5 * sunlight() + skylight())
    assert_matches(luminance(changed(document, overcast__cover=0.9), SIZE), 0.1 * sunlight() + skylight())


@pytest.fixture
def error_with(monkeypatch, floor):
    """A function that edits a provider's arguments to `provide_value`, and returns the compile error's message."""

    def error(provider, edit):
        original = provider.arguments

        def arguments(self, passes):
            edited = original(self, passes)
            edit(edited)
            return edited

        monkeypatch.setattr(provider, "arguments", arguments)
        with pytest.raises(PresetError) as caught:
            plan_of(on_floor(floor))
        return str(caught.value)

    return error


def use_wgsl(text):
    return lambda arguments: arguments.update(shader=Module(text))


def assert_names(message, *parts):
    assert not [part for part in parts if part not in message], message


@pytest.mark.parametrize(
    ("provider", "interface", "function"),
    [
        (Studio, "light", "sky_backdrop"),
        (Studio, "light", "sky_luminance"),
        (Studio, "light", "sky_diffuse"),
        (Studio, "light", "sky_reflection"),
        (Blinds, "shadow", "sun_visibility"),
        (Blinds, "shadow", "sun_reaching"),
        (Ramp, "probes", "ambient_at"),
        (Ramp, "probes", "ambient_reflection"),
    ],
)
def test_a_missing_function_is_named_with_its_provider_and_interface(error_with, provider, interface, function):
    message = error_with(provider, use_wgsl(WGSL[provider].replace(function, "misspelt")))
    assert_names(message, f"nodes.{provider.__name__.lower()}:", f"lacks `fn {function}(", f"interfaces/{interface}")


@pytest.mark.parametrize(
    ("provider", "interface", "declared", "mistyped"),
    [
        (Studio, "light", "fn sky_diffuse(n: vec3f)", "fn sky_diffuse(n: vec4f)"),
        (Blinds, "shadow", "fn sun_visibility(texel: vec2u", "fn sun_visibility(texel: vec2i"),
        (Ramp, "probes", "fn ambient_at(position: vec3f", "fn ambient_at(position: vec2f"),
    ],
)
def test_a_mistyped_function_is_shown_beside_its_declaration(error_with, provider, interface, declared, mistyped):
    message = error_with(provider, use_wgsl(WGSL[provider].replace(declared, mistyped)))
    assert_names(message, f"nodes.{provider.__name__.lower()}:", declared, mistyped, f"interfaces/{interface}")


def test_a_missing_member_is_named_with_its_type(error_with):
    message = error_with(Studio, lambda arguments: arguments["members"].pop("sun"))
    assert_names(message, "nodes.studio:", "`sun`", "light port", "struct Sun {")


@pytest.mark.parametrize(
    ("provider", "argument", "promised"),
    [(Studio, "state", "LightState"), (Studio, "info", "LightInfo"), (Ramp, "info", "ProbesInfo")],
)
def test_a_missing_state_or_info_is_named_with_its_class(error_with, provider, argument, promised):
    message = error_with(provider, lambda arguments: arguments.pop(argument))
    assert_names(message, f"nodes.{provider.__name__.lower()}:", f"`{argument}`", promised)


@pytest.mark.parametrize(
    ("member", "other_side"),
    [("ramp", "the probes port of ramp"), ("sun", "the light port of studio"), ("albedo", "the albedo input of lit")],
)
def test_a_clash_of_members_names_both_sides(error_with, member, other_side):
    message = error_with(
        Blinds, lambda arguments: arguments["members"].update({member: arguments["members"]["blinds"]})
    )
    assert_names(message, f"`{member}`", "the shadow port of blinds", other_side)


@pytest.mark.parametrize("function", ["gradient", "sky_diffuse"])  # the light provider's own, and its interface's
def test_a_clash_of_functions_names_both_sides(error_with, function):
    message = error_with(Blinds, use_wgsl(f"{WGSL[Blinds]}\nfn {function}() {{}}"))
    assert_names(message, f"`{function}`", "the shadow port of blinds", "the light port of studio")


def test_wgsl_given_in_place_of_a_modules_name_is_refused(error_with):
    message = error_with(Blinds, lambda arguments: arguments.update(shader=WGSL[Blinds]))
    assert_names(message, "blinds", "`Module`")
