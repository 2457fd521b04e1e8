"""Decodes meshopt, Draco and KTX2 data. Each decoder's package is imported only when a file needs it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import require
from ...media.plate import MAX_PIXELS, check_image_size
from ..material import Image
from .items import GltfError, Item

KTX2_SIGNATURE = b"\xabKTX 20\xbb"
_MESHOPT_MODES = ("ATTRIBUTES", "TRIANGLES", "INDICES")
_MESHOPT_FILTERS = ("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR")
_MESHOPT_BEST_RATIO = 1024  # a block of 256 equal elements takes two bits for each of an element's bytes


def decode_meshopt(packed: Item, data: memoryview) -> memoryview:
    """Decodes a buffer view with meshopt compression. `packed` is the view's extension object."""
    require("meshopt", "a model with meshopt compression")
    import meshopt

    count, stride = packed.whole("count"), packed.whole("byteStride")
    mode: Any = packed.among("mode", {name: name for name in _MESHOPT_MODES})
    undo: Any = packed.among("filter", {name: name for name in _MESHOPT_FILTERS}, "NONE")
    if not 0 < count * stride <= _MESHOPT_BEST_RATIO * len(data):
        raise packed.error(f"its count of {count:,} does not fit its {len(data):,} bytes")
    try:
        return memoryview(meshopt.decode_gltf_buffer(bytes(data), count, stride, mode, undo).tobytes())
    except (ValueError, RuntimeError) as error:
        raise packed.error(f"cannot be decoded: {error}") from error


def decode_draco(packed: Item, data: memoryview) -> tuple[NDArray[np.uint32], dict[str, NDArray[Any]]]:
    """Decodes a primitive with Draco compression. Returns its triangles' indices, and its attributes by glTF name."""
    require("DracoPy", "a model with Draco compression")
    import DracoPy

    try:
        mesh = DracoPy.decode(bytes(data))
    except (DracoPy.FileTypeException, ValueError, RuntimeError, MemoryError) as error:
        raise packed.error(f"cannot be decoded: {error}") from error
    arrays, names = {item["unique_id"]: item["data"] for item in mesh.attributes}, packed.child("attributes")
    for name in names.data:
        if arrays.get(names.whole(name)) is None:
            raise names.error("is not in the compressed data", name)
    faces = np.asarray(getattr(mesh, "faces", ()), np.uint32).ravel()
    return faces, {name: arrays[names.whole(name)] for name in names.data}


def decode_ktx2(data: bytes, name: str) -> Image:
    """Transcodes a KTX2 (Basis Universal) image to RGBA8, and its mip levels to BC7. `name` is for error messages."""
    require("opengl_basisu", f"{name}: a KTX2 texture", "opengl-basisu")
    import opengl_basisu

    try:
        texture = opengl_basisu.open(data)
        check_image_size((texture.width, texture.height), MAX_PIXELS, name)
        pixels = np.asarray(texture.transcode("rgba8").data, np.uint8).reshape(texture.height, texture.width, 4)
        levels = texture.transcode_levels("bc7") if texture.supports("bc7") else []
        return Image(pixels, tuple(np.asarray(level.data, np.uint8)[None] for level in levels))
    except ValueError as error:
        raise GltfError(f"{name}: cannot read the KTX2 image: {error}") from error
