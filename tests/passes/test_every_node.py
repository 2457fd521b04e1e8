import numpy as np
import pytest
import tomlkit

from frameloom.errors import FrameloomError
from frameloom.gpu.device import open_device
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES, PixelNode
from frameloom.graph.nodes.params import MAX_ROWS
from frameloom.graph.nodes.resources import StaticTexture
from frameloom.media.cube import format_cube
from frameloom.media.writing import write_image
from frameloom.offline.baking import bake
from frameloom.offline.placement import volumes_for
from frameloom.offline.probe_tracing import ProbeTracer
from frameloom.offline.tracing import with_reference
from frameloom.passes.post.compose.mask import Mask
from frameloom.runtime.engine import Engine
from frameloom.runtime.queries import camera_state
from frameloom.runtime.temporal import Accumulation, AccumulationMode
from support.graphs import chain, changed, draw, parse, plan_of, played, shared_engine
from support.models import FACING_UP, Model
from support.rooms import QUICK_BAKE
from support.volumes import spliced

FINISH_TYPES = [
    name for name, node in NODE_TYPES.items() if issubclass(node, PixelNode | Mask) and not node.traits.needs_scene
]
SWAP = format_cube(np.indices((2, 2, 2)).transpose(1, 2, 3, 0).astype(float) ** 2, "swap", [])

LOGO = "png:iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/iZk9HQAAAABJRU5ErkJggg=="

# What a node needs besides its defaults for every parameter to matter.
CONTEXT = {
    "saturation": {"amount": 0.5},
    "warmth": {"amount": 0.3, "kind": "luma_curve"},
    "contrast": {"amount": 1.5},
    "noir": {"keep": "#ff0000"},
    "lut": {"cube": SWAP},
    "mix": {"mode": "multiply"},
    "pixelate": {"levels": 4},
    "auto_exposure": {"grey": 0.05},
    "dust": {"amount": 4},
    "depth_mask": {"far": 1.0, "near": 0.5},
    "luma_mask": {"high": 0.8},
    "daylight.environment_luminance": {"environment": "sky.exr"},
    "daylight.rotation": {"environment": "sky.exr"},
    "cascades.seam": {"distance": 3},
    "cascades.split": {"distance": 6},
    "tone.start": {"curve": "neutral"},
    "tone.clamp": {"curve": "agx"},
    "vignette.power": {"kind": "power"},
    "noir.keep": {"keep_range": 0.5},
    "scene.blocks": {"source": "town"},
    "scene.showpieces": {"source": "room"},
    "overlay": {"data": LOGO},
    "text": {"text": "{frame} {value}", "value": 1.5, "size": 12},
}
# Those that the standard frame lacks, with the wire that each goes into.
SPLICED = {
    "wind": ("scene.scene", {"parts": "*"}),
    "roll": ("scene.scene", {"part": "*", "swing": 0.3, "period": 1.7, "radius": 0.2}),
    "liquid": ("scene.scene", {"center": [0, 0.4, 1], "wavelength": 0.5}),
    "age": ("scene.scene", {"paper": "floor", "scale": 10}),
    "haze": ("glass.color", {"size": [3, 3, 3]}),
    "steam": ("taa.color", {"center": [0, 0.5, 1]}),
    "motes": ("taa.color", {"count": 500, "diameter": 0.05, "size": [2, 2, 2]}),
    "petals": ("taa.color", {"count": 50, "length": 0.2, "size": [2, 2, 2]}),
    "label": ("taa.color", {"center": [0, 0.5, 0.5], "text": "{frame} {value}", "value": 1.5, "tilt": 10, "turn": 10}),
}
# Tested by what they do in test_grade.py, since their ends look alike in one frame of this picture.
ALIKE_AT_BOTH_ENDS = {"auto_exposure.adaptation", "tone.hdr_only", "noir.keep"}
ALIKE_AT_BOTH_ENDS |= {"lights.culling"}  # which is what it promises; test_lamps.py counts its lists
# tests/geometry and test_pacing.py count what these change.
ALIKE_AT_BOTH_ENDS |= {"culling.frustum", "culling.error", "culling.hysteresis", "upscale.budget", "upscale.least"}
ONLY_IN_MOTION = {"ssr.feedback", "taa.feedback", "taa.tolerance", "glass.reactivity"}
ACCUMULATING = {"reference", "ssr", "taa", "upscale"}  # these are drawn until they have settled
SIZE = 32, 28
SMALL_MAPS = {"cascades__size": 256, "glass_shadows__size": 64, "lights__shadow_size": 128}

