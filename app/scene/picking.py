"""Picking: finds the object that a triangle id belongs to, and describes it for display."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, fields
from itertools import accumulate

from .geometry import Geometry
from .material import Material
from .meshlets import CLUSTER_TRIANGLES
from .model import Vec3


@dataclass(frozen=True)
class Picked:
    """A description of the object under a pixel."""

    name: str
    triangles: int  # the number of triangles in its mesh
    material: str  # its material's name
    base_color: Vec3  # linear; the factor, without its map
    properties: tuple[tuple[str, str], ...]  # the material's properties, as labels and formatted values


def picked(geometry: Geometry, triangle_id: int) -> Picked:
    """Describes the object that a `triangle_id` from the visibility buffer belongs to. The id must not be 0."""
    instance = int(geometry.clusters[(triangle_id - 1) // CLUSTER_TRIANGLES]["instance"])
    ends = list(accumulate(len(part.transforms) for part in geometry.parts))
    index = bisect_right(ends, instance)
    part = geometry.parts[index]
    within = instance - ends[index] + len(part.transforms)
    name = part.owners[bisect_right(list(accumulate(n for _, n in part.owners)), within)][0] if part.owners else ""
    material = part.material
    return Picked(
        name or part.name, len(part.mesh.triangles), material.name, material.base_color[:3], _properties(material)
    )


def _properties(material: Material) -> tuple[tuple[str, str], ...]:
    """Formats a material's base colour, metallic and roughness, and every other property that is not at its default."""
    plain, properties, maps = Material(), [], []
    for name in (field.name for field in fields(Material) if field.name not in ("name", "key")):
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
