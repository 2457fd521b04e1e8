"""The built-in room: a study in the afternoon, with the sun coming through a blind onto a table."""

from __future__ import annotations

import math

from ...model import Box, Interior, Pose, Scene, Viewpoint
from .dimensions import BACK, HEIGHT, LEFT, TABLE_TOP
from .lamps import with_lamps
from .materials import MaterialLibrary
from .shell import add_furniture, add_tree, add_walls, add_window
from .shelves import add_shelves
from .showpieces import PLACES, add_showpieces
from .stage import Stage
from .still_life import add_still_life, orrery_motion

# Identifies the room in bakes. After any change to its static parts or its lamps, raise the number and bake again.
_GENERATOR = "room 1"
_PATH_SECONDS = 24

_INTERIOR = Interior(
    Box((LEFT, 0, BACK), (-LEFT, HEIGHT, -BACK)),
    details=(
        Box((LEFT - 0.2, 0.7, BACK), (LEFT + 0.3, 2.7, 0.55)),  # the window
        Box((-1.9, 1.0, BACK), (0.7, 2.4, BACK + 0.3)),  # the shelves
        Box((-2.85, TABLE_TOP - 0.3, -1.9), (0.1, TABLE_TOP + 0.5, -0.7)),  # the table
    ),
    daylight=1 / 4,
    window=(-1, 0, 0),
)


def build_room(showpieces: bool = False) -> Scene:
    """Builds the room. `showpieces` adds the props that the effects are shown on."""
    stage, materials = Stage(), MaterialLibrary()
    # Small things come first, so that the depth test rejects the walls behind them.
    for add in (add_still_life, add_shelves, add_furniture, add_window, add_walls, add_tree):
        add(stage, materials)
    if showpieces:
        add_showpieces(stage, materials)
    return Scene(
        "room",
        tuple(stage.parts),
        _camera_at,
        lambda time: Pose(orrery_motion(time)),
        interior=_INTERIOR,
        generator=_GENERATOR,
        places=PLACES if showpieces else {"room": PLACES["room"]},
        material_tags=("blank_back",) if showpieces else (),
        base_color_shader="scene/blank_back" if showpieces else "",
        with_lamps=with_lamps,
    )


def _camera_at(time: float) -> Viewpoint:
    """Returns the viewpoint at a time: a slow loop along the table, in toward the orrery and back."""
    angle = 2 * math.pi * time / _PATH_SECONDS
    sideways, closer = math.sin(angle), (1 - math.cos(angle)) / 2
    position = -0.72 - 0.62 * sideways - 0.3 * closer, 1.44 - 0.22 * closer, 0.68 + 0.1 * sideways - 0.7 * closer
    return Viewpoint(position, (-1.72 + 0.15 * sideways, 1.19 - 0.15 * closer, -1.6), fov=37)
