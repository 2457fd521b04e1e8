"""Reads an HDR environment map, an .hdr or .exr panorama, into a texture with mip levels."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from ...media.plate import MAX_PIXELS
from ...media.plates import read_plate
from ...scene.model import Floats
from ...sdk import FileError, StaticTexture
from .panorama import PicturedSun, meter_reading, take_sun
from .softboxes import studio_panorama

SUFFIXES = (".hdr", ".exr")
STUDIO = "studio"  # the name of the generated environment
_FEWEST_ROWS, _MOST_ROWS = 64, 2048  # lighting/harmonics sums over 64 rows
_LARGEST_STORED = 60_000  # fits a half float


@dataclass(frozen=True)
class Environment:
    """A latitude-longitude environment map, ready for the GPU."""

    texture: StaticTexture
    scale: float  # multiplies the texels back to the file's values, as a sun can be too bright for half floats
    level: float  # an incident-light meter's reading of the whole map, in the file's values
    sun: PicturedSun | None  # the sun that was taken out of the texture, if any


@lru_cache(maxsize=2)
def load_environment(path: str, version: object, finds_sun: bool = False) -> Environment:
    """Loads an environment map, resized to a power of two. Raises FileError if it is of the wrong type or shape.

    `version` is only part of the cache's key, so that a changed file is read again.
    """
    pixels = studio_panorama() if path == STUDIO else _read_panorama(path)
    level, sun = meter_reading(pixels), take_sun(pixels) if finds_sun else None
    scale = max(1.0, float(pixels.max()) / _LARGEST_STORED)
    planes, levels = [Image.fromarray(pixels[..., channel]) for channel in range(3)], []
    for _ in range(len(pixels).bit_length()):
        levels.append(
            (np.dstack([np.asarray(plane) for plane in (*planes, planes[0])]) / scale).astype(np.float16)[None]
        )
        planes = [plane.reduce(2) for plane in planes]
    return Environment(StaticTexture("environment", "rgba16float", tuple(levels)), scale, level, sun)


def _read_panorama(path: str) -> Floats:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise FileError(f"{path}: an environment is an .hdr or an .exr file, or the word {STUDIO}.")
    plate = read_plate(Path(path), MAX_PIXELS)
    width, height = plate.size
    if not 1.5 <= width / height <= 2.5 and max(width, height) > _FEWEST_ROWS:
        raise FileError(f"{path}: a latitude-longitude environment is twice as wide as high, not {width}x{height}.")
    rows = min(max(1 << (height - 1).bit_length(), _FEWEST_ROWS), _MOST_ROWS)
    planes = (Image.fromarray(np.maximum(plate.pixels[..., channel], 0, dtype=np.float32)) for channel in range(3))
    return np.dstack([np.asarray(plane.resize((2 * rows, rows), Image.Resampling.BILINEAR)) for plane in planes])
