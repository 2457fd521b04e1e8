from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from ...graph.nodes.symbols import Symbol
from ...sdk import (
    CAMERA,
    COLOR,
    CULLING,
    LIGHT,
    SCENE,
    SHADOW,
    Builder,
    CameraState,
    Categories,
    Fixed,
    Frame,
    Input,
    LightInfo,
    LightState,
    Module,
    Output,
    RasterView,
    Sampler,
    SceneAssets,
    SceneNode,
    Struct,
    constants,
    param,
    section,
    switch,
    view_basis,
)
from ...sdk.shadows import draw_shadow_maps, rasteriser_choice

_MOST_CASCADES = 4
_VIEWED_SIDE = 512  # the most texels along the side of each map in the `maps` output
SHADOW_MAPS = Struct(
    "ShadowMaps",
    right="vec3f",
    lowest="f32",
    up="vec3f",
    depth_range="f32",
    back="vec3f",
    spread="f32",
    squares=f"array<vec4f, {_MOST_CASCADES}>",  # each cascade's centre, half its side, and the reciprocal of that
    count="i32",
    resolution="f32",
)

_MARGIN = 1.02  # keeps the filter's taps, and what snapping shifts, inside the map
_LEAST_GAIN = 1.5  # how many times finer than the whole scene's a cascade's texels must be
_NEAR_METRES = 24  # the longest distance that is split by default; more would make texels too coarse for a wall


@dataclass(frozen=True)
class CascadeFit:
    """Where the cascades lie in the sun's view: a square for each in use, and a depth range for all casters."""

    basis: list[list[float]]  # the sun's right, up and back axes, as rows
    squares: list[tuple[float, float, float]]  # the centre's x and y, and half the side
    lowest: float  # the least depth of the scene along `back`, which points toward the sun
    depth_range: float


