"""The figures of analogue television and of VHS, and the FIR filters that the `vhs` node makes from them.

Frequencies are in MHz and times in µs. Tap `k` of a filter weighs the sample that is `k` places to the left, which is
that much earlier in the line. docs/vhs.md gives the sources of the bandwidths.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_TAPS = 40
_BAND = 128  # the frequencies at which a filter is fitted

Response = Callable[[NDArray[Any]], Any]  # a filter's complex gain at each frequency


@dataclass(frozen=True)
class Standard:
    """A television standard, sampled with square pixels."""

    lines: int  # the visible lines of a frame
    total_lines: int
    field_rate: int  # rounded to whole fields a second
    sample_rate: float  # at which a 4:3 picture has square pixels
    subcarrier: float
    luma_bandwidth: float
    alternates: bool  # whether V changes sign on every other line, as in PAL


@dataclass(frozen=True)
class Taps:
    """Four FIR filters that share their taps."""

    first: int  # the tap that the first row of `weights` is for
    weights: NDArray[Any]  # a row for each tap, and a column for each filter

    def scaled(self, *factors: float) -> Taps:
        """The same filters, each multiplied by its factor."""
        return Taps(self.first, self.weights * factors)

    def uniforms(self) -> dict[str, Any]:
        padded = np.pad(self.weights, ((0, MAX_TAPS - len(self.weights)), (0, 0)))
        return {"first": self.first, "count": len(self.weights), "weights": padded}


STANDARDS = {
    "ntsc": Standard(480, 525, 60, 135 / 11, 315 / 88, 4.2, alternates=False),
    "pal": Standard(576, 625, 50, 14.75, 4.43361875, 5.0, alternates=True),
}
# The luma and the chroma bandwidth of each tape speed, at -3 dB. The figures are ntsc-rs's.
TAPE_BANDWIDTHS = {"sp": (2.4, 0.32), "lp": (1.9, 0.30), "ep": (1.4, 0.28)}

_CHROMA_BANDWIDTH = 1.3  # of an encoder
_NOTCH_BANDWIDTH, _COMB_BANDWIDTH = 0.8, 2.1  # of each decoder's chroma
_NOTCH_WIDTH = 0.6  # how far from the subcarrier a notch leaves luma 3 dB down
_HALF_POWER = 0.5**0.5
_SMEAR_TIME = 0.45
# The denominators of two low-pass filters that are 3 dB down at a frequency of 1, by rising powers of s.
_BUTTERWORTH_4, _BESSEL_2 = (1, 2.6131, 3.4142, 2.6131, 1), (1, 1.3617, 0.6180)


@lru_cache(maxsize=16)
def source_filters(standard: Standard, sharpens: bool, rows: int) -> Taps:
    """The filters that limit a picture of this many rows to the standard's bandwidths, with columns as for a tape.

    They also make up for the detail that is lost in reducing the picture to the standard's lines. Unless `sharpens` is
    set, the columns for ringing and smear are 0.
    """
    rate = _sample_rate(standard, rows)

    def aperture(f: NDArray[Any]) -> Any:
        """The response of a box filter over square pixels."""
        return np.sinc(f / rate) * np.sinc(f / rate * standard.lines / rows) if rows > standard.lines else 1

    def luma(f: NDArray[Any]) -> Any:
        return _zero_phase(f / standard.luma_bandwidth, 10) / aperture(f)

    def chroma(f: NDArray[Any]) -> Any:
        return _zero_phase(f / _CHROMA_BANDWIDTH, 3) / aperture(f)

    taps = _line_filters(luma, chroma, standard.luma_bandwidth, _taps_within(0.6, 1.6 if sharpens else 0.6, rate), rate)
    return taps if sharpens else taps.scaled(1, 1, 0, 0)


@lru_cache(maxsize=16)
def tape_filters(standard: Standard, speed: str, is_dubbed: bool, rows: int) -> Taps:
    """The filters of recording and playback: luma, chroma, and what a ringing and a smear of 1 each add to luma's.

    They are causal, as a recorder's circuits are, so ringing and colour trail to the right of an edge. A deck whose
    tape `is_dubbed` to another sharpens less, as its edit switch makes it, or the ringing would soon swamp the picture.
    """
    luma_bandwidth, chroma_bandwidth = TAPE_BANDWIDTHS[speed]
    rate = _sample_rate(standard, rows)

    def luma(f: NDArray[Any]) -> Any:
        """A low-pass, and a trap for the dots that the recorder's own decoder has left, which would turn to colour."""
        return _all_pole(f / luma_bandwidth, _BUTTERWORTH_4) * _zero_phase(f / (standard.subcarrier - 0.7), 12)

    def chroma(f: NDArray[Any]) -> Any:
        return _all_pole(f / chroma_bandwidth, _BESSEL_2)

    taps = _line_filters(luma, chroma, luma_bandwidth, _taps_within(0.8, 1.8, rate), rate)
    return taps.scaled(1, 1, 0.25, 0.25) if is_dubbed else taps


