from __future__ import annotations

from ...graph.nodes.contract import PortValue
from ...graph.nodes.symbols import Symbol
from ...scene.model import Viewpoint
from ...sdk import (
    LIGHT,
    SCENE,
    SHADOW,
    Builder,
    CameraState,
    Categories,
    Fixed,
    Frame,
    Input,
    LightState,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    constants,
    param,
    view_basis,
)
from ...sdk.shadows import rasteriser_choice
from ..lighting.shadow_wrapping import CAUSTICS, TRANSMITTANCE, shadow_members
from ..raster.gbuffer import unit_scales
from .glass_layers import draw_glass_layer
from .sun_camera import sun_camera

_MARGIN = 1.05  # the sun's view is this much wider than the glass's bounding sphere


class GlassShadows(
    SceneNode,
    type="glass_shadows",
    category=Categories.EFFECTS,
    draws_geometry=True,
    is_optional=True,
    keywords=("coloured shadows", "stained glass", "transparent shadows", "transmittance"),
):
    """Coloured shadows: tints the sunlight that has passed through glass, by a transmittance map drawn from the sun.

    Only the glass nearest the sun counts, and light is not bent; see `caustics`. In a scene with no glass it runs no
    pass.
    """

    shadow = Input(SHADOW, "The sun's shadows from opaque surfaces, to which the tint is added.", optional=True)
    scene = Input(SCENE)
    light = Input(LIGHT)
    result = Output(SHADOW, like=shadow, name="shadow")

    size: int = param(
        1024,
        range=(64, 2048),
        structural=True,
        unit="texels",
        quality=(2048, 1024, 512, 256),
        label="Resolution",
        doc="The side of the transmittance map, which covers all the glass in the scene.",
    )
    strength: float = param(1.0, range=(0, 1), doc="The strength of the coloured shadows. At 0, glass casts no shadow.")
    rasteriser: str = rasteriser_choice()

    def build(self, passes: Builder) -> None:
        scene, shadow = passes.value(self.scene), passes.optional(self.shadow)
        follows_caustics = isinstance(shadow, PortValue) and CAUSTICS in shadow.members
        if follows_caustics:
            passes.warn(f"{passes.node_id}: it is left out, as it would undo the caustics. Wire it before them.")
        if follows_caustics or not scene.info_as(SceneAssets).geometry.glass:
            if shadow:
                passes.provide(self.result, shadow)
            return
        sun = sun_camera(passes, GlassShadows.sun_view)
        extent = Fixed(self.size, self.size)
        pane = draw_glass_layer(passes, scene, sun, {"scales": unit_scales(passes)}, self.rasteriser, extent)
        # The map is a buffer, as the passes that light a surface have no binding left for another texture.
        tints = passes.buffer("tints", "vec4u", 16 * self.size**2)
        passes.compute(
            "effects/glass/tints",
            reads=[scene, sun, pane],
            writes={"result": tints},
            label="tints",
            threads=extent,
        )
        members: dict[str, Symbol | PortValue] = {
            **shadow_members(passes, self.shadow),
            "glass_tints": tints,
            "glass_view": sun["camera"],
            "glass_shadows": passes.params(),
            TRANSMITTANCE: Module.at("effects/glass/sun_tint"),
            **constants(TINTS_SIDE=str(self.size)),
        }
        passes.provide_value(self.result, members)

    def sun_view(self, frame: Frame) -> CameraState:
        """The orthographic camera that looks from the sun at all the glass."""
        geometry, toward = frame.info(self.scene, SceneAssets).geometry, frame.state(self.light, LightState).direction
        center, reach = geometry.glass_bounds.center, _MARGIN * geometry.glass_bounds.radius
        viewpoint = Viewpoint(
            tuple((center + reach * toward).tolist()), tuple(center.tolist()), orthographic_height=2 * reach
        )
        return CameraState(
            viewpoint, view_basis(-toward), (reach, reach), 0, 2 * reach, 1, tuple(geometry.origin.tolist())
        )
