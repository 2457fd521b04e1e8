"""The plate: an image that is post-processed in place of a rendered scene."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError, FrameloomError
from ..threads import in_parallel
from .alpha import Alpha
from .color import srgb_to_linear

MAX_PIXELS = 256_000_000
_STRIP_PIXELS = 2**17  # converted at a time, so that they stay in a core's cache


@dataclass(frozen=True, eq=False)
class Plate:
    """An image with straight alpha, in linear Rec. 709 unless it was read `as_stored`."""

    pixels: NDArray[Any]  # height x width x 4; float16 for an 8-bit source, and otherwise float32
    hdr: bool  # False for 8-bit and 16-bit integer images, which are already tone mapped
    alpha: Alpha = Alpha.OPAQUE
    has_alpha_channel: bool = False
    layer: str = ""  # the name of the EXR layer that was read
    layers: tuple[str, ...] = ()  # the names of all the layers in the EXR file
    warnings: tuple[str, ...] = ()  # sentences on what was ignored or guessed, which call the file "it"

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


def plate_from_array(array: NDArray[Any], as_stored: bool = False) -> Plate:
    """Makes a plate from an array of height x width, with one to four channels.

    Floats are linear, uint16 is 16-bit sRGB, and other integers are 8-bit sRGB. Grey and RGB get an alpha of 1.
    With `as_stored`, integers are only scaled to the range 0 to 1.
    """
    array = array[..., None] if array.ndim == 2 else array
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or not array.size or array.dtype.kind not in "uif":
        raise FrameloomError(
            f"a plate is an array of height x width x 1 to 4 numbers, but this is {array.shape} of {array.dtype}."
        )
    color, has_alpha = array[..., : 3 if array.shape[2] > 2 else 1], array.shape[2] in (2, 4)
    white = 1 if array.dtype.kind == "f" else 65535 if array.dtype.kind == "u" and array.dtype.itemsize == 2 else 255
    alpha = Alpha.STRAIGHT if has_alpha and (array[..., -1] != white).any() else Alpha.OPAQUE
    if array.dtype.kind == "f":
        pixels = np.ones((*array.shape[:2], 4), np.float32)
        pixels[..., :3] = color
        pixels[..., 3] = array[..., -1] if has_alpha else 1
        return Plate(np.nan_to_num(pixels, copy=False, posinf=65504, neginf=-65504), True, alpha, has_alpha)

    if array.min() < 0 or array.max() > white:
        raise FrameloomError(f"a plate of {array.dtype} holds values from 0 to 255. For 16 bits, use uint16.")
    storage = np.float16 if white == 255 else np.float32
    ramp = np.arange(white + 1) / white
    linear, coverage = (ramp if as_stored else srgb_to_linear(ramp)).astype(storage), ramp.astype(storage)
    pixels = np.empty((*array.shape[:2], 4), storage)

    def convert(rows: slice) -> None:
        for channel in range(3):
            pixels[rows, :, channel] = linear.take(color[rows, :, channel % color.shape[2]])
        pixels[rows, :, 3] = coverage.take(array[rows, :, -1]) if alpha is Alpha.STRAIGHT else 1

    step = max(_STRIP_PIXELS // array.shape[1], 1)
    in_parallel(convert, (slice(top, top + step) for top in range(0, len(array), step)))
    return Plate(pixels, False, alpha, has_alpha)


def check_image_size(size: tuple[int, int], max_side: int, name: str) -> None:
    """Raises FileError if the image `name` has more than MAX_PIXELS, or a side longer than `max_side`."""
    width, height = size
    if width * height > MAX_PIXELS:
        raise FileError(f"{name}: {width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels.")
    if max(size) > max_side:
        raise FileError(f"{name}: {width}x{height} is over this adapter's limit of {max_side} pixels a side.")
