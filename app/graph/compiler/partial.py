"""Finds the passes that a partial frame may redraw in part: those of confined nodes, and the fused runs after them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..nodes.declarations import Confinement, PixelStep
from ..nodes.redrawing import REDRAWN
from ..nodes.resources import External, Image, Stored, Texture
from ..nodes.sizes import Screen
from ..nodes.work import Threads
from .plan import PartialPass, Pass
from .run_code import chain_of


def with_partial_steps(
    steps: Sequence[Pass | PixelStep], confined: Mapping[str, Confinement]
) -> list[Pass | PixelStep]:
    """Marks the per-pixel steps whose result may change in only a part of the picture."""
    marked: list[Pass | PixelStep] = []
    local: set[Image | Stored] = set()
    for step in steps:
        if isinstance(step, Pass):
            local.update(step.writes if step.nodes[0] in confined else ())
        elif step.node_id in confined or step.source in local:
            local.add(step.target)
            step = replace(step, in_part=True)
        marked.append(step)
    return marked


def find_partial_passes(
    passes: Sequence[Pass], confined: Mapping[str, Confinement], swapped: Collection[Stored]
) -> tuple[PartialPass, ...]:
    """Describes each pass that can redraw a part of its texture and leave the rest."""
    writers = {item: step.nodes for step in passes for item in step.writes}
    found = []
    for index, step in enumerate(passes):
        block = next((block for block in step.shader.blocks if block.struct is REDRAWN), None)
        if block is None or not _keeps_its_other_texels(step, swapped):
            continue
        (target,) = step.writes
        assert isinstance(target, Texture)
        own = [confined[node_id] for node_id in step.nodes if node_id in confined]
        chain = chain_of(step.run)
        source = chain[0].source if chain else own[0].source if own else None
        # A step that is handed the source as a further image may read any of its pixels, unless it says how far.
        first_further = int(bool(chain) and chain[0].gathers)
        is_followed = isinstance(source, Texture) and source.size == target.size
        is_followed &= not any(source in each.further_images for each in step.run if each not in chain[:first_further])
        internal = {item: each for each in own for item in step.reads if writers.get(item) == (each.node_id,)}
        found.append(
            PartialPass(
                index,
                block,
                target,
                source=source if isinstance(source, Texture) and is_followed else None,
                gatherer=chain[0].node_id if first_further else None,
                confined={each.node_id: each for each in own},
                internal=internal,
            )
        )
    return tuple(found)


def textures_to_keep(passes: Sequence[Pass], partial: Sequence[PartialPass]) -> set[Stored]:
    """What must outlast a frame so that the next can be partial: what those passes write, and the images they read."""
    used = (item for each in partial for item in (each.target, *passes[each.index].reads))
    return {item for item in used if isinstance(item, Texture)}


def _keeps_its_other_texels(step: Pass, swapped: Collection[Stored]) -> bool:
    """Whether a pass fills one screen-sized texture, from nothing that can change without the schedule's knowing."""
    target, bound = step.writes[0], [binding.resource for binding in step.shader.bindings if not binding.written]
    return (
        len(step.writes) == 1
        and isinstance(target, Texture)
        and isinstance(step.work, Threads)
        and step.work.size == target.size
        and isinstance(target.extent, Screen)
        and target.extent.block == (1, 1)
        and not (target.earlier or target.layers or target in swapped)
        and not any(isinstance(item, External) or (isinstance(item, Texture) and item.is_history) for item in bound)
    )
