"""Every shader that Frameloom generates compiles under Tint, which is stricter than wgpu's naga. No GPU is used."""

import re
import shutil
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from passes.io.test_product_textures import VIEWED
from passes.test_every_node import CONTEXT, FINISH_TYPES, SPLICED, finish_with

from frameloom.cli.main import main
from frameloom.export.shaders import export_settings
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.compiler.stages import compile_graph
from frameloom.graph.formats import presets
from frameloom.graph.nodes.depth_buffer import DepthBuffer
from frameloom.graph.nodes.node import NODE_TYPES, PixelNode
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.resources import External, Texture, UniformBlock
from frameloom.graph.nodes.settings import Settings
from frameloom.graph.nodes.symbols import Constant
from frameloom.inspection import coarse_depth, frame_inspector, scopes
from frameloom.inspection.taps import port_taps
from frameloom.media.alpha import Alpha
from frameloom.media.coding import Coding
from frameloom.offline.lightmaps.tracing import TexelTracingNode
from frameloom.offline.probe_tracing import _ProbeTracingNode
from frameloom.offline.tracing import with_reference
from frameloom.scene.material import Material
from frameloom.scene.shapes import sphere
from frameloom.wgsl.source import link
from support.clips import write_clip
from support.everything import rich_model
from support.graphs import chain, changed, frame, plan_of, plate_feed
from support.lightmaps import with_baked_lightmaps
from support.models import flat, floor_and_roof, surface
from support.tint import tint_errors
from support.volumes import spliced, with_mesh

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
EDITS = {"material": ("scene.scene", {"name": "*"}), "hide": ("scene.scene", {})}
FRAMES = "standard", "showcase", "minimal", "fast", "studio"
NIGHT = {"daylight__hour": 23, "daylight__night": True}

# What a browser's device is given, as by `frameloom plan`; and what wgpu's adapters are, with their native features.
NATIVE = {"filters_float32": True, "max_storage_textures": 16, "rasterises_in_compute": True}
ON_A_GPU = NATIVE | {"compute_is_faster": True}
ON_THE_CPU = NATIVE | {"compute_is_faster": False, "is_cpu": True, "is_edited": False}


def with_every_property(material, texture):
    """Gives a glTF material a texture for each map that Frameloom reads, and a half for each share."""
    for each in Material.properties().values():
        if each.gltf and (each.kind == "texture" or (each.kind == "factor" and each.range == (0, 1))):
            *path, name = each.gltf.split(".")
            table = material.setdefault("extensions", {}) if each.gltf.startswith("KHR_") else material
            for key in path:
                table = table.setdefault(key, {})
            table[name] = dict(texture) if each.kind == "texture" else 0.5
    return material


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Skinned, morphed, instanced and lit, with every material property on a solid, a thin and an opaque surface."""
    model = rich_model().lamp({"type": "point", "intensity": 500}, translation=[0, 1, 1])
    texture = model.texture(np.full((2, 2, 4), 200))
    for thickness, transmission in (1, 1), (0, 1), (1, 0):
        extensions = {
            "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1]},
            "KHR_materials_dispersion": {"dispersion": 1},
        }
        material = with_every_property({"extensions": extensions, "emissiveFactor": [1, 1, 1]}, texture)
        extensions["KHR_materials_volume"]["thicknessFactor"] = thickness
        extensions["KHR_materials_transmission"]["transmissionFactor"] = transmission
        model.square(material | {"doubleSided": not thickness}, translation=[thickness, transmission, -1])
    for mode in 0, 1:  # points and lines
        model.node(mesh=model.mesh(flat((1, 1, 1)), mode=mode))
    with_mesh(model, sphere(0.3), surface())  # which has levels of detail
    return model.write(tmp_path_factory.mktemp("model") / "everything.gltf")


def frame_of(name, scene, settings):
    return changed(presets.with_scene(presets.load(name), scene), **settings)


def passes_of(document, **choices):
    plan = plan_of(document, **choices)
    return [*plan.passes, *(step for counter in plan.hints.counters for step in counter.debug.passes)]


def whole_frames(model):
    """The shipped frames as `frameloom plan` compiles them, with the room and with the model, by day and at night."""
    for name, scene, light in product(FRAMES, ("room", model), ({}, NIGHT)):
        yield from passes_of(frame_of(name, scene, light))


def frames_on_adapters(model):
    """The same frames with an adapter's native features. They take turns at the scenes and the lights."""
    turns = cycle(product(("room", model), ({}, NIGHT)))
    for adapter, name in product((ON_THE_CPU, ON_A_GPU), FRAMES):
        yield from passes_of(frame_of(name, *next(turns)), **adapter)
    yield from passes_of(changed(presets.load(EXAMPLES / "impostors.toml"), scene__blocks=2), **ON_A_GPU)