# The parameters whose edits compile the graph again, but for files, text and tables, which have no ends to try.
STRUCTURAL = {
    f"{type_name}.{name}": spec
    for type_name, node in NODE_TYPES.items()
    for name, spec in node.params.items()
    if spec.structural and spec.kind not in ("path", "text", "table")
}
OF_THE_BAKE = [key for key in STRUCTURAL if key.startswith("probes.") and key != "probes.show"]
# The ends that take a CPU too long to draw, each with the value that is drawn in its place.
TOO_COSTLY = {
    "cascades.size": (8192, 1024),
    "glass_shadows.size": (2048, 256),
    "lights.shadow_size": (4096, 1024),
    "liquid.size": ([1e7] * 3, [1.5] * 3),
    "liquid.wavelength": (0.001, 0.2),
    "motes.count": (2**20, 5000),
    "petals.count": (65_535, 500),
    "reference.samples": (2**20, 4),
    "scene.blocks": (40, 2),
}
# These promise the same picture.
ALIKE_AT_BOTH_ENDS |= {"culling.occlusion", *(key for key in STRUCTURAL if key.endswith(".rasteriser"))}
# These need overlapping panes, a moving plate or a detailed mesh, and this scene has none.
ALIKE_AT_BOTH_ENDS |= {"blend.layers", "glass.layers", "input.fps", "label.follow_plate", "text.follow_plate"}
ALIKE_AT_BOTH_ENDS |= {"scene.simplify"}


def extremes(spec):
    match spec.kind:
        case "vector" | "color":
            return [[end] * 3 for end in spec.range]
        case "colors":
            return [[[end] * 3] * count for end, count in ((0, spec.fewest), (1, MAX_ROWS))]
        case "text":
            return ["", "{timecode} {value}"]
        case "points":
            return [[[0, 0], [0, 0]], [[step / MAX_ROWS, step % 2] for step in range(MAX_ROWS)]]
    return list(spec.range or spec.choices or (False, True))


def sliders_of(type_name):
    return {name: spec for name, spec in NODE_TYPES[type_name].params.items() if not spec.structural}


