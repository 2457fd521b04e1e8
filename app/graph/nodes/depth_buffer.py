"""A product's hardware depth buffer, and the uniforms with which its projection is undone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import FrameloomError
from ...wgsl.layout import Struct
from .resources import External, UniformBlock
from .sizes import Size

_TOLERANCE = 1e-5  # a matrix may have been computed in 32-bit floats


@dataclass(frozen=True)
class DepthBuffer(External):
    """A depth texture of any format. A shader loads its texels as floats, which OpenGL allows too."""

    samples: int = 1


def packed_projection(matrix: ArrayLike, size: Size) -> bytes:
    """Returns the bytes of `PROJECTION` for a matrix from view space to WebGPU's clip space, or for its transpose.

    `size` is the depth buffer's. Raises FrameloomError if it is neither a perspective nor an orthographic projection.
    """
    try:
        given = np.array(matrix, np.float64)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.shape not in ((4, 4), (16,)) or not np.isfinite(given).all():
        raise FrameloomError("the projection should be 4 x 4 finite numbers, or 16 in a row.")
    return _packed(given.tobytes(), size[0] / size[1])


@lru_cache(maxsize=4)  # most frames have the last one's projection, or one for each eye
def _packed(numbers: bytes, aspect: float) -> bytes:
    given = np.frombuffer(numbers).reshape(4, 4)
    if values := _values_of(given) or _values_of(given.T):
        return PROJECTION.struct.pack({**values, "aspect": aspect})
    raise FrameloomError(
        "the projection is neither perspective, with a last row of (0, 0, ±1, 0), nor orthographic, with (0, 0, 0, 1), "
        "with its depth from 0 to 1 in front of the camera. Give the projection alone, without the view matrix."
    )


def _values_of(matrix: NDArray[np.float64]) -> dict[str, Any] | None:
    """Rewrites a projection as one that is right-handed, upright and reversed-Z. Returns None if it is none."""
    (wide, shear, _, _), (turn, tall, _, _), (_, _, scale, offset), (w_x, w_y, w_z, w_1) = matrix.tolist()
    is_orthographic = abs(w_z) + abs(w_1 - 1) < _TOLERANCE
    if abs(w_x) + abs(w_y) > _TOLERANCE or abs(wide * tall) <= abs(shear * turn):
        return None
    if is_orthographic and scale:
        # Its range may start behind the camera, so the camera is taken to face the middle of that range.
        forward = 1 if (0.5 - offset) * np.sign(scale) > _TOLERANCE else -1
        is_reversed = scale * forward < 0
    elif abs(abs(w_z) - 1) + abs(w_1) < _TOLERANCE and offset:
        # depth = at_infinity + offset / distance
        forward, is_reversed = round(w_z), offset > 0
        at_infinity = scale * forward
        if (at_infinity if is_reversed else 1 - at_infinity) > 1e-3:  # an infinite projection may keep a small margin
            return None
    else:
        return None
    to_clip = matrix * (np.sign(wide), np.sign(tall), -forward, 1)
    if not is_reversed:
        to_clip[2] = to_clip[3] - to_clip[2]
    try:
        to_view = np.linalg.inv(to_clip)
    except np.linalg.LinAlgError:
        return None
    return {"to_clip": to_clip, "view_z": to_view[2], "view_w": to_view[3], "far": 0 if is_reversed else 1}


# `to_clip` gives the distance of a depth from `far`, the far plane's depth. `view_z` and `view_w` are rows of its
# inverse, and `aspect` is the buffer's shape. The engine fills the block in each frame that is given a projection.
PROJECTION = UniformBlock(
    "Projection",
    "",
    lambda *_: {**(_values_of(np.eye(4)) or {}), "aspect": 1},
    Struct("Projection", to_clip="mat4x4f", view_z="vec4f", view_w="vec4f", far="f32", aspect="f32"),
    steady=True,
)
