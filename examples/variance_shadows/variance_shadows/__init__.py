"""A Frameloom plug-in with a shadow technique of its own, which takes the place of the `cascades` node."""

from __future__ import annotations

from typing import Any

import numpy as np

from frameloom.sdk import (
    CULLING,
    LIGHT,
    SCENE,
    SHADOW,
    Builder,
    Categories,
    Fixed,
    Frame,
    Input,
    LightState,
    Output,
    RasterView,
    SceneAssets,
    SceneNode,
    param,
    view_basis,
)
from frameloom.sdk.shadows import draw_shadow_maps


class VarianceShadows(
    SceneNode,
    type="variance_shadows",
    category=Categories.LIGHTING,
    draws_geometry=True,
    keywords=("evsm", "vsm", "soft shadows", "shadow map", "sun shadows"),
):
    """The sun's shadows from one exponential variance shadow map (EVSM) that is fitted to the scene.

    The map is blurred once, so a soft shadow costs each pixel no more than a hard one.
    """

    scene = Input(SCENE)
    light = Input(LIGHT)
    culling = Input(CULLING, "The culling policy. Without it, the whole scene is drawn.", optional=True)
    shadow = Output(SHADOW, neutral=True)

    size: int = param(2048, range=(128, 4096), structural=True, unit="texels", doc="The shadow map's width and height.")
    radius: int = param(2, range=(0, 16), unit="texels", doc="The radius of the box filter that softens the shadows.")
    exponent: float = param(
        40.0, range=(1, 40), doc="How steeply depth is warped. Higher leaks less light where shadows overlap."
    )
    cutoff: float = param(
        0.2, range=(0, 0.9), doc="Visibility below this counts as none, which hides leaks and hardens the shadows."
    )
    bias: float = param(
        1.5, range=(0, 8), unit="texels", doc="How far a surface is offset along its normal, to prevent shadow acne."
    )

    derived = {"to_map": "mat4x4f", "texel_metres": "f32"}  # noqa: RUF012 (Node declares it as a class variable)

    def build(self, passes: Builder) -> None:
        depths = draw_shadow_maps(passes, self.scene, self.size, [VarianceShadows.sun_view], culling=self.culling)
        rows, moments = (passes.texture(name, "rg32float", Fixed(self.size, self.size)) for name in ("rows", "moments"))
        passes.compute("blur_rows", reads=[{"depths": depths}], writes={"result": rows}, label="rows")
        passes.compute("blur_columns", reads=[{"rows": rows}], writes={"result": moments}, label="columns")
        # The lookup is linked into other nodes' shaders, where `u.params` is theirs. So ours go under another name.
        passes.provide_value(self.shadow, {"evsm_moments": moments, "evsm": passes.params()}, shader="lookup")

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        to_map = frame.once(VarianceShadows.sun_view).matrix
        return super().uniforms(frame) | {"to_map": to_map, "texel_metres": 2 * self._reach(frame) / self.size}

    def sun_view(self, frame: Frame) -> RasterView:
        """The orthographic view from the sun that just holds the scene's bounding sphere, with Z of 1 at the sun."""
        geometry = frame.info(self.scene, SceneAssets).geometry
        axes = view_basis(-frame.state(self.light, LightState).direction) * [[1], [1], [0.5]] / self._reach(frame)
        matrix = np.eye(4)
        matrix[:3, :3] = axes
        matrix[:3, 3] = [0, 0, 0.5] - axes @ (geometry.bounds.center - geometry.origin)
        return RasterView(matrix)

    def _reach(self, frame: Frame) -> float:
        """Half the side of the map, in metres. Its margin keeps the scene's rim from being clipped."""
        return 1.02 * max(frame.info(self.scene, SceneAssets).geometry.bounds.radius, 1e-3)
