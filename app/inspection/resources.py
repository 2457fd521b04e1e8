"""Lists a plan's textures and buffers with their lifetimes and aliasing, for the resources panel."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from ..graph.compiler.aliasing import alias
from ..graph.compiler.plan import Plan
from ..graph.nodes.resources import Stored


@dataclass(frozen=True)
class TextureUse:
    """The lifetime of one texture or buffer within a frame."""

    texture: Stored
    first: int  # the index of the first pass that writes or reads it
    last: int  # the index of the last such pass
    kept: bool  # nothing overwrites it, so its contents last from frame to frame
    sharers: tuple[str, ...]  # the names of the other resources that are aliased to the same memory


@dataclass(frozen=True)
class Resources:
    """A plan's passes by name, and the textures and buffers that they use."""

    passes: tuple[str, ...]
    textures: tuple[TextureUse, ...]
    bytes: int  # the total memory, after aliasing


def resources_of(plan: Plan) -> Resources:
    """Lists a plan's resources as they would be with aliasing, even if the plan was compiled without it."""
    shared = alias(plan.passes, plan.kept, plan.reusing)
    aliases = {item: owner for item, owner in shared.items() if not item.earlier}
    kept = {item.first for item in plan.kept}
    uses: dict[Stored, list[int]] = defaultdict(list)
    for index, step in enumerate(plan.passes):
        for texture in (*step.reads, *step.writes):
            uses[texture.first].append(index)
    users: dict[Stored, list[str]] = defaultdict(list)
    for texture, owner in aliases.items():
        users[owner].append(texture.name)
    textures = tuple(
        TextureUse(
            texture,
            uses[texture][0],
            uses[texture][-1],
            texture in kept,
            tuple(name for name in users[owner] if name != texture.name),
        )
        for texture, owner in aliases.items()
    )
    return Resources(tuple(step.name for step in plan.passes), textures, sum(owner.bytes for owner in users))