@lru_cache(maxsize=4)
def decoder_filters(standard: Standard, decoder: str) -> Taps:
    """A decoder's filters: the low-pass after demodulation, the same for the band that luma loses, and the subcarrier.

    The last is two columns: the cosine and the sine of its phase at each tap, relative to its phase at tap 0.
    """
    rate = standard.sample_rate
    # Demodulation moves flat luma to the subcarrier's frequency and flat chroma to twice that. Neither may pass.
    nulls = standard.subcarrier, 2 * standard.subcarrier
    if decoder == "comb":  # it has cancelled most luma already, so it can afford a wide band
        taps = _taps_within(0.5, 0.5, rate)
        chroma = trap = _fitted(lambda f: _zero_phase(f / _COMB_BANDWIDTH, 6), taps, rate, nulls)
    else:
        taps = _taps_within(1.1, 1.1, rate)
        # A super-Gaussian and a Gaussian, as both die away within few taps.
        chroma = _fitted(lambda f: _HALF_POWER ** (f / _NOTCH_BANDWIDTH) ** 4, taps, rate, nulls)
        trap = _fitted(lambda f: (1 - _HALF_POWER) ** (f / _NOTCH_WIDTH) ** 2, taps, rate, nulls)
    phases = -2 * np.pi * standard.subcarrier / rate * np.array(taps)
    return Taps(taps.start, np.column_stack([chroma, trap, np.cos(phases), np.sin(phases)]))


def _sample_rate(standard: Standard, rows: int) -> float:
    """A picture with fewer rows than the standard has lines is sampled that much more coarsely."""
    return standard.sample_rate * min(rows / standard.lines, 1)


def _taps_within(ahead: float, behind: float, rate: float) -> range:
    """The taps of a filter that looks this far ahead and behind."""
    return range(-math.ceil(ahead * rate), math.ceil(behind * rate) + 1)


def _line_filters(luma: Response, chroma: Response, bandwidth: float, taps: range, rate: float) -> Taps:
    def ringing(f: NDArray[Any]) -> Any:
        """A resonance within the pass band. Its causal part rings after an edge, and its symmetric part before too."""
        s = 1j * f / (0.5 * bandwidth)
        resonance = s / (1 + s + s * s)
        return luma(f) * (0.6 * resonance + 0.6 * np.abs(resonance) ** 2)

    def smear(f: NDArray[Any]) -> Any:
        """Sends a share of the signal through an RC low-pass."""
        return luma(f) * 0.6 * (1 / (1 + 2j * np.pi * f * _SMEAR_TIME) - 1)

    return Taps(taps.start, np.column_stack([_fitted(each, taps, rate) for each in (luma, chroma, ringing, smear)]))


def _zero_phase(frequency: NDArray[Any], order: int) -> NDArray[Any]:
    """The magnitude of a Butterworth low-pass, which is 3 dB down at a frequency of 1."""
    return np.asarray((1 + frequency ** (2 * order)) ** -0.5)


def _all_pole(frequency: NDArray[Any], denominator: Sequence[float]) -> NDArray[Any]:
    """An analogue low-pass, with this denominator. Its group delay at 0 Hz is taken out."""
    s = 1j * frequency
    return np.asarray(np.exp(denominator[1] * s) / np.polyval(denominator[::-1], s))


def _fitted(response: Response, taps: range, rate: float, nulls: Sequence[float] = ()) -> NDArray[Any]:
    """The FIR filter nearest to a response by least squares. It is exact at 0 Hz, and passes none of the `nulls`."""
    band = np.linspace(0, rate / 2, _BAND)
    wanted = response(band)
    # A real filter has no phase shift at the Nyquist frequency, and would ripple if the response jumped there.
    wanted = wanted.real + 1j * wanted.imag * (1 - (band / band[-1]) ** 4)
    return np.asarray((_least_squares(taps, tuple(null / rate for null in nulls)) @ wanted).real)


@lru_cache(maxsize=64)
def _least_squares(taps: range, nulls: tuple[float, ...]) -> NDArray[Any]:
    """The matrix from a response to the taps that fit it. `nulls` are shares of the sample rate."""
    weights = np.array([1e4, *[1] * (_BAND - 1), *[1e4] * len(nulls)])
    gains = weights[:, None] * np.exp(-2j * np.pi * np.outer([*np.linspace(0, 0.5, _BAND), *nulls], taps))
    return np.linalg.solve((gains.conj().T @ gains).real, gains.conj().T * weights)[:, :_BAND]
