"""Streams footage into a graph, through textures that are updated for each frame without a recompile."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from numpy.typing import NDArray

from ...graph.nodes.resources import Stream
from ...media.footage import Footage, source_of
from ...media.planes import Layout
from ...sdk import StaticTexture

# A frame cache follows one playhead, so each timing of a file has its own.
_retimed: WeakValueDictionary[Hashable, Footage] = WeakValueDictionary()


class Timing(NamedTuple):
    """How a clip that starts from its own first frame follows the graph's time."""

    start: float  # the seconds into the clip at time 0
    speed: float
    loops: bool

    def time_in(self, footage: Footage, rate: Fraction, time: float) -> float:
        """Returns the footage's own time for the frame that shows at the graph's `time`."""
        numbers = footage.source.numbers
        index = math.floor((self.start + self.speed * time) * rate + 1e-4)
        return float(numbers[index % len(numbers) if self.loops else min(max(index, 0), len(numbers) - 1)] / rate)


def retimed_footage(path: str, max_side: int, as_stored: bool, timing: Hashable) -> Footage | None:
    """Returns the footage that `path` names, shared only by callers with an equal `timing`, or None for a still."""
    if (source := source_of(path)) is None:
        return None
    key = source, max_side, as_stored, timing
    return _retimed.get(key) or _retimed.setdefault(key, Footage(source, max_side, "", as_stored))


@dataclass(frozen=True)
class Playback:
    """The `StreamSource` of an image sequence or a video.

    Two playbacks of the same footage compare equal, as they share its open file.
    """

    footage: Footage
    rate: Fraction = field(compare=False)
    layout: Layout = field(compare=False)  # the frame layout that the plan was compiled for
    timing: Timing | None = field(default=None, compare=False)  # without one, the footage's time is the graph's

    @staticmethod
    def of(footage: Footage, rate: Fraction, time: float | None, timing: Timing | None = None) -> Playback:
        """Returns a playback with the layout of the frame at `time`, or of the first frame if `time` is None."""
        if time is None:
            return Playback(footage, rate, footage.first_layout(), timing)
        own = timing.time_in(footage, rate, time) if timing else time
        return Playback(footage, rate, footage.frame(footage.source.number_at(own, rate)).layout, timing)

    def pictures(self, node_id: str) -> list[StaticTexture]:
        """Returns a streamed texture for each plane of a frame."""
        stream, layout = Stream("footage", node_id, lambda _, frame: self._key_at(frame.time), self), self.layout
        return [
            StaticTexture.streamed(f"plate {index}", *plane, stream, index, hdr=layout.hdr, alpha=layout.alpha)
            for index, plane in enumerate(layout.planes)
        ]

    def fits(self, time: float) -> bool:
        is_current = self.footage.source.is_current(self._own(time), self.rate)
        return is_current and self.footage.frame(self._number_at(time)).layout == self.layout

    def texels_at(self, time: float) -> Sequence[NDArray[Any]]:
        return self.footage.frame(self._number_at(time)).arrays

    def close(self) -> None:
        self.footage.close()

    def _own(self, time: float) -> float:
        return self.timing.time_in(self.footage, self.rate, time) if self.timing else time

    def _number_at(self, time: float) -> int:
        return self.footage.source.number_at(self._own(time), self.rate)

    def _key_at(self, time: float) -> bytes:
        """Returns a key for the frame at `time`, which changes whenever its texels do."""
        number = self._number_at(time)
        return repr((number, self.footage.version_of(number))).encode()