class Cascades(
    SceneNode,
    type="cascades",
    category=Categories.LIGHTING,
    draws_geometry=True,
    title="Sun Shadows",
    keywords=("shadow map", "csm", "cascaded shadow maps", "soft shadows", "contact shadows", "pcss", "pcf"),
):
    """Cascaded shadow maps (CSM; Engel 2006) for the sun, with percentage-closer soft shadows (PCSS; Fernando 2005).

    Each cascade covers more of the view than the last, and screen-space contact shadows add the finest detail.
    Bypassed, the sun casts no shadows.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    light = Input(LIGHT)
    culling = Input(
        CULLING, "The culling policy. Without it, the whole scene is drawn into every shadow map.", optional=True
    )
    shadow = Output(SHADOW, neutral=True)
    maps = Output(COLOR, "A debug view of the shadow maps side by side. Brighter is nearer the sun.", neutral=True)

    count: int = param(
        3,
        range=(1, _MOST_CASCADES),
        structural=True,
        quality=(4, 3, 2, 1),
        label="Cascades",
        doc="The number of cascades, each with its own shadow map. A small scene leaves empty those that would be "
        "hardly finer than the last.",
    )
    size: int = param(
        2048,
        range=(128, 8192),
        structural=True,
        unit="texels",
        quality=(4096, 2048, 1536, 1024, 512),
        label="Resolution",
        doc="The width and height of each cascade's shadow map.",
    )
    distance: float = param(
        0.0,
        range=(0, 100_000),
        slider=(0, 50),
        unit="m",
        label="Max distance",
        at_zero="Whole scene",
        doc="How far from the camera shadows reach. At 0, the last cascade covers the whole scene.",
    )
    split: float = param(
        0.35,
        range=(0, 1),
        label="Distribution",
        doc="How the shadow distance is split among the cascades: 0 is evenly, and 1 is logarithmically, which "
        "favours what is near.",
    )
    seam: float = param(
        0.1,
        range=(0, 0.5),
        label="Cascade fade",
        doc="The share of each cascade, at its edge, over which it fades into the next.",
    )
    softness: float = param(
        1.0,
        range=(0, 4),
        unit="texels",
        doc="The least blur of a shadow's edge, as seen at its caster's foot. The sun's size widens the penumbra "
        "further away.",
    )
    penumbra: bool = switch(
        True,
        structural=True,
        quality=(True, False),
        label="Soft penumbra",
        doc="Widens each shadow's edge with the distance from its caster (PCSS). Off, all edges have the least blur "
        "(PCF), which saves the search for casters.",
    )
    taps: int = param(
        6,
        range=(1, 16),
        structural=True,
        unit="pairs",
        quality=(10, 6, 5, 3, 2),
        label="Samples",
        doc="The pairs of shadow map lookups that filter an edge. Fewer give more noise, which TAA averages.",
    )
    bias: float = param(
        1.0,
        range=(0, 8),
        unit="texels",
        doc="The shadow bias: how far a surface is offset along its normal, to prevent shadow acne.",
    )
    contact: float = param(
        0.008,
        range=(0, 0.1),
        quality=(0.008, 0.0),
        label="Contact length",
        at_zero="Off",
        doc="The reach of screen-space contact shadows, which catch casters too fine for the shadow maps, as a share "
        "of the pixel's depth. 0 is off.",
    )
    tint: bool = switch(
        False, label="Show cascades", doc="Tints the picture by cascade, for debugging: red, green, blue, then yellow."
    )
    rasteriser: str = rasteriser_choice()

    sections = (
        section("Quality", "count", "size", "taps", "penumbra", folded=True),
        section("Advanced", "split", "seam", "bias", "tint", "rasteriser", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        if self.count > 1:
            return {}
        unused = ("split", "seam") if self.stays_at(distance=0) else ("split",)
        return dict.fromkeys(unused, "There is only one cascade.")

    def build(self, passes: Builder) -> None:
        views = [partial(Cascades.raster_view, layer=layer) for layer in range(self.count)]
        maps = draw_shadow_maps(passes, self.scene, self.size, views, culling=self.culling, rasteriser=self.rasteriser)
        # A CPU adapter runs both sides of a branch, so there a reach of 0 has to compile the march out.
        has_contact = not passes.settings.is_cpu or passes.specialise_on(Cascades.has_contact)
        members: dict[str, Symbol] = {
            **constants(TAP_PAIRS=self.taps, SEARCHES=self.penumbra, HAS_CONTACT=has_contact),
            "shadow_sampler": Sampler(compare="greater-equal"),
            "shadow": passes.uniform(SHADOW_MAPS, Cascades.lookup_uniforms),
            "cascades": passes.params(),
            "interfaces/shadow_debug": Module.at("lighting/cascade_colors"),
        }
        if not maps.format.startswith("depth"):
            members["lighting/compare_depth"] = Module.at("lighting/compare_float")
        if passes.info(self.light, LightInfo).has_sun:
            passes.provide_value(self.shadow, {"shadow_maps": maps, **members}, shader=self.shader_name())
        else:
            passes.provide_value(self.shadow, shader="lighting/unshadowed")
        side = min(self.size, _VIEWED_SIDE)
        viewed = passes.texture("maps", "rgba16float", Fixed(self.count * side, side))
        passes.compute("lighting/shadow_view", reads=[{"shadow_maps": maps}], writes={"result": viewed}, label="view")
        passes.provide(self.maps, viewed)

    def has_contact(self, _: Frame) -> bool:
        return self.contact > 0 or "contact" in self.keyframes

    def fit(self, frame: Frame) -> CascadeFit:
        """Fits each cascade around its slice of the view frustum, or around the whole scene if that is smaller."""
        assets = frame.info(self.scene, SceneAssets)
        bounds = assets.geometry.bounds
        camera = frame.state(self.camera, CameraState)
        basis = view_basis(-frame.state(self.light, LightState).direction).tolist()
        distance = self.distance or min(2 * bounds.radius, assets.scene.shadow_reach or _NEAR_METRES)
        slices = _slices(self.count, self.split, distance, math.hypot(*camera.half_extent), camera.orthographic)
        (x, y, z), (back_x, back_y, back_z) = camera.position, camera.basis[2].tolist()
        spheres = [([x - back_x * depth, y - back_y * depth, z - back_z * depth], radius) for depth, radius in slices]
        whole = (bounds.center - assets.geometry.origin).tolist(), bounds.radius
        spheres = [sphere if sphere[1] < bounds.radius else whole for sphere in spheres]
        if not self.distance:
            # A cascade that is hardly finer than the last one is not worth drawing the scene again for.
            spheres = [sphere for sphere in spheres[:-1] if _LEAST_GAIN * sphere[1] < bounds.radius] + [whole]
        reach = _MARGIN * bounds.radius
        squares = [_snapped(*sphere, basis, self.size) for sphere in spheres]
        return CascadeFit(basis, squares, _dot(basis[2], whole[0]) - reach, 2 * reach)

    def raster_view(self, frame: Frame, layer: int) -> RasterView:
        """The orthographic view from the sun that one cascade's shadow map is drawn with."""
        fit = frame.once(Cascades.fit)
        x, y, half_side = fit.squares[min(layer, len(fit.squares) - 1)]
        x += 4 * half_side * (layer >= len(fit.squares))  # an unused map looks past the scene, which is all culled
        rows = zip(fit.basis, (x, y, fit.lowest), (half_side, half_side, fit.depth_range), strict=True)
        scaled = [[a / span, b / span, c / span, -origin / span] for (a, b, c), origin, span in rows]
        return RasterView(np.array([*scaled, [0, 0, 0, 1]]))

    def lookup_uniforms(self, frame: Frame) -> dict[str, Any]:
        """The values of `SHADOW_MAPS`, with which shaders find a point in the shadow maps."""
        fit = frame.once(Cascades.fit)
        return {
            **dict(zip(("right", "up", "back"), fit.basis, strict=True)),
            "squares": [number for square in fit.squares for number in (*square, 1 / square[2])]
            + [0] * 4 * (_MOST_CASCADES - len(fit.squares)),
            "count": len(fit.squares),
            "resolution": self.size,
            "lowest": fit.lowest,
            "depth_range": fit.depth_range,
            "spread": math.tan(frame.state(self.light, LightState).radius),
        }


