import numpy as np
import pytest

from frameloom.errors import FrameloomError
from frameloom.gpu.device import open_device
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES, PixelNode
from frameloom.graph.nodes.ports import Socket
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
from frameloom.sdk.testing.checks import differ, extremes, has_ends, sweep_hostile_light, sweep_parameter
from frameloom.sdk.testing.drawing import draw_on_card, finish_of
from support.graphs import chain, changed, draw, played, shared_engine
from support.lightmaps import with_baked_lightmaps
from support.models import FACING_UP, Model
from support.ray_tracing import traced_frame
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
    "cdl": {"offset": [0.3, 0, -0.2]},
    "mix": {"mode": "multiply"},
    "pixelate": {"levels": 4},
    "auto_exposure": {"grey": 0.05},
    "dust": {"amount": 4},
    "depth_mask": {"far": 1.0, "near": 0.5},
    "luma_mask": {"high": 0.8},
    "daylight.environment_luminance": {"environment": "sky.exr"},
    "daylight.sun_from": {"environment": "sky.exr"},
    "daylight.metered": {"environment": "sky.exr"},
    "backdrop.blur": {"kind": "environment"},
    "daylight.rotation": {"environment": "sky.exr"},
    "daylight.adaptation": {"hour": 18},
    "daylight.night": {"hour": 23},
    **{f"daylight.{name}": {"hour": 23, "night": True} for name in ("moon", "moon_phase", "skyglow", "night_boost")},
    **{f"camera.{name}": {"view": "subject"} for name in ("yaw", "pitch", "zoom", "focal_length", "auto_angle")},
    "ray_shadows.rays": {"softness": 16},
    "cascades.seam": {"distance": 3},
    "cascades.split": {"distance": 6},
    "vhs.search_speed": {"transport": "search"},
    "visibility.highlights": {"samples": 4},
    "kuwahara.strokes": {"method": "anisotropic"},
    "tone.start": {"curve": "neutral"},
    "tone.clamp": {"curve": "agx"},
    "vignette.power": {"kind": "power"},
    "noir.keep": {"keep_range": 0.5},
    "impostors.memory": {"resolution": 64},
    "scene.blocks": {"source": "town"},
    "scene.time_scale": {"source": "room"},
    "scene.showpieces": {"source": "room"},
    "scene.lamps": {"source": "room"},
    **{f"light.{name}": {"kind": "spot"} for name in ("target", "angle", "blend")},
    **{f"light.{name}": {"kind": "area"} for name in ("width", "height", "roll")},
    "overlay": {"data": LOGO},
    "shape_mask": {"shape": "rectangle", "width": 0.02, "feather": 0.01},
    "qualifier": {"hue_width": 90, "sat_high": 0.7, "luma_low": 0.3, "luma_high": 0.6},
    "channel_mixer.keep_grey": {"red": [0.5, 0, 0]},
    "shape_mask.scale": {"shape": "polygon"},
    "shape_mask.points": {"shape": "polygon"},
    "transform": {"rotation": 20},
    "text": {"text": "{frame} {value}", "value": 1.5, "size": 12},
}
# Those that the standard frame lacks, with the wire that each goes into.
SPLICED = {
    "wind": ("scene.scene", {"parts": "*"}),
    "light": ("scene.scene", {"position": [0.5, 1.5, 1], "intensity": 50_000, "radius": 0.2}),
    "turntable": ("scene.scene", {}),
    "roll": ("scene.scene", {"part": "*", "swing": 0.3, "period": 1.7, "radius": 0.2}),
    "liquid": ("scene.scene", {"center": [0, 0.4, 1], "wavelength": 0.5}),
    "age": ("scene.scene", {"paper": "floor", "scale": 10}),
    "detail": ("scene.scene", {"scale": 100}),
    "clip_plane": ("scene.scene", {"point": [0, 0.3, 0], "normal": [0, 1, 0.2]}),
    "canopy": ("glass_shadows.shadow", {"size": 128}),
    "caustics": ("glass_shadows.shadow", {"size": 64}),
    "impostors": ("culling.culling", {"instances": 1, "triangles": 2, "density": 0, "views": 5, "resolution": 16}),
    "haze": ("glass.color", {"size": [3, 3, 3]}),
    "steam": ("taa.color", {"center": [0, 0.5, 1]}),
    "motes": ("taa.color", {"count": 500, "diameter": 0.05, "size": [2, 2, 2]}),
    "petals": ("taa.color", {"count": 50, "length": 0.2, "size": [2, 2, 2]}),
    "reproject": ("taa.color", {}),
    "motion_blur": ("taa.color", {"shutter": 1440, "limit": 540}),
    "label": ("taa.color", {"center": [0, 0.5, 0.5], "text": "{frame} {value}", "value": 1.5, "tilt": 10, "turn": 10}),
}
# Tested by what they do in test_grade.py, since their ends look alike in one frame of this picture.
ALIKE_AT_BOTH_ENDS = {"auto_exposure.adaptation", "tone.hdr_only", "noir.keep"}
ALIKE_AT_BOTH_ENDS |= {"lights.culling"}  # which is what it promises; test_lamps.py counts its lists
# tests/geometry and test_pacing.py count what these change.
ALIKE_AT_BOTH_ENDS |= {"culling.frustum", "culling.error", "culling.hysteresis", "upscale.budget", "upscale.least"}
ALIKE_AT_BOTH_ENDS |= {"shader.history"}  # which the default code does not read; see test_shader_history.py
ALIKE_AT_BOTH_ENDS |= {"reproject.shift", "reproject.parallax"}  # test_reproject.py sees which frames they let be held
ALIKE_AT_BOTH_ENDS |= {"qualifier.hue"}  # whose ends are the same hue; see test_color_correction.py
ALIKE_AT_BOTH_ENDS |= {"camera.interpolation"}  # which needs keys; see test_camera.py
ALIKE_AT_BOTH_ENDS |= {"daylight.stars", "daylight.moon_radius"}  # test_night.py looks up at them
ALIKE_AT_BOTH_ENDS |= {
    "clip_plane.cap",
    "clip_plane.cap_color",
}  # this scene has no closed mesh; see test_clip_plane.py
ONLY_IN_MOTION = {
    "ssr.feedback",
    "ray_gi.feedback",
    "ray_reflections.feedback",
    "taa.feedback",
    "taa.tolerance",
    "glass.reactivity",
}
ONLY_IN_MOTION |= {"motion_blur.shutter", "motion_blur.limit", "motion_blur.samples"}
ACCUMULATING = {"reference", "ssr", "taa", "upscale"}  # these are drawn until they have settled
SIZE = 32, 28
SMALL_MAPS = {"cascades__size": 256, "glass_shadows__size": 64, "lights__shadow_size": 128}
IN_THE_STUDIO = {"ground", "backdrop", "sky_shadows", "occlusion.scene_share"}
SMALL_STUDIO = {"sky_shadows__size": 96, "sky_shadows__count": 8, "ssr__bypass": True, "ground__offset": -0.1}

