"""Makes static textures from image files, plates and noise, and fits an image to a texture of another size."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from ...media.alpha import Alpha, premultiplied
from ...media.blue_noise import blue_noise_ranks
from ...media.footage import source_of
from ...media.planes import Layout
from ...media.plate import Plate, check_image_size
from ...media.plates import read_planes, read_plate
from ...paths import version_of
from .builder import Builder
from .resources import External, Image, StaticTexture, Texture
from .settings import Settings
from .sizes import Size
from .symbols import constants

_LARGEST_HALF = 65504


@dataclass(frozen=True)
class LoadedTexture:
    """An image file as a static texture, with its layer, the names of all layers and any warnings from reading it."""

    texture: StaticTexture
    layer: str
    layers: tuple[str, ...]
    warnings: tuple[str, ...]

    @staticmethod
    def of(plate: Plate, filters_float32: bool) -> LoadedTexture:
        return LoadedTexture(plate_texture(plate, filters_float32), plate.layer, plate.layers, plate.warnings)

    def warn_through(self, passes: Builder, file_name: str) -> None:
        """Issues the file's warnings through a builder, prefixed with the node's id and the file's name."""
        for warning in self.warnings:
            passes.warn(f"{passes.node_id}: {file_name}: {warning}")


def plate_texture(plate: Plate, filters_float32: bool) -> StaticTexture:
    """Wraps a plate's pixels as a texture, in half floats if the adapter cannot filter 32-bit floats."""
    pixels = plate.pixels
    if pixels.dtype == np.float32 and not filters_float32:
        pixels = np.clip(pixels, -_LARGEST_HALF, _LARGEST_HALF).astype(np.float16)
    return StaticTexture("plate", f"rgba{8 * pixels.itemsize}float", (pixels[None],), hdr=plate.hdr, alpha=plate.alpha)


def load_texture(path: str, settings: Settings, layer: str = "") -> LoadedTexture:
    """Loads a still image, or the first frame of a sequence or a video. The last few files are cached."""
    source = source_of(path)
    version = version_of(str(source.file_of(source.numbers[0])) if source else path)
    loaded = _load(_Wanted(path, layer, version, settings.filters_float32, settings.max_texture_side))
    check_image_size(loaded.texture.size, settings.max_texture_side, path)
    return loaded


def size_within(size: Size, longest_side: int) -> Size:
    """Returns a size of the same shape whose longer side is at most this."""
    scale = min(longest_side / max(size), 1)
    return max(round(scale * size[0]), 1), max(round(scale * size[1]), 1)


# For each reduced still that a plan holds: what was asked for, and the file's warnings.
_reduced: WeakKeyDictionary[StaticTexture, tuple[object, tuple[str, ...]]] = WeakKeyDictionary()


def load_reduced(path: str, settings: Settings, longest_side: int) -> LoadedTexture:
    """Loads a still image as premultiplied half floats, reduced to at most `longest_side`.

    It is cached for as long as it is in use, so a graph may have any number of these and still compile quickly.
    """
    wanted = path, version_of(path), longest_side
    for texture, (key, warnings) in list(_reduced.items()):
        if key == wanted:
            return LoadedTexture(texture, "", (), warnings)
    loaded = load_texture(path, settings)
    texture = _reduce(loaded.texture, size_within(loaded.texture.size, longest_side))
    _reduced[texture] = wanted, loaded.warnings
    return LoadedTexture(texture, "", (), loaded.warnings)


def _reduce(source: StaticTexture, size: Size) -> StaticTexture:
    from PIL import Image as Pillow

    texels = source.levels[0][0]
    if source.alpha is not Alpha.OPAQUE:
        texels = premultiplied(texels.astype(np.float32), source.alpha)
    if size != source.size:  # Hamming's window is sharp, and has no negative lobe to ring beside a highlight
        channels = (Pillow.fromarray(texels[..., channel].astype(np.float32)) for channel in range(4))
        texels = np.dstack([np.asarray(each.resize(size, Pillow.Resampling.HAMMING)) for each in channels])
    if texels.dtype != np.float16:
        texels = np.clip(texels, -_LARGEST_HALF, _LARGEST_HALF).astype(np.float16)
    alpha = Alpha.OPAQUE if source.alpha is Alpha.OPAQUE else Alpha.PREMULTIPLIED
    return StaticTexture("still", "rgba16float", (texels[None],), hdr=source.hdr, alpha=alpha)


@dataclass(frozen=True)
class _Wanted:
    """The key of a loaded file. The limit is no part of it, so that a file can be read before the adapter is known."""

    path: str
    layer: str
    version: object
    filters_float32: bool
    max_side: int = field(compare=False)


@lru_cache(maxsize=3)
def _load(wanted: _Wanted) -> LoadedTexture:
    path, limits = wanted.path, (wanted.max_side, wanted.layer)
    source = None if path.lower().endswith(".gif") else source_of(path)
    plate = source.still(*limits) if source else read_plate(Path(path), *limits)
    return LoadedTexture.of(plate, wanted.filters_float32)


def load_stored(path: str, settings: Settings, layer: str) -> tuple[Layout, StaticTexture]:
    """Loads a still image's own code values at full precision, for a shader that loads texels and does not filter."""
    layout, texture = _load_stored(_Wanted(path, layer, version_of(path), True, settings.max_texture_side))
    check_image_size(layout.size, settings.max_texture_side, path)
    return layout, texture


@lru_cache(maxsize=2)
def _load_stored(wanted: _Wanted) -> tuple[Layout, StaticTexture]:
    image = read_planes(Path(wanted.path), wanted.max_side, wanted.layer, as_stored=True)
    ((format, _),) = image.layout.planes
    return image.layout, StaticTexture("plate", format, (image.arrays[0][None],), alpha=image.layout.alpha)


@cache
def blue_noise() -> StaticTexture:
    """A tiling texture of blue-noise thresholds from 0 to 1."""
    ranks = blue_noise_ranks()
    return StaticTexture("blue noise", "r32float", (((ranks + 0.5) / ranks.size).astype(np.float32)[None, ..., None],))


@cache
def white_noise() -> StaticTexture:
    """A 512² tile of white noise, with four uniformly distributed channels.

    Its first row and column are repeated at the far side, so that it filters seamlessly with a clamping sampler.
    """
    # From a hash, since numpy does not promise that a seed gives the same numbers in its next version.
    tile = np.frombuffer(hashlib.shake_128(b"frameloom").digest(512 * 512 * 4), np.uint8).reshape(512, 512, 4)
    return StaticTexture("white noise", "rgba8unorm", (np.pad(tile, ((0, 1), (0, 1), (0, 0)), mode="wrap")[None],))


def fit(passes: Builder, source: Image, result: Texture, label: str = "") -> None:
    """Adds a pass that scales and crops an image to cover `result`, and decodes the image if it is in sRGB."""
    is_srgb = isinstance(source, External) and source.is_srgb
    reads = {"source": source, **constants(IS_SRGB=is_srgb)}
    passes.compute("io/fit", reads=[reads], writes={"result": result}, label=label)
