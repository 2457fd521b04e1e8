"""Side pictures: images that a graph draws apart from its output, such as a clip with a finish for a screen."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ...media.timecode import Clock
from .sizes import Size


class OwnPicture(NamedTuple):
    """The picture that a source node loads, as it is before being fitted to anything."""

    size: Size
    hdr: bool  # False if it has been tone mapped already


@dataclass(eq=False)
class SidePicture:
    """What the nodes of one side picture find in their `Frame`, in place of the output's. Building them fills it in."""

    size: Size
    hdr_source: bool
    has_own_tone_mapping: bool = False
    clock: Clock | None = None
