"""Captures the shapes that fit within the limits into texture arrays, and keeps the captures that still hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ....graph.nodes.symbols import Symbols
from ....progress import counted
from ....scene.impostors.capture import (
    BACK_FACE,
    GUIDE_SIDE,
    OBLIQUE,
    STEEPEST,
    Capture,
    atlas_bytes,
    capture,
    capture_work,
)
from ....scene.impostors.shapes import Shape
from ....scene.texture_arrays import MAX_LAYERS
from ....sdk import StaticTexture, constants
from ....threads import core_count

# These two limit a capture's time. Both are summed over all the shapes and their views.
MOST_TRIANGLES, MOST_FRAGMENTS = 500_000_000, 200_000_000

_MOST_THREADS = 8


@dataclass(frozen=True, eq=False)
class Atlas:
    """The captures of some shapes, each in a layer of two texture arrays."""

    shapes: tuple[Shape, ...]
    views: int  # along each side of a layer
    side: int  # of each view, in texels
    texels: StaticTexture
    guides: StaticTexture

    @property
    def bytes(self) -> int:
        return len(self.shapes) * atlas_bytes(self.views, self.side)

    def symbols(self) -> Symbols:
        """What shaders/raster/impostors/atlas.wgsl needs."""
        numbers = constants(
            ATLAS_VIEWS=float(self.views),
            VIEW_SIDE=float(self.side),
            GUIDE_SIDE=float(GUIDE_SIDE),
            STEEPEST=STEEPEST,
            BACK_FACE=BACK_FACE,
            OBLIQUE=f"vec3f{OBLIQUE}",
        )
        return {"impostor_atlas": self.texels, "impostor_guides": self.guides, **numbers}


def within_limits(shapes: Iterable[Shape], views: int, side: int, most_bytes: int) -> tuple[list[Shape], Counter[str]]:
    """Takes shapes in order while they fit. Returns those, and the number that each limit has left out."""
    room = most_bytes // atlas_bytes(views, side)
    taken, left_out, triangles, fragments = list[Shape](), Counter[str](), 0, 0.0
    for shape in shapes:
        own = views**2 * shape.triangle_count
        if len(taken) >= min(room, MAX_LAYERS):
            left_out[f"{most_bytes >> 20:,} MiB" if room < MAX_LAYERS else f"{MAX_LAYERS} impostors"] += 1
        elif triangles + own > MOST_TRIANGLES:
            left_out[f"{MOST_TRIANGLES:,} triangles captured"] += 1
        elif fragments + (work := capture_work(shape, views, side)) > MOST_FRAGMENTS:
            left_out[f"{MOST_FRAGMENTS:,} fragments captured"] += 1
        else:
            taken.append(shape)
            triangles, fragments = triangles + own, fragments + work
    return taken, left_out


def atlas_of(shapes: tuple[Shape, ...], views: int, side: int, earlier: Atlas | None) -> Atlas:
    """Returns an atlas of the shapes. Only those that the `earlier` one lacks are captured."""
    captures: dict[Shape, Capture] = {}
    if earlier and (earlier.views, earlier.side) == (views, side):
        if earlier.shapes == shapes:
            return earlier
        layers = map(Capture, earlier.texels.levels[0], earlier.guides.levels[0])
        captures = dict(zip(earlier.shapes, layers, strict=True))
    new = [shape for shape in shapes if shape not in captures]
    with ThreadPoolExecutor(min(core_count(), _MOST_THREADS)) as pool:
        made = counted("Capturing impostors", pool.map(lambda shape: capture(shape, views, side), new), len(new))
        captures.update(zip(new, made, strict=True))
    texels, guides = (np.stack(layers) for layers in zip(*(captures[shape] for shape in shapes), strict=True))
    return Atlas(
        shapes,
        views,
        side,
        StaticTexture("impostor atlas", "rg32uint", (texels,), is_array=True),
        StaticTexture("impostor guides", "r16float", (guides,), is_array=True),
    )
