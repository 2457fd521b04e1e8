"""What a node may know of the frame that is being drawn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from ...media.timecode import Clock, as_rate
from .params import Param
from .ports import Input
from .sizes import Size

Value = TypeVar("Value")

FRAMES_PER_SECOND = 60  # the rate of the frame number that seeds noise, whatever rate a clip is rendered at
FPS = Param("float", FRAMES_PER_SECOND, "Frames a second.", range=(0.001, 10_000))


def parse_rate(text: str) -> Fraction:
    """Reads a frame rate written as 25, 29.97 or 24000/1001. Raises ValueError with the cause."""
    try:
        count, slash, seconds = text.replace(",", ".").partition("/")
        fps = float(count) / (float(seconds) if slash else 1)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"expected a number or a fraction, as in 25 or 24000/1001, found '{text}'.") from None
    return as_rate(FPS.parse_number(fps))


@dataclass
class Frame(ABC):
    """One frame, as one node sees it: its size and time, and the values that arrive on that node's own inputs."""

    size: Size
    time: float
    seed: int = 0
    first_number: int = 0  # the frame number at time 0
    elapsed: float | None = None  # seconds since the frame that the history textures hold; None after a cut
    hdr_source: bool = True  # False where the picture that enters the finish has been tone mapped already
    has_own_tone_mapping: bool = False  # a node tone maps in place of those that need an HDR source
    clock: Clock | None = None  # the frame rate and the timecode of a video or an image sequence
    scale: float = 1  # the share of each side that the scene is drawn at, under dynamic resolution

    @property
    def number(self) -> int:
        """The frame number that seeds noise."""
        return self.first_number + round(self.time * FRAMES_PER_SECOND)

    @property
    def aspect(self) -> float:
        return self.size[0] / self.size[1]

    @property
    def viewport(self) -> Size:
        """The part of the screen, from its top left, that dynamic resolution draws the scene into."""
        return max(round(self.scale * self.size[0]), 1), max(round(self.scale * self.size[1]), 1)

    @property
    @abstractmethod
    def is_held(self) -> bool:
        """Whether this frame skips the passes before this node, as `Builder.hold` lets it."""

    @abstractmethod
    def held_state(self, port: Input, expected: type[Value]) -> Value:
        """In a held frame, the state that arrived on an input in the last full one. In any other, the present state."""

    @abstractmethod
    def has(self, port: Input) -> bool:
        """Whether anything arrives on an optional input."""

    @abstractmethod
    def info(self, port: Input, expected: type[Value]) -> Value:
        """The compile-time information that arrives on an input. Its contract declares the `expected` type."""

    @abstractmethod
    def state(self, port: Input, expected: type[Value], member: str = "") -> Value:
        """This frame's state of what arrives on an input, such as a camera's pose. Its contract declares the type.

        With `member`, it is the state of the port of that name inside the value, such as a lighting context's camera.
        """

    @abstractmethod
    def once(self, compute: Callable[[Any, Frame], Value]) -> Value:
        """Calls `compute(node, frame)` for the node itself, and remembers the result for the rest of the frame."""


# Computes something for a frame. The node is passed in, as an edit or a keyframe replaces it without a compile.
PerFrame = Callable[[Any, Frame], Value]
