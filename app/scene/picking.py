"""Picking: finds the object that a triangle id belongs to, and describes it for display."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, fields, replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from .coverings import coverings_of
from .geometry import Geometry
from .material import Material
from .meshlets import CLUSTER_TRIANGLES
from .model import Pose, Scene, Vec3
from .objects import instances_among, objects_of, with_descendants
from .overrides import REMAPPING, averages_of


@dataclass(frozen=True)
class Picked:
    """A description of the object under a pixel."""

    name: str
    triangles: int  # the number of triangles in its mesh
    material: str  # its material's name
    base_color: Vec3  # linear; the mean over its surface
    properties: tuple[tuple[str, str], ...]  # the material's properties, as labels and formatted values


def picked(scene: Scene, geometry: Geometry, pose: Pose, triangle_id: int) -> Picked:
    """Describes the object that a `triangle_id` from the visibility buffer belongs to. The id must not be 0."""
    instance = int(_instances_of(geometry, np.array(triangle_id)))
    ends = list(accumulate(len(part.transforms) for part in geometry.parts))
    index = bisect_right(ends, instance)
    part = geometry.parts[index]
    within = instance - ends[index] + len(part.transforms)
    name = part.owners[bisect_right(list(accumulate(n for _, n in part.owners)), within)][0] if part.owners else ""
    material = pose.material(part.material)
    means = averages_of(material, coverings_of(scene)[material.key])
    material = replace(material, **{**means, "base_color": (*means["base_color"], material.base_color[3])})
    return Picked(
        name or part.name, len(part.mesh.triangles), material.name, material.base_color[:3], _properties(material)
    )


def pixels_of(
    scene: Scene, geometry: Geometry, ids: NDArray[np.uint32], object_name: str, material: str
) -> NDArray[np.bool_]:
    """Where a visibility buffer shows an object or what is beneath it. Without an object: where it shows a material."""
    parts = geometry.parts
    if object_name:
        is_chosen = instances_among(parts, with_descendants(objects_of(scene), [object_name]))
    else:
        is_chosen = np.repeat([part.material.name == material for part in parts], [len(p.transforms) for p in parts])
    found = ids > 0
    found[found] = is_chosen[_instances_of(geometry, ids[found])]
    return found


def _instances_of(geometry: Geometry, triangle_ids: NDArray[np.integer]) -> NDArray[np.integer]:
    instances: NDArray[np.integer] = geometry.clusters["instance"][(triangle_ids - 1) // CLUSTER_TRIANGLES]
    return instances


def _properties(material: Material) -> tuple[tuple[str, str], ...]:
    """Formats a material's base colour, metallic and roughness, and every other property that is not at its default."""
    plain, properties, maps = Material(), [], []
    for name in (field.name for field in fields(Material) if field.name not in ("name", "key", *REMAPPING)):
        value, label = getattr(material, name), name.replace("_", " ").replace("color", "colour")
        if name.endswith("_map"):
            maps += [label.removesuffix(" map")] if value else []
        elif isinstance(value, bool):
            properties += [(label, "yes")] if value else []
        elif name == "tags":
            properties += [(tag.replace("_", " "), "yes") for tag in sorted(value)]
        elif name in ("base_color", "metallic", "roughness") or value != getattr(plain, name):
            properties.append((label, "  ".join(f"{n:.3g}" for n in (value if isinstance(value, tuple) else [value]))))
    return (*properties, ("maps", ", ".join(maps))) if maps else tuple(properties)
