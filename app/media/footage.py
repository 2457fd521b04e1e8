"""Plates that move: numbered sequences of images, and videos."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from ..errors import FileError
from ..paths import version_of
from .numbering import Numbering
from .plates import PLATE_SUFFIXES, Plate, read_plate
from .video import VIDEO_SUFFIXES, VideoReader

FOOTAGE_SUFFIXES = (*PLATE_SUFFIXES, *VIDEO_SUFFIXES)


class Footage(Protocol):
    @property
    def numbers(self) -> Sequence[int]:
        """Of the frames that exist, in order."""

    @property
    def fps(self) -> float | None:
        """None where it has no rate of its own."""

    def number_at(self, time: float, fps: float) -> int:
        """Before the first frame and after the last, that frame is held."""

    def file_of(self, number: int) -> Path: ...

    def read(self, number: int, max_side: int, layer: str = "") -> Plate: ...


def open_footage(path: str) -> Footage | None:
    """None for a still image."""
    name = Path(path)
    if name.suffix.lower() in VIDEO_SUFFIXES:
        return _video(name, version_of(path))
    if (numbering := Numbering.of(name, expected=True)) and version_of(path) is None:
        return _sequence(name, numbering, version_of(str(name.parent)))
    return None


class ImageSequence:
    fps = None

    def __init__(self, pattern: Path, numbering: Numbering) -> None:
        self._numbering = numbering
        try:
            names = os.listdir(pattern.parent)  # noqa: PTH208 (a folder may hold a great many)
        except OSError as error:
            raise FileError(f"{pattern}: cannot read its folder: {error.strerror}.") from error
        self.numbers = sorted(number for number in map(numbering.number_in, names) if number is not None)
        if not self.numbers:
            raise FileError(f"{pattern}: no file has such a name, as {self.file_of(1).name} would.")

    def number_at(self, time: float, fps: float) -> int:
        return min(max(round(time * fps), self.numbers[0]), self.numbers[-1])

    def file_of(self, number: int) -> Path:
        return self._numbering.path_of(number)

    def read(self, number: int, max_side: int, layer: str = "") -> Plate:
        return read_plate(self.file_of(number), max_side, layer)


@lru_cache(maxsize=2)
def _sequence(pattern: Path, numbering: Numbering, version: object) -> ImageSequence:
    return ImageSequence(pattern, numbering)


@lru_cache(maxsize=2)
def _video(path: Path, version: object) -> VideoReader:
    return VideoReader(path)
