"""Finds the grade that gives a picture the colours of a reference, by regularised least squares.

Two grades of one picture are compared pixel by pixel. Any other two pictures are compared by the sliced Wasserstein
distance between their colours: the differences between their quantiles along many directions in colour space.

What a nearly free fit cannot remove of that distance comes from the pictures' content and not from their grades. The
more there is of it, the more the final fit is held back from casts, shifts of hue, and steep or flat tone curves.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from ..scene.model import Floats
from .match_grade import FIRST_OF_CURVES, LEAST, MOST, NEUTRAL, Grade
from .match_penalties import CHROMA, HUES, LUMA, Penalties, variety_of
from .match_samples import Samples

_QUANTILES = 32
_MOST_STEPS = 24
_LEAST_SHARE, _LEAST_GAIN = 0.007, 0.01 / 255  # a fit ends once two steps in a row lower the error by no more
_DELTA = 1e-3  # of the finite differences
_FIRST_DAMPING = 1e-2
_OUTLIER = 2 / 255  # a pair's error counts linearly beyond this (Huber's loss), as at a caption or a vignette

_LEAST_CAUTION = {True: 0.0005, False: 0.01}  # by whether the samples are paired
_CLOSE_FIT = 0.2  # a distance, as a share of the reference's variety of colour
_WILDNESS = 0.03  # how much the free fit's penalty counts as a sign of other content, beside the distance that is left
_OTHER_CONTENT = 2 / 255  # the mismatch at which the penalties have half their weight
_OTHER_COLORS = 15 / 255  # and that at which those on colour have twice their weight
_STRONG = 0.25  # the share of that weight which a strong match keeps


class _Distance(Protocol):
    def errors(self, colors: Floats) -> Floats:
        """The terms whose squares add up to the squared distance of these colours from the reference."""

    def derivatives(self, colors: Floats, changes: Floats) -> Floats:
        """The derivatives of `errors`, given those of the colours as samples x channels x numbers."""


def fitted_grade(samples: Samples, is_strong: bool = False) -> Grade:
    """Returns the grade that brings the source's colours nearest to the reference's without spoiling the picture."""
    distance = _PixelDistance(samples.reference) if samples.are_paired else _SlicedDistance(samples)
    penalties, least = Penalties(samples), _LEAST_CAUTION[samples.are_paired]
    free = _minimised(samples.source, distance, partial(penalties.of, caution=least))
    if samples.are_paired:
        return free
    left = np.linalg.norm(distance.errors(free(samples.source)))
    # Any picture can be forced into a narrow range of colours, so a close fit to that counts only if it is a tame one.
    doubt = min(float(left) / (_CLOSE_FIT * variety_of(samples.reference) + 1e-9), 1) ** 2
    mismatch = float(left + doubt * _WILDNESS * np.linalg.norm(penalties.of(free)))
    caution = (1 + mismatch / _OTHER_COLORS) * mismatch**4 / (mismatch**4 + _OTHER_CONTENT**4)
    caution *= _STRONG if is_strong else 1
    return _minimised(samples.source, distance, partial(penalties.of, caution=caution)) if caution > least else free


class _PixelDistance:
    def __init__(self, reference: Floats) -> None:
        self._reference = reference

    def errors(self, colors: Floats) -> Floats:
        differences = (colors - self._reference).ravel()
        size = np.abs(differences)
        robust = np.where(size > _OUTLIER, np.sqrt(np.abs(_OUTLIER * (2 * size - _OUTLIER))), size)
        return np.asarray(np.sign(differences) * robust / np.sqrt(len(size)))

    def derivatives(self, colors: Floats, changes: Floats) -> Floats:
        size = np.maximum(np.abs(colors - self._reference).ravel(), _OUTLIER)
        slopes = np.sqrt(_OUTLIER / (2 * size - _OUTLIER) / len(size))
        return np.asarray(slopes[:, None] * changes.reshape(len(size), -1))


class _SlicedDistance:
    """Besides the directions, one slice is the amount of chroma, so that a vivid reference gives a vivid result."""

    def __init__(self, samples: Samples) -> None:
        self._directions = _directions()
        self._count = min(_QUANTILES, len(samples.source), len(samples.reference))
        self._wanted = self._quantiles(samples.reference)

    def errors(self, colors: Floats) -> Floats:
        return np.asarray((self._quantiles(colors) - self._wanted).ravel() / np.sqrt(self._wanted.size))

    def derivatives(self, colors: Floats, changes: Floats) -> Floats:
        axes = [*self._directions, _outward(colors)]
        orders = np.argsort(self._slices(colors))
        along = (np.einsum("...c,...cn->...n", axis, changes) for axis in axes)
        rows = [self._binned(each[order]) for each, order in zip(along, orders, strict=True)]
        return np.asarray(np.concatenate(rows) / np.sqrt(self._wanted.size))

    def _slices(self, colors: Floats) -> Floats:
        return np.vstack([self._directions @ colors.T, np.einsum("ic,ic->i", _outward(colors), colors)])

    def _quantiles(self, colors: Floats) -> Floats:
        return self._binned(np.sort(self._slices(colors)).T).T

    def _binned(self, ranked: Floats) -> Floats:
        """The means of equal shares of the rows."""
        starts = np.arange(self._count) * len(ranked) // self._count
        return np.asarray(np.add.reduceat(ranked, starts) / np.diff(starts, append=len(ranked))[:, None])


def _directions() -> Floats:
    """Directions in RGB: luma, weighted to count most; six of pure chroma; and twelve that mix the two."""
    chroma = np.column_stack([HUES.real, HUES.imag]) @ CHROMA
    return np.vstack([2 * LUMA, chroma[:6], 0.4 * LUMA + 0.9 * chroma])


def _outward(colors: Floats) -> Floats:
    """For each colour, the direction in RGB in which its chroma grows, weighted as luma's is."""
    chroma = colors @ CHROMA.T
    return np.asarray(2 * chroma / np.sqrt((chroma**2).sum(axis=1, keepdims=True) + 1e-4) @ CHROMA)


