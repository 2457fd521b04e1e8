"""The built-in town: a grid of city blocks with enough instances and lights to measure rendering at scale."""

from __future__ import annotations

from functools import partial

from ....progress import counted
from ...model import Scene
from .blocks import Blocks
from .buildings import add_buildings
from .flocks import add_flocks
from .kit import Kit
from .lamps import with_lamps
from .path import PATH_SECONDS, camera_at
from .streets import add_lamps, add_parks, add_sidewalks, add_wires

BLOCKS = 20  # the default number of blocks along each side


def build_town(side: int = BLOCKS) -> Scene:
    """Builds a town of `side` x `side` blocks."""
    blocks, kit = Blocks(side), Kit()
    for add in counted("Building the town", (add_buildings, add_parks, add_sidewalks, add_wires), 4):
        add(kit, blocks)
    lights, pose = add_lamps(kit, blocks), add_flocks(kit, blocks)
    camera = partial(camera_at, half_side=blocks.half_side)
    return Scene(
        "town",
        tuple(kit.parts),
        camera,
        pose,
        PATH_SECONDS,
        lights,
        shadow_reach=240,
        generator=f"town 1, {side} blocks",
        with_lamps=partial(with_lamps, blocks=blocks),
    )
