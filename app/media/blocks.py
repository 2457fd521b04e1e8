"""Encodes and decodes the block-compressed texture formats BC4, BC5, BC6H and BC7.

A block holds 4x4 texels. A compressed image is an array of layers x rows of blocks x columns of blocks x bytes.
"""

from __future__ import annotations

import struct
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError, require

Blocks = NDArray[np.uint8]
Effort = Literal["ultrafast", "veryfast", "fast", "basic", "slow"]

SIDE = 4  # of a block, in texels
BC4, BC5, BC6H = "bc4-r-unorm", "bc5-rg-unorm", "bc6h-rgb-ufloat"
BC7, BC7_SRGB = "bc7-rgba-unorm", "bc7-rgba-unorm-srgb"
_DXGI_BC6H = 95  # DXGI_FORMAT_BC6H_UF16


@dataclass(frozen=True)
class BlockFormat:
    """A block-compressed format, and the uncompressed one that holds the same texels."""

    number: int  # the 7 of BC7
    block_bytes: int
    decoded: str
    channels: int  # of `decoded`

    @property
    def texel_bytes(self) -> int:
        """The size of a decoded texel."""
        return self.channels * (2 if self.number == 6 else 1)


BLOCK_FORMATS = {  # by WebGPU's names
    BC4: BlockFormat(4, 8, "r8unorm", 1),
    BC5: BlockFormat(5, 16, "rg8unorm", 2),
    BC6H: BlockFormat(6, 16, "rgba16float", 4),
    BC7: BlockFormat(7, 16, "rgba8unorm", 4),
    BC7_SRGB: BlockFormat(7, 16, "rgba8unorm-srgb", 4),
}


def level_size(size: tuple[int, int], level: int) -> tuple[int, int]:
    """The width and height in texels of a mip level."""
    return max(size[0] >> level, 1), max(size[1] >> level, 1)


