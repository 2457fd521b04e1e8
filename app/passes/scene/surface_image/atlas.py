"""Packs pictures into one texture, each with mip levels of its own, and declares the passes that write them.

The atlas has no mip levels itself, since those would mix neighbours, and one picture's could not be redrawn alone.
shaders/scene/surface_image/cell.wgsl lays out a picture's levels within its cell.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ....graph.nodes.contracts.images import AtlasImage
from ....graph.nodes.resources import UniformBlock
from ....graph.nodes.sizes import Size
from ....media.alpha import Alpha
from ....sdk import Builder, Fixed, Groups, Image, Struct, Texture

MAX_SIDE = 8192  # of the atlas, which then takes 512 MiB
_REDUCTION = 16  # the ratio of sizes between a picture and each of its reductions
_CELL = Struct("Cell", corner="vec2u", size="vec2u", first_level="u32", repeats="u32")


class Cell(NamedTuple):
    """A picture's place in the atlas."""

    corner: Size
    picture: Size  # the size of the whole picture
    first_level: int  # the mip level of the picture that is the cell's finest; above 0 if the atlas is full

    @property
    def extent(self) -> tuple[float, float]:
        """The picture's size in texels of the cell's finest level."""
        return self.picture[0] / 2**self.first_level, self.picture[1] / 2**self.first_level

    @property
    def size(self) -> Size:
        """The texels that all the levels and their gutters take."""
        width, height = map(math.ceil, self.extent)
        return width + -(-width // 2) + 4, height + 3 * max(width, height).bit_length()


def reduced(passes: Builder, source: Image, repeats: bool) -> AtlasImage:
    """Adds the passes that reduce a picture 16 and 256 times, so that no texel of its cell has many to average."""
    images = [source]
    for step in (1, 2):
        width, height = (-(-side // _REDUCTION**step) for side in source.size)
        result = passes.with_alpha(Alpha.PREMULTIPLIED).texture(f"mip {4 * step}", "rgba16float", Fixed(width, height))
        block = _block(passes, Cell((0, 0), source.size, 4 * step), repeats)
        passes.with_alpha(images[-1].alpha).compute(
            "scene/surface_image/reduce",
            reads=[{"source": images[-1], "cell": block}],
            writes={"result": result},
            label=f"mip {4 * step}",
        )
        images.append(result)
    return AtlasImage(passes.node_id, source, tuple(images[1:]), repeats)


def write_atlas(passes: Builder, pictures: Sequence[AtlasImage]) -> tuple[Texture, list[Cell]]:
    """Adds a pass for each picture, which writes its cell. Returns the atlas, and the cells in the same order."""
    size, cells = packed([each.source.size for each in pictures], min(passes.settings.max_texture_side, MAX_SIDE))
    atlas = passes.with_alpha(Alpha.PREMULTIPLIED).texture("atlas", "rgba16float", Fixed(*size))
    passes.keep(atlas)
    for index, (picture, cell) in enumerate(zip(pictures, cells, strict=True)):
        if cell.first_level:
            passes.warn(f"{picture.node_id}: its image is held at a lower resolution, as the atlas is full.")
        images = dict(zip(("source", "level_4", "level_8"), (picture.source, *picture.reductions), strict=True))
        passes.with_alpha(picture.source.alpha).compute(
            "scene/surface_image/write_cell",
            reads=[images, {"cell": _block(passes, cell, picture.repeats)}],
            writes={"atlas": atlas},
            label="atlas" if picture.node_id == passes.node_id else f"atlas of {picture.node_id}",
            # The schedule keeps track of each layer apart, so a cell is written only when its own picture changes.
            threads=replace(Groups.over(cell.size), layer=index),
        )
    return atlas, cells


def packed(sizes: Sequence[Size], max_side: int) -> tuple[Size, list[Cell]]:
    """Packs pictures on shelves, and returns the atlas's size and their cells. It halves the largest until all fit."""
    cells = [Cell((0, 0), size, 0) for size in sizes]
    while True:
        widest, area = max(cell.size[0] for cell in cells), sum(math.prod(cell.size) for cell in cells)
        widths = {min(max(width, widest), max_side) for width in (0, math.isqrt(area), math.isqrt(2 * area), max_side)}
        layouts = [_on_shelves(cells, width) for width in sorted(widths)]
        if fitting := [layout for layout in layouts if max(layout[0]) <= max_side]:
            return min(fitting, key=lambda layout: math.prod(layout[0]))
        largest = max(range(len(cells)), key=lambda at: (max(cells[at].size) > max_side, math.prod(cells[at].size), at))
        cells[largest] = cells[largest]._replace(first_level=cells[largest].first_level + 1)


def _on_shelves(cells: Sequence[Cell], width: int) -> tuple[Size, list[Cell]]:
    """Places cells in rows of at most this width, the tallest first."""
    placed, sizes = list(cells), [cell.size for cell in cells]
    left = top = right = bottom = 0
    for index in sorted(range(len(cells)), key=lambda at: -sizes[at][1]):
        across, down = sizes[index]
        if left and left + across > width:
            left, top = 0, bottom
        placed[index] = cells[index]._replace(corner=(left, top))
        left += across
        right, bottom = max(right, left), max(bottom, top + down)
    return (right, bottom), placed


def _block(passes: Builder, cell: Cell, repeats: bool) -> UniformBlock:
    """A cell as uniforms, so that every picture shares the same few shaders."""
    values = {"corner": cell.corner, "size": cell.picture, "first_level": cell.first_level, "repeats": repeats}
    return passes.uniform(_CELL, lambda *_: values, steady=True)
