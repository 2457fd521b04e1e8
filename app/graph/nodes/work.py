"""The work of a pass: draws for the hardware rasteriser, or workgroups or threads for a compute shader."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .resources import Buffer, StaticBuffer, Texture
from .sizes import Extent, Size

WORKGROUP = 16  # the default workgroup's side, in threads; twice as fast as 8 for a plain copy on an H200


@dataclass(frozen=True)
class Draw:
    """One draw call, with the entry points of its vertex and fragment stages."""

    vertices: range  # the vertices to draw; with `indices`, a range of that index buffer
    instances: range
    cull: Literal["back", "front", "none"]
    vertex: str
    fragment: str | None
    indices: StaticBuffer | None = None
    arguments: tuple[Buffer, int] | None = None  # a row of WebGPU's four indirect arguments, in place of the ranges


@dataclass(frozen=True)
class Raster:
    """A render pass, into reversed-Z depth and optionally one colour target. A first version is cleared to 0."""

    draws: tuple[Draw, ...]
    depth: Texture
    color: Texture | None = None
    layer: int = 0


@dataclass(frozen=True)
class Groups:
    """A number of workgroups, for a compute shader that chooses their size itself."""

    x: int
    y: int = 1
    z: int = 1
    layer: int = 0  # where passes share out the layers of a texture array: the first that this one writes

    @staticmethod
    def over(threads: Size, layers: int = 1, each: Size = (WORKGROUP, WORKGROUP)) -> Groups:
        """The workgroups, of `each` threads, that it takes to cover a rectangle."""
        return Groups(-(-threads[0] // each[0]), -(-threads[1] // each[1]), layers)


@dataclass(frozen=True)
class Threads:
    """A rectangle of compute threads, usually one for each texel that the pass writes."""

    size: Size
    extent: Extent  # the rule that gave `size`
    level: int = 0  # the mip level of that extent which it covers


Work = Raster | Groups | Threads