# A sweep would compile `lit` for each feature. test_material_node.py checks each against a file that has its value.
# The other two need a file, and test_surface_image.py checks each of their parameters.
SWEPT = {name: node for name, node in NODE_TYPES.items() if name not in ("material", "surface_image", "footage")}

# The parameters whose edits compile the graph again, but for files, text and tables, which have no ends to try.
STRUCTURAL = {
    f"{type_name}.{name}": spec
    for type_name, node in SWEPT.items()
    for name, spec in node.params.items()
    if spec.structural and has_ends(spec) and type_name != "lightmaps"  # test_lightmap_layout.py has its bake's ends
}
OF_THE_LOOKUP = {"probes.show", "probes.lookup_rows", "probes.parallax"}
OF_THE_BAKE = [key for key in STRUCTURAL if key.startswith("probes.") and key not in OF_THE_LOOKUP]
# The ends that take a CPU too long to draw, each with the value that is drawn in its place.
TOO_COSTLY = {
    "canopy.size": (2048, 256),
    "cascades.size": (8192, 1024),
    "caustics.size": (1536, 128),
    "glass_shadows.size": (2048, 256),
    "impostors.resolution": (256, 48),
    "impostors.views": (25, 7),
    "lights.shadow_size": (4096, 1024),
    "liquid.size": ([1e7] * 3, [1.5] * 3),
    "liquid.wavelength": (0.001, 0.2),
    "motes.count": (2**20, 5000),
    "petals.count": (65_535, 500),
    "probes.lookup_rows": (8192, 7),  # not costly, but as tall as the picture it is the same as 0
    "ray_shadows.size": (4096, 100),
    "reference.samples": (2**20, 4),
    "scene.blocks": (40, 2),
    "sky_shadows.count": (64, 10),
    "sky_shadows.size": (1024, 96),
}
# These promise the same picture.
ALIKE_AT_BOTH_ENDS |= {
    "culling.occlusion",
    "culling.shadows",
    *(key for key in STRUCTURAL if key.endswith(".rasteriser")),
}
# These need overlapping panes, a moving plate or a detailed mesh, and this scene has none.
ALIKE_AT_BOTH_ENDS |= {"blend.layers", "glass.layers", "input.fps", "label.follow_plate", "text.follow_plate"}
ALIKE_AT_BOTH_ENDS |= {"scene.simplify"}
ALIKE_AT_BOTH_ENDS |= {"ray_shadows.size"}  # which only haze, glass and a ground read; see test_ray_shadows.py
ALIKE_AT_BOTH_ENDS |= {"ray_gi.frames", "ray_reflections.frames"}  # the sweep draws two; see test_traced_light.py
ALIKE_AT_BOTH_ENDS |= {"materials.extensions"}  # this scene uses none; see test_materials.py


