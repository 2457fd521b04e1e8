"""What a material covers in a scene, and the statistics of its textures there."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..media.color import LUMINANCE_WEIGHTS, srgb_to_linear
from .material import Material, TextureMap
from .model import Floats, Part, Scene
from .objects import split_by

_SAMPLES, _MOST_PARTS, _MOST_TRIANGLES = 1024, 8, 4096
_DARKEST = 0.004  # added to a texel's luminance, as in `recolored` of shaders/scene/texturing.wgsl
_KNEES = 1 - np.geomspace(1, 0.01, 32)
_LEAST_HEADROOM = 1.12  # a colour that is nearly white clips a little, rather than losing all its detail


class Texels(NamedTuple):
    """What a material's factors are multiplied by, in linear values, at points spread evenly over its surface."""

    color: Floats  # n x 3: the base colour map times the vertex colour
    roughness: Floats
    metallic: Floats
    emissive: Floats  # n x 3


@dataclass(eq=False)
class Covering:
    """The parts that have one material."""

    material: Material
    parts: list[Part] = field(default_factory=list)
    is_shared: bool = False  # other objects than those that were asked for have the material too

    @cached_property
    def is_colored(self) -> bool:
        """Whether the base colour comes from a texture or from vertex colours, besides its factor."""
        return bool(self.material.base_color_map) or any(part.mesh.colors is not None for part in self.parts)

    @cached_property
    def texels(self) -> Texels:
        """Samples the surface rather than the images, as much of an atlas is empty or belongs to other materials."""
        material = self.material
        if not (self.is_colored or material.metallic_roughness_map or material.emissive_map):
            return Texels(np.ones((1, 3)), np.ones(1), np.ones(1), np.ones((1, 3)))
        points = _points_on(sorted(self.parts, key=lambda part: -len(part.mesh.triangles))[:_MOST_PARTS])
        base, packed, glow = (
            _sampled(each, points)
            for each in (material.base_color_map, material.metallic_roughness_map, material.emissive_map)
        )
        is_drawn = base[:, 3] >= (material.alpha_cutoff or 0.01 * material.blended)
        is_drawn |= not is_drawn.any()
        color = srgb_to_linear(base[:, :3]) * points[:, 4:]
        return Texels(color[is_drawn], packed[is_drawn, 1], packed[is_drawn, 2], srgb_to_linear(glow[is_drawn, :3]))

    def average_color(self, material: Material) -> Floats:
        """The mean base colour, with the values of this copy of the material."""
        (gain, knee), color = material.recolor, self.texels.color
        seen = _curve(gain * _brightness_of(color), knee)[:, None] if gain else color
        mean: Floats = np.minimum(seen * material.base_color[:3], 1).mean(axis=0)
        return mean

    def recolor_for(self, peak: float) -> tuple[float, float]:
        """The `Material.recolor` whose grey averages 1, with all the contrast that fits a colour of this peak."""
        gains, highlights = self._curves
        knee = np.interp(-max(1 / max(peak, 1e-6), _LEAST_HEADROOM), -highlights, _KNEES)
        return float(np.exp(np.interp(knee, _KNEES, gains))), float(knee)

    @cached_property
    def _curves(self) -> tuple[Floats, Floats]:
        """For each of `_KNEES`: the log of the gain at which the grey averages 1, by bisection, and its highlights."""
        brightness, knees = _brightness_of(self.texels.color), _KNEES[:, None]
        gains = np.full(knees.shape, 4.0)
        for step in 8 * 0.5 ** np.arange(1, 16):
            gains += step * np.sign(1 - _curve(np.exp(gains) * brightness, knees).mean(axis=1, keepdims=True))
        return gains[:, 0], _curve(np.exp(gains) * np.quantile(brightness, 0.98), knees)[:, 0]


_FOUND: WeakKeyDictionary[Scene, dict[object, dict[object, Covering]]] = WeakKeyDictionary()


def coverings_of(scene: Scene, objects: frozenset[str] | None = None) -> Mapping[object, Covering]:
    """What each material covers of a scene, or of only these objects of it, by `Material.key`."""
    cache = _FOUND.setdefault(scene, {})
    if objects not in cache:
        found: dict[object, Covering] = {}
        elsewhere = set()
        for part in scene.parts:
            inside, outside = (part, None) if objects is None else split_by(part, objects)
            if inside:
                found.setdefault(part.material.key, Covering(part.material)).parts.append(inside)
            if outside:
                elsewhere.add(part.material.key)
        for key in elsewhere & found.keys():
            found[key].is_shared = True
        cache[objects] = found
    return cache[objects]


def _brightness_of(colors: Floats) -> Floats:
    brightness: Floats = colors @ np.array(LUMINANCE_WEIGHTS) + _DARKEST
    return brightness


def _curve(detail: Floats, knee: float | Floats) -> Floats:
    return detail / (1 - knee + knee * detail)


def _points_on(parts: list[Part]) -> Floats:
    """Points spread over the parts by area. Each row has both UV sets, and then the vertex colour."""
    corners, areas = [], []
    for part in parts:
        mesh = part.mesh
        stride = len(mesh.triangles) // _MOST_TRIANGLES + 1
        triangles = mesh.triangles[::stride]
        placed = mesh.positions[triangles] @ part.transforms[0, :3, :3].T
        sizes = np.linalg.norm(np.cross(placed[:, 1] - placed[:, 0], placed[:, 2] - placed[:, 0]), axis=1)
        areas.append(sizes * stride * len(part.transforms) + 1e-30)
        values = np.zeros((*triangles.shape, 7))
        for index, uv in enumerate(mesh.uvs):
            values[..., 2 * index : 2 * index + 2] = uv[triangles]
        values[..., 4:] = 1 if mesh.colors is None else mesh.colors[triangles, :3]
        corners.append(values)
    until = np.cumsum(np.concatenate(areas))
    chosen = np.searchsorted(until, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * until[-1])
    # The R2 sequence (Roberts 2018), folded into a triangle.
    within = (0.5 + np.arange(_SAMPLES)[:, None] * np.array([0.7548776662, 0.5698402910])) % 1
    within = np.where(within.sum(axis=1, keepdims=True) > 1, 1 - within, within)
    weights = np.column_stack([1 - within.sum(axis=1), within])
    points: Floats = np.einsum("nc,ncv->nv", weights, np.concatenate(corners)[chosen])
    return points


def _sampled(texture: TextureMap | None, points: Floats) -> Floats:
    """The nearest texel to each point, from 0 to 1 as it is encoded. Without a texture, it is white."""
    if texture is None:
        return np.ones((len(points), 4))
    uvs = np.column_stack([points[:, 2 * texture.uv_set : 2 * texture.uv_set + 2], np.ones(len(points))])
    pixels, at = texture.image.pixels, []
    for row, wrap, side in zip(texture.transform, texture.wrap, pixels.shape[1::-1], strict=True):
        along = np.nan_to_num(uvs @ np.array(row), posinf=0, neginf=0)
        along = along % 1 if wrap == "repeat" else 1 - np.abs(along % 2 - 1) if wrap == "mirror" else along
        at.append(np.clip(along * side, 0, side - 1).astype(np.intp))
    texels: Floats = pixels[at[1], at[0]] / 255
    return texels
