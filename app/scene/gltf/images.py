"""Reads the textures that glTF materials use (glTF 2.0, section 3.8)."""

from __future__ import annotations

import math
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Literal

from ...errors import FileError
from ...media.plates import decode_rgba8
from ...progress import tell
from ...threads import core_count
from ..material import Image, TextureMap, Wrap
from ..model import Vec3
from .codecs import KTX2_SIGNATURE, decode_ktx2
from .container import Container
from .items import GltfError, Item

IMAGE_EXTENSIONS = ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu")
_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_REPEAT, _NEAREST, _LINEAR = 10497, 9728, 9729
_Filter = Literal["linear", "nearest"]
# The filter within a mip level and the filter between levels, by minFilter. Any other value is trilinear.
_MIN_FILTERS: dict[int, tuple[_Filter, _Filter | None]] = {
    _NEAREST: ("nearest", None),
    _LINEAR: ("linear", None),
    9984: ("nearest", "nearest"),
    9985: ("linear", "nearest"),
    9986: ("nearest", "linear"),
}


class Images:
    """Reads a file's textures. Each image is decoded once, and shared by all that use it."""

    def __init__(self, container: Container, warnings: set[str]) -> None:
        self._container = container
        self._warnings = warnings
        self._images: dict[str, Image] = {}
        self._decoding: dict[str, Future[Image]] = {}
        self._start_decoding()

    def map(self, owner: Item, key: str) -> TextureMap | None:
        """Reads the texture reference `owner[key]`. Returns None if it is absent or cannot be used."""
        if key not in owner:
            return None
        use = owner.child(key)
        texture = use.follow("index", "textures")
        if (source := _source_of(texture)) is None:
            return None
        sampler = texture.follow("sampler", "samplers") if "sampler" in texture else texture.child("sampler")
        placement = use.extension("KHR_texture_transform")
        uv_set = placement.whole("texCoord", use.whole("texCoord", 0))
        if uv_set > 1:
            self._warnings.add("its textures on a third or later UV set are left out")
            return None
        minify, mip_filter = _MIN_FILTERS.get(sampler.whole("minFilter", 0), ("linear", "linear"))
        return TextureMap(
            self._image(source),
            wrap=(sampler.among("wrapS", _WRAPS, _REPEAT), sampler.among("wrapT", _WRAPS, _REPEAT)),
            nearest=sampler.whole("magFilter", _LINEAR) == _NEAREST,
            uv_set=uv_set,
            transform=uv_transform(placement),
            minify=minify,
            mip_filter=mip_filter,
        )

    def _image(self, image: Item) -> Image:
        if image.path not in self._images:
            try:
                started = self._decoding.pop(image.path, None)
                if started and not started.done():
                    tell("Decoding textures", len(self._images), len(self._images) + len(self._decoding) + 1)
                self._images[image.path] = started.result() if started else _decoded(*self._encoded(image))
            except FileError as error:
                raise GltfError(str(error).rstrip(".")) from error
        return self._images[image.path]

    def _start_decoding(self) -> None:
        """Starts to decode the textures' images on other threads. Any that fails is reported only if it is used."""
        pool = ThreadPoolExecutor(core_count(), "images")
        weakref.finalize(self, pool.shutdown, wait=False, cancel_futures=True)
        for texture in self._container.root.children("textures"):
            with suppress(GltfError, OSError):
                if (image := _source_of(texture)) and image.path not in self._decoding:
                    data, name = self._encoded(image)
                    if not data.startswith(KTX2_SIGNATURE):  # its transcoder does not promise to be thread-safe
                        self._decoding[image.path] = pool.submit(_decoded, data, name)

    def _encoded(self, image: Item) -> tuple[bytes, str]:
        """Returns the bytes of an image's file, and its name for messages."""
        if "uri" not in image:
            return bytes(self._container.view(image.follow("bufferView", "bufferViews"))), image.path
        uri = image.get("uri", str)
        return self._container.fetch(image), image.path if uri.startswith("data:") else f"{image.path} ({uri})"


def _source_of(texture: Item) -> Item | None:
    holder = next((item for item in (texture, *map(texture.extension, IMAGE_EXTENSIONS)) if "source" in item), None)
    return holder and holder.follow("source", "images")


def _decoded(data: bytes, name: str) -> Image:
    return decode_ktx2(data, name) if data.startswith(KTX2_SIGNATURE) else Image(decode_rgba8(data, name))


def uv_transform(placement: Item) -> tuple[Vec3, Vec3]:
    """Returns a KHR_texture_transform's rows: scale, then rotate counter-clockwise (V points down), then offset."""
    offset, scale = placement.numbers("offset", (0, 0)), placement.numbers("scale", (1, 1))
    angle = placement.number("rotation", 0)
    cosine, sine = math.cos(angle), math.sin(angle)
    return (cosine * scale[0], sine * scale[1], offset[0]), (-sine * scale[0], cosine * scale[1], offset[1])