@lru_cache(maxsize=16)
def _slices(count: int, split: float, distance: float, spread: float, orthographic: bool) -> list[tuple[float, float]]:
    """The bounding sphere of each slice of the view frustum, as its centre's depth and its radius.

    Neither changes as the camera moves or turns. `spread` is half the diagonal of the view at a depth of 1. The slices
    follow the practical split scheme of Zhang et al. 2006, whose logarithmic term starts from 1% of the distance.
    """
    shares = [index / count for index in range(1, count + 1)]
    spheres = []
    for start, end in pairwise([0, *(distance * (s + split * (0.01 ** (1 - s) - s)) for s in shares)]):
        if orthographic:
            middle, radius = (start + end) / 2, math.hypot(spread, (end - start) / 2)
        else:
            middle = min((start + end) / 2 * (1 + spread**2), end)
            radius = math.hypot(end - middle, end * spread)
        spheres.append((middle, max(radius, 1e-6)))
    return spheres


def _snapped(center: list[float], radius: float, basis: list[list[float]], size: int) -> tuple[float, float, float]:
    """The square around a sphere in the sun's view, as its centre's x and y and half its side.

    The centre is snapped to whole texels, which keeps a shadow's edge from crawling (Valient 2008, "Stable Rendering of
    Cascaded Shadow Maps").
    """
    half_side = (_MARGIN + 4 / size) * radius
    texel = 2 * half_side / size
    return round(_dot(basis[0], center) / texel) * texel, round(_dot(basis[1], center) / texel) * texel, half_side


def _dot(a: list[float], b: list[float]) -> float:
    """A dot product in plain floats. It runs every frame, and for one vector this is far quicker than numpy."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
