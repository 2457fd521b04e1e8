"""Writes and reads KTX 2.0 files of block-compressed 2D textures and arrays (Khronos, KTX File Format 2.0)."""

from __future__ import annotations

import math
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..errors import FileError
from .blocks import BC4, BC5, BC6H, BC7, BC7_SRGB, BLOCK_FORMATS, SIDE, Blocks, chain_fault, level_shape, size_of

IDENTIFIER = b"\xabKTX 20\xbb\r\n\x1a\n"
_HEADER = struct.Struct("<12s9I4I2Q")  # the identifier, the header and the index
_LEVEL = struct.Struct("<3Q")
_VK_FORMATS = {BC4: 139, BC5: 141, BC6H: 143, BC7: 145, BC7_SRGB: 146}
_FLOAT, _ONE = 0x80, 0x3F800000  # a sample's qualifier, and the bits of 1.0


@dataclass(frozen=True, eq=False)
class Ktx2:
    """What a KTX2 file holds."""

    format: str  # one of `BLOCK_FORMATS`
    levels: tuple[Blocks, ...]  # the largest first, each as layers x rows x columns x bytes
    is_array: bool = False  # several layers are an array in any case
    metadata: Mapping[str, str] = field(default_factory=dict)


def write_ktx2(texture: Ktx2) -> bytes:
    """Returns a texture as the bytes of a KTX2 file."""
    format, levels = texture.format, texture.levels
    if fault := chain_fault(format, levels):
        raise ValueError(fault)
    descriptor, pairs = _descriptor(format), _pairs({"KTXwriter": "Frameloom", **texture.metadata})
    descriptor_at = _HEADER.size + _LEVEL.size * len(levels)
    pairs_at = descriptor_at + len(descriptor)
    end = pairs_at + len(pairs)
    padding = -end % BLOCK_FORMATS[format].block_bytes  # levels are whole blocks, so the others stay aligned
    # The index lists the largest level first, but the smallest comes first in the file.
    starts = [end + padding + sum(later.nbytes for later in levels[index + 1 :]) for index in range(len(levels))]
    layers = len(levels[0]) if texture.is_array or len(levels[0]) > 1 else 0
    shape = *size_of(levels[0]), 0, layers, 1, len(levels)
    places = descriptor_at, len(descriptor), pairs_at, len(pairs), 0, 0
    return b"".join(
        [
            _HEADER.pack(IDENTIFIER, _VK_FORMATS[format], 1, *shape, 0, *places),
            *(_LEVEL.pack(start, level.nbytes, level.nbytes) for start, level in zip(starts, levels, strict=True)),
            descriptor,
            pairs,
            bytes(padding),
            *(level.tobytes() for level in reversed(levels)),
        ]
    )


def read_ktx2(data: bytes, name: str) -> Ktx2:
    """Reads the bytes of a KTX2 file. Raises FileError, which begins with `name`, if it is damaged or unsupported."""
    try:
        return _read(data)
    except ValueError as error:
        raise FileError(f"{name}: cannot read the KTX2 file: {error}.") from error


def _read(data: bytes) -> Ktx2:
    if not data.startswith(IDENTIFIER):
        raise ValueError("it does not begin with KTX2's identifier")
    fields = _HEADER.unpack(_part(data, 0, _HEADER.size, "header"))
    vk_format, _, width, height, depth, layers, faces, count, scheme = fields[1:10]
    descriptor_at, descriptor_length, pairs_at, pairs_length = fields[10:14]
    format = next((name for name, number in _VK_FORMATS.items() if number == vk_format), None)
    if format is None:
        raise ValueError(f"its vkFormat {vk_format} is not BC4, BC5, unsigned BC6H or BC7")
    if scheme:
        raise ValueError(f"it is supercompressed, by scheme {scheme}")
    if depth or faces != 1:
        raise ValueError("it is not a 2D texture or an array of them")
    if not width or not height or width % SIDE or height % SIDE:
        raise ValueError(f"its sides of {width}x{height} are not positive multiples of {SIDE}")
    if count > max(width, height).bit_length():
        raise ValueError(f"{width}x{height} texels cannot have {count} mip levels")
    if _part(data, descriptor_at, descriptor_length, "data format descriptor")[12:13] != _descriptor(format)[12:13]:
        raise ValueError(f"its data format descriptor does not describe {format}")
    levels = []
    index = _part(data, _HEADER.size, _LEVEL.size * max(count, 1), "level index")
    for level, (start, length, _) in enumerate(_LEVEL.iter_unpack(index)):
        shape = level_shape(format, (width, height), max(layers, 1), level)
        if length != math.prod(shape):
            raise ValueError(f"its level {level} has {length:,} bytes, not {math.prod(shape):,}")
        levels.append(np.frombuffer(_part(data, start, length, f"level {level}"), np.uint8).reshape(shape))
    return Ktx2(format, tuple(levels), layers > 0, _metadata(_part(data, pairs_at, pairs_length, "metadata")))


def _part(data: bytes, start: int, length: int, what: str) -> memoryview:
    if start + length > len(data):
        raise ValueError(f"it ends before its {what} does")
    return memoryview(data)[start : start + length]


def _descriptor(format: str) -> bytes:
    """The data format descriptor: one basic block (Khronos Data Format 1.3, section 5)."""
    kind = BLOCK_FORMATS[format]
    count = 2 if format == BC5 else 1  # BC5 is two BC4 blocks, red and green
    bits = 8 * kind.block_bytes // count
    qualifier, upper = (_FLOAT, _ONE) if format == BC6H else (0, 0xFFFFFFFF)
    samples = b"".join(struct.pack("<HBB4xII", n * bits, bits - 1, n | qualifier, 0, upper) for n in range(count))
    model, rec709, transfer = 127 + kind.number, 1, 2 if format == BC7_SRGB else 1
    size = 24 + len(samples)
    block = struct.pack("<IHHBBBxBB2xB7x", 0, 2, size, model, rec709, transfer, SIDE - 1, SIDE - 1, kind.block_bytes)
    return struct.pack("<I", 4 + size) + block + samples


def _pairs(metadata: Mapping[str, str]) -> bytes:
    entries = [f"{key}\0{metadata[key]}\0".encode() for key in sorted(metadata)]
    return b"".join(struct.pack("<I", len(entry)) + entry + bytes(-len(entry) % 4) for entry in entries)


def _metadata(pairs: memoryview) -> dict[str, str]:
    found, at = {}, 0
    while at + 4 <= len(pairs):
        (length,) = struct.unpack_from("<I", pairs, at)
        key, has_end, value = bytes(pairs[at + 4 : at + 4 + length]).partition(b"\0")
        if not has_end or at + 4 + length > len(pairs):
            raise ValueError("its metadata is damaged")
        found[key.decode(errors="replace")] = value.removesuffix(b"\0").decode(errors="replace")
        at += 4 + length + -length % 4
    return found
