"""Packs the tables by which shaders find an instance's impostor, and turn its texels into triangle ids."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...wgsl.storage import StorageStruct
from ..geometry import Geometry, pivot_of
from ..objects import instances_among
from .capture import cluster_counts
from .shapes import Assembly, Shape

# One assembly. Its bounds are `Shape.bounds`, in the space of its first part's packed vertices.
IMPOSTOR = StorageStruct(
    "Impostor",
    center="vec3f",
    layer="u32",  # its shape's layer of the atlas
    half_size="vec3f",
    first_slot="u32",  # its first row of `Tables.slots`
    radii="vec3f",
    triangles="f32",
)
# One instance of an assembly. `instance` is that of its first part, and `number` counts the assembly's instances.
CARD = StorageStruct("Card", instance="u32", impostor="u32", number="u32")


@dataclass(frozen=True, eq=False)
class Tables:
    """The rows of the impostors' storage buffers."""

    impostors: NDArray[Any]  # rows of `IMPOSTOR`
    cards: NDArray[Any]  # rows of `CARD`
    cards_of: NDArray[np.uint32]  # for each of the scene's instances, the card that stands for it, from 1; or 0
    # For each cluster of each assembly: the scene's cluster in the assembly's first instance, and the step to the next.
    slots: NDArray[np.uint32]


def pack_tables(geometry: Geometry, shapes: Mapping[Shape, Sequence[Assembly]], excluded: Set[str]) -> Tables:
    """Packs a card for each instance of the assemblies, unless an object of it has an `excluded` name.

    There must be at least one shape, and they must be in the order of the atlas's layers.
    """
    first_instances = dict(
        zip(geometry.parts, accumulate((len(part.transforms) for part in geometry.parts), initial=0), strict=False)
    )
    first_clusters = _first_clusters(geometry)
    cards_of = np.zeros(len(geometry.instances), np.uint32)
    impostors, cards, slots = list[Any](), list[NDArray[Any]](), list[NDArray[Any]]()
    card_count = slot_count = 0
    for layer, (shape, assemblies) in enumerate(shapes.items()):
        (center, half_size, radii), counts = shape.bounds, cluster_counts(shape)
        center = center - pivot_of(shape.pieces[0].mesh)
        for assembly in assemblies:
            numbers = np.flatnonzero(~np.any([instances_among([part], excluded) for part in assembly.parts], axis=0))
            rows = np.zeros(len(numbers), CARD.dtype)
            rows["instance"], rows["number"] = first_instances[assembly.parts[0]] + numbers, numbers
            rows["impostor"] = len(impostors)
            for part, count in zip(assembly.parts, counts, strict=True):
                first = first_instances[part]
                cards_of[first + numbers] = card_count + 1 + np.arange(len(numbers))
                slots.append(np.column_stack([first_clusters[first] + np.arange(count), np.full(count, count)]))
            impostors.append((center, layer, half_size, slot_count, radii, shape.triangle_count))
            cards.append(rows)
            card_count, slot_count = card_count + len(rows), slot_count + sum(counts)
    return Tables(
        np.array(impostors, IMPOSTOR.dtype), np.concatenate(cards), cards_of, np.concatenate(slots).astype(np.uint32)
    )


def _first_clusters(geometry: Geometry) -> NDArray[np.intp]:
    """The first cluster of the finest LOD of each instance that is not glass."""
    firsts = np.zeros(len(geometry.instances), np.intp)
    for batch in geometry.batches:
        owners = geometry.clusters["instance"][batch.clusters.start : batch.clusters.stop]
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        firsts[owners[starts]] = batch.clusters.start + starts
    return firsts
