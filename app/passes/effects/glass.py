from __future__ import annotations

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.symbols import Symbol, Symbols
from ...scene.material import Material
from ...sdk import (
    COLOR,
    LUMINANCE,
    MASK,
    SCENE,
    SHADING,
    Builder,
    Categories,
    Function,
    Groups,
    Input,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    Screen,
    Texture,
    constants,
    param,
    section,
)
from ...sdk.shadows import rasteriser_choice
from ..lighting.lit import lighting_of
from ..raster.fragments import has_fragment_colors
from ..raster.gbuffer import extensions_of, fill_layers, layer_symbols, scales_from, scales_input
from .glass_layers import draw_glass_layer
from .layer_edges import refracted, with_smooth_edges

_HIDDEN = Function("(texel: vec2u) -> f32", "return textureLoad(depth, texel, 0).r;")
_COARSEST_CELL = 64  # the side in pixels of a texel of the coarsest mip level of effects/glass/mips.wgsl


class Glass(
    SceneNode,
    type="glass",
    category=Categories.EFFECTS,
    draws_geometry=True,
    keywords=("refraction", "transmission", "transparent", "absorption"),
):
    """Screen-space refraction (Wyman 2005) for transmissive materials, with Beer-Lambert absorption and reflections.

    Overlapping glass is found by depth peeling. The scene node's `glass` must be on. In a scene with no glass it runs
    no pass.
    """

    color = Input(LUMINANCE)
    shading = Input(SHADING, "The lighting context, which lights the glass.")
    scene = Input(SCENE)
    reactive = Input(COLOR, "Another node's reactive mask, which the glass's own is merged into.", optional=True)
    scales = scales_input()
    result = Output(LUMINANCE, like=color, name="color")
    reactive_out = Output(
        MASK, "The reactive mask: where TAA should rely less on its history.", like=reactive, name="reactive"
    )

    layers: int = param(
        2,
        range=(1, 4),
        structural=True,
        quality=(4, 2, 1),
        doc="The number of depth-peeling layers: how many glass surfaces a pixel can show, nearest first.",
    )
    refraction: float = param(
        1.0,
        range=(0, 1),
        doc="Scales how much the glass bends light. At 0, rays pass straight through, and are still absorbed.",
    )
    exit_searches: int = param(
        1,
        range=(1, 4),
        label="Exit searches",
        doc="The directions on screen in which a ray looks for its way out of the glass after total internal "
        "reflection. With only one, a block has pale patches near its corners.",
    )
    reactivity: float = param(
        0.35,
        range=(0, 1),
        label="TAA reactivity",
        doc="The value that glass writes to the reactive mask. Higher values make TAA rely less on its history there.",
    )
    rasteriser: str = rasteriser_choice()

    sections = (section("Quality", "layers", "exit_searches", "reactivity", "rasteriser", folded=True),)

    def build(self, passes: Builder) -> None:
        scene, color, reactive = (
            passes.value(self.scene),
            passes.image(self.color),
            passes.optional_image(self.reactive),
        )
        assets = scene.info_as(SceneAssets)
        if assets.geometry.glass:
            shading, scales = passes.value(self.shading), scales_from(passes, self.scales)
            materials = [each for each in assets.geometry.materials if each.transmission > 0]
            disperses = any(
                each.solid and (each.dispersion or "materials" in assets.scene.varying) for each in materials
            )
            tables = scene.only("materials", "images")
            lighting = lighting_of(shading), tables, scales, constants(HAS_DISPERSION=disperses)
            panes = self._panes(passes, scene, shading.only("camera", "depth"), scales)
            for number, pane in reversed(list(enumerate(panes, 1))):
                part = passes.part(str(number))
                layers = _layers(part, (scene, shading.only("camera"), scales, pane), materials)
                reads: list[Readable] = [
                    lighting,
                    pane,
                    layers,
                    {"color": color, "mips": _mips(part, {"color": color})},
                ]
                color = part.texture("color", "rgba16float")
                part.compute("effects/glass/shade", reads=reads, writes={"color_out": color}, label="lit")
            if has_fragment_colors(under := passes.image(self.color)):
                surfaces, camera = refracted(color, panes[0]["ids"]), shading.only("camera", "depth")
                color = with_smooth_edges(
                    passes, under, surfaces, scene, assets.geometry.glass, camera, self.rasteriser
                )
            passes.offer_for_picking(panes[0]["ids"], scene)
            reactive = passes.texture("reactive", "rgba8unorm")
            marked: list[Readable] = [panes[0], passes.reader(self.reactive)]
            passes.compute("effects/glass/reactive", reads=marked, writes={"result": reactive}, label="reactive")
        passes.provide(self.result, color)
        if reactive:
            passes.provide(self.reactive_out, reactive)

    def _panes(self, passes: Builder, scene: PortValue, camera: Readable, scales: Readable) -> list[dict[str, Texture]]:
        """Draws the layers of glass by depth peeling, and returns each layer's textures, the nearest first."""
        panes: list[dict[str, Texture]] = []
        for number in range(1, self.layers + 1):
            peeling: dict[str, Symbol] = {"hidden_beyond": _HIDDEN}
            if panes:
                peeling |= {"nearer_ids": panes[-1]["ids"], "nearer_reached": panes[-1]["reached"]}
                peeling["raster/peeling"] = Module.at("effects/glass/peel")
            panes.append(draw_glass_layer(passes.part(str(number)), scene, (camera, peeling), scales, self.rasteriser))
        return panes


def _layers(passes: Builder, reads: Readable, materials: list[Material]) -> Symbols:
    """Adds a pass that evaluates the extensions of one layer of glass, such as clearcoat, if its materials have any."""
    # Without a map, the specular extension is the same all over, and the shader reads it from the material.
    is_mapped = any(each.specular_map or each.specular_color_map for each in materials)
    used = [name for name in extensions_of(materials) if name != "specular" or is_mapped]
    layers = passes.texture("layers", "rgba16float", layers=len(used)) if used else None
    if layers:
        fill_layers(passes, reads, used, layers, "layers", sparse=True)
    return layer_symbols(used, layers)


def _mips(passes: Builder, reads: Readable) -> Texture:
    """Adds a pass that builds the mip pyramid of the image `color`, by which rough glass blurs what is behind it."""
    across, down = passes.pixels(Screen(_COARSEST_CELL))
    mips = passes.texture("mips", "rgba16float", Screen(_COARSEST_CELL, (48, 32)))
    passes.compute(
        "effects/glass/mips",
        reads=[reads],
        writes={"result": mips},
        label="mips",
        threads=Groups(across, down),
        on_screen=True,
    )
    return mips
