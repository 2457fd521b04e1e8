"""The scene model, in glTF's conventions: metres, +Y up, counter-clockwise front faces, UV origin at top left.

Matrices multiply column vectors. Meshes, images and materials compare by identity: share the object to share the data.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .material import Material
from .material import Vec3 as Vec3

Floats = NDArray[np.floating[Any]]
Changes = Mapping[str, Any]  # new values for the fields of a material or a light


@dataclass(frozen=True, eq=False)
class Morph:
    """A sparse morph target: the offsets that it adds at a weight of 1, for only the vertices that it moves."""

    vertices: NDArray[np.intp]  # the indices of the vertices that move
    offsets: Floats  # k x 3 x 3: the offsets to each such vertex's position, normal and tangent


@dataclass(frozen=True, eq=False)
class Deformer:
    """A mesh's morph targets and skin. The morph targets are applied first."""

    morphs: tuple[Morph, ...] = ()
    first_weight: int = 0  # the index in `Pose.weights` of the first morph target's weight
    joints: NDArray[np.intp] | None = None  # n x k indices into `Pose.transforms`, for n vertices
    joint_weights: Floats | None = None  # n x k, each row summing to 1


@dataclass(frozen=True, eq=False)
class Mesh:
    """An indexed triangle mesh."""

    positions: Floats  # n x 3
    normals: Floats  # n x 3, unit length; or zero, for flat shading
    triangles: NDArray[np.uint32]  # m x 3
    uvs: tuple[Floats, ...] = ()  # up to two sets, each n x 2
    tangents: Floats | None = None  # n x 4; without them, each triangle's UVs give its tangent
    colors: Floats | None = None  # n x 4, linear; multiplies the base colour
    deformer: Deformer | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """A mesh with one material, and its instances: it is drawn once for each of its transforms."""

    name: str
    mesh: Mesh
    material: Material
    transforms: Floats  # k x 4 x 4, object to world
    transform_index: int | None = None  # the row of `Pose.transforms` that is applied after each of `transforms`
    owners: tuple[tuple[str, int], ...] = ()  # each source object's name, and its number of consecutive instances
    baked: bool = True  # whether bakes include the part; they never include one that moves
    variants: Mapping[str, Material] = field(default_factory=dict)  # what replaces `material`, by the variant's name


class SceneObject(NamedTuple):
    """A node of the source file's hierarchy. `Part.owners` and `Light.name` refer to it by its name."""

    name: str  # unique in the scene
    parent: int | None  # an earlier index in `Scene.objects`, or None for a root
    kind: Literal["mesh", "light", "camera", "group"]


@dataclass(frozen=True)
class Light:
    """A punctual light, as KHR_lights_punctual defines it, or a rectangular area light that shines from one side."""

    name: str
    kind: Literal["point", "spot", "directional", "area"]
    intensity: Vec3  # candela, along its normal for an area light; lux if directional
    position: Vec3 = (0, 0, 0)
    direction: Vec3 = (0, 0, -1)  # the direction in which the light shines
    range: float | None = None  # in metres; None is unlimited
    cone: tuple[float, float] = (0, math.pi / 4)  # a spot light's inner and outer angles, in radians from its axis
    transform_index: int | None = None  # the row of `Pose.transforms` that moves the light, if any
    casts: bool = True  # whether the light may be given shadow maps
    always_casts: bool = False  # it gets soft shadows of its own, and does not compete with the brightest for maps
    shadowless: bool = False  # it shines through everything, in the path tracer too
    radius: float = 0  # of the source, for soft shadows: in metres, or if directional the tangent of its angular radius
    size: tuple[float, float] = (0, 0)  # an area light's width and height, in metres
    right: Vec3 = (1, 0, 0)  # the direction of an area light's width, at right angles to `direction`


class Plane(NamedTuple):
    """A clipping plane, in the scene's own coordinates."""

    point: Vec3
    normal: Vec3  # toward what is cut away, of any length
    cap_color: Vec3 | None  # None if it has no caps
    tag_bit: int | None  # the index in `Scene.material_tags` of the tag that it cuts; None if it cuts everything


