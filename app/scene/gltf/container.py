"""Reads the bytes of a .gltf or .glb file: its JSON, buffers and accessors (glTF 2.0, sections 3.6 and 4)."""

from __future__ import annotations

import base64
import json
import os
import re
import struct
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from .codecs import decode_meshopt
from .items import GltfError, Item

Rows = slice | NDArray[np.intp]  # some of an accessor's elements

_JSON_CHUNK, _BINARY_CHUNK = b"JSON", b"BIN\0"
_INDEX_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4"}
_COMPONENT_TYPES = {5120: "i1", 5122: "<i2", 5126: "<f4", **_INDEX_TYPES}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
MESHOPT_EXTENSIONS = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|[/\\]{2}", re.IGNORECASE)  # a scheme, or a network share


class Container:
    """An open glTF file. `root` is its JSON, and its buffers and accessors are read on demand and cached."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise GltfError("there is no such file")
        data = memoryview(path.read_bytes())
        chunks = _chunks(data) if bytes(data[:4]) == b"glTF" else {_JSON_CHUNK: data}
        try:
            root = json.loads(bytes(chunks.get(_JSON_CHUNK, b"")).rstrip(b"\0"))  # some exporters pad with zeros
        except (ValueError, RecursionError) as error:
            raise GltfError(f"not a glTF, or cut off: {error}") from error
        if not isinstance(root, dict) or "asset" not in root:
            raise GltfError("not a glTF: it has no asset")
        self.root = Item(root, "", root)
        self._folder = path.parent
        self._binary = chunks.get(_BINARY_CHUNK)
        self._buffers: dict[str, memoryview] = {}
        self._arrays: dict[str, NDArray[Any]] = {}

    def fetch(self, item: Item) -> bytes:
        """Returns the bytes that an item's `uri` names: inline data or a local file, never anything from a network."""
        uri = item.get("uri", str)
        if uri[:5].lower() == "data:":
            header, _, payload = uri.partition(",")
            try:
                return base64.b64decode(payload) if header.endswith(";base64") else unquote_to_bytes(payload)
            except ValueError as error:
                raise item.error("its inline data is damaged", "uri") from error
        return self._file_of(item).read_bytes()

    def files(self) -> list[Path]:
        """Returns the paths of the external buffer and image files, leaving out any that are missing."""
        found = []
        for item in (*self.root.children("buffers"), *self.root.children("images")):
            with suppress(GltfError):
                found.append(self._file_of(item))
        return found

    def _file_of(self, item: Item) -> Path:
        uri = item.get("uri", str)
        name = unquote(uri).replace("\\", "/")
        if _REMOTE.match(name):
            raise item.error(f"{uri[:80]} is not a local file, and nothing is fetched from a network", "uri")
        if "\0" in name or not os.path.isfile(self._folder / name):  # noqa: PTH113 (which raises on an overlong name)
            raise item.error(f"the file {name[:200]} is missing", "uri")
        return self._folder / name

    def view(self, view: Item) -> memoryview:
        """Returns the bytes of a buffer view, decompressed if it uses meshopt."""
        for packed in (view.extension(name) for name in MESHOPT_EXTENSIONS if "extensions" in view):
            if packed.data:
                if view.path not in self._buffers:
                    self._buffers[view.path] = decode_meshopt(packed, self._stored(packed))
                return self._buffers[view.path]
        return self._stored(view)

    def _stored(self, view: Item) -> memoryview:
        buffer = self._buffer(view.follow("buffer", "buffers"))
        start = view.whole("byteOffset", 0)
        end = start + view.whole("byteLength")
        if end > len(buffer):
            raise view.error(f"ends at byte {end:,} of a buffer of {len(buffer):,}")
        return buffer[start:end]

    def count(self, owner: Item, key: str) -> int:
        """Returns the number of elements of the accessor that `owner[key]` names, once it is known to hold them."""
        return len(self._array(owner.follow(key, "accessors")))

    def floats(
        self, owner: Item, key: str, *widths: int, decoded: NDArray[Any] | None = None, rows: Rows = slice(None)
    ) -> NDArray[np.float32]:
        """Reads the accessor that `owner[key]` names as floats, with a row for each element, or for each of `rows`.

        `widths` are the numbers of components that are allowed. `decoded`, if given, replaces the accessor's own data.
        """
        accessor = owner.follow(key, "accessors")
        array = self._array(accessor) if decoded is None else decoded
        if array.shape[1] not in widths:
            raise owner.error(f"should have {' or '.join(str(width) for width in widths)} components", key)
        values = array[rows].astype(np.float32, copy=False)
        if array.dtype.kind != "f" and accessor.get("normalized", bool, False):
            values = np.maximum(values / np.iinfo(array.dtype).max, -1)
        return values

    def indices(self, owner: Item, key: str) -> NDArray[np.uint32]:
        """Reads the accessor that `owner[key]` names as vertex indices."""
        array = self._array(owner.follow(key, "accessors"))
        if array.shape[1] != 1 or array.dtype.kind != "u":
            raise owner.error("should be unsigned scalars", key)
        return array[:, 0].astype(np.uint32, copy=False)

    @cached_property
    def _stored_bytes(self) -> int:
        """The total size of the buffers that hold data. A meshopt fallback buffer has a length but no data."""
        stored = [b for i, b in enumerate(self.root.children("buffers")) if "uri" in b or (i == 0 and self._binary)]
        return sum(len(self._buffer(buffer)) for buffer in stored)

    def _buffer(self, buffer: Item) -> memoryview:
        if buffer.path not in self._buffers:
            data = self._binary if "uri" not in buffer and self._binary is not None else memoryview(self.fetch(buffer))
            length = buffer.whole("byteLength")
            if len(data) < length:
                uri = buffer.get("uri", str, "data:")
                name = "its data" if uri.startswith("data:") else unquote(uri)
                raise buffer.error(f"{name} is cut off, with {len(data):,} of {length:,} bytes")
            self._buffers[buffer.path] = data[:length]
        return self._buffers[buffer.path]

    def _array(self, accessor: Item) -> NDArray[Any]:
        if accessor.path not in self._arrays:
            dtype = np.dtype(accessor.among("componentType", _COMPONENT_TYPES))
            shape = accessor.whole("count"), accessor.among("type", _WIDTHS)
            if "bufferView" in accessor:
                array = self._read(accessor, dtype, shape)
            elif shape[0] <= max(2**16, self._stored_bytes):
                array = np.zeros(shape, dtype)
            else:
                raise accessor.error(f"its count of {shape[0]:,} does not fit the file's buffers")
            self._arrays[accessor.path] = self._with_sparse(accessor, array) if "sparse" in accessor else array
        return self._arrays[accessor.path]

    def _with_sparse(self, accessor: Item, array: NDArray[Any]) -> NDArray[Any]:
        sparse = accessor.child("sparse")
        indices, count = sparse.child("indices"), sparse.whole("count")
        rows = self._read(indices, np.dtype(indices.among("componentType", _INDEX_TYPES)), (count, 1))[:, 0]
        if (rows >= len(array)).any():
            raise indices.error("names an element past the accessor's count")
        patched = array.copy()
        patched[rows] = self._read(sparse.child("values"), array.dtype, (count, array.shape[1]))
        return patched

    def _read(self, item: Item, dtype: np.dtype[Any], shape: tuple[int, int]) -> NDArray[Any]:
        view = item.follow("bufferView", "bufferViews")
        data, offset, element = self.view(view), item.whole("byteOffset", 0), shape[1] * dtype.itemsize
        stride = view.whole("byteStride", 0) or element
        if not element <= stride <= max(252, element):
            raise view.error(f"should be from {element} to 252", "byteStride")
        if offset + max(shape[0] - 1, 0) * stride + element > len(data):
            raise item.error(f"its count of {shape[0]:,} does not fit the {len(data):,} bytes of {view.path}")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))


def _chunks(data: memoryview) -> dict[bytes, memoryview]:
    """Splits a .glb into its JSON and binary chunks, by chunk type."""
    if len(data) < 12:
        raise GltfError("the file is cut off within its header")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise GltfError(f"this is glTF {version}, and only glTF 2 can be read")
    if length > len(data):
        raise GltfError(f"the file is cut off, with {len(data):,} of {length:,} bytes")
    chunks: dict[bytes, memoryview] = {}
    offset = 12
    while offset + 8 <= length and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", data, offset)
        offset += 8 + size
        if offset > length:
            raise GltfError("a chunk runs past the end of the file")
        if kind in (_JSON_CHUNK, _BINARY_CHUNK):
            chunks[kind] = data[offset - size : offset]
    return chunks
