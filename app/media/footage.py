"""Footage: a plate that is a numbered image sequence or a video, with a cache of its decoded frames."""

from __future__ import annotations

import os
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from weakref import WeakValueDictionary

from ..errors import FileError, needs_package, warn
from ..paths import version_of
from ..threads import core_count
from .numbering import Numbering
from .planes import Layout, Planes
from .plate import Plate
from .plates import PLATE_SUFFIXES, is_animated_gif, read_planes, read_plate
from .read_ahead import ReadAhead
from .timecode import Clock
from .video.library import VIDEO_SUFFIXES
from .video.reader import ClipInfo, VideoReader

FOOTAGE_SUFFIXES = (*PLATE_SUFFIXES, *VIDEO_SUFFIXES, ".gif")


@dataclass(frozen=True)
class Timeline:
    """The frame numbers and the clock of some footage, at a given frame rate."""

    clock: Clock
    frames: range
    clip: ClipInfo | None  # None for a sequence of images
    has_alpha: bool


class ImageSequence:
    """A sequence of numbered image files, with the same interface as `VideoReader`.

    `present` lists the frame numbers that have a file, and `numbers` is the range from the first to the last.
    """

    clip = None

    def __init__(self, pattern: Path, numbering: Numbering) -> None:
        self.threads = core_count()
        self._numbering, self._version = numbering, version_of(str(pattern.parent))
        self.present = numbering.numbers_in(_names_beside(pattern))
        if not self.present:
            raise FileError(f"{pattern}: no file has such a name, as {self.file_of(1).name} would.")
        self.numbers = range(self.present[0], self.present[-1] + 1)

    def with_own_decoder(self) -> ImageSequence:
        """Returns this sequence itself, which has no decoder state and so can be shared."""
        return self

    def is_current(self, time: float, rate: Fraction) -> bool:
        """Returns False if the frame at `time` may have been added since the folder was listed."""
        return round(time * rate) in self.numbers or version_of(str(self._numbering.folder)) == self._version

    def number_at(self, time: float, rate: Fraction) -> int:
        """Returns the number of the frame at `time`, clamped to the sequence's range."""
        return min(max(round(time * rate), self.numbers[0]), self.numbers[-1])

    def file_of(self, number: int) -> Path:
        return self._numbering.path_of(number)

    def read(self, number: int, max_side: int, layer: str = "", as_stored: bool = False) -> Planes:
        return read_planes(self.file_of(number), max_side, layer, as_stored)

    def still(self, max_side: int, layer: str = "") -> Plate:
        """Returns the first frame as a plate, for the nodes that take a single image."""
        return read_plate(self.file_of(self.numbers[0]), max_side, layer)

    def close(self) -> None:
        """Does nothing, as no image stays open."""


Source = ImageSequence | VideoReader


class Footage:
    """An image sequence or a video, with a read-ahead cache. Beyond either end, the frame at that end is held."""

    def __init__(self, source: Source, max_side: int, layer: str, as_stored: bool) -> None:
        self.source, self._options, own = source, (max_side, layer, as_stored), source.with_own_decoder()
        read = partial(own.read, max_side=max_side, layer=layer, as_stored=as_stored)
        self._frames = ReadAhead(read, partial(_version_of, source), source.numbers, source.threads, own.close)

    def version_of(self, number: int) -> object:
        """Returns a cache key that changes when the frame's file does."""
        return _version_of(self.source, number)

    def frame(self, number: int) -> Planes:
        """Returns a decoded frame, waiting for it if it is not in the cache."""
        return self._frames.get(number)

    def first_layout(self) -> Layout:
        """Returns the layout of the first frame."""
        return _first_layout(self.source, self.version_of(self.source.numbers[0]), *self._options)

    def timeline(self, rate: Fraction) -> Timeline:
        """Returns the timeline at `rate`. A video keeps its duration in seconds, and a sequence its frame numbers."""
        source, clip = self.source, self.source.clip
        has_alpha = self.first_layout().has_alpha_channel
        if clip is None:
            return Timeline(Clock(rate), source.numbers, None, has_alpha)
        count = max(round(len(source.numbers) * rate / clip.clock.rate), 1)
        return Timeline(clip.clock.at_rate(rate), range(count), clip, has_alpha)

    def close(self) -> None:
        """Closes the file and empties the cache. A later read opens the file again."""
        self._frames.close()


def source_of(path: str) -> Source | None:
    """Opens the video or the image sequence that `path` names. Returns None if it names a still image."""
    name, version = Path(path), version_of(path)
    if name.suffix.lower() in VIDEO_SUFFIXES:
        return _video(name, version)
    if (numbering := Numbering.of(name, expected=True)) and version is None:
        return _sequence(name, numbering, version_of(str(name.parent)))
    if name.suffix.lower() == ".gif" and is_animated_gif(name):
        if find_spec("av"):
            return _video(name, version)
        warn(needs_package(f"{name.name}: playing an animated GIF", "av"))
    return None


def names_sequence(path: str) -> bool:
    """Returns whether `path` is a sequence's pattern, such as shot.####.png, and not a video or an existing file."""
    name = Path(path)
    return (
        name.suffix.lower() not in VIDEO_SUFFIXES and bool(Numbering.of(name, expected=True)) and not version_of(path)
    )


def sequence_around(frame: Path) -> Path:
    """Returns the pattern, such as shot.####.png, of the sequence that an image belongs to, or raises FileError."""
    is_image = frame.suffix.lower() in PLATE_SUFFIXES
    if numbering := Numbering.around(frame, _names_beside(frame)) if is_image else None:
        return numbering.pattern
    raise FileError(f"{frame.name} is not one of several numbered images, such as shot.0001.png and shot.0002.png.")


def open_footage(path: str, max_side: int, layer: str = "", as_stored: bool = False) -> Footage | None:
    """Returns the footage that `path` names, shared with other callers, or None if it names a still image.

    With `as_stored` its frames hold the files' own code values, for a caller that knows their colour space.
    """
    source = source_of(path)
    if source is None:
        return None
    key = source, max_side, layer, as_stored
    return _in_use.get(key) or _in_use.setdefault(key, Footage(*key))


# Lets plans share a frame cache.
_in_use: WeakValueDictionary[tuple[Source, int, str, bool], Footage] = WeakValueDictionary()


def _names_beside(path: Path) -> list[str]:
    try:
        return os.listdir(path.parent)  # noqa: PTH208 (a folder may hold too many files to make a Path of each)
    except OSError as error:
        raise FileError(f"{path}: cannot read its folder: {error.strerror}.") from error


def _version_of(source: Source, number: int) -> object:
    return version_of(str(source.file_of(number)))


@lru_cache(maxsize=4)
def _first_layout(source: Source, version: object, max_side: int, layer: str, as_stored: bool) -> Layout:
    with closing(source.with_own_decoder()) as own:
        return own.read(source.numbers[0], max_side, layer, as_stored).layout


@lru_cache(maxsize=2)
def _sequence(pattern: Path, numbering: Numbering, version: object) -> ImageSequence:
    return ImageSequence(pattern, numbering)


@lru_cache(maxsize=2)
def _video(path: Path, version: object) -> VideoReader:
    return VideoReader(path)
