"""Lightmaps in memory: where each static surface lies in a page of texels, and the pages. See docs/lightmaps.md.

A "chart" is a connected piece of a mesh that has been laid flat. A "region" is the rectangle of a page that one side of
one chart of one instance has to itself.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....scene.flatten import still_parts
from ....scene.model import Mesh, Part, Scene
from ....scene.thin_meshes import ThinMesh
from .recipe import Recipe, short_hash

# These must match shaders/gi/lightmaps/mix.wgsl.
STEADY_SCALE = 1 / 16  # scales the stored steady light, to keep it within half floats
MOST_SLOPE = 2.0  # a slope's components are stored from 1 to 2, where half floats are evenly spaced

UV_STEPS = 2**16 - 1


@dataclass(frozen=True, kw_only=True)
class LightmapRecipe(Recipe):
    """Everything that a bake of lightmaps depends on. Its `spacing` and `detail` are those of its texels."""

    size: int
    charts: str
    receivers: str  # as `receivers_hash` gives it

    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in super().settings().items() if key not in ("boxes", "cube_size")}


class Charts(NamedTuple):
    """A mesh, cut into charts."""

    ids: NDArray[np.uint32]  # each triangle's chart
    uvs: NDArray[np.uint16]  # triangles x 3 x 2: each corner's place in its chart's bounds, from 0 to `UV_STEPS`

    @property
    def total(self) -> int:
        return int(self.ids.max()) + 1


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a scene's `receivers` lie in a page."""

    size: tuple[int, int]  # the page's width and height, in texels
    charts: tuple[Charts, ...]  # for each of `meshes_of` the receivers
    # A left, top, width and height for each chart, of the front and then the back, of each instance of each receiver.
    # A chart reaches from the centre of its region's first texel to that of the last. A width of 0 is no region.
    regions: NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class BakedLightmaps:
    """A scene's lightmaps. The layers are those of a probes' `Bake`, with its night layers last."""

    layout: Layout
    hours: tuple[float, ...]
    night: tuple[str, ...]  # the names of the night layers, and "ground" for the light of the ground beyond the scene
    # Each of these is layers x rows x columns x 16 bytes of BC6H blocks.
    irradiance: NDArray[np.uint8]  # irradiance over π, about the vertex normal
    slopes: NDArray[np.uint8]  # its relative gradient with respect to the normal, in world space


def receivers(scene: Scene) -> list[Part]:
    """The parts that get lightmaps: those that a bake includes, if they are lit, opaque surfaces."""
    return [
        part
        for part in still_parts(scene)
        if len(part.mesh.triangles) * len(part.transforms)
        and not isinstance(part.mesh, ThinMesh)
        and not (part.material.unlit or part.material.blended or part.material.transmission > 0)
    ]


def meshes_of(parts: list[Part]) -> dict[Mesh, int]:
    """Numbers the meshes of some parts, in the order of their first use."""
    return {mesh: number for number, mesh in enumerate(dict.fromkeys(part.mesh for part in parts))}


def receivers_hash(scene: Scene) -> str:
    """Identifies the order and the sizes of a scene's receivers, by which a `Layout` is matched to them."""
    parts = receivers(scene)
    meshes = meshes_of(parts)
    return short_hash(repr([(meshes[part.mesh], len(part.mesh.triangles), len(part.transforms)) for part in parts]))
