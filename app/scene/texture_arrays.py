"""Packs any number of material images into the few texture arrays that one WebGPU shader can bind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from ..media import blocks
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

    levels: tuple[NDArray[np.uint8], ...]  # each mip level is layers x height x width x 4, or else BC7 blocks
    srgb: bool
    compressed: bool = False

    @property
    def format(self) -> str:
        return (blocks.BC7 if self.compressed else "rgba8unorm") + "-srgb" * self.srgb


class _Storage(NamedTuple):
    """What the images of one array have in common."""

    size: Size
    srgb: bool
    compressed: bool = False

    def shapes(self, layers: int) -> list[tuple[int, int, int, int]]:
        """The shape of each mip level's array."""
        sizes = mip_sizes(self.size)
        if self.compressed:
            return [blocks.level_shape(blocks.BC7, self.size, layers, level) for level in range(len(sizes))]
        return [(layers, height, width, 4) for width, height in sizes]

    @property
    def bytes(self) -> int:
        """The size of one image's first level."""
        return self.size[0] * self.size[1] * (1 if self.compressed else 4)


def pack_images(
    uses: Sequence[Use], max_side: int, max_arrays: int
) -> tuple[list[TextureArray], dict[Use, tuple[int, int]]]:
    """Packs images into texture arrays. Returns the arrays, and the array index and layer of each use.

    Images keep their own sizes, up to `max_side`, unless that would need more than `max_arrays` arrays. Those that came
    compressed stay so, but for the ones that `decoding_warnings` tells of.
    """
    stored = _choose_storage(uses, max_side, max_arrays)
    groups: dict[_Storage, list[Use]] = {}
    for use in uses:
        groups.setdefault(stored[use], []).append(use)
    arrays: list[TextureArray] = []
    places: dict[Use, tuple[int, int]] = {}
    for storage, members in groups.items():
        for start in range(0, len(members), MAX_LAYERS):
            layers = members[start : start + MAX_LAYERS]
            places |= {use: (len(arrays), layer) for layer, use in enumerate(layers)}
            levels = tuple(np.empty(shape, np.uint8) for shape in storage.shapes(len(layers)))
            arrays.append(TextureArray(levels, storage.srgb, storage.compressed))

    def fill(use: Use) -> None:
        array, layer = places[use]
        for level, texels in zip(arrays[array].levels, _levels_of(use, stored[use]), strict=True):
            level[layer] = texels

    tell("Making mip levels", 0, len(uses))
    with ThreadPoolExecutor(min(core_count(), _MOST_THREADS)) as pool:
        list(counted("Making mip levels", pool.map(fill, uses), len(uses)))
    return arrays, places


def decoding_warnings(uses: Sequence[Use], max_side: int, max_arrays: int) -> list[str]:
    """Says how many of the compressed images `pack_images` decodes, for each cause."""
    if not any(use.image.blocks for use in uses):
        return []
    causes = Counter(
        _obstacle_to_compression(use, max_side) or f"a shader can bind only {max_arrays} texture arrays"
        for use, storage in _choose_storage(uses, max_side, max_arrays).items()
        if use.image.blocks and not storage.compressed
    )
    return [
        f"{count} of its KTX2 textures {'is' if count == 1 else 'are'} held uncompressed, as {cause}"
        for cause, count in causes.items()
    ]


def _levels_of(use: Use, storage: _Storage) -> list[NDArray[np.uint8]]:
    """Returns an image's mip chain. A compressed one keeps the levels of its file, and only the rest are made."""
    pixels, size = use.image.pixels, storage.size
    if use.cutoff is not None:
        return cutout_mip_chain(pixels, size, use.cutoff)
    if not storage.compressed:
        return mip_chain(pixels, size, srgb=use.srgb)
    own = use.image.blocks
    missing = mip_chain(pixels, size, srgb=use.srgb)[len(own) :] if len(own) < len(mip_sizes(size)) else []
    return [level[0] for level in (*own, *(blocks.encode(blocks.BC7, each[None], "veryfast") for each in missing))]


def _size_of(use: Use) -> Size:
    return use.image.pixels.shape[1], use.image.pixels.shape[0]


def _obstacle_to_compression(use: Use, max_side: int) -> str:
    """Says why an image that came compressed cannot stay so. It is empty if it can."""
    size = _size_of(use)
    if size[0] % blocks.SIDE or size[1] % blocks.SIDE:
        return f"a side is not a multiple of {blocks.SIDE}"
    if max(size) > max_side:
        return f"a side is over the adapter's limit of {max_side:,} texels"
    if use.cutoff is not None:
        return "a cut-out needs mip levels that keep its coverage"
    if blocks.chain_fault(blocks.BC7, use.image.blocks):
        return "the file's mip levels do not fit its size"
    if len(use.image.blocks) < len(mip_sizes(size)) and not blocks.can_encode():
        return "compressing the mip levels that the file lacks needs the package ispc-texcomp"
    return ""


def _choose_storage(uses: Sequence[Use], max_side: int, max_arrays: int) -> dict[Use, _Storage]:
    """Returns how to store each image.

    Compressed images cannot be resized to share an array. Where arrays are short, their smallest groups are decoded,
    as many as leave the least memory in use.
    """
    able = {
        use: _Storage(_size_of(use), use.srgb, compressed=True)
        for use in uses
        if use.image.blocks and not _obstacle_to_compression(use, max_side)
    }
    counts = Counter(able.values())
    ranked = sorted(counts, key=lambda storage: -storage.bytes * counts[storage])[:max_arrays]
    choices = []
    for number in range(len(ranked) + 1):
        kept = {use: storage for use, storage in able.items() if storage in ranked[:number]}
        rest = [use for use in uses if use not in kept]
        sizes = _choose_sizes(rest, max_side, max_arrays - _arrays_for(kept.values()))
        if sizes is not None:
            choices.append(kept | {use: _Storage(size, use.srgb) for use, size in zip(rest, sizes, strict=True)})
    if not choices:
        raise FileError(f"{len(uses):,} textures are more than the {max_arrays} arrays of {MAX_LAYERS} can hold.")
    return min(choices, key=lambda stored: sum(storage.bytes for storage in stored.values()))


def _arrays_for(images: Iterable[_Storage]) -> int:
    return sum(-(-count // MAX_LAYERS) for count in Counter(images).values())


def _choose_sizes(uses: Sequence[Use], max_side: int, max_arrays: int) -> list[Size] | None:
    """Returns the size to store each image at, from the finest size class with which all fit `max_arrays`, if any."""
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
        if _arrays_for(_Storage(size, use.srgb) for size, use in zip(sizes, uses, strict=True)) <= max_arrays:
            return sizes
    return None