@dataclass(frozen=True, eq=False)
class Pose:
    """The state of a scene at one time: its animation, and the properties of materials and lights that vary.

    Those properties reach shaders without a compile, in a scene that lists them in `Scene.varying`. So they must need
    no other batch, G-buffer layer, texture or shadow map than the scene's own material or light does.
    """

    transforms: Floats = field(default_factory=lambda: np.zeros((0, 4, 4)))  # k x 4 x 4: animated nodes and skin joints
    weights: Floats = field(default_factory=lambda: np.zeros(0))  # the morph targets' weights
    materials: Mapping[object, Changes] = field(default_factory=dict)  # by `Material.key`
    lights: Mapping[int, Changes] = field(default_factory=dict)  # by index in `Scene.lights`
    clip_planes: tuple[Plane, ...] = ()

    def material(self, material: Material) -> Material:
        """Returns one of the scene's materials with the values that it has in this pose."""
        return replace(material, **changes) if (changes := self.materials.get(material.key)) else material

    def light(self, lights: Sequence[Light], index: int) -> Light:
        """Returns one of the scene's lights with the values that it has in this pose, before its transform."""
        return replace(lights[index], **changes) if (changes := self.lights.get(index)) else lights[index]


def joined_poses(poses: list[Pose]) -> Pose:
    """Concatenates the transforms and the morph weights of several poses. Of two changes, the later pose's holds."""
    return Pose(
        np.concatenate([pose.transforms for pose in poses]),
        np.concatenate([pose.weights for pose in poses]),
        _merged(pose.materials for pose in poses),
        _merged(pose.lights for pose in poses),
        tuple(plane for pose in poses for plane in pose.clip_planes),
    )


def _merged(tables: Iterable[Mapping[Any, Changes]]) -> dict[Any, Changes]:
    merged: dict[Any, Changes] = {}
    for table in tables:
        merged |= {key: {**merged.get(key, {}), **changes} for key, changes in table.items()}
    return merged


@dataclass(frozen=True)
class Viewpoint:
    """A camera's position, orientation and projection."""

    position: Vec3
    target: Vec3  # the point looked at, which an orbit turns around
    up: Vec3 = (0, 1, 0)
    fov: float = 40  # vertical, in degrees
    orthographic_height: float | None = None  # in metres; if set, the view is orthographic and `fov` is unused


@dataclass(frozen=True)
class Box:
    """An axis-aligned bounding box (AABB), given by its lowest and highest corners."""

    low: Vec3
    high: Vec3

    @staticmethod
    def around(center: Vec3, size: Vec3) -> Box:
        (x, y, z), (across, up, deep) = center, size
        return Box((x - across / 2, y - up / 2, z - deep / 2), (x + across / 2, y + up / 2, z + deep / 2))


@dataclass(frozen=True)
class Interior:
    """Hints for lighting a built-in scene that is seen from indoors."""

    box: Box  # the indoor space
    details: tuple[Box, ...]  # the regions that need a finer grid of probes
    daylight: float  # the rough fraction of the outdoor light that gets in; the camera's exposure makes up for it
    window: Vec3 = (0, 0, 0)  # the unit vector out of its window, for exposure that follows the hour


@dataclass(frozen=True, eq=False)
class Scene:
    """A scene's parts, lights, cameras and animation. Cameras and the pose are functions of the time in seconds."""

    name: str
    parts: tuple[Part, ...]
    camera: Callable[[float], Viewpoint] | None = None  # the default camera; without one, the whole scene is framed
    pose: Callable[[float], Pose] = lambda _: Pose()
    duration: float = 0  # seconds over which things may move beyond where they are at time 0
    lights: tuple[Light, ...] = ()
    warnings: tuple[str, ...] = ()  # messages about what the source file holds that is not drawn
    interior: Interior | None = None
    cameras: Mapping[str, Callable[[float], Viewpoint]] = field(default_factory=dict)  # by name; the default is first
    animations: tuple[str, ...] = ()  # the names of all the animations in the source file
    shadow_reach: float | None = None  # the distance in metres over which the finer shadow cascades should be spread
    generator: str = ""  # a built-in scene's name, version and parameters, which identify its content in a bake
    places: Mapping[str, Box] = field(default_factory=dict)  # named boxes for effects to fill
    material_tags: tuple[str, ...] = ()  # every tag of `Material.tags`; "paper" is the bit TAG_PAPER in WGSL
    base_color_shader: str = ""  # the WGSL module that implements interfaces/base_color for this scene, if any
    with_lamps: Callable[[Scene], Scene] | None = None  # adds a built-in scene's lamps, all of them lit
    dimmer: Callable[[float, float], Pose] | None = None  # dims those lamps, given the darkness (0 to 1) and the hour
    turns_about: Vec3 | None = None  # a point on the vertical that a node spins the whole scene about
    varying: frozenset[str] = frozenset()  # which of "materials" and "lights" a `Pose` may change
    hidden: frozenset[str] = frozenset()  # the objects that are not drawn; they still count in bounds and framing
    variants: tuple[str, ...] = ()  # the names of the source file's material variants
    variant: str = ""  # the one of them that the parts' materials are from; empty for the defaults
    objects: tuple[SceneObject, ...] = ()  # the source file's hierarchy, depth first; a built-in scene has none
