"""Writes PNG, JPEG and EXR images, atomically."""

from __future__ import annotations

import io
import struct
import zlib
from pathlib import Path
from typing import Any

import deflate
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import FileError, require, suggest, warn
from ..outputs import check_writable, replacing, write_file
from ..threads import in_parallel
from .alpha import Alpha, premultiplied
from .color import linear_to_srgb, quantize

OUTPUT_SUFFIXES = (".png", ".jpg", ".jpeg", ".exr")

_PNG_START, _PNG_END = b"\x89PNG\r\n\x1a\n", b"\0\0\0\0IEND\xaeB`\x82"
_PNG_RGBA, _PNG_SUB_FILTER = 6, 1
_ZLIB_HEADER = b"\x78\x01"
_STRIP_BYTES = 2**20
_LEAST_STRIPS = 6  # compressed at once, for zlib to be clearly faster than libdeflate, which does the work of three
_MORE_THAN_A_BLOCK = 2**16


def check_image_path(path: Path, depth: int = 8) -> None:
    """Raises FileError unless an image of `depth` bits a channel can be written to `path`."""
    suffix = path.suffix.lower()
    if suffix not in OUTPUT_SUFFIXES:
        raise FileError(f"{path}: cannot write this type of file. {suggest(suffix, OUTPUT_SUFFIXES)}")
    if depth not in (8, 16):
        raise FileError(f"{path}: an image has 8 or 16 bits, not {depth}.")
    if depth == 16 and suffix in (".jpg", ".jpeg"):
        raise FileError(f"{path}: a JPEG holds 8 bits. For 16, write a .png.")
    if wants_floats(path, depth):
        require("OpenImageIO", f"{path}: an image of more than 8 bits")
    check_writable(path)


def wants_floats(path: Path, depth: int) -> bool:
    """Returns whether this file needs the image rendered as floats: it is an EXR, or has over 8 bits a channel."""
    return depth > 8 or path.suffix.lower() == ".exr"


def as_integers(pixels: NDArray[Any], depth: int, is_color: bool) -> NDArray[Any]:
    """Quantises float RGBA to `depth` bits, encoding it as sRGB if `is_color`. Integers are returned unchanged."""
    if pixels.dtype.kind != "f":
        return pixels
    return quantize(np.dstack([linear_to_srgb(pixels[..., :3]), pixels[..., 3]]) if is_color else pixels, depth)


def warn_of_lost_alpha(pixels: NDArray[Any], holder: str, keepers: str) -> None:
    """Warns if integer RGBA has any transparency. `holder` names the format that drops it, `keepers` alternatives."""
    if pixels[..., 3].min() < np.iinfo(pixels.dtype).max:
        warn(f"the picture's transparency is lost, as {holder} holds no alpha. {keepers} keeps it.")


def write_image(
    path: Path,
    pixels: NDArray[Any],
    *,
    depth: int = 8,
    is_color: bool = True,
    alpha: Alpha = Alpha.STRAIGHT,
    cores: int = 1,
) -> None:
    """Writes RGBA, as sRGB bytes or linear floats, in the format that the path's suffix names.

    If `is_color` is False, the values are data, and are stored without sRGB encoding or premultiplication. `cores`
    says how many are free to share the encoding.
    """
    check_image_path(path, depth)
    suffix = path.suffix.lower()
    if suffix == ".exr":
        pixels = premultiplied(pixels, alpha) if is_color else pixels
    else:
        pixels = as_integers(pixels, depth, is_color)
        if is_color and suffix != ".png":
            warn_of_lost_alpha(pixels, "a JPEG", "A .png or an .exr")
        elif is_color and alpha is Alpha.EMISSIVE:
            warn("the picture has light where its alpha is 0, which a PNG does not show. An .exr keeps it.")
    if pixels.dtype != np.uint8:
        with replacing(path) as scratch:
            _write_high_depth(scratch, pixels)
        return
    write_file(path, _png_of(pixels, cores) if suffix == ".png" else _jpeg_of(pixels))


def _png_of(rgba: NDArray[np.uint8], cores: int) -> bytes:
    """Encodes 8-bit RGBA as a PNG, with the Sub filter.

    Pillow tries every filter on every row, and takes five times as long.
    """
    height, width = rgba.shape[:2]
    rows, filtered = rgba.reshape(height, -1), np.empty((height, 1 + 4 * width), np.uint8)
    filtered[:, 0], filtered[:, 1:5] = _PNG_SUB_FILTER, rows[:, :4]
    np.subtract(rows[:, 4:], rows[:, :-4], out=filtered[:, 5:])
    is_shared = min(cores, filtered.size // _STRIP_BYTES) >= _LEAST_STRIPS
    parts = _zlib_in_strips(filtered.reshape(-1).data) if is_shared else [deflate.zlib_compress(filtered.data, 1)]
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, _PNG_RGBA, 0, 0, 0)
    chunks = header, *(b"IDAT" + part for part in parts)
    framed = (part for each in chunks for part in ((len(each) - 4).to_bytes(4), each, zlib.crc32(each).to_bytes(4)))
    return b"".join([_PNG_START, *framed, _PNG_END])


def _zlib_in_strips(data: memoryview) -> list[bytes]:
    """Returns the parts of one zlib stream (RFC 1950), compressed on every core. libdeflate cannot join streams."""

    def compressed(start: int) -> bytes:
        stream, end = zlib.compressobj(1, wbits=-zlib.MAX_WBITS), start + _STRIP_BYTES
        return stream.compress(data[start:end]) + stream.flush(zlib.Z_SYNC_FLUSH if end < len(data) else zlib.Z_FINISH)

    return [_ZLIB_HEADER, *in_parallel(compressed, range(0, len(data), _STRIP_BYTES)), zlib.adler32(data).to_bytes(4)]


def _jpeg_of(rgba: NDArray[np.uint8]) -> bytes:
    encoded = io.BytesIO()  # encoded in memory, as Pillow does not notice a short write to a file
    Image.fromarray(rgba).convert("RGB").save(encoded, "JPEG", quality=95, subsampling=0)
    return encoded.getvalue()


def _write_high_depth(path: Path, pixels: NDArray[Any]) -> None:
    import OpenImageIO as oiio  # noqa: N813

    is_float = pixels.dtype.kind == "f"
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], 4, oiio.FLOAT if is_float else oiio.UINT16)
    spec.attribute("DateTime", "1970:01:01 00:00:00")  # a real timestamp would make equal renders differ
    if not is_float:
        spec.attribute("oiio:UnassociatedAlpha", 1)
    output = oiio.ImageOutput.create(str(path))
    assert output is not None
    written = output.open(str(path), spec) and output.write_image(np.ascontiguousarray(pixels))
    closed, cause = output.close(), output.geterror()
    if cause or not (written and closed and _is_whole(path, len(pixels))):
        with path.open("ab") as file:
            file.write(bytes(_MORE_THAN_A_BLOCK))  # provoke the system's own error, such as a full disk
        raise OSError(cause.partition("\n")[0] or "the file was cut off")


def _is_whole(path: Path, rows: int) -> bool:
    """Returns whether an image file was written to its end.

    OpenImageIO reports success even when the end of a file could not be written, as on a full disk.
    """
    import OpenImageIO as oiio  # noqa: N813

    if path.suffix.lower() == ".png":
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - len(_PNG_END), 0))
            return file.read() == _PNG_END
    written = oiio.ImageInput.open(str(path))
    if written is None:
        oiio.geterror()  # clear the error, or it would be printed at exit
        return False
    is_whole = written.read_scanline(rows - 1, 0) is not None
    written.geterror()
    return bool(written.close() and is_whole)
