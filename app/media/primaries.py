"""Converts deep images from other colour spaces to linear Rec. 709. Colours outside that gamut go negative."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_REC709 = 0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_ICC_TAG_TABLE = 128


def from_chromaticities(chromaticities: Sequence[float]) -> NDArray[np.float32]:
    """The matrix from the space whose red, green, blue and white have these x and y. Raises ValueError."""
    if np.allclose(chromaticities, _REC709, atol=1e-3):
        return np.eye(3, dtype=np.float32)
    return _to_rec709(_to_xyz(chromaticities))


def linearise_by_profile(color: NDArray[np.uint16], profile: bytes) -> NDArray[np.float32]:
    """By an ICC profile of curves and a matrix (ICC.1:2022, annex F). LittleCMS, through Pillow, keeps only 8 bits."""
    try:
        (count,) = struct.unpack_from(">I", profile, _ICC_TAG_TABLE)
        entries = (struct.unpack_from(">4sII", profile, _ICC_TAG_TABLE + 4 + 12 * index) for index in range(count))
        tags = {name: profile[start : start + length] for name, start, length in entries}
        if b"kTRC" in tags:
            return _curve(tags[b"kTRC"])[color]
        to_xyz = np.array([struct.unpack_from(">3i", tags[name], 8) for name in (b"rXYZ", b"gXYZ", b"bXYZ")]).T / 65536
        color = np.broadcast_to(color, (*color.shape[:2], 3))
        linear = np.dstack([_curve(tags[name])[color[..., i]] for i, name in enumerate((b"rTRC", b"gTRC", b"bTRC"))])
    except (KeyError, IndexError, struct.error) as error:
        raise ValueError("its colour profile is damaged, or is not one of curves and a matrix") from error
    return np.asarray(linear @ _to_rec709(to_xyz).T)


def _to_xyz(chromaticities: Sequence[float]) -> NDArray[Any]:
    x, y = np.reshape(chromaticities, (4, 2)).T
    points = np.array([x, y, 1 - x - y])
    if not (np.isfinite(points).all() and y[3] > 0):
        raise ValueError("its primaries make no sense")
    return np.asarray(points[:, :3] * np.linalg.solve(points[:, :3], points[:, 3] / y[3]))


def _to_rec709(to_xyz: NDArray[Any]) -> NDArray[np.float32]:
    """White stays white, by Bradford's adaptation."""
    ours = _to_xyz(_REC709)
    gains = (_BRADFORD @ ours.sum(axis=1)) / (_BRADFORD @ to_xyz.sum(axis=1))
    return np.linalg.solve(_BRADFORD @ ours, gains[:, None] * _BRADFORD @ to_xyz).astype(np.float32)


def _curve(tag: bytes) -> NDArray[np.float32]:
    """Its value for each 16-bit code."""
    x = np.linspace(0, 1, 65536)
    if tag[:4] == b"curv":
        table = np.frombuffer(tag, ">u2", struct.unpack_from(">I", tag, 8)[0], 12)
        if len(table) > 1:
            return np.asarray(np.interp(x, np.linspace(0, 1, len(table)), table / 65535), np.float32)
        return np.asarray(x ** (table[0] / 256 if len(table) else 1), np.float32)
    (kind,) = struct.unpack_from(">H", tag, 8)
    given = (np.array(struct.unpack_from(f">{(1, 3, 4, 5, 7)[kind]}i", tag, 12)) / 65536).tolist()
    gamma, a, b, c, d, e, f = given + [1, 1, 0, 0, 0, 0, 0][len(given) :]
    power = np.maximum(a * x + b, 0) ** gamma
    return np.asarray(power + c if kind < 3 else np.where(x >= d, power + e, c * x + f), np.float32)
