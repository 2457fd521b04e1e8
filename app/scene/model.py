"""What a scene is made of, in glTF's conventions: metres, +Y up, counter-clockwise fronts, UV origin at top left.

Matrices multiply column vectors. Meshes, images and materials compare by identity: share the object to share the data.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Vec3 = tuple[float, float, float]
Wrap = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, eq=False)
class Mesh:
    positions: Floats  # n x 3
    normals: Floats  # n x 3, unit length
    triangles: NDArray[np.uint32]  # m x 3
    uvs: tuple[Floats, ...] = ()  # up to two sets, each n x 2
    tangents: Floats | None = None  # n x 4; without them, each triangle's UVs give its tangent
    colors: Floats | None = None  # n x 4, linear; multiplies the base colour


@dataclass(frozen=True, eq=False)
class Image:
    pixels: NDArray[np.uint8]  # height x width x 4; sRGB as a base colour or emissive map, else linear


@dataclass(frozen=True)
class TextureMap:
    """One use of an image by a material."""

    image: Image
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    nearest: bool = False  # magnify without smoothing
    uv_set: int = 0
    transform: tuple[Vec3, Vec3] = ((1, 0, 0), (0, 1, 0))  # rows that multiply (u, v, 1)


@dataclass(frozen=True, eq=False)
class Material:
    """glTF's metallic-roughness material. Each factor multiplies its map."""

    name: str = ""
    base_color: tuple[float, float, float, float] = (1, 1, 1, 1)
    metallic: float = 1
    roughness: float = 1
    emissive: Vec3 = (0, 0, 0)  # cd/m²
    base_color_map: TextureMap | None = None
    metallic_roughness_map: TextureMap | None = None  # roughness in green, metallic in blue
    normal_map: TextureMap | None = None
    normal_scale: float = 1
    occlusion_map: TextureMap | None = None  # in red; dims indirect light only
    occlusion_strength: float = 1
    emissive_map: TextureMap | None = None
    alpha_cutoff: float | None = None  # None is opaque
    double_sided: bool = False


@dataclass(frozen=True, eq=False)
class Part:
    """A mesh in one material, drawn once for each of its transforms."""

    name: str
    mesh: Mesh
    material: Material
    transforms: Floats  # k x 4 x 4, object to world
    mover: int | None = None  # the row of `Scene.motion` that is applied after each transform


@dataclass(frozen=True)
class Viewpoint:
    position: Vec3
    target: Vec3  # the point looked at, which an orbit turns around
    up: Vec3 = (0, 1, 0)
    fov: float = 40  # vertical, in degrees
    orthographic_height: float | None = None  # metres; replaces `fov`


@dataclass(frozen=True, eq=False)
class Scene:
    name: str
    parts: tuple[Part, ...]
    camera: Callable[[float], Viewpoint] | None = None  # by time in seconds; without one the scene is framed
    motion: Callable[[float], Floats] | None = None  # by time: one rigid 4 x 4 world transform for each mover
    warnings: tuple[str, ...] = ()  # what the source holds that is not drawn