def sliders_of(type_name):
    return {name: spec for name, spec in NODE_TYPES[type_name].params.items() if not spec.structural}


def finish_with(type_name, values):
    return finish_of(NODE_TYPES[type_name], values)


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


def in_the_sun(scene, type_name):
    """Returns the minimal frame with a node that wraps its shadows, and for caustics, one volume above another."""
    document = changed(presets.with_scene(presets.load("minimal"), scene), scene__glass=True, cascades__size=256)
    document = changed(document, camera__view="free", camera__target=[0, 0, 0], daylight__sun_radius=2)
    document = spliced(document, type_name, "cascades.shadow", **SPLICED[type_name][1])
    for name, height in {"lower": 0.5, "upper": 1.0}.items() if type_name == "caustics" else ():
        pool = {"center": [0, height, 0], "size": [2, 0.3, 2], "wavelength": 0.5, "tint": [0.9, 0.9, 1]}
        document = spliced(document, "liquid", "scene.scene", node_id=name, **pool)
    return document


def document_for(scene, type_name, name):
    """Returns a small preset in which a node type's parameter matters. The node's id is its type."""
    key = f"{type_name}.{name}"
    if type_name in FINISH_TYPES:
        return finish_with(type_name, CONTEXT.get(type_name, {}) | CONTEXT.get(key, {}))
    if type_name in ("canopy", "caustics"):
        return in_the_sun(scene, type_name)
    start = changed(presets.load("studio"), **SMALL_STUDIO) if {type_name, key} & IN_THE_STUDIO else chain()
    document = changed(presets.with_scene(start, scene), camera__view="free", camera__target=[0, 0, 0], **SMALL_MAPS)
    if type_name.startswith("ray_"):
        document = traced_frame(scene, camera__view="free", camera__target=[0, 0, 0], ray_shadows__size=64)
        document = spliced(document, "light", SPLICED["light"][0], **SPLICED["light"][1])
        document = changed(document, lights__shadow_size=128)
    if type_name == "ground":  # from low down, where it mirrors the faces that look up
        document = changed(document, camera__position=[0, 0.3, 5], ground__reflection=25)
    if type_name in SPLICED or type_name.startswith("glass") or key == "scene.glass":
        added = type_name if type_name in SPLICED else "liquid"
        document = spliced(document, added, SPLICED[added][0], **SPLICED[added][1])
    elif key == "lights.taps":  # only a light node's shadow is soft
        document = spliced(document, "light", SPLICED["light"][0], **SPLICED["light"][1])
    elif key == "daylight.adaptation":
        document = document.with_wire(Socket("daylight", "light"), Socket("camera", "light"))
    elif type_name == "probes" or key == "occlusion.baked_radius":
        document = changed(document, probes__bake=str(scene.with_name("bake")), **QUICK_BAKE)
        if not scene.with_name("bake").exists():
            bake(document, open_device())
    elif type_name == "reference":
        document, _ = with_reference(document, 2)
    document = with_baked_lightmaps(document, scene.with_name("lightmaps")) if type_name == "lightmaps" else document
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


