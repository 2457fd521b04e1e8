"""What a scene is made of, in glTF's conventions: metres, +Y up, counter-clockwise fronts, UV origin at top left.

Matrices multiply column vectors. Meshes, images and materials compare by identity: share the object to share the data.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Vec3 = tuple[float, float, float]
Wrap = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, eq=False)
class Morph:
    """What one morph target adds at a weight of 1, to just the vertices that it moves."""

    vertices: NDArray[np.intp]
    offsets: Floats  # for each of them, 3 x 3: to its position, normal and tangent


@dataclass(frozen=True, eq=False)
class Deformer:
    """Morph targets are applied first, and then the skin."""

    morphs: tuple[Morph, ...] = ()
    first_weight: int = 0  # of theirs, in `Pose.weights`
    joints: NDArray[np.intp] | None = None  # n x k rows of `Pose.movers`
    shares: Floats | None = None  # n x k, each row summing to 1


@dataclass(frozen=True, eq=False)
class Mesh:
    positions: Floats  # n x 3
    normals: Floats  # n x 3, unit length; or zero, for flat shading
    triangles: NDArray[np.uint32]  # m x 3
    uvs: tuple[Floats, ...] = ()  # up to two sets, each n x 2
    tangents: Floats | None = None  # n x 4; without them, each triangle's UVs give its tangent
    colors: Floats | None = None  # n x 4, linear; multiplies the base colour
    deformer: Deformer | None = None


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
    blended: bool = False
    double_sided: bool = False
    unlit: bool = False
    # The KHR_materials extensions of these names.
    ior: float = 1.5
    specular: float = 1
    specular_map: TextureMap | None = None  # in alpha
    specular_color: Vec3 = (1, 1, 1)
    specular_color_map: TextureMap | None = None
    clearcoat: float = 0
    clearcoat_map: TextureMap | None = None  # in red
    clearcoat_roughness: float = 0
    clearcoat_roughness_map: TextureMap | None = None  # in green
    clearcoat_normal_map: TextureMap | None = None
    clearcoat_normal_scale: float = 1
    sheen_color: Vec3 = (0, 0, 0)
    sheen_color_map: TextureMap | None = None
    sheen_roughness: float = 0
    sheen_roughness_map: TextureMap | None = None  # in alpha
    iridescence: float = 0
    iridescence_map: TextureMap | None = None  # in red
    iridescence_ior: float = 1.3
    iridescence_thickness: tuple[float, float] = (100, 400)  # nanometres, where its map is 0 and 1
    iridescence_thickness_map: TextureMap | None = None  # in green
    transmission: float = 0
    transmission_map: TextureMap | None = None  # in red
    solid: bool = False  # it bounds a volume and refracts, rather than being a thin wall
    absorption: Vec3 = (0, 0, 0)  # per metre of that volume
    blank_back: bool = False  # its base colour map only shows through faintly from behind
    paper: bool = False  # it yellows with age, and what is printed on it fades

    @property
    def layers(self) -> set[str]:
        """What it has beyond the core material."""
        plain = (self.ior, self.specular, *self.specular_color) == (1.5, 1, 1, 1, 1)
        has = {
            "specular": not plain or self.specular_map or self.specular_color_map,
            "clearcoat": self.clearcoat > 0,
            "sheen": max(self.sheen_color) > 0,
            "iridescence": self.iridescence > 0,
        }
        return {name for name, present in has.items() if present}


@dataclass(frozen=True, eq=False)
class Part:
    """A mesh in one material, drawn once for each of its transforms."""

    name: str
    mesh: Mesh
    material: Material
    transforms: Floats  # k x 4 x 4, object to world
    mover: int | None = None  # the row of `Pose.movers` that is applied after each transform
    owners: tuple[tuple[str, int], ...] = ()  # the objects that the transforms come from: a name, and how many in a row
    baked: bool = True  # if it stands still


@dataclass(frozen=True)
class Light:
    """As KHR_lights_punctual has it."""

    name: str
    kind: Literal["point", "spot", "directional"]
    intensity: Vec3  # candela, or lux if directional
    position: Vec3 = (0, 0, 0)
    direction: Vec3 = (0, 0, -1)  # in which it shines
    range: float | None = None
    cone: tuple[float, float] = (0, math.pi / 4)  # radians from the axis at which a spot starts to fade, and is gone
    mover: int | None = None
    casts: bool = True  # it may be given shadow maps


@dataclass(frozen=True, eq=False)
class Pose:
    """All that moves in a scene, at one moment."""

    movers: Floats = field(default_factory=lambda: np.zeros((0, 4, 4)))
    weights: Floats = field(default_factory=lambda: np.zeros(0))  # of morph targets


@dataclass(frozen=True)
class Viewpoint:
    position: Vec3
    target: Vec3  # the point looked at, which an orbit turns around
    up: Vec3 = (0, 1, 0)
    fov: float = 40  # vertical, in degrees
    orthographic_height: float | None = None  # metres; replaces `fov`


@dataclass(frozen=True)
class Box:
    low: Vec3
    high: Vec3

    @staticmethod
    def around(center: Vec3, size: Vec3) -> Box:
        (x, y, z), (across, up, deep) = center, size
        return Box((x - across / 2, y - up / 2, z - deep / 2), (x + across / 2, y + up / 2, z + deep / 2))


@dataclass(frozen=True)
class Interior:
    """What a built-in scene knows about lighting it from within."""

    box: Box
    details: tuple[Box, ...]  # where finer probes are wanted
    daylight: float  # about what share of the light outside gets in; the camera opens up to match


@dataclass(frozen=True, eq=False)
class Scene:
    name: str
    parts: tuple[Part, ...]
    camera: Callable[[float], Viewpoint] | None = None  # by time in seconds; without one the scene is framed
    pose: Callable[[float], Pose] = lambda _: Pose()
    duration: float = 0  # seconds over which things may move beyond where they are at time 0
    lights: tuple[Light, ...] = ()
    warnings: tuple[str, ...] = ()  # what the source holds that is not drawn
    interior: Interior | None = None
    cameras: Mapping[str, Callable[[float], Viewpoint]] = field(default_factory=dict)  # by name, `camera` first
    animations: tuple[str, ...] = ()
    shadow_reach: float | None = None  # metres from the camera, over which it wants the finer cascades spread
    generator: str = ""  # of a built-in scene: its name, version and parameters, which stand for its content in a bake
    places: Mapping[str, Box] = field(default_factory=dict)  # by name, for effects to fill
