"""Image regression tests for `frameloom check`: records a preset's look, and compares later renders with it.

A preset that changes with time is recorded at several times, as the frames of one animated PNG. The first frame is at
the preset's own time, and a text chunk lists the times of the others.
"""

from __future__ import annotations

import argparse
import io
import json
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ..errors import FileError, warn
from ..graph.document.model import Document, Look
from ..graph.formats import presets, saving
from ..graph.formats.preset_file import LOOK_TOLERANCE
from ..graph.nodes.params import TIME
from ..graph.nodes.sizes import Size
from ..media.color import linear_to_srgb, quantize
from ..media.plates import read_plate
from ..media.writing import write_image
from ..outputs import keeping_originals, write_file
from ..paths import PRESETS
from ..runtime.engine import Engine
from . import options as shared

Pixels = NDArray[np.uint8]

_MAX_SIDE = 320  # the default limit on a recording's longer side, in pixels
_PATCHES = 8  # errors are also averaged over a grid of this many patches a side
_PATCH_ALLOWANCE = 6  # a patch may differ by this many times the look's tolerance
_LATER = 0.37, 1.13  # seconds after the preset's time; not round, to catch a periodic effect in other phases
_CHUNK = "frameloom moments"  # the PNG text chunk, whose JSON lists [time, frame] for every image but the first


@dataclass(frozen=True)
class _Recording:
    """The reference images of a look."""

    first: Pixels  # the image at the preset's own time
    others: dict[float, Pixels]  # the remaining images, by time in seconds


@dataclass(frozen=True)
class Drift:
    """How far new renders are from a recorded look, in 8-bit steps, at the moment that is furthest."""

    image: str  # the recording's file
    mean: float
    tolerance: float
    worst_patch: float
    patch_tolerance: float
    time: float
    moments: int  # how many were compared

    @property
    def holds(self) -> bool:
        return self.mean <= self.tolerance and self.worst_patch <= self.patch_tolerance

    def in_words(self) -> str:
        when = f", at {self.time:g} s, the worst of {self.moments} moments" if self.moments > 1 else ""
        return (
            f"the look {'holds' if self.holds else 'has drifted'}: {self.mean:.2f} steps of {self.tolerance:g} on "
            f"average, {self.worst_patch:.2f} of {self.patch_tolerance:g} in the worst patch{when}"
        )


def record(preset: str, document: Document, engine: Engine, options: argparse.Namespace) -> Path:
    """Renders and saves the reference images of a preset's look, and returns their file.

    The preset's file gains only a [look] table. Options such as --plate are not saved, and must be given again to check
    the look.
    """
    path = presets.locate(preset)
    if path.parent == PRESETS:
        raise FileError(f"{preset}: a shipped preset cannot be changed. Export it as a .toml first.")
    look = document.look or Look(str(path.with_suffix(".look.png").absolute()), LOOK_TOLERANCE.default)
    width, height = shared.sized(document, engine.settings(), None).size
    scale = min(_MAX_SIDE / max(width, height), 1)
    size = options.size or (max(round(width * scale), 1), max(round(height * scale), 1))
    first = _render_image(document, engine, size, document.time)
    _write(
        Path(look.image),
        _Recording(first, {t: _render_image(document, engine, size, t) for t in _extra_times(document)}),
    )
    if document.look is None:
        with keeping_originals(()):  # no backup, as the user asked for the preset to be changed
            saving.save(replace(presets.load(path), look=look), path)
    return Path(look.image)


def drift(document: Document, look: Look, engine: Engine) -> Drift:
    """Compares new renders with the recorded look."""
    recording = _read(Path(look.image), engine.adapter.max_texture_side)
    if unrecorded := sorted({*document.key_times()} - {document.time, *recording.others}):
        warn(f"{document.origin}: its look has no picture of the key at {unrecorded[0]:g} s. Record it again.")
    size = recording.first.shape[1], recording.first.shape[0]
    moments = [(document.time, recording.first), *recording.others.items()]
    errors = [(*_errors(_render_image(document, engine, size, time), expected), time) for time, expected in moments]
    mean, worst, time = max(errors, key=lambda each: max(each[0], each[1] / _PATCH_ALLOWANCE))
    return Drift(look.image, mean, look.tolerance, worst, _PATCH_ALLOWANCE * look.tolerance, time, len(moments))


def _extra_times(document: Document) -> list[float]:
    """Returns the times to record, besides the preset's own.

    They are each keyframe, a point between each pair of keyframes that shows the easing, and two later times if the
    preset is animated.
    """
    keys = document.key_times()
    between = [round(start + (end - start) / 3, 6) for start, end in pairwise(keys)]
    later = [round(document.time + step, 6) for step in _LATER] if document.is_animated() else []
    return sorted({*keys, *between, *later} - {document.time})


def _errors(picture: Pixels, expected: Pixels) -> tuple[float, float]:
    """Returns the mean absolute error of the whole image and of its worst patch, in 8-bit steps."""
    errors = np.abs(picture[..., :3].astype(float) - expected[..., :3]).mean(axis=2)
    rows = np.array_split(errors, min(_PATCHES, errors.shape[0]))
    patches = (patch for row in rows for patch in np.array_split(row, min(_PATCHES, errors.shape[1]), axis=1))
    return float(errors.mean()), float(max(patch.mean() for patch in patches))


def _render_image(document: Document, engine: Engine, size: Size, time: float) -> Pixels:
    engine.load(document, engine.settings(size=size))
    engine.settle(time, document.seed)
    return engine.read()


def _write(path: Path, recording: _Recording) -> None:
    if not recording.others or path.suffix.lower() != ".png":
        if recording.others:
            warn(f"{path}: only a .png can hold several moments, so this look is of one.")
        write_image(path, recording.first)
        return
    frames, moments = [recording.first], []
    for time, picture in recording.others.items():
        frames += [] if np.array_equal(picture, frames[-1]) else [picture]  # Pillow would merge equal frames
        moments.append((time, len(frames) - 1))
    chunks, encoded = PngInfo(), io.BytesIO()
    chunks.add_text(_CHUNK, json.dumps(moments))
    first, *rest = map(Image.fromarray, frames)
    first.save(encoded, "PNG", save_all=True, append_images=rest, duration=500, pnginfo=chunks)
    write_file(path, encoded.getvalue())


def _read(path: Path, max_side: int) -> _Recording:
    first = quantize(linear_to_srgb(read_plate(path, max_side).pixels.astype(np.float32)), 8)
    others = {}
    if path.suffix.lower() == ".png":
        try:
            with Image.open(path) as image:
                for time, frame in json.loads(image.info.get(_CHUNK, "[]")):
                    image.seek(frame)
                    others[TIME.parse_number(time)] = np.asarray(image.convert("RGBA"))
        except (OSError, EOFError, SyntaxError, TypeError, ValueError) as error:
            raise FileError(f"{path}: the moments of this look cannot be read. Record it again.") from error
    return _Recording(first, others)