def with_choices(document, turn):
    """Gives every structural switch and choice its value for this turn. Counts are at their least in odd turns."""
    for node_id, entry in document.nodes.items():
        for name, spec in entry.node_type.params.items():
            values = (False, True) if spec.kind == "bool" else spec.choices if spec.kind == "choice" else ()
            values = (entry.node.value_of(name), spec.range[0]) if spec.kind == "int" else values
            if spec.structural and values and name != "rasteriser":
                document = presets.with_setting(document, f"{node_id}.{name}", values[turn % len(values)])
    return document


def turns_for(document):
    specs = [spec for entry in document.nodes.values() for spec in entry.node_type.params.values() if spec.structural]
    return range(max([2, *(len(spec.choices) for spec in specs if spec.kind == "choice")]))


def scene_nodes(model):
    """Every node type that needs a scene, in one frame, with each of its structural choices."""
    document = presets.with_scene(presets.load("studio"), model)
    for type_name, (after, values) in (SPLICED | EDITS).items():
        document = spliced(document, type_name, after, **values)
    for turn in turns_for(document):
        yield from passes_of(with_choices(document, turn))
    ports = ("cascades.maps", "lights.counts", "lit.sunlit", "upscale.depth", "ground.normal", "ground.velocity")
    yield from passes_of(changed(document, upscale__scale=0.5), also=tuple(map(Socket.parse, ports)))
    yield from passes_of(changed(document, daylight__sun_from="hour"))  # caustics and a canopy need a sun
    yield from passes_of(changed(presets.load("standard"), probes__show=True, probes__lookup_rows=9))
    yield from passes_of(frame_of("standard", model, {"scene__simplify": True}), port=Socket("visibility", "depth"))


def multisampled(model, **adapter):
    """MSAA through every node that follows its fragments, with a clipping plane and a partly replaced G-buffer."""
    document = frame_of("studio", model, {"visibility__samples": 4, "culling__occlusion": "on"})
    document = spliced(spliced(document, "clip_plane", "scene.scene"), "haze", "glass.color", size=[3, 3, 3])
    yield from passes_of(document.with_wire(Socket("occlusion", "occlusion"), Socket("lit", "albedo")), **adapter)


def ray_traced(model):
    """`fine` with all that moves and all kinds of material, and with a scene that has no lamps."""
    yield from passes_of(spliced(frame_of("fine", model, {}), "clip_plane", "scene.scene"))
    yield from passes_of(frame_of("fine", "room", {"scene__lamps": False}), port=Socket("lit", "sunlit"))


def finish_nodes():
    """Every other node type with each of its structural choices. Those without any are in one finish, to be fused."""
    feeds = export_settings(chain(), (64, 36), geometry=True).feeds
    plain = []
    for type_name in FINISH_TYPES:
        document = finish_with(type_name, CONTEXT.get(type_name, {}))
        if len(document.nodes[type_name].inputs) == 1 and issubclass(NODE_TYPES[type_name], PixelNode):
            plain.append({"type": type_name, **CONTEXT.get(type_name, {})})
            if not any(spec.structural for spec in NODE_TYPES[type_name].params.values()):
                continue
        for turn in turns_for(document):
            yield from passes_of(with_choices(document, turn), feeds=feeds)
    yield from passes_of(chain(*plain), feeds=feeds, is_edited=False, is_exported=True)
    masked = chain({"type": "outline", "method": "flow"}, {"type": "exposure", "inputs": {"mask": "input.color"}})
    yield from passes_of(masked, feeds=plate_feed())


def inputs_and_outputs(folder):
    """Footage in, a video signal out, and a product's textures of other kinds than the frame's."""
    write_clip(folder / "clip.mp4", 1, prepare=lambda stream: setattr(stream.codec_context, "sample_aspect_ratio", 2))
    yield from passes_of(presets.with_plate(chain(), folder / "clip.mp4"), output_coding=Coding())
    color = External("color", "rgba16float", (64, 36), alpha=Alpha.PREMULTIPLIED)
    for samples in 1, 4:
        feeds = {"color": color, "depth": DepthBuffer("depth", "r32float", color.size, samples=samples)}
        yield from passes_of(finish_with("outline", {}), feeds=feeds)
    yield from passes_of(chain(VIEWED), feeds=feeds)


def tracers(model):
    """The path tracer, with and without a ground that catches shadows, and the passes that bake probes."""
    for name, scene in ("standard", "room"), ("studio", model):
        document = presets.with_scene(presets.load(name), scene)
        yield from passes_of(with_reference(document)[0])
    graph = resolve(document, Settings())
    graph = replace(graph, nodes={**graph.nodes, "probes": _ProbeTracingNode(batch=64, hours=7)})
    for port in _ProbeTracingNode.outputs:
        yield from compile_graph(replace(graph, result=Socket("probes", port)), Settings(size=(16, 16))).passes


def lightmaps(folder):
    """The passes that bake lightmaps, and those that draw them. The example has the pass for a missing bake."""
    document = with_baked_lightmaps(frame(floor_and_roof(folder / "roof.gltf")), folder / "lightmaps")
    graph = resolve(document, Settings())
    graph = replace(graph, nodes={**graph.nodes, "lightmaps": TexelTracingNode(batch=64)})
    for port in TexelTracingNode.outputs:
        yield from compile_graph(replace(graph, result=Socket("lightmaps", port)), Settings(size=(16, 16))).passes
    yield from passes_of(document)


