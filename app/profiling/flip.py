"""Perceptual image error by LDR-FLIP (Andersson et al. 2020), of whole pictures or of a sample of their tiles.

An error runs from 0, where flipping between the pictures shows nothing, to 1. The viewer is FLIP's default one, who
sees 67 pixels in a degree: 0.7 m from a 4K display that is 0.7 m wide.
"""

from __future__ import annotations

import math
from functools import cache
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from ..errors import UnsupportedError, require
from ..graph.nodes.sizes import Size
from ..progress import counted

Pixels = NDArray[np.uint8]  # sRGB, with straight alpha
Errors = NDArray[np.float32]
Block = tuple[slice, slice]  # rows and columns

REACH = 10  # the radius of FLIP's widest filter: a pixel's error depends on no pixel further away

_BLOCK = 720  # pixels a side; flip-evaluator needs 200 bytes for each, and holds the GIL until it is done
_TILE = 32
# Evenly spaced colours of the magma colour map (Smith and van der Walt 2015), in which FLIP's maps are shown.
_MAGMA = (
    "000004 090720 1a1042 311165 4a1079 621980 792282 912b81 aa337d "
    "c23b75 d9466b ec5860 f7725c fc8e64 feaa74 fec68a fde2a3 fcfdbf"
)


def require_flip(purpose: str) -> None:
    """Raises UnsupportedError unless FLIP can be computed here. `purpose` names the work that needs it."""
    require("flip_evaluator", purpose, "flip-evaluator")


def why_no_flip() -> str:
    """Says that FLIP cannot be computed here and how to install it, or returns "" if it can be."""
    try:
        require_flip("The FLIP error")
    except UnsupportedError as error:
        return str(error)
    return ""


def error_map(reference: Pixels, test: Pixels) -> Errors:
    """Returns the error at each pixel of two RGBA pictures of one size."""
    errors, blocks = np.zeros(reference.shape[:2], np.float32), blocks_of(reference, _BLOCK)
    for block in counted("Comparing the pictures", blocks, len(blocks)):
        errors[block] = block_errors(reference, test, block)
    return errors


def blocks_of(picture: Pixels, side: int) -> list[Block]:
    """Divides a picture into squares, so that its errors can be computed a part at a time."""
    rows, columns = ([slice(start, start + side) for start in range(0, end, side)] for end in picture.shape[:2])
    return list(product(rows, columns))


def block_errors(reference: Pixels, test: Pixels, block: Block) -> Errors:
    """Returns one block of `error_map`."""
    rows, columns = (slice(max(span.start - REACH, 0), span.stop + REACH) for span in block)
    if np.array_equal(reference[rows, columns], test[rows, columns]):
        return np.zeros(reference[block].shape[:2], np.float32)
    errors = _evaluate(reference[rows, columns], test[rows, columns])
    top, left, (height, width, _) = block[0].start - rows.start, block[1].start - columns.start, reference[block].shape
    return errors[top : top + height, left : left + width]


def heat_map(errors: Errors) -> Pixels:
    """Returns an opaque picture of an error map: black where there is none, through purple and orange to white."""
    picture: Pixels = _magma()[(errors * 255 + 0.5).astype(np.uint8)]
    return picture


class TileSample:
    """A stratified random sample of about `count` tiles of a picture, from which its mean error is estimated.

    Each tile is cut with a margin of `REACH`, so its errors are exactly those of the whole map. A picture that has no
    more than `count` tiles is covered whole.
    """

    def __init__(self, size: Size, count: int, seed: int) -> None:
        across, down = (math.ceil(side / _TILE) for side in size)
        rows = min(max(round(math.sqrt(count * down / across)), 1), down)
        strata = (across, down) if across * down <= count else (min(max(count // rows, 1), across), rows)
        spans = [pairwise(np.arange(n + 1) * tiles // n) for n, tiles in zip(strata, (across, down), strict=True)]
        cells = np.array(list(product(*spans)))  # stratum, axis, and then its first tile and the one after its last
        corners = _TILE * np.random.default_rng(seed).integers(cells[..., 0], cells[..., 1])
        places = corners[..., None] + np.arange(-REACH, _TILE + REACH)
        limits = np.array(size)[:, None]
        self._xs, self._ys = np.clip(places, 0, limits - 1).swapaxes(0, 1)  # FLIP also repeats the edge
        in_x, in_y = (places < limits)[..., REACH:-REACH].swapaxes(0, 1)
        weights = np.diff(cells).prod(axis=1)[..., None] * in_y[:, :, None] * in_x[:, None, :]
        self._weights = (weights / weights.sum()).astype(np.float32)

    def cut(self, picture: Pixels) -> Pixels:
        """Returns the picture's sampled tiles, as an array of tiles x rows x columns x 4."""
        tiles: Pixels = picture[self._ys[:, :, None], self._xs[:, None, :]]
        return tiles

    def errors(self, reference: Pixels, test: Pixels) -> Errors:
        """Compares two results of `cut`. Returns each tile's part of the mean error, which is therefore their sum."""
        parts, side = np.zeros(len(reference), np.float32), reference.shape[1]
        if (differing := (reference != test).any(axis=(1, 2, 3))).any():
            stacked = _evaluate(*(tiles[differing].reshape(-1, side, 4) for tiles in (reference, test)))
            inner = stacked.reshape(-1, side, side)[:, REACH:-REACH, REACH:-REACH]
            parts[differing] = (inner * self._weights[differing]).sum(axis=(1, 2))
        return parts


@cache
def _magma() -> Pixels:
    stops = np.frombuffer(bytes.fromhex(_MAGMA), np.uint8).reshape(-1, 3)
    channels = [np.interp(np.linspace(0, len(stops) - 1, 256), range(len(stops)), each) for each in stops.T]
    colors: Pixels = np.column_stack([*channels, np.full(256, 255)]).round().astype(np.uint8)
    return colors


def _evaluate(reference: Pixels, test: Pixels) -> Errors:
    """Runs FLIP. It knows no alpha, so a transparent picture gets the greater of its errors over black and white."""
    require_flip("Measuring the image error")
    from flip_evaluator import evaluate

    is_opaque = min(reference[..., 3].min(), test[..., 3].min()) == 255
    # It takes three floats from 0 to 1 for a pixel, and gives nonsense without a word for bytes or for four channels.
    maps = [
        evaluate(_over(reference, grey), _over(test, grey), "LDR", applyMagma=False, computeMeanError=False)[0]
        for grey in ((0,) if is_opaque else (0, 1))
    ]
    errors: Errors = np.max(maps, axis=0)[..., 0]
    return errors


def _over(picture: Pixels, grey: int) -> NDArray[np.float32]:
    colors = picture / np.float32(255)
    return np.ascontiguousarray(colors[..., :3] * colors[..., 3:] + grey * (1 - colors[..., 3:]), np.float32)
