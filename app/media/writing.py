"""Writes images, whole or not at all."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import FileError, suggest
from ..paths import check_writable, replacing
from .color import linear_to_srgb, quantize

OUTPUT_SUFFIXES = (".png", ".jpg", ".jpeg", ".exr")


def check_image_path(path: Path, depth: int = 8) -> None:
    suffix = path.suffix.lower()
    if suffix not in OUTPUT_SUFFIXES:
        raise FileError(f"{path}: cannot write this type of file. {suggest(suffix, OUTPUT_SUFFIXES)}")
    if depth == 16 and suffix in (".jpg", ".jpeg"):
        raise FileError(f"{path}: a JPEG holds 8 bits. For 16, write a .png.")
    check_writable(path)


def wants_floats(path: Path, depth: int) -> bool:
    return depth > 8 or path.suffix.lower() == ".exr"


def as_integers(pixels: NDArray[Any], depth: int, is_color: bool) -> NDArray[Any]:
    if pixels.dtype.kind != "f":
        return pixels
    return quantize(np.dstack([linear_to_srgb(pixels[..., :3]), pixels[..., 3]]) if is_color else pixels, depth)


def write_image(path: Path, pixels: NDArray[Any], *, depth: int = 8, is_color: bool = True) -> None:
    """`pixels` is RGBA: sRGB bytes, or linear floats. What is not a colour is stored without any encoding."""
    check_image_path(path, depth)
    suffix = path.suffix.lower()
    if suffix == ".exr":
        pixels = np.dstack([pixels[..., :3] * pixels[..., 3:], pixels[..., 3]]) if is_color else pixels
    else:
        pixels = as_integers(pixels, depth, is_color)
    with replacing(path) as scratch:
        if pixels.dtype != np.uint8:
            _write_deep(scratch, pixels)
        elif suffix == ".png":
            Image.fromarray(pixels).save(scratch, compress_level=3)
        else:
            Image.fromarray(pixels).convert("RGB").save(scratch, quality=95, subsampling=0)


def _write_deep(path: Path, pixels: NDArray[Any]) -> None:
    import OpenImageIO as oiio  # noqa: N813

    is_float = pixels.dtype.kind == "f"
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], 4, oiio.FLOAT if is_float else oiio.UINT16)
    spec.attribute("DateTime", "1970:01:01 00:00:00")  # else it stamps the time, and equal renders differ
    if not is_float:
        spec.attribute("oiio:UnassociatedAlpha", 1)
    output = oiio.ImageOutput.create(str(path))
    assert output is not None
    if not (output.open(str(path), spec) and output.write_image(np.ascontiguousarray(pixels)) and output.close()):
        raise OSError(output.geterror())
