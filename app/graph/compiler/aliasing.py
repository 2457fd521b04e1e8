"""Texture aliasing: transient textures and buffers whose lifetimes do not overlap share one allocation.

The idea is that of O'Donnell 2017, "FrameGraph: Extensible Rendering Architecture in Frostbite". WebGPU has no placed
resources, so only textures with the same description can be aliased. A buffer can use the start of a larger one.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast
from weakref import WeakValueDictionary

from ..nodes.resources import Buffer, Stored, Texture
from .plan import Pass


@dataclass(frozen=True, eq=False)
class Place:
    """One layer of one allocation. Equal places are one object, as every frame hashes each and identity is quickest."""

    owner: Stored
    layer: int

    @staticmethod
    def of(owner: Stored, layer: int) -> Place:
        return _PLACES.setdefault((owner, layer), Place(owner, layer))


_PLACES: WeakValueDictionary[tuple[Stored, int], Place] = WeakValueDictionary()


def alias(
    passes: Sequence[Pass], kept: Collection[Stored], reusing: Collection[Stored] = (), *, any_size: bool = False
) -> dict[Stored, Stored]:
    """Maps each resource of these passes to the one whose memory it uses.

    A `kept` resource has its own memory. If it is also `reusing`, transient resources may use that memory earlier in
    the frame. That suits one that is written anew whenever they are, such as the result. With `any_size`, textures
    share only if they have one size at every size of the output.
    """
    uses = [dict.fromkeys(item.first for item in (*step.reads, *step.writes)) for step in passes]
    last_use = {item: index for index, used in enumerate(uses) for item in used}
    kept = {item.first for item in kept}
    sharers: dict[Stored, list[Stored]] = {}  # for each resource, all that use the same allocation
    vacant: list[list[Stored]] = []
    for index, step in enumerate(passes):
        for item in step.writes:
            if item.earlier:
                sharers[item] = sharers[item.earlier]
            elif item not in sharers:
                found = _best_fit(item, vacant, any_size) if item not in kept or item in reusing else None
                sharers[item] = [] if found is None else vacant.pop(found)
                sharers[item].append(item)
        for item in uses[index]:
            sharers.setdefault(item, [item])  # a history texture, which is read before any pass writes it
            if last_use[item] == index and item not in kept:
                vacant.append(sharers[item])
    return {item: max(group, key=lambda each: (each in kept, each.bytes)) for item, group in sharers.items()}


def _best_fit(item: Stored, vacant: Sequence[list[Stored]], any_size: bool) -> int | None:
    """The index of the vacant allocation that suits a resource best, if any does."""
    if isinstance(item, Buffer):
        sizes = {
            at: max(each.bytes for each in group) for at, group in enumerate(vacant) if isinstance(group[0], Buffer)
        }
        # A buffer may enlarge an allocation, but only one that it would otherwise nearly duplicate.
        costs = {at: (max(item.size - size, 0), size) for at, size in sizes.items() if 2 * size >= item.size}
        return min(costs, key=costs.__getitem__, default=None)
    alike = (at for at, group in enumerate(vacant) if replace(group[0], name=item.name) == item)
    return max((at for at in alike if not any_size or cast(Texture, vacant[at][0]).extent == item.extent), default=None)


def intact(passes: Sequence[Pass], aliases: Mapping[Stored, Stored]) -> set[Stored]:
    """The resources whose contents outlast the frame, as no later one takes over their memory."""
    last = {aliases[item]: item.first for step in passes for item in step.writes}
    return {item for item, owner in aliases.items() if last.get(owner, item.first) == item.first}


def latest_versions(items: Collection[Stored]) -> tuple[Stored, ...]:
    """Returns these resources without any that a later version among them overwrites."""
    superseded = {item.earlier for item in items}
    return tuple(item for item in items if item not in superseded)