def in_motion(document):
    return played([changed(document, camera__position=[x, 1.5, 3]) for x in (0, 0.02, 0.2)], SIZE)[-1]


def settled(document):
    return draw(document, size=SIZE, time=0.4, linear=True)


def drawing_for(key):
    """Returns the quickest way to draw a document in which the parameter shows."""
    type_name = key.partition(".")[0]
    if key in ONLY_IN_MOTION:
        return in_motion
    return draw_on_card if type_name in FINISH_TYPES else settled if type_name in ACCUMULATING else second_frame


def findings_of(document, key, **options):
    return sweep_parameter(document, key, drawing_for(key), may_be_alike=key in ALIKE_AT_BOTH_ENDS, **options)


def test_the_sweeps_pictures_depend_on_no_earlier_one(scene):
    """Otherwise a parameter that does nothing would seem to do something."""
    document = document_for(scene, "glass", "layers")
    first, other, *again = (second_frame(changed(document, daylight__hour=hour)) for hour in (9, 15, 9, 9))
    assert differ([first, other])
    assert not differ([first, *again])


@pytest.mark.parametrize("type_name", [name for name in SWEPT if sliders_of(name)])
def test_every_parameter_does_something_and_is_finite_at_both_ends(scene, type_name):
    for name in sliders_of(type_name):
        assert findings_of(document_for(scene, type_name, name), f"{type_name}.{name}") == []


@pytest.mark.parametrize("key", [key for key in STRUCTURAL if key not in OF_THE_BAKE])
def test_every_structural_parameter_does_something_and_is_finite_at_both_ends(scene, key):
    """An end in TOO_COSTLY is validated and compiled to a plan, but its shaders are neither built nor run."""
    type_name, name = key.split(".")
    document = document_for(scene, type_name, name)
    also = [list(document.nodes[type_name].node.center)] if name == "center" else []  # out of sight at both ends
    assert findings_of(document, key, instead=TOO_COSTLY.get(key), also=also) == []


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


@pytest.mark.parametrize("type_name", [name for name in FINISH_TYPES if name != "depth_mask"])  # empty on a plate
def test_a_finish_node_is_finite_with_everything_at_one_end_on_hostile_light(type_name):
    assert sweep_hostile_light(finish_with(type_name, CONTEXT.get(type_name, {})), type_name) == []


def test_a_camera_on_its_own_target_or_looking_straight_down_is_finite(scene):
    for position in ([0, 0, 0], [0, 3, 0]):
        document = changed(presets.with_scene(chain(), scene), camera__view="free", camera__target=[0, 0, 0])
        assert np.isfinite(draw(changed(document, camera__position=position), linear=True)).all()
        assert np.isfinite(camera_state(shared_engine()).view_projection()).all()