def level_shape(format: str, size: tuple[int, int], layers: int, level: int) -> tuple[int, int, int, int]:
    """The shape of the array that holds a mip level's blocks. Its last blocks may reach past its texels."""
    width, height = level_size(size, level)
    return layers, -(-height // SIDE), -(-width // SIDE), BLOCK_FORMATS[format].block_bytes


def size_of(blocks: Blocks) -> tuple[int, int]:
    """The width and height in texels that some blocks cover."""
    return SIDE * blocks.shape[-2], SIDE * blocks.shape[-3]


def chain_fault(format: str, levels: Sequence[NDArray[Any]]) -> str:
    """Says why these arrays are not the mip levels of a compressed texture. It is empty if they are."""
    size = size_of(levels[0])
    if len(levels) > max(size).bit_length():
        return f"{size[0]}x{size[1]} texels cannot have {len(levels)} mip levels"
    for index, level in enumerate(levels):
        wanted = level_shape(format, size, len(levels[0]), index)
        if level.shape != wanted or level.dtype != np.uint8:
            return f"level {index} of {format} must be uint8 blocks of shape {wanted}, not {level.dtype} {level.shape}"
    return ""


def can_encode() -> bool:
    """Whether the library that compresses is installed. Some platforms and the headless package lack it."""
    return find_spec("ispc_texcomp") is not None


def encode_levels(format: str, levels: Sequence[NDArray[Any]], effort: Effort = "fast") -> tuple[Blocks, ...]:
    """Compresses a mip chain, each level as layers x height x width x channels.

    BC6H takes floats, which are clamped to its range, and the others take uint8. Missing alpha is opaque. WebGPU needs
    the first level's sides to be multiples of 4.
    """
    height, width = levels[0].shape[1:3]
    if width % SIDE or height % SIDE:
        raise ValueError(f"the sides of a {format} texture must be multiples of {SIDE}, not {width}x{height}")
    return tuple(encode(format, level, effort) for level in levels)


def encode(format: str, texels: NDArray[Any], effort: Effort = "fast") -> Blocks:
    """Compresses one level of any size, as for `encode_levels`. Its edges are repeated to fill whole blocks."""
    return np.stack([_encode(format, layer, effort) for layer in texels])


def decode_levels(format: str, levels: Sequence[Blocks]) -> tuple[NDArray[Any], ...]:
    """Decompresses a mip chain to the format's `decoded` one, each level as layers x height x width x channels."""
    sizes = [level_size(size_of(levels[0]), index) for index in range(len(levels))]
    return tuple(
        np.ascontiguousarray(decode(format, level)[:, :height, :width])
        for level, (width, height) in zip(levels, sizes, strict=True)
    )


def decode(format: str, blocks: Blocks) -> NDArray[Any]:
    """Decompresses whole blocks, and returns layers x height x width x channels."""
    return np.stack([_decode_bc6h(layer) if format == BC6H else _decode_unorm(format, layer) for layer in blocks])


def _encode(format: str, texels: NDArray[Any], effort: Effort) -> Blocks:
    require("ispc_texcomp", "compressing a texture", "ispc-texcomp")
    import ispc_texcomp as ispc

    kind = BLOCK_FORMATS[format]
    if format == BC6H:
        texels = np.nan_to_num(texels.astype(np.float32)).clip(0, 65504).astype(np.float16)
        texels = np.abs(texels)  # the encoder reads the bits of -0 as a huge number
    elif texels.dtype != np.uint8:
        raise ValueError(f"{format} is made from uint8 texels, not {texels.dtype}")
    if kind.channels == 4 and texels.shape[2] == 3:
        texels = np.pad(texels, ((0, 0), (0, 0), (0, 1)), constant_values=1 if format == BC6H else 255)
    if texels.shape[2] != kind.channels:
        raise ValueError(f"{format} cannot hold {texels.shape[2]} channels")
    texels = np.pad(texels, ((0, -texels.shape[0] % SIDE), (0, -texels.shape[1] % SIDE), (0, 0)), mode="edge")
    height, width = texels.shape[:2]
    surface = ispc.RGBASurface(texels.tobytes(), width, height, texels[0].nbytes)
    if kind.number == 7:
        profile: Any = effort if texels[..., 3].min() == 255 else f"alpha_{effort}"
        data = ispc.compress_blocks_bc7(surface, ispc.BC7EncSettings.from_profile(profile))
    elif kind.number == 6:
        data = ispc.compress_blocks_bc6h(
            surface, ispc.BC6HEncSettings.from_profile("veryfast" if effort == "ultrafast" else effort)
        )
    else:
        data = (ispc.compress_blocks_bc4 if kind.number == 4 else ispc.compress_blocks_bc5)(surface)
    shape = level_shape(format, (width, height), 1, 0)[1:]
    return np.frombuffer(data, np.uint8, int(np.prod(shape))).reshape(shape)


def _decode_unorm(format: str, blocks: Blocks) -> NDArray[np.uint8]:
    from PIL import Image

    kind, (width, height) = BLOCK_FORMATS[format], size_of(blocks)
    mode = {4: "L", 5: "RGB", 7: "RGBA"}[kind.number]
    image = Image.frombytes(mode, (width, height), blocks.tobytes(), "bcn", (kind.number, f"BC{kind.number}"))
    return np.asarray(image).reshape(height, width, -1)[..., : kind.channels]


def _decode_bc6h(blocks: Blocks) -> NDArray[np.float16]:
    """Decodes with OpenImageIO, as Pillow cuts BC6H to 8 bits. From Python it reads only files, so this writes one."""
    require("OpenImageIO", "a BC6H texture on an adapter without texture-compression-bc")
    import OpenImageIO

    width, height = size_of(blocks)
    header = struct.pack("<4s7I44x", b"DDS ", 124, 0x81007, height, width, blocks.nbytes, 0, 0)
    header += struct.pack("<2I4s20xI16x5I", 32, 4, b"DX10", 0x1000, _DXGI_BC6H, 3, 0, 1, 0)
    with tempfile.TemporaryDirectory(prefix="frameloom-") as folder:
        path = Path(folder, "blocks.dds")
        path.write_bytes(header + blocks.tobytes())
        reader = OpenImageIO.ImageInput.open(str(path))
        if reader is None:
            raise FileError(f"cannot decode a BC6H texture: {OpenImageIO.geterror()}")
        texels = reader.read_image("half")
        reader.close()
    return np.pad(np.asarray(texels, np.float16), ((0, 0), (0, 0), (0, 1)), constant_values=1)
