"""A frame of footage as its decoder gave it, ready to be uploaded. shaders/io/decode.wgsl turns it into light."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .alpha import Alpha
from .coding import Coding
from .plate import Plate


@dataclass(frozen=True)
class Orientation:
    """How to get from the upright picture's axes to the stored ones: swap them first, and then mirror."""

    swapped: bool = False
    mirrors_x: bool = False
    mirrors_y: bool = False


@dataclass(frozen=True)
class Layout:
    """All that a compile needs to know of a frame. Frames of one layout share their textures and shaders."""

    planes: tuple[tuple[str, tuple[int, int]], ...]  # the format and size of RGBA, or of luma, chroma and alpha
    coding: Coding | None  # None for one plane of linear Rec. 709, which needs no decoding
    alpha: Alpha
    has_alpha_channel: bool  # which in this frame may be opaque
    hdr: bool
    orientation: Orientation = Orientation()
    pixel_aspect: Fraction = Fraction(1)  # of the upright picture
    centred_chroma: bool = False  # as in JPEG; otherwise chroma lies on the left luma sample of each pair
    layer: str = ""
    layers: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def upright_size(self) -> tuple[int, int]:
        width, height = self.planes[0][1]
        return (height, width) if self.orientation.swapped else (width, height)

    @property
    def size(self) -> tuple[int, int]:
        """The size in square pixels. Each pixel is stretched along its longer side, so that no detail is lost."""
        width, height = self.upright_size
        return round(width * max(self.pixel_aspect, Fraction(1))), round(height / min(self.pixel_aspect, Fraction(1)))


@dataclass(frozen=True, eq=False)
class Planes:
    layout: Layout
    arrays: tuple[NDArray[Any], ...]  # each is height x width x channels

    @property
    def bytes(self) -> int:
        return sum(array.nbytes for array in self.arrays)


def formats_of(arrays: tuple[NDArray[Any], ...]) -> tuple[tuple[str, tuple[int, int]], ...]:
    """Each plane's texture format and size."""
    kinds = {"|u1": "8unorm", "<f2": "16float", "<f4": "32float"}
    return tuple(("rgba"[: a.shape[2]] + kinds[a.dtype.str], (a.shape[1], a.shape[0])) for a in arrays)


def alpha_of(rgba: NDArray[np.uint8]) -> Alpha:
    return Alpha.OPAQUE if np.bitwise_and.reduce(rgba.view("<u4"), axis=None) >> 24 == 255 else Alpha.STRAIGHT


def planes_of_plate(plate: Plate) -> Planes:
    arrays, has_channel = (np.ascontiguousarray(plate.pixels),), plate.has_alpha_channel
    about: dict[str, Any] = {"layer": plate.layer, "layers": plate.layers, "warnings": plate.warnings}
    return Planes(Layout(formats_of(arrays), None, plate.alpha, has_channel, plate.hdr, **about), arrays)


def planes_of_srgb(rgba: NDArray[np.uint8], has_alpha_channel: bool, warnings: tuple[str, ...]) -> Planes:
    alpha = alpha_of(rgba) if has_alpha_channel else Alpha.OPAQUE
    return Planes(Layout(formats_of((rgba,)), Coding(), alpha, has_alpha_channel, False, warnings=warnings), (rgba,))
