"""Streams footage into a graph, through textures that are updated for each frame without a recompile."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

from ...graph.nodes.resources import Stream
from ...media.footage import Footage
from ...media.planes import Layout
from ...sdk import StaticTexture


@dataclass(frozen=True)
class Playback:
    """The `StreamSource` of an image sequence or a video.

    Two playbacks of the same footage compare equal, as they share its open file.
    """

    footage: Footage
    rate: Fraction = field(compare=False)
    layout: Layout = field(compare=False)  # the frame layout that the plan was compiled for

    @staticmethod
    def of(footage: Footage, rate: Fraction, time: float | None) -> Playback:
        """Returns a playback with the layout of the frame at `time`, or of the first frame if `time` is None."""
        if time is None:
            return Playback(footage, rate, footage.first_layout())
        return Playback(footage, rate, footage.frame(footage.source.number_at(time, rate)).layout)

    def pictures(self, node_id: str) -> list[StaticTexture]:
        """Returns a streamed texture for each plane of a frame."""
        stream, layout = Stream("footage", node_id, lambda _, frame: self._key_at(frame.time), self), self.layout
        return [
            StaticTexture.streamed(f"plate {index}", *plane, stream, index, hdr=layout.hdr, alpha=layout.alpha)
            for index, plane in enumerate(layout.planes)
        ]

    def fits(self, time: float) -> bool:
        source = self.footage.source
        return source.is_current(time, self.rate) and self.footage.frame(self._number_at(time)).layout == self.layout

    def texels_at(self, time: float) -> Sequence[NDArray[Any]]:
        return self.footage.frame(self._number_at(time)).arrays

    def close(self) -> None:
        self.footage.close()

    def _number_at(self, time: float) -> int:
        return self.footage.source.number_at(time, self.rate)

    def _key_at(self, time: float) -> bytes:
        """Returns a key for the frame at `time`, which changes whenever its texels do."""
        number = self._number_at(time)
        return repr((number, self.footage.version_of(number))).encode()
