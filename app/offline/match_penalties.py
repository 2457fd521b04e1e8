"""Measures what would make a matched grade look wrong: casts, shifts of hue, and steep, flat or uneven tone curves."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..media.color import LUMINANCE_WEIGHTS
from ..scene.model import Floats
from .match_grade import NEUTRAL, SLICES, Grade
from .match_samples import Samples

LUMA = np.array(LUMINANCE_WEIGHTS)
CHROMA = np.eye(3)[[2, 0]] - LUMA  # the rows give B - Y and R - Y
HUES = np.exp(1j * np.arange(12) * np.pi / 6)  # chroma is written as complex numbers, whose angle is the hue

_GREYS = np.linspace(0, 1, 33)[:, None].repeat(3, axis=1)
_TINTS = 0.12 * np.linalg.solve(np.vstack([CHROMA, LUMA]), [HUES.real, HUES.imag, np.zeros(len(HUES))]).T
_TINTED = np.vstack([grey + _TINTS for grey in (0.22, 0.5, 0.78)])
_OWN_PROBES = 48
_LEAST_CHROMA = 0.06  # a colour with less has no hue to keep
_FLATTEST = 0.05  # added to slopes, so that a flat curve has a logarithm


class Penalties:
    """Judges grades by what they do to a ramp of greys, a ring of hues and one picture's own colours.

    The weights were chosen by eye, on portraits, still lifes and landscapes matched to one another.
    """

    def __init__(self, samples: Samples) -> None:
        own = samples.source[:: max(len(samples.source) // _OWN_PROBES, 1)]
        self._colors = np.vstack([_TINTED, own[np.abs(_chroma_of(own)) > _LEAST_CHROMA]])
        # A picture may lose as much of its variety of colour as the reference lacks, and no more.
        self._least_saturation = 0.8 * min(variety_of(samples.reference) / max(variety_of(samples.source), 1e-3), 1)

    def of(self, grade: Grade, caution: float = 1) -> Floats:
        """Returns terms whose squares add up to the penalty. A `caution` above 1 holds back only changes of colour."""
        mixed = grade.mixed(np.vstack([_GREYS, self._colors]))
        greys, colors = np.split(grade.curved(mixed), [len(_GREYS)])
        clipped = (mixed - np.clip(mixed, 0, 1))[: len(_GREYS)]  # judged apart, as a flat result has no gradient
        steps, cast = len(_GREYS) - 1, _chroma_of(greys)
        contrast = np.log((np.maximum(np.diff(greys + clipped, axis=0) * steps, 0) + _FLATTEST) / (1 + _FLATTEST))
        # Each colour's chroma, less the cast, over what it was: 1 if it has kept its hue and saturation.
        change = (_chroma_of(colors) - np.interp(colors @ LUMA, greys @ LUMA, cast)) / _chroma_of(self._colors)
        moved, bend = grade.numbers - NEUTRAL, np.diff(cast) * steps
        moved[SLICES["saturation"]] = 0
        of_tone = (
            0.1 * contrast * np.abs(contrast),
            0.01 * np.diff(contrast, axis=0) * steps,
            0.6 * (greys[0] @ LUMA) ** 2,  # a reference without shadows is no reason for milky blacks
            0.5 * (1 - greys[-1] @ LUMA) ** 2,  # nor one without highlights for dull whites
            8 * clipped,
            0.09 * moved,  # so that the nodes do not work against one another
        )
        of_color = (
            2 * np.abs(cast) ** 2 / (0.12 + 0.4 * greys @ LUMA),  # a slight cast costs little, except in black
            0.15 * np.concatenate([bend.real, bend.imag]),
            0.3 * change.imag,
            0.1 * (np.maximum(change.real - 1, 0) ** 2 + np.maximum(self._least_saturation - change.real, 0)),
            0.2 * grade["crosstalk"],
        )
        weighted = [*(min(caution, 1) * term for term in of_tone), *(caution * term for term in of_color)]
        return np.concatenate([term.ravel() / np.sqrt(term.size) for term in weighted])


def _chroma_of(colors: Floats) -> NDArray[np.complex128]:
    return np.asarray(colors @ (CHROMA[0] + 1j * CHROMA[1]))


def variety_of(colors: Floats) -> float:
    """How far chroma strays from what luma predicts. It is near 0 for a grey picture, and for a toned one."""
    trend, chroma = np.vander(colors @ LUMA, 3), colors @ CHROMA.T
    return float(np.std(chroma - trend @ np.linalg.lstsq(trend, chroma)[0]))
