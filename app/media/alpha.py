"""Alpha modes, and conversion between straight and premultiplied alpha. shaders/post/alpha.wgsl is the GPU's half."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FAINT = 2.0**-10  # an alpha below this counts as 0 in an emissive image; must equal the shader's ALPHA_FAINT


class Alpha(IntEnum):
    """How an image's alpha channel is interpreted. From the input node on, colour is never premultiplied."""

    OPAQUE = 0  # alpha is 1, or the image is data; filters then ignore it
    STRAIGHT = 1  # colour under an alpha of 0 is hidden, and never shows
    EMISSIVE = 2  # colour under an alpha of about 0 is light that covers nothing, such as a flame in an EXR
    PREMULTIPLIED = 3  # as a scene is drawn before a transparent backdrop


def premultiplied(pixels: NDArray[Any], kind: Alpha) -> NDArray[Any]:
    """Returns straight RGBA with its colour multiplied by alpha. Emissive colour at an alpha of about 0 is kept."""
    if kind is Alpha.PREMULTIPLIED:
        return pixels
    alpha = pixels[..., 3:]
    weight = np.where(alpha < _FAINT, 1, alpha) if kind is Alpha.EMISSIVE else alpha
    return np.concatenate([pixels[..., :3] * weight, alpha], axis=-1)


def unpremultiply(pixels: NDArray[np.float32]) -> Alpha:
    """Converts premultiplied linear RGBA to straight alpha in place, and returns the image's alpha mode."""
    color, alpha = pixels[..., :3], pixels[..., 3:]
    if (alpha == 1).all():
        return Alpha.OPAQUE
    # Lossy compression leaves traces of colour where alpha is 0, which are not light.
    emits = np.max(color, where=alpha <= 0, initial=0) > _FAINT
    np.divide(color, alpha, out=color, where=alpha >= _FAINT if emits else alpha > 1e-20)
    return Alpha.EMISSIVE if emits else Alpha.STRAIGHT
