from __future__ import annotations

import math
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from ...graph.nodes.symbols import Symbols
from ...scene.material import Material
from ...scene.model import Floats, Part, Plane, Pose, Scene, Vec3
from ...scene.naming import complaints_about, matching, quoted_name
from ...scene.objects import objects_of, split_by, with_descendants
from ...scene.shot import Shot
from ...scene.solids import is_closed
from ...sdk import Builder, Categories, Frame, Module, SceneAssets, Struct, color, line, section, switch, vector
from .posing import Motion, SceneEdit

MOST_PLANES = 8  # in one scene

_FAR = 1e7  # in metres
_MOST_OFFERED = 500
_PLANE_TAG, _CLOSED_TAG = "clip_plane_{}", "closed"  # of the materials that a plane cuts, and of closed meshes'
_ROWS = f"array<vec4f, {MOST_PLANES}>"
_CLIPPING = Struct(
    "Clipping",
    planes=_ROWS,  # a point is cut away where its dot product with (x, y, z, 1) in world space is above 0
    caps=_ROWS,  # the cap's colour, and 1 if there is one
    tags=_ROWS,  # in x, the bit of `Material.tags` that the plane cuts, or -1 for every material
    count="u32",
    closed="u32",  # the mask in `Material.tags` of closed meshes
)


class ClipPlane(
    SceneEdit,
    type="clip_plane",
    category=Categories.SCENE,
    title="Clipping Plane",
    keywords=("cutaway", "section", "cross-section", "slice", "cut", "clip", "section plane"),
):
    """A cutaway: removes all that is on one side of a plane, from the picture, from shadow maps and from picking.

    Each further node removes more. The framing stays as it was, and bakes still see the whole scene.
    """

    point: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(-_FAR, _FAR),
        slider=(-5, 5),
        unit="m",
        handle="position",
        doc="Any point of the plane, in the scene's coordinates.",
    )
    normal: Vec3 = vector(
        (0.0, 0.0, 1.0),
        range=(-_FAR, _FAR),
        slider=(-1, 1),
        handle="direction",
        doc="The plane's normal, of any length. It points to the side that is cut away.",
    )
    objects: str = line(
        doc="The names of the objects or materials that are cut, with all that is beneath those objects. Commas "
        "separate the names, and * stands for anything. Empty, the whole scene is cut."
    )
    cap: bool = switch(
        True,
        structural=True,
        doc="Closes the cut through each closed mesh with a flat cap, so that it looks solid. Off, and for any other "
        "mesh, the inside shows.",
    )
    cap_color: Vec3 = color("#c8553d", label="Cap colour", doc="The base colour of the caps.")

    sections = (section("Cap", "cap", "cap_color"),)

    @classmethod
    def setups(cls, shot: Shot) -> dict[str, dict[str, Any]]:
        center, radius = shot.subject
        offset = np.subtract(shot.viewpoint.position, center)
        level = 0 if abs(offset[0]) > abs(offset[2]) else 2
        directions = {"Cutaway": np.eye(3)[level] * math.copysign(1, offset[level]) + 0.0, "Plan Cutaway": np.eye(3)[1]}
        point = tuple(float(each) for each in center)
        # The normal's length places its handle.
        return {
            name: {"point": point, "normal": tuple((direction * float(f"{radius / 2:.2g}")).tolist())}
            for name, direction in directions.items()
        }

    def inactive(self) -> dict[str, str]:
        return {} if self.cap else {"cap_color": "Cap is off."}

    def warnings(self) -> list[str]:
        return ["its normal is 0, so it cuts nothing."] if self.stays_at(normal=(0, 0, 0)) else []

    def build(self, passes: Builder) -> None:
        scene = passes.info(self.scene, SceneAssets).scene
        index = sum(_PLANE_TAG.format(each) in scene.material_tags for each in range(MOST_PLANES))
        if index == MOST_PLANES:
            passes.warn(f"{passes.node_id}: it cuts nothing, as a scene can have only {MOST_PLANES} clipping planes.")
            passes.provide(self.result, passes.value(self.scene))
            return
        objects = objects_of(scene)
        names = list(dict.fromkeys([*(each.name for each in objects), *(part.material.name for part in scene.parts)]))
        passes.offer("objects", map(quoted_name, filter(None, names[:_MOST_OFFERED])))
        for complaint in complaints_about(self.objects, names, "object or material"):
            passes.warn(f"{passes.node_id}: {complaint}")
        named = with_descendants(objects, matching(self.objects, names)) if self.objects.strip() else None
        tag = _PLANE_TAG.format(index)
        tags = tuple(dict.fromkeys((*scene.material_tags, _CLOSED_TAG, tag)))
        bit = None if named is None else tags.index(tag)

        def edit(scene: Scene) -> tuple[Scene, Motion]:
            parts = _tagged(scene.parts, named, tag, self.cap)
            return replace(scene, parts=parts, material_tags=tags), partial(ClipPlane.motion, bit=bit)

        def fill(node: ClipPlane, frame: Frame) -> dict[str, Any]:
            planes = *frame.state(node.scene, Pose).clip_planes, *node.motion(frame.time, bit).clip_planes
            origin = frame.info(node.scene, SceneAssets).geometry.origin
            return {**_rows_of(planes, origin), "count": len(planes), "closed": 1 << tags.index(_CLOSED_TAG)}

        members: Symbols = {
            "clipping": passes.uniform(_CLIPPING, fill),
            "interfaces/clipping": Module.at(self.shader_name()),
        }
        self.provide_edited(passes, (self.objects, self.cap), edit, **members)

    def motion(self, _: float, bit: int | None) -> Pose:
        """Returns the pose that has this node's plane, which cuts the materials whose tags have the `bit`."""
        return Pose(clip_planes=(Plane(self.point, self.normal, self.cap_color if self.cap else None, bit),))


def _tagged(parts: Iterable[Part], named: Set[str] | None, tag: str, finds_closed: bool) -> tuple[Part, ...]:
    """Gives `tag` to the materials of the `named` objects and to the `named` materials, and marks the closed meshes.

    A material that other parts share is copied. Without names, everything is cut, which needs no tag.
    """
    is_solid = cache(is_closed)

    @cache
    def with_tags(material: Material, tags: frozenset[str]) -> Material:
        return material if tags <= material.tags else replace(material, tags=material.tags | tags)

    found = []
    for part in parts:
        cut, spared = (part, None) if named is None or part.material.name in named else split_by(part, named)
        if cut:
            tags = {tag} if named is not None else set()
            tags |= {_CLOSED_TAG} if finds_closed and is_solid(cut.mesh) else set()
            found.append(replace(cut, material=with_tags(cut.material, frozenset(tags))))
        found += [spared] if spared else []
    return tuple(found)


def _rows_of(planes: Sequence[Plane], origin: Floats) -> dict[str, Floats]:
    """The arrays of `_CLIPPING`. `origin` is that of the shaders' world space."""
    rows = {name: np.zeros((MOST_PLANES, 4)) for name in ("planes", "caps", "tags")}
    for index, plane in enumerate(planes):
        normal = np.divide(plane.normal, math.hypot(*plane.normal) or 1)
        rows["planes"][index] = *normal, normal @ (origin - plane.point)
        rows["caps"][index] = (*plane.cap_color, 1) if plane.cap_color else 0
        rows["tags"][index] = -1 if plane.tag_bit is None else plane.tag_bit
    return {name: each.ravel() for name, each in rows.items()}
