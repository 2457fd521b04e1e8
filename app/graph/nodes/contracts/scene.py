"""The contracts of the ports that carry a scene, a camera and a culling policy."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ....scene.geometry import INSTANCE, POSITION, VERTEX, Geometry
from ....scene.lights import LAMP
from ....scene.material import MATERIAL
from ....scene.meshlets import CLUSTER, DETAIL, MESHLET
from ....scene.model import Floats, Pose, Scene, Vec3, Viewpoint
from ....scene.texture_arrays import MAX_ARRAYS
from ....wgsl.layout import Struct
from ..contract import Contract, Member
from ..resources import StaticBuffer
from ..symbols import Symbols
from .images import IMAGES


class Packing(NamedTuple):
    """The options with which a scene was packed for the GPU."""

    simplify: bool = False  # meshes have coarser levels of detail
    glass_apart: bool = False  # transmissive surfaces have batches of their own
    max_side: int = 8192  # the longest side of a texture, in texels
    anisotropy: int = 1
    max_arrays: int = MAX_ARRAYS  # the most texture arrays that its materials may use


@dataclass(frozen=True, eq=False)
class SceneAssets:
    """A scene, loaded and packed for shaders."""

    scene: Scene  # the meshes, materials, lights and cameras
    geometry: Geometry  # its triangles in flat tables, and the batches that draw them
    source: str  # its file, or the name of a built-in scene
    animation: str  # the animation that was asked for
    packing: Packing
    geometry_symbols: Symbols  # the buffers of `geometry`
    material_symbols: Symbols  # the `materials` buffer, the texture arrays, and the functions that sample them
    lamps: StaticBuffer
    original: SceneAssets | None = None  # the scene as it was loaded, if a node has edited it
    edits: dict[str, Any] = field(default_factory=dict, init=False)  # a cache of what each node has made of it

    @property
    def as_loaded(self) -> SceneAssets:
        return self.original or self

    @cached_property
    def has_emission(self) -> bool:
        return any(any(material.emissive) for material in self.geometry.materials)


@dataclass(frozen=True)
class RasterView:
    """A view that geometry is rasterised from: a camera's, or that of one shadow map."""

    matrix: Floats  # from places relative to `position`, to clip space with reversed Z
    position: Vec3 = (0, 0, 0)


@dataclass(frozen=True)
class CameraState:
    """A camera's pose, projection and exposure in one frame."""

    viewpoint: Viewpoint  # in the scene's own coordinates
    basis: Floats  # rows: right, up, back
    half_extent: tuple[float, float]  # of the picture: at a depth of 1, or at any depth if orthographic
    near: float
    far: float  # only an orthographic view is cut off here
    exposure: float  # scales cd/m² so that 1 is white
    origin: Vec3  # where the world space of shaders has its origin, in the scene's own coordinates

    @property
    def orthographic(self) -> bool:
        return self.viewpoint.orthographic_height is not None

    @property
    def position(self) -> Vec3:
        """The camera's place in the world space of shaders."""
        (x, y, z), (x0, y0, z0) = self.viewpoint.position, self.origin
        return x - x0, y - y0, z - z0

    def uniforms(self) -> dict[str, Any]:
        """The fields of `VIEW`."""
        return {
            "origin": self.origin,
            "position": self.position,
            **dict(zip(("right", "up", "back"), self.basis, strict=True)),
            "half_extent": self.half_extent,
            "near": self.near,
            "far": self.far,
            "orthographic": self.orthographic,
        }

    def raster_views(self) -> list[RasterView]:
        return [RasterView(self.view_projection(), self.position)]

    def view_projection(self) -> Floats:
        """The matrix from places relative to the camera to reversed Z (Reed 2015, "Depth Precision Visualized")."""
        right, up, back = ([*row, 0] for row in self.basis.tolist())
        across = [[n / half for n in row] for row, half in zip((right, up), self.half_extent, strict=True)]
        if self.orthographic:
            depth = [n / (self.far - self.near) for n in (*back[:3], self.far)]
            return np.array([*across, depth, [0, 0, 0, 1]])
        return np.array([*across, [0, 0, 0, self.near], [-n for n in back]])