def debug_views():
    settings = Settings(size=(64, 36), share_textures=False)
    graph = resolve(presets.load("standard"), settings)
    plan = compile_graph(graph, settings)
    yield from frame_inspector.viewing_passes(plan, graph)
    *_, tap = port_taps(plan, graph).values()
    block = UniformBlock("Tap", "", dict, frame_inspector._STRUCTS["non_finite"])
    yield tap.read_by("inspection/non_finite", block, Texture("marks", "r32uint", plan.size), plan.size, unclamped=True)
    for debug in (*scopes._scope_passes(tap), coarse_depth._passes_for(SimpleNamespace(plan=plan, graph=graph), 1)):
        yield from debug.passes


def examples(plugins):
    for folder in "plugins", "variance_shadows/variance_shadows":
        shutil.copytree(EXAMPLES / folder, plugins.path, dirs_exist_ok=True)
    (plugins.path / "__init__.py").rename(plugins.path / "variance_shadows.py")
    assert plugins.load() == []
    paths = [*EXAMPLES.glob("*.toml"), EXAMPLES / "variance_shadows" / "room.toml"]
    for document in (chain("invert"), *map(presets.load, paths)):
        yield from (step for step in passes_of(document) if not step.shader.is_glsl)


def with_new_lines(sources, known):
    """Those of the sources that have a line which no earlier or `known` one has, apart from binding numbers."""
    seen = set()
    for index, source in enumerate([*known, *sources]):
        lines = set(re.sub(r"@binding\(\d+\)", "", source.text).split("\n"))
        if index >= len(known) and not lines <= seen:
            yield source
        seen |= lines


def distinct(passes):
    return list({step.shader.source.text: step.shader.source for step in passes}.values())


def in_32_bits(text):
    """The compute rasteriser with 32-bit integers for its 64-bit ones, which WebGPU lacks. It is no longer right."""
    if not re.search(r"\b[iu]64\b", text):
        return text
    return re.sub(r"\b\w+li\b", "1i", re.sub(r"\b([iu])64\b", r"\g<1>32", text)).replace("32u", "31u")


def refusals(browser, folder, sources, prepared=str):
    """A line for each error in these shaders, with the module and the line that it is in."""
    errors = tint_errors(browser, folder, [prepared(source.text) for source in sources])
    found = (
        (source.locate(line), message) for source, own in zip(sources, errors, strict=True) for line, message in own
    )
    return sorted({f"{module}, line {line}: {message}" for (module, line), message in found})


def test_a_shader_that_only_naga_accepts_is_refused_with_its_place(browser, tmp_path):
    code = (
        "fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {\nreturn color * f32(params.seed >> 1u & 1u); }"
    )
    sources = [step.shader.source for step in passes_of(finish_with("shader", {"code": code}), feeds=plate_feed())]
    (refusal,) = refusals(browser, tmp_path, sources)
    assert refusal.endswith("line 2: mixing '>>' and '&' requires parenthesis")


def test_the_files_that_plan_writes_compile_as_they_are(browser, model, tmp_path):
    """They are for a device without native features, whatever the adapter here has."""
    arguments = ["--scene", str(model), "--set", "visibility.rasteriser=compute", "--wgsl", str(tmp_path / "wgsl")]
    assert main(["plan", "minimal", *arguments]) == 0
    texts = [path.read_text("utf-8") for path in (tmp_path / "wgsl").iterdir()]
    assert len(texts) > 10
    assert tint_errors(browser, tmp_path, texts) == [[]] * len(texts)


def test_every_shader_compiles(browser, model, plugins, tmp_path):
    """Tint takes 0.7 s for a megabyte, so beyond the whole frames it is given only shaders that have a new line."""
    frames = distinct(whole_frames(model))
    alone = [link("io/host"), link("io/present").with_header(Constant(Alpha.STRAIGHT.value).wgsl("ALPHA"))]
    others = [*scene_nodes(model), *finish_nodes(), *inputs_and_outputs(tmp_path), *tracers(model), *debug_views()]
    others += lightmaps(tmp_path)
    others = [
        *with_new_lines(
            [*alone, *distinct([*others, *multisampled(model), *ray_traced(model), *examples(plugins)])], frames
        )
    ]
    native = [
        *with_new_lines(distinct([*frames_on_adapters(model), *multisampled(model, **ON_A_GPU)]), frames + others)
    ]
    assert refusals(browser, tmp_path, frames + others) == []
    assert refusals(browser, tmp_path, native, in_32_bits) == []

    compiled = {name.partition(" ")[0] for source in (*frames, *others, *native) for name, _ in source.modules}
    files = {path.relative_to(ROOT / "shaders") for path in (ROOT / "shaders").rglob("*.wgsl")}
    files |= {path.relative_to(ROOT / "app") for path in (ROOT / "app").rglob("*.wgsl")}
    assert sorted({path.with_suffix("").as_posix() for path in files} - compiled) == []