def _minimised(colors: Floats, distance: _Distance, penalties: Callable[[Grade], Floats]) -> Grade:
    """Minimises the distance plus the penalties, by the Levenberg-Marquardt method."""

    def residuals(grade: Grade) -> Floats:
        return np.concatenate([distance.errors(grade(colors)), penalties(grade)])

    grade, damping, delta, has_stalled = Grade(NEUTRAL), _FIRST_DAMPING, _DELTA, False
    errors = residuals(grade)
    for _ in range(_MOST_STEPS):
        jacobian, before = _jacobian(grade, colors, distance, penalties, delta), errors @ errors
        # einsum, as the threads that BLAS would start for these products crawl on a machine that is also rendering.
        gradient, normal = np.einsum("in,i", jacobian, errors), np.einsum("im,in", jacobian, jacobian)
        is_free = np.where(gradient > 0, grade.numbers > LEAST, grade.numbers < MOST)  # not pressed against a limit
        gradient, normal = gradient * is_free, normal * np.outer(is_free, is_free)
        for _ in range(12):
            step = np.linalg.solve(normal + damping * np.eye(len(NEUTRAL)), gradient)
            tried = Grade(grade.numbers - step).within_limits()
            if (found := residuals(tried)) @ found < before:
                grade, errors, damping = tried, found, damping / 5
                break
            damping *= 4
        stalls = math.sqrt(errors @ errors) > (1 - _LEAST_SHARE) * math.sqrt(before) - _LEAST_GAIN
        if stalls and has_stalled:
            break
        if has_stalled := stalls:  # perhaps at a corner, such as where black clips, so look at it from the other side
            damping, delta = min(damping, _FIRST_DAMPING), -delta
    return grade


def _jacobian(
    grade: Grade, colors: Floats, distance: _Distance, penalties: Callable[[Grade], Floats], delta: float
) -> Floats:
    mixed = grade.mixed(colors)
    graded, present = grade.curved(mixed), penalties(grade)
    nudged = [Grade(numbers) for numbers in grade.numbers + delta * np.eye(len(NEUTRAL))]
    results = [each(colors) if index < FIRST_OF_CURVES else each.curved(mixed) for index, each in enumerate(nudged)]
    changes = np.stack(results, axis=-1) - graded[..., None]
    of_penalties = np.column_stack([penalties(each) - present for each in nudged])
    return np.vstack([distance.derivatives(graded, changes), of_penalties]) / delta