def finish_with(type_name, values):
    node_type = NODE_TYPES[type_name]
    inputs = {port: f"input.{port}" for port in ("color", "depth", "normal") if port in node_type.inputs}
    source = f"{type_name}.{next(iter(node_type.outputs))}"
    nodes = {"input": {"type": "input"}, type_name: {"type": type_name, "inputs": inputs, **values}}
    return parse(tomlkit.dumps({"nodes": {**nodes, "output": {"type": "output", "inputs": {"color": source}}}}))


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """Small, but with a shadow, a gloss, a lamp and every kind of map, and an environment beside it."""
    model = Model()
    noise = model.texture(np.random.default_rng(0).integers(60, 200, (4, 4, 3)))
    material = {"name": "floor", "normalTexture": noise, "occlusionTexture": noise, "emissiveFactor": [1, 0.5, 0]}
    model.square(
        {**material, "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.3, "baseColorTexture": noise}},
        rotation=FACING_UP,
        scale=[2, 2, 2],
    )
    for step in range(8):
        model.square(rotation=[-0.6, 0.1 * step, 0, 0.8], scale=[0.3, 0.1, 0.3], translation=[0.3 * step - 1, 0.4, 0])
    folder = tmp_path_factory.mktemp("scene")
    write_image(folder / "sky.exr", np.random.default_rng(0).random((4, 8, 4), np.float32))
    return model.lamp({"type": "point", "intensity": 5000}, translation=[0, 1, 0]).write(folder / "maps.gltf")


@pytest.fixture(scope="module")
def feeds():
    """Tall, so that sizes in pixels of 1080 are resolved: blocks of colour, at several depths and slants."""
    random = np.random.default_rng(0)
    blocks = {
        "color": 1.3 * random.random((36, 4, 4)) ** 2,
        "depth": random.uniform(0.3, 4, (36, 4, 4)).round(),
        "normal": random.uniform(-0.5, 0.5, (36, 4, 4)),
    }
    images = {name: np.float16(block.repeat(30, axis=0).repeat(12, axis=1)) for name, block in blocks.items()}
    images["color"] += np.float16(0.05 * random.random((1080, 48, 1)))
    return {name: StaticTexture(name, "rgba16float", (image[None],)) for name, image in images.items()}


def document_for(scene, type_name, name):
    """Returns a small preset in which a node type's parameter matters. The node's id is its type."""
    key = f"{type_name}.{name}"
    if type_name in FINISH_TYPES:
        return finish_with(type_name, CONTEXT.get(type_name, {}) | CONTEXT.get(key, {}))
    document = changed(presets.with_scene(chain(), scene), camera__view="free", camera__target=[0, 0, 0], **SMALL_MAPS)
    if type_name in SPLICED or type_name.startswith("glass") or key == "scene.glass":
        added = type_name if type_name in SPLICED else "liquid"
        document = spliced(document, added, SPLICED[added][0], **SPLICED[added][1])
    elif type_name == "probes" or key == "occlusion.baked_radius":
        document = changed(document, probes__bake=str(scene.with_name("bake")), **QUICK_BAKE)
        if not scene.with_name("bake").exists():
            bake(document, open_device())
    elif type_name == "reference":
        document, _ = with_reference(document, 2)
    for other, value in CONTEXT.get(key, {}).items():
        value = str(scene.with_name(value)) if other == "environment" else value
        document = presets.with_setting(document, f"{type_name}.{other}", value)
    return document


def second_frame(document):
    """Draws a cut and the frame after it, which runs every pass with and without history, and returns the latter."""
    engine = shared_engine()
    engine.load(document, engine.settings(size=SIZE, output_format="rgba32float"))
    engine.last_frame, engine._accumulation = None, Accumulation()
    for _ in range(2):
        engine.draw(0.4, 0, mode=AccumulationMode.REFINE)
    return engine.read().copy()


def picture_with(document, key, value, feeds):
    """Draws the document with one parameter set, and checks that every pixel is finite."""
    tuned = presets.with_setting(document, key, value)
    if key in ONLY_IN_MOTION:
        picture = played([changed(tuned, camera__position=[x, 1.5, 3]) for x in (0, 0.02, 0.04)], SIZE)[-1]
    elif key.partition(".")[0] in FINISH_TYPES:
        picture = draw(tuned, feeds=feeds, time=0.4, linear=True)
    elif key.partition(".")[0] in ACCUMULATING:
        picture = draw(tuned, size=SIZE, time=0.4, linear=True)
    else:
        picture = second_frame(tuned)
    assert np.isfinite(picture).all(), (key, value)
    return picture


def differ(pictures):
    return any(not np.array_equal(picture, pictures[0]) for picture in pictures)


def test_the_sweeps_pictures_depend_on_no_earlier_one(scene, feeds):
    """Otherwise a parameter that does nothing would seem to do something."""
    document = document_for(scene, "glass", "layers")
    first, other, *again = (picture_with(document, "daylight.hour", hour, feeds) for hour in (9, 15, 9, 9))
    assert differ([first, other])
    assert not differ([first, *again])


@pytest.mark.parametrize("type_name", [name for name in NODE_TYPES if sliders_of(name)])
def test_every_parameter_does_something_and_is_finite_at_both_ends(scene, feeds, type_name):
    for name, spec in sliders_of(type_name).items():
        key, document = f"{type_name}.{name}", document_for(scene, type_name, name)
        low_end = [np.interp(0.05, [0, 1], spec.slider).item()] if spec.slider and spec.kind == "float" else []
        values = [*extremes(spec), spec.default, *low_end]
        distinct = [value for index, value in enumerate(values) if value not in values[:index]]
        pictures = [picture_with(document, key, value, feeds) for value in distinct]
        assert key in ALIKE_AT_BOTH_ENDS or differ(pictures), key


@pytest.mark.parametrize("key", [key for key in STRUCTURAL if key not in OF_THE_BAKE])
def test_every_structural_parameter_does_something_and_is_finite_at_both_ends(scene, feeds, key):
    """An end in TOO_COSTLY is validated and compiled to a plan, but its shaders are neither built nor run."""
    type_name, name = key.split(".")
    document, values = document_for(scene, type_name, name), extremes(STRUCTURAL[key])
    if key in TOO_COSTLY:
        end, affordable = TOO_COSTLY[key]
        assert plan_of(presets.with_setting(document, key, end)).passes
        values[values.index(end)] = affordable
    if name == "center":  # which is out of sight at both ends
        values.append(list(document.nodes[type_name].node.center))
    pictures = [picture_with(document, key, value, feeds) for value in values]
    assert key in ALIKE_AT_BOTH_ENDS or differ(pictures), key


@pytest.mark.parametrize("key", OF_THE_BAKE)
def test_every_setting_of_a_bake_changes_its_recipe_and_lays_out_or_is_refused_at_both_ends(scene, key):
    """Baking takes too long to do for each end, so this stops at the probes' positions."""
    name = key.partition(".")[2]
    local = {f"probes__size_{name[-1] if name[-1].isdigit() else 1}": [0.5] * 3}
    document, recipes = changed(presets.with_scene(chain(), scene), **QUICK_BAKE, **local), set()
    engine = Engine(open_device())
    for value in extremes(STRUCTURAL[key]):
        tracer = ProbeTracer(engine, resolve(presets.with_setting(document, key, value), engine.settings()), "probes")
        assets, recipe = tracer.assets, tracer.recipes[0]
        recipes.add(recipe)
        if name.startswith("size_"):
            with pytest.raises(FrameloomError, match="over the limit"):
                volumes_for(assets.scene, assets.geometry, recipe)
        else:
            assert all(np.isfinite(each.points()).all() for each in volumes_for(assets.scene, assets.geometry, recipe))
    assert len(recipes) == 2


def test_a_bake_of_the_fewest_and_furthest_probes_is_finite(scene, tmp_path):
    ends = {"spacing": 1e4, "detail": 16, "samples": 1, "center_1": [-1e7] * 3, "center_2": [1e7] * 3}
    ends |= {"size_1": [1, 1, 1], "size_2": [1, 1, 1], "bake": str(tmp_path / "bake")}
    document = changed(document_for(scene, "probes", "spacing"), **{f"probes__{n}": value for n, value in ends.items()})
    bake(document, open_device())
    assert np.isfinite(draw(document, size=SIZE, linear=True)).all()
    assert "current" in shared_engine().plan.hints.reports["probes"]


@pytest.mark.parametrize("type_name", FINISH_TYPES)
def test_a_finish_node_is_finite_with_everything_at_one_end_on_hostile_light(type_name):
    plate = np.random.default_rng(0).choice(np.float32([0, -1, 1e-30, 1, 65504, 1e30, np.inf, np.nan]), (18, 30, 3))
    for end in (0, -1, None):
        values = {} if end is None else {name: extremes(spec)[end] for name, spec in sliders_of(type_name).items()}
        document = finish_with(type_name, CONTEXT.get(type_name, {}) | values)
        if type_name != "depth_mask":  # which gives nothing on a plate
            assert np.isfinite(draw(document, plate, linear=True)).all(), end


def test_a_camera_on_its_own_target_or_looking_straight_down_is_finite(scene):
    for position in ([0, 0, 0], [0, 3, 0]):
        document = changed(presets.with_scene(chain(), scene), camera__view="free", camera__target=[0, 0, 0])
        assert np.isfinite(draw(changed(document, camera__position=position), linear=True)).all()
        assert np.isfinite(camera_state(shared_engine()).view_projection()).all()
