"""Colour space conversion to linear Rec. 709, for images of over 8 bits. Out-of-gamut colours go negative."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .color import srgb_to_linear

REC709 = 0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329
_D65, _ACES_WHITE = (0.3127, 0.329), (0.32168, 0.33767)
_XYZ = 1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3
# The xy chromaticities of red, green, blue and white, under the names that the ASWF Color Interop Forum recommends.
_PRIMARIES = {
    "rec709": REC709,
    "ap0": (0.7347, 0.2653, 0, 1, 0.0001, -0.077, *_ACES_WHITE),
    "ap1": (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, *_ACES_WHITE),
    "p3d65": (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, *_D65),
    "rec2020": (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *_D65),
    "adobergb": (0.64, 0.33, 0.21, 0.71, 0.15, 0.06, *_D65),
    "ciexyzd65": _XYZ,
}
_INTEROP_ID = re.compile(rf"(lin|srgbe?|g18|g22|g24|g26)_({'|'.join(_PRIMARIES)})_(?:scene|display)")
BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_ICC_TAG_TABLE = 128


def from_chromaticities(chromaticities: Sequence[float]) -> NDArray[np.float32]:
    """Returns the matrix to linear Rec. 709 from the space whose red, green, blue and white have these x and y.

    Raises ValueError if the chromaticities are invalid.
    """
    if np.allclose(chromaticities, REC709, atol=1e-3):
        return np.eye(3, dtype=np.float32)
    if np.allclose(chromaticities, _XYZ, atol=1e-3):  # OpenEXR's mark for CIE XYZ itself, which has no white to adapt
        return np.linalg.inv(xyz_from_rgb(REC709)).astype(np.float32)
    return _to_rec709(xyz_from_rgb(chromaticities))


def from_luminance_and_chroma(stored: NDArray[Any], chromaticities: Sequence[float] | None) -> NDArray[Any]:
    """Converts an EXR's Y, RY = (R - Y) / Y and BY = (B - Y) / Y to RGB in the file's own primaries."""
    weights, luminance = xyz_from_rgb(chromaticities or REC709)[1], stored[..., 0]
    red, blue = (luminance * (stored[..., channel] + 1) for channel in (1, 2))
    return np.dstack([red, (luminance - weights[0] * red - weights[2] * blue) / weights[1], blue])


def linearise_by_interop_id(color: NDArray[np.float32], name: str) -> NDArray[np.float32] | None:
    """Converts colours to linear Rec. 709 from the space that an EXR's `colorInteropID` names, such as lin_ap1_scene.

    Returns None if the name is not recognised.
    """
    if name in ("data", "lin_rec709_scene"):
        return color
    if not (parts := _INTEROP_ID.fullmatch(name)):
        return None
    transfer, primaries = parts.groups()
    if transfer.startswith("srgb"):
        color = srgb_to_linear(color)
    elif transfer != "lin":
        gamma = 563 / 256 if primaries == "adobergb" else int(transfer[1:]) / 10
        color = np.where(color > 0, np.abs(color) ** gamma, color)
    return np.asarray(color @ from_chromaticities(_PRIMARIES[primaries]).T)


def linearise_by_profile(color: NDArray[Any], profile: bytes) -> NDArray[np.float32]:
    """Converts colours to linear Rec. 709 with a matrix/TRC ICC profile (ICC.1:2022, annex F).

    `color` holds 16-bit codes, or floats from 0 to 1. LittleCMS is not used, as it keeps only 8 bits through Pillow.
    """

    def linear(tag: bytes, encoded: NDArray[Any]) -> NDArray[np.float32]:
        return _curve(tag, encoded) if encoded.dtype.kind == "f" else _curve(tag, np.linspace(0, 1, 65536))[encoded]

    try:
        (count,) = struct.unpack_from(">I", profile, _ICC_TAG_TABLE)
        entries = (struct.unpack_from(">4sII", profile, _ICC_TAG_TABLE + 4 + 12 * index) for index in range(count))
        tags = {name: profile[start : start + length] for name, start, length in entries}
        if b"kTRC" in tags:
            return linear(tags[b"kTRC"], color)
        to_xyz = np.array([struct.unpack_from(">3i", tags[name], 8) for name in (b"rXYZ", b"gXYZ", b"bXYZ")]).T / 65536
        color = np.broadcast_to(color, (*color.shape[:2], 3))
        light = np.dstack([linear(tags[name], color[..., i]) for i, name in enumerate((b"rTRC", b"gTRC", b"bTRC"))])
    except KeyError as error:
        raise ValueError(
            "above 8 bits, a colour profile that is not of curves and a matrix is not supported"
        ) from error
    except (IndexError, struct.error) as error:
        raise ValueError("its colour profile cannot be read") from error
    return np.asarray(light @ _to_rec709(to_xyz).T)


def xyz_from_rgb(chromaticities: Sequence[float]) -> NDArray[Any]:
    """Returns the RGB to CIE XYZ matrix for the chromaticities of red, green, blue and white."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    points = np.array([x, y, 1 - x - y])
    if not (np.isfinite(points).all() and y[3] > 0):
        raise ValueError("its primaries make no sense")
    return np.asarray(points[:, :3] * np.linalg.solve(points[:, :3], points[:, 3] / y[3]))


def _to_rec709(to_xyz: NDArray[Any]) -> NDArray[np.float32]:
    """Turns an RGB to XYZ matrix into an RGB to Rec. 709 one, with Bradford adaptation so that white stays white."""
    ours = xyz_from_rgb(REC709)
    gains = (BRADFORD @ ours.sum(axis=1)) / (BRADFORD @ to_xyz.sum(axis=1))
    return np.linalg.solve(BRADFORD @ ours, gains[:, None] * BRADFORD @ to_xyz).astype(np.float32)


def _curve(tag: bytes, x: NDArray[Any]) -> NDArray[np.float32]:
    """Evaluates an ICC curve tag at `x`. A table clamps its input to 0 to 1, but a formula extends beyond that."""
    if tag[:4] == b"curv":
        table = np.frombuffer(tag, ">u2", struct.unpack_from(">I", tag, 8)[0], 12)
        if len(table) > 1:
            return np.asarray(np.interp(x, np.linspace(0, 1, len(table)), table / 65535), np.float32)
        return np.asarray(np.sign(x) * np.abs(x) ** (table[0] / 256 if len(table) else 1), np.float32)
    (kind,) = struct.unpack_from(">H", tag, 8)
    given = (np.array(struct.unpack_from(f">{(1, 3, 4, 5, 7)[kind]}i", tag, 12)) / 65536).tolist()
    gamma, a, b, c, d, e, f = given + [1, 1, 0, 0, 0, 0, 0][len(given) :]
    power = np.maximum(a * x + b, 0) ** gamma
    return np.asarray(power + c if kind < 3 else np.where(x >= d, power + e, c * x + f), np.float32)
