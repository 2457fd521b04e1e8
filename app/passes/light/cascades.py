from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ...graph.builder import Builder
from ...graph.frame import Frame
from ...graph.node import Node
from ...graph.params import param
from ...graph.plan import Raster
from ...graph.ports import CAMERA, LIGHT, SCENE, SHADOW, Input, Output
from ...graph.resources import Bundle, Resource, Sampler
from ...scene.geometry import Sphere
from ...scene.model import Floats
from ...scene.transforms import view_basis
from ...wgsl.layout import Struct
from ..geometry.draws import scene_draws
from ..world.assets import SceneAssets
from ..world.camera import Lens
from .daylight import Sunlight

RANGES = ("near", "middle", "far")
RESOLUTION = 2048

CASTER = Struct("Caster", view_projection="mat4x4f")
SHADOW_MAPS = Struct(
    "ShadowMaps",
    right="vec3f",
    lowest="f32",
    up="vec3f",
    depth_range="f32",
    back="vec3f",
    softness="f32",
    squares=f"array<vec4f, {len(RANGES)}>",
    bias="f32",
)

_MARGIN = 1.02  # keeps the filter's taps, and what snapping shifts, inside the map
_LOGARITHMIC_SHARE = 0.35  # of the practical split (Zhang et al. 2006), for a first slice from 1% of the distance


@dataclass(frozen=True)
class Fit:
    """In the sun's view: a square for each cascade, and one range of depth that holds every caster."""

    basis: Floats
    squares: list[tuple[float, float, float]]  # the centre's x and y, and half the side
    lowest: float
    depth_range: float


class Cascades(Node, type="cascades"):
    """The sun's shadows, from three maps that cover ever more of the view. Bypassed, nothing casts a shadow."""

    scene = Input(SCENE)
    camera = Input(CAMERA)
    light = Input(LIGHT)
    shadow = Output(SHADOW, neutral=True)

    distance: float = param(
        0.0, range=(0, 100_000), slider=(0, 50), unit="m", doc="How far shadows reach; 0 covers the whole scene."
    )
    softness: float = param(1.0, range=(0, 2), unit="texels", doc="The spacing of the filter's nine taps.")
    bias: float = param(1.0, range=(0, 8), unit="texels", doc="Lifts a surface off its own shadow.")

    def build(self, passes: Builder) -> None:
        maps = passes.texture("maps", "depth32float", (RESOLUTION, RESOLUTION), layers=len(RANGES), drawn=True)
        draws = scene_draws(passes.bundle(self.scene), depth_only=True)
        for layer, label in enumerate(RANGES):
            sun_view = {"camera": passes.uniform(CASTER, partial(Cascades.caster, layer=layer))}
            passes.raster(
                "geometry/raster", Raster(draws, maps, layer=layer), reads=[self.scene, sun_view], label=label
            )
        resources: dict[str, Resource] = {
            "shadow_maps": maps,
            "shadow_sampler": Sampler(compare="greater-equal"),
            "shadow": passes.uniform(SHADOW_MAPS, Cascades.lookup),
        }
        passes.provide(self.shadow, Bundle(resources, {"port/shadow": "#import light/cascades"}))

    def evaluate(self, frame: Frame) -> Fit:
        bounds = frame.read(self.scene, SceneAssets).geometry.bounds
        lens = frame.read(self.camera, Lens)
        basis = view_basis(-frame.read(self.light, Sunlight).direction)
        spheres = [_around_slice(lens, *ends) for ends in pairwise(_splits(self.distance or 2 * bounds.radius))]
        spheres = [sphere if sphere.radius < bounds.radius else bounds for sphere in spheres]
        if not self.distance:
            spheres[-1] = bounds
        reach = _MARGIN * bounds.radius
        return Fit(basis, [_snapped(sphere, basis) for sphere in spheres], basis[2] @ bounds.center - reach, 2 * reach)

    def caster(self, frame: Frame, layer: int) -> dict[str, Any]:
        fit = frame.own(Fit)
        x, y, half_side = fit.squares[layer]
        rows = zip(fit.basis.tolist(), (x, y, fit.lowest), (half_side, half_side, fit.depth_range), strict=True)
        scaled = [[a / span, b / span, c / span, -origin / span] for (a, b, c), origin, span in rows]
        return {"view_projection": np.array([*scaled, [0, 0, 0, 1]])}

    def lookup(self, frame: Frame) -> dict[str, Any]:
        fit = frame.own(Fit)
        return {
            **dict(zip(("right", "up", "back"), fit.basis, strict=True)),
            "squares": [number for square in fit.squares for number in (*square, 0)],
            "lowest": fit.lowest,
            "depth_range": fit.depth_range,
            "softness": self.softness,
            "bias": self.bias,
        }


def _splits(distance: float) -> list[float]:
    shares = [index / len(RANGES) for index in range(1, len(RANGES) + 1)]
    return [0, *(distance * (s + _LOGARITHMIC_SHARE * (0.01 ** (1 - s) - s)) for s in shares)]


def _around_slice(lens: Lens, start: float, end: float) -> Sphere:
    """The smallest sphere around a slice of the view. Its size does not change as the camera moves or turns."""
    spread = math.hypot(*lens.half_extent)
    if lens.orthographic:
        middle, radius = (start + end) / 2, math.hypot(spread, (end - start) / 2)
    else:
        middle = min((start + end) / 2 * (1 + spread**2), end)
        radius = math.hypot(end - middle, end * spread)
    return Sphere(lens.viewpoint.position - lens.basis[2] * middle, max(radius, 1e-6))


def _snapped(sphere: Sphere, basis: Floats) -> tuple[float, float, float]:
    """Moving by whole texels keeps a shadow's edge from crawling (Valient 2008, "Stable Rendering of CSM")."""
    half_side = _MARGIN * sphere.radius
    texel = 2 * half_side / RESOLUTION
    x, y, _ = (basis @ sphere.center).tolist()
    return round(x / texel) * texel, round(y / texel) * texel, half_side
