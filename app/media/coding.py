"""The colour encoding of a video signal, described by the code points of ITU-T H.273.

The transfer functions are in shaders/lib/signal.wgsl.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .primaries import from_chromaticities

RGB, BT709, UNSPECIFIED, BT601, BT2020, SRGB, PQ, HLG = 0, 1, 2, 6, 9, 13, 16, 18

_D65, _ILLUMINANT_C = (0.3127, 0.329), (0.31, 0.316)
_SMPTE_C, _P3 = (0.63, 0.34, 0.31, 0.595, 0.155, 0.07), (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
_PRIMARIES = {
    BT709: (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, *_D65),
    4: (0.67, 0.33, 0.21, 0.71, 0.14, 0.08, *_ILLUMINANT_C),
    5: (0.64, 0.33, 0.29, 0.6, 0.15, 0.06, *_D65),
    BT601: (*_SMPTE_C, *_D65),
    7: (*_SMPTE_C, *_D65),
    8: (0.681, 0.319, 0.243, 0.692, 0.145, 0.049, *_ILLUMINANT_C),
    BT2020: (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *_D65),
    11: (*_P3, 0.314, 0.351),
    12: (*_P3, *_D65),
    22: (0.63, 0.34, 0.295, 0.605, 0.155, 0.077, *_D65),
}
_RED_AND_BLUE_WEIGHTS = {
    BT709: (0.2126, 0.0722),
    4: (0.3, 0.11),
    5: (0.299, 0.114),
    BT601: (0.299, 0.114),
    7: (0.212, 0.087),
    BT2020: (0.2627, 0.0593),
}
_TRANSFERS = (BT709, 4, 5, BT601, 7, 8, 11, 12, SRGB, 14, 15, PQ, HLG)
_INTEROP_TRANSFERS = {"srgb": SRGB, "srgbe": SRGB, "g22": 4, "g24": BT709, "g26": UNSPECIFIED, "pq": PQ, "hlg": HLG}


@dataclass(frozen=True)
class Coding:
    """A signal's primaries, transfer function, Y'CbCr matrix, range and bit depth. The default is 8-bit sRGB.

    The signal's components are Y', Cb and Cr or, when `matrix` is RGB, G', B' and R'.
    """

    primaries: int = BT709
    transfer: int = SRGB
    matrix: int = RGB
    full_range: bool = True
    depth: int = 8
    # The picture holds this signal's R'G'B' already, as if it were sRGB's, so the primaries and transfer are only tags.
    is_encoded: bool = False

    @staticmethod
    def of_display(interop_id: str) -> Coding:
        """Returns the coding for R'G'B' that has been encoded already, in a space that the Color Interop Forum names.

        A space that H.273 has no tags for, such as a camera's log, is tagged as Rec. 709, as cameras do.
        """
        transfer, primaries, *_ = *interop_id.split("_"), "", ""
        tags = {"rec709": BT709, "p3d65": 12, "rec2020": BT2020}.get(primaries), _INTEROP_TRANSFERS.get(transfer)
        if tags[0] is None or tags[1] is None:
            return Coding(BT709, BT709, BT709, False, is_encoded=True)
        return Coding(tags[0], tags[1], BT2020 if tags[0] == BT2020 else BT709, False, is_encoded=True)

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (PQ, HLG)

    def known(self) -> tuple[Coding, list[str]]:
        """Returns this coding with each unsupported tag replaced by Rec. 709's, and the names of the replaced tags."""
        tables = {"primaries": _PRIMARIES, "transfer": _TRANSFERS, "matrix": (RGB, *_RED_AND_BLUE_WEIGHTS)}
        unknown = [name for name, table in tables.items() if getattr(self, name) not in table]
        stand_ins: dict[str, Any] = dict.fromkeys(unknown, BT709)
        return replace(self, **stand_ins), unknown

    def as_rec709(self) -> Coding:
        """Returns the usual coding of Rec. 709 video at this coding's depth, or of sRGB if this coding is RGB."""
        return Coding(depth=self.depth) if self.matrix == RGB else Coding(BT709, BT709, BT709, False, self.depth)

    def to_rec709(self) -> NDArray[Any]:
        """Returns the matrix that converts linear RGB in this coding's primaries to linear Rec. 709."""
        return from_chromaticities(_PRIMARIES[self.primaries])

    def from_rgb(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Returns the matrix and the offset that convert R'G'B' in 0 to 1 to code values (H.273, section 8.3)."""
        step, largest = 2 ** (self.depth - 8), 2**self.depth - 1
        luma, chroma, black = (largest, largest, 0) if self.full_range else (219 * step, 224 * step, 16 * step)
        if self.matrix == RGB:
            return luma * np.eye(3)[[1, 2, 0]], np.full(3, black)
        red, blue = _RED_AND_BLUE_WEIGHTS[self.matrix]
        weights = np.array([red, 1 - red - blue, blue])
        cb, cr = ((np.eye(3)[channel] - weights) / (2 - 2 * weights[channel]) for channel in (2, 0))
        return np.array([luma * weights, chroma * cb, chroma * cr]), np.array([black, 128 * step, 128 * step])

    def codes_of(self, rgba: NDArray[np.uint16]) -> NDArray[Any]:
        """Converts 16-bit R'G'B'A, already in this coding's colour space, to three code values and alpha a pixel."""
        matrix, offset = self.from_rgb()
        codes = np.minimum(np.rint(rgba[..., :3] @ (matrix.T / 65535).astype(np.float32) + offset), 2**self.depth - 1)
        kind = np.uint8 if self.depth == 8 else np.uint16
        return np.dstack([codes.astype(kind), (rgba[..., 3] >> (8 if self.depth == 8 else 0)).astype(kind)])
