"""Fills the G-buffer from a visibility buffer, by evaluating each pixel's material once, in compute."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from ...graph.nodes.builder import Readable
from ...graph.nodes.contracts.lighting import MATERIAL_SCALES
from ...graph.nodes.resources import Fragments, UniformBlock
from ...graph.nodes.symbols import Symbols
from ...scene.material import Material
from ...sdk import COARSE_NORMAL, COLOR, LAYERS, NORMAL, SURFACE, Builder, Input, Module, Screen, Texture, constants
from .fragments import as_pixels

_CORE = {"albedo": COLOR, "normal": NORMAL, "face_normal": COARSE_NORMAL, "surface": SURFACE}
_EXTRA_INTERFACE = "interfaces/extra_layers"
_EXTENSIONS = {  # each layer, and the interface that declares its constants
    **dict.fromkeys(("specular", "clearcoat", "sheen", "iridescence"), LAYERS.interface),
    **dict.fromkeys(("anisotropy", "diffuse_transmission", "thickness"), _EXTRA_INTERFACE),
}
_BANDS = 8  # the pixels that each thread of shaders/raster/covered_pixels.wgsl takes
_COVERED_PIXELS: Symbols = {"raster/every_pixel": Module.at("raster/covered_pixels"), **constants(BANDS=_BANDS)}


@dataclass(frozen=True)
class GBuffer:
    """A G-buffer: the textures that hold the material and the normals of each pixel's surface."""

    textures: dict[str, Texture]  # keyed by the names of the materials node's outputs
    layers: Symbols  # implements interfaces/layers, for glTF's material extensions


def unit_scales(passes: Builder) -> UniformBlock:
    """Makes a `u.scales` block whose factors are all 1, for passes that do not have the materials node's."""
    return passes.uniform(MATERIAL_SCALES, lambda *_: dict.fromkeys(MATERIAL_SCALES.fields, 1), steady=True)


def scales_input() -> Input:
    """Declares the input by which a node that evaluates materials itself follows the materials node's scales."""
    return Input(LAYERS, "The materials node's layers, which bring its scales for bumps and emission.", optional=True)


def scales_from(passes: Builder, layers: Input) -> Readable:
    """Offers `u.scales` from a `scales_input`. While that is unwired, every factor is 1."""
    return passes.value(layers).only("scales") if passes.optional(layers) else {"scales": unit_scales(passes)}


def for_pixels(
    passes: Builder, shader: str, reads: Readable, writes: Mapping[str, Texture], label: str, *, sparse: bool
) -> None:
    """Adds a pass of a shader that imports raster/every_pixel. If `sparse`, it skips the pixels whose id is 0."""
    if sparse:
        threads = Screen(_BANDS, (_BANDS, 1))
        passes.compute(
            shader, reads=[reads, _COVERED_PIXELS], writes=writes, label=label, threads=threads, on_screen=True
        )
    else:
        passes.compute(shader, reads=[reads], writes=writes, label=label)


def fill_gbuffer(
    passes: Builder,
    reads: Readable,
    materials: Collection[Material],
    label: str = "",
    *,
    layered: bool = True,
    sparse: bool = False,
) -> GBuffer:
    """Adds the passes that fill a G-buffer. `reads` offers a scene, a camera, the triangle `ids` and `scales`.

    Unless it is `layered`, the G-buffer leaves out the materials' extensions. If it is `sparse`, it is undefined
    wherever the id is 0.
    """

    def named(name: str) -> str:
        return f"{label} {name}".strip()

    textures = {name: passes.texture(named(name), str(kind.format)) for name, kind in _CORE.items()}
    writes = {f"{name}_out": texture for name, texture in textures.items()}
    used = extensions_of(materials) if layered else []
    layers = passes.texture(named("layers"), "rgba16float", layers=len(used)) if used else None
    # The layers take a second pass within WebGPU's default limit of four written textures.
    if layers and passes.settings.max_storage_textures > len(writes):
        writes["layers_out"], storing = layers, layer_symbols(used)
    else:
        storing = {"raster/store_layers": Module.at("raster/store_no_layers")}
    for_pixels(passes, "raster/materials", (reads, storing), writes, label and named("materials"), sparse=sparse)
    if layers and "layers_out" not in writes:
        fill_layers(passes, reads, used, layers, named("layers"), sparse=sparse)
    glows = any(max(material.emissive) > 0 for material in materials)
    textures["emissive"] = replace(passes.texture(named("emissive"), "rgba16float"), blank=not glows)
    emitted = {"emissive_out": textures["emissive"]}
    for_pixels(passes, "raster/emission", reads, emitted, named("emission"), sparse=sparse)
    return GBuffer(textures, layer_symbols(used, layers))


def with_extra_fragments(
    passes: Builder,
    gbuffer: GBuffer,
    reads: Readable,
    ids: Fragments,
    materials: Collection[Material],
    *,
    layered: bool,
) -> GBuffer:
    """Adds the passes that fill the same G-buffer for MSAA's extra fragments, and returns the two as one.

    `reads` offers a scene, a camera and `scales`.
    """
    listing = passes.sized(ids.listed.extent)
    extra = fill_gbuffer(listing, (reads, as_pixels(ids)), materials, "extra", layered=layered)

    def joined(texture: Texture, values: object) -> Texture:
        assert isinstance(values, Texture)
        return replace(texture, fragments=Fragments(ids.listed, values))

    return GBuffer(
        {name: joined(texture, extra.textures[name]) for name, texture in gbuffer.textures.items()},
        {
            name: joined(each, extra.layers[name]) if isinstance(each, Texture) else each
            for name, each in gbuffer.layers.items()
        },
    )


def fill_layers(
    passes: Builder, reads: Readable, used: list[str], layers: Texture, label: str, *, sparse: bool
) -> None:
    """Adds a pass that writes only the `layers` of these extensions. The rest is as for `fill_gbuffer`."""
    for_pixels(passes, "raster/layers", (reads, layer_symbols(used)), {"layers_out": layers}, label, sparse=sparse)


def extensions_of(materials: Collection[Material]) -> list[str]:
    """The extensions that any of the materials uses, in the order of their layers in the G-buffer."""
    return [name for name in _EXTENSIONS if any(name in material.layers for material in materials)]


def layer_symbols(used: list[str], layers: Texture | None = None) -> Symbols:
    """Implements the layers' interfaces for these extensions. Without a texture, `layer_at` gives 0."""
    value = "textureLoad(layers, texel, layer, 0)" if layers else "vec4f()"
    texts = {
        LAYERS.interface: f"fn layer_at(texel: vec2u, layer: i32) -> vec4f {{ return {value}; }}\n",
        _EXTRA_INTERFACE: "",
    }
    for name, interface in _EXTENSIONS.items():
        texts[interface] += (
            f"const HAS_{name.upper()} = {str(name in used).lower()};\n"
            f"const {name.upper()}_LAYER = {used.index(name) if name in used else 0};\n"
        )
    return {**{name: Module(text) for name, text in texts.items()}, **({"layers": layers} if layers else {})}
