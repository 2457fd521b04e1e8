"""Packs any number of material images into the few texture arrays that one WebGPU shader can bind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from ..media.mips import mip_chain, mip_sizes
from ..progress import counted, tell
from ..threads import core_count
from .cutout_mips import cutout_mip_chain
from .material import Image

MAX_ARRAYS = 12  # of the 16 textures that a shader may bind; the rest are for its inputs
MAX_LAYERS = 256  # WebGPU's default limit
_MOST_THREADS = 16  # each holds several times its image's size

Size = tuple[int, int]


class Use(NamedTuple):
    """An image, and what its mip levels depend on."""

    image: Image
    srgb: bool
    cutoff: int | None = None  # for an alpha-tested base colour, the least alpha that is drawn, in 255ths


@dataclass(frozen=True)
class TextureArray:
    """The texels of one texture array, at every mip level."""

    levels: tuple[NDArray[np.uint8], ...]  # each mip level is layers x height x width x 4
    srgb: bool


def pack_images(
    uses: Sequence[Use], max_side: int, max_arrays: int
) -> tuple[list[TextureArray], dict[Use, tuple[int, int]]]:
    """Packs images into texture arrays. Returns the arrays, and the array index and layer of each use.

    Images keep their own sizes, up to `max_side`, unless that would need more than `max_arrays` arrays.
    """
    sizes = _choose_sizes(uses, max_side, max_arrays)
    groups: dict[tuple[Size, bool], list[Use]] = {}
    for use, size in zip(uses, sizes, strict=True):
        groups.setdefault((size, use.srgb), []).append(use)
    arrays: list[TextureArray] = []
    places: dict[Use, tuple[int, int]] = {}
    for (size, srgb), members in groups.items():
        for start in range(0, len(members), MAX_LAYERS):
            layers = members[start : start + MAX_LAYERS]
            places |= {use: (len(arrays), layer) for layer, use in enumerate(layers)}
            levels = tuple(np.empty((len(layers), height, width, 4), np.uint8) for width, height in mip_sizes(size))
            arrays.append(TextureArray(levels, srgb))

    def fill(use: Use, size: Size) -> None:
        (array, layer), pixels = places[use], use.image.pixels
        chain = (
            mip_chain(pixels, size, srgb=use.srgb) if use.cutoff is None else cutout_mip_chain(pixels, size, use.cutoff)
        )
        for level, texels in zip(arrays[array].levels, chain, strict=True):
            level[layer] = texels

    tell("Making mip levels", 0, len(uses))
    with ThreadPoolExecutor(min(core_count(), _MOST_THREADS)) as pool:
        list(counted("Making mip levels", pool.map(fill, uses, sizes), len(uses)))
    return arrays, places


def _choose_sizes(uses: Sequence[Use], max_side: int, max_arrays: int) -> list[Size]:
    """Returns the size to store each image at, from the finest size class with which all fit in `max_arrays` arrays."""
    own = [(min(use.image.pixels.shape[1], max_side), min(use.image.pixels.shape[0], max_side)) for use in uses]

    def power_of_two(side: int) -> int:
        return min(1 << (side - 1).bit_length(), max_side)

    def square_of_at_least(least: int) -> Callable[[Size], Size]:
        return lambda size: (max(power_of_two(max(size)), least),) * 2

    # Ever coarser classes of size. Each only enlarges, so no detail is lost.
    classes: list[Callable[[Size], Size]]
    classes = [lambda size: size, lambda size: (power_of_two(size[0]), power_of_two(size[1]))]
    classes += [square_of_at_least(1 << bits) for bits in range(max_side.bit_length())]
    for size_class in classes:
        sizes = [size_class(size) for size in own]
        counts = Counter(zip(sizes, (use.srgb for use in uses), strict=True))
        if sum(-(-count // MAX_LAYERS) for count in counts.values()) <= max_arrays:
            return sizes
    raise FileError(f"{len(uses):,} textures are more than the {max_arrays} arrays of {MAX_LAYERS} can hold.")
