"""Reads an HDR environment map, an .hdr or .exr panorama, into a texture with mip levels."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from ...media.plate import MAX_PIXELS
from ...media.plates import read_plate
from ...sdk import FileError, StaticTexture

SUFFIXES = (".hdr", ".exr")
_FEWEST_ROWS, _MOST_ROWS = 64, 2048  # lighting/harmonics sums over 64 rows
_LARGEST_STORED = 60_000  # fits a half float


@dataclass(frozen=True)
class Environment:
    """A latitude-longitude environment map, ready for the GPU."""

    texture: StaticTexture
    scale: float  # multiplies the texels back to the file's values, as a sun can be too bright for half floats


@lru_cache(maxsize=2)
def load_environment(path: str, version: object) -> Environment:
    """Loads an environment map, resized to a power of two. Raises FileError if it is of the wrong type or shape.

    `version` is only part of the cache's key, so that a changed file is read again.
    """
    if Path(path).suffix.lower() not in SUFFIXES:
        raise FileError(f"{path}: an environment is an .hdr or an .exr file.")
    plate = read_plate(Path(path), MAX_PIXELS)
    width, height = plate.size
    if not 1.5 <= width / height <= 2.5 and max(width, height) > _FEWEST_ROWS:
        raise FileError(f"{path}: a latitude-longitude environment is twice as wide as high, not {width}x{height}.")
    rows = min(max(1 << (height - 1).bit_length(), _FEWEST_ROWS), _MOST_ROWS)
    planes = [Image.fromarray(np.maximum(plate.pixels[..., channel], 0, dtype=np.float32)) for channel in range(3)]
    planes = [plane.resize((2 * rows, rows), Image.Resampling.BILINEAR) for plane in planes]
    scale = max(1.0, *(float(np.asarray(plane).max()) / _LARGEST_STORED for plane in planes))
    levels = []
    for _ in range(rows.bit_length()):
        levels.append(
            (np.dstack([np.asarray(plane) for plane in (*planes, planes[0])]) / scale).astype(np.float16)[None]
        )
        planes = [plane.reduce(2) for plane in planes]
    return Environment(StaticTexture("environment", "rgba16float", tuple(levels)), scale)