@dataclass(frozen=True)
class CullingPolicy:
    """Which tests the nodes that draw geometry should build passes for."""

    occlusion: bool  # two-phase occlusion culling against a Hi-Z pyramid
    shadows: bool = True  # whether the hardware rasteriser's shadow maps are culled too


def raster_views_struct(count: int) -> Struct:
    """The uniforms of `count` raster views, as shaders/raster/views.wgsl reads them."""
    return Struct("RasterViews", matrices=f"array<mat4x4f, {count}>", positions=f"array<vec4f, {count}>", last="u32")


VIEW = Struct(
    "View",
    origin="vec3f",
    position="vec3f",
    near="f32",
    right="vec3f",
    far="f32",
    up="vec3f",
    orthographic="u32",
    back="vec3f",
    half_extent="vec2f",
)
EXPOSURE = Struct("CameraExposure", scale="f32")

SURFACE_DETAIL = Contract(
    "detail",
    "detail",
    "#62c48c",
    covers_screen=False,
    doc="The procedural detail on a scene's materials. It travels only within a scene.",
    interface="interfaces/detail",
)
SCENE = Contract(
    "scene",
    "scene",
    "#62c48c",
    covers_screen=False,
    doc="A scene's geometry, materials and lights, and its pose in this frame and the last. For each texture of a "
    "material, such as `normal_map`, shaders also get `normal_map(material)` and `normal_texel(material, at)`.",
    members={
        "positions": Member(POSITION, "Each vertex's position in its mesh, before skinning and morphing."),
        "vertices": Member(VERTEX, "Each vertex's other attributes."),
        "triangles": Member("array<u32, 3>", "The index buffer."),
        "casters": Member("array<u32, 3>", "The same triangles, ordered to hide the most from the sun first."),
        "instances": Member(INSTANCE, "Each placement of a mesh."),
        "clusters": Member(
            CLUSTER, "Runs of up to 64 of an instance's triangles. A triangle's id counts through these."
        ),
        "meshlets": Member(MESHLET, "The AABB of each run, which the instances of a mesh share."),
        "details": Member(DETAIL, "Each mesh's error at each level of detail, if it has any.", optional=True),
        "materials": Member(MATERIAL, "Each material's factors and flags."),
        "lamps": Member(LAMP, "The punctual lights, the brightest first."),
        "pose": Member("vec4f", "The animated transforms, in three rows each, and then the morph weights."),
        "last_pose": Member("vec4f", "The pose in the previous frame."),
        "wear": Member(Struct("Wear"), "The parameters of what implements interfaces/wear.", optional=True),
        "detail": Member(SURFACE_DETAIL, "What implements interfaces/detail, and all that it reads.", optional=True),
        "images": Member(IMAGES, "The pictures on its surfaces.", optional=True),
        "clipping": Member(Struct("Clipping"), "The planes of what implements interfaces/clipping.", optional=True),
    },
    optional_interfaces=(
        "interfaces/vertices",
        "interfaces/last_vertices",
        "interfaces/wear",
        "interfaces/base_color",
        "interfaces/clipping",
    ),
    info=SceneAssets,
    state=Pose,
)
CAMERA = Contract(
    "camera",
    "camera",
    "#b392f0",
    covers_screen=False,
    doc="A camera's pose, projection and exposure, in this frame and the last. shaders/scene/view.wgsl has functions "
    "that work with a `View`.",
    members={
        "camera": Member(VIEW, "The pose and the projection, with the fields of `CameraState`."),
        "raster_views": Member(raster_views_struct(1), "The view-projection matrix, for the rasterisers."),
        "exposure": Member(EXPOSURE, "Scales cd/m² so that 1 is white."),
        "last_camera": Member(VIEW, "The pose in the previous frame."),
        "last_exposure": Member(EXPOSURE, "The exposure in the previous frame."),
    },
    state=CameraState,
)
CULLING = Contract(
    "culling",
    "culling",
    "#4fa3a5",
    covers_screen=False,
    doc="How the nodes that draw geometry cull it, and which level of detail each instance has.",
    interface="interfaces/culling",
    context="the scene port's members",
    info=CullingPolicy,
)
