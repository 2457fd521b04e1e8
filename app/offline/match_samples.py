"""Chooses the pixels by which two pictures' colours are matched, and finds whether they show the same thing."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import FrameloomError
from ..media.color import LUMINANCE_WEIGHTS
from ..scene.model import Floats

_SAMPLES = 2048
_OPAQUE = 0.9  # the least alpha of a pixel that counts, as a share of the picture's greatest
_BAR_TOLERANCE = 0.025  # how far compression and grain may move a bar's pixels from its colour
_SAME_SHAPE = 0.02  # a relative difference in aspect ratio
_SAME_EDGES = 0.85  # the least correlation between the edges of two grades of one picture
_LEAST_RANGE = 0.01


@dataclass(frozen=True, eq=False)
class Samples:
    """The sRGB-encoded colours of a picture and of its reference, each as rows of red, green and blue."""

    source: Floats
    reference: Floats
    are_paired: bool  # the pictures show the same thing, and each row of both is from the same place


def samples_of(source: Floats, reference: Floats) -> Samples:
    """Samples two sRGB-encoded RGBA pictures, without their transparent pixels and their letterbox bars.

    Raises FrameloomError if the reference has nothing to match by.
    """
    pictures = {"picture": source, "reference": reference}
    counts = {name: counted_pixels(picture) for name, picture in pictures.items()}
    if np.ptp(reference[counts["reference"]][:, :3], axis=0).max() < _LEAST_RANGE:
        raise FrameloomError("the reference is one flat colour, so matching it would leave nothing of the picture.")
    whole = [np.dstack([picture[..., :3], counts[name]]) for name, picture in pictures.items()]
    cropped = [picture[_within_bars(picture)] for picture in whole]
    for first, second in (whole, cropped):  # bars may cover a picture, or be added around it
        if (pair := _aligned(first, second)) is not None:
            return paired(*pair)
    colors = source[counts["picture"]][:, :3]
    return Samples(colors[_spread(colors)], reference[counts["reference"]][:, :3], are_paired=False)


def paired(source: Floats, reference: Floats) -> Samples:
    """Samples two lists of colours at the same places."""
    chosen = _spread(source)
    return Samples(source[chosen], reference[chosen], are_paired=True)


def counted_pixels(picture: Floats) -> NDArray[np.bool_]:
    """Marks the pixels that are opaque and lie within any letterbox or pillarbox bars."""
    counted = np.zeros(picture.shape[:2], bool)
    # The line beside a bar is part bar, unless the picture was never scaled.
    counted[tuple(slice(span.start + 1, span.stop - 1) if span.start else span for span in _within_bars(picture))] = (
        True
    )
    alpha = np.maximum(picture[..., 3], 0)  # some EXR files have an alpha of 0 all over, and so count whole
    return np.asarray(counted & (alpha >= _OPAQUE * alpha[counted].max()))


def _within_bars(picture: Floats) -> tuple[slice, slice]:
    rows = _between_bars(picture[..., :3])
    return rows, _between_bars(picture[rows, :, :3].swapaxes(0, 1))


def _between_bars(colors: Floats) -> slice:
    """The rows between two bars of one colour at the top and the bottom, or all rows if there are no such bars."""
    is_bar_color = np.abs(colors - np.median(colors[0], axis=0)).max(axis=2) < _BAR_TOLERANCE
    shares = is_bar_color.mean(axis=1)
    inside = np.flatnonzero(shares < 0.98)
    top, bottom = (int(inside[0]), len(colors) - 1 - int(inside[-1])) if len(inside) > 4 else (0, 0)
    if not (top and bottom):
        return slice(None)
    wider = max(top, bottom)
    if 2 * wider + 4 < len(colors) and min(shares[:wider].min(), shares[-wider:].min()) > 0.5:
        top = bottom = wider  # subtitles or a timecode interrupt one bar
    return slice(top, -bottom)


def _aligned(first: Floats, second: Floats) -> tuple[Floats, Floats] | None:
    """The colours that count in both pictures, place by place, or None unless their edges coincide."""
    if not math.isclose(*(each.shape[1] / each.shape[0] for each in (first, second)), rel_tol=_SAME_SHAPE):
        return None
    height, width = min(first.shape[:2], second.shape[:2])
    first, second = (_resized(each, width, height) for each in (first, second))
    counted = (first[..., 3] > 0.999) & (second[..., 3] > 0.999)
    inner = counted[1:, 1:] & counted[:-1, :-1]
    if inner.sum() < max(0.25 * max(first[..., 3].sum(), second[..., 3].sum()), 64):
        return None
    a, b = (_edges(each[..., :3])[inner] for each in (first, second))
    if a @ b <= _SAME_EDGES * math.sqrt((a @ a) * (b @ b)):
        return None
    return first[counted][:, :3], second[counted][:, :3]


def _resized(picture: Floats, width: int, height: int) -> Floats:
    planes = (Image.fromarray(np.float32(plane)) for plane in np.moveaxis(picture, 2, 0))
    return np.dstack([np.asarray(plane.resize((width, height), Image.Resampling.BOX), float) for plane in planes])


def _edges(colors: Floats) -> Floats:
    """The diagonal differences in the rank of luma, which no tone curve changes."""
    luma = (colors @ LUMINANCE_WEIGHTS).round(4)
    ranks = np.searchsorted(np.sort(luma, axis=None), luma).astype(float)
    return np.asarray(ranks[1:, 1:] - ranks[:-1, :-1])


def _spread(colors: Floats) -> NDArray[np.intp]:
    """The indices of at most `_SAMPLES` colours, stratified by luma and then by hue to keep their distribution."""
    luma = colors @ LUMINANCE_WEIGHTS
    red, blue = colors[:, 0] - luma, colors[:, 2] - luma
    order = np.lexsort((luma, np.round(32 * red), np.round(32 * blue), np.round(32 * luma)))
    count = min(len(order), _SAMPLES)
    return np.asarray(order[(2 * np.arange(count) + 1) * len(order) // (2 * count)])
