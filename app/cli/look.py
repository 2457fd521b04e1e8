"""Holds a preset to a recorded picture."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..engine import Engine
from ..errors import FileError
from ..graph import presets, saving
from ..graph.document import Document, Look
from ..graph.preset_file import LOOK_TOLERANCE
from ..graph.resources import Size
from ..media.color import linear_to_srgb
from ..media.plates import read_plate
from ..media.writing import write_image
from ..paths import PRESETS
from . import options as shared

_WIDTH = 320
_PATCHES = 8  # along each side
_PATCH_ALLOWANCE = 6  # times the tolerance


def record(preset: str, document: Document, engine: Engine, options: argparse.Namespace) -> Path:
    """Only [look] is added to the file: options such as --plate are not saved, and are to be given again."""
    path = presets.locate(preset)
    if path.parent == PRESETS:
        raise FileError(f"{preset}: a shipped preset cannot be changed. Export it as a .toml first.")
    look = document.look or Look(str(path.with_suffix(".look.png").absolute()), LOOK_TOLERANCE.default)
    width, height = shared.sized(document, engine.settings(), None).size
    scale = min(_WIDTH / max(width, height), 1)
    size = options.size or (max(round(width * scale), 1), max(round(height * scale), 1))
    write_image(Path(look.image), _picture(document, engine, size))
    if document.look is None:
        saving.save(replace(presets.load(path), look=look), path)
    return Path(look.image)


def drift(document: Document, look: Look, engine: Engine) -> tuple[bool, str]:
    """Whether the picture is within the tolerance, and by how much it differs."""
    recorded = read_plate(Path(look.image), engine.adapter.max_texture_side)
    expected = np.rint(255 * linear_to_srgb(recorded.pixels[..., :3].astype(np.float32)))
    errors = np.abs(_picture(document, engine, recorded.size)[..., :3] - expected).mean(axis=2)
    rows = np.array_split(errors, min(_PATCHES, errors.shape[0]))
    worst = max(patch.mean() for row in rows for patch in np.array_split(row, min(_PATCHES, errors.shape[1]), axis=1))
    allowed = _PATCH_ALLOWANCE * look.tolerance
    summary = (
        f"{errors.mean():.2f} steps of {look.tolerance:g} on average, {worst:.2f} of {allowed:g} in the worst patch"
    )
    return bool(errors.mean() <= look.tolerance and worst <= allowed), summary


def _picture(document: Document, engine: Engine, size: Size) -> NDArray[np.uint8]:
    engine.load(document, engine.settings(size=size))
    engine.settle(document.time, document.seed)
    return engine.read()
