"""What the editor and its render process say to each other. Pixels travel beside these, in shared memory."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ..gpu.device import AdapterInfo
from ..graph.accumulation import Pace
from ..graph.document import Document
from ..graph.faults import Fault
from ..graph.resources import Size
from ..graph.timings import PassLabel, Timings
from ..scene.model import Viewpoint
from ..scene.picking import Picked


@dataclass(frozen=True)
class Request:
    document: Document
    time: float
    box: Size  # the picture keeps its own shape, and is as large as fits in this
    fills_box: bool = False  # the picture takes the box's shape too
    divisor: int = 1  # of that resolution
    everything: bool = False  # run the passes that are up to date too, so as to time them
    reread: bool = False  # look at the scene's and the plate's files again
    pace: Pace = Pace.HOLD
    pick: tuple[float, float] | None = None  # a place in the picture, from 0 to 1


@dataclass(frozen=True)
class Ready:
    adapter: AdapterInfo


@dataclass(frozen=True)
class Drawn:
    size: Size
    timings: Timings | None  # None if no pass ran, or if compiling shaders may have been timed too
    passes: tuple[PassLabel, ...]  # all of the plan's, run or not
    seconds: float  # on the clock, from the submit until the GPU was done
    drew_scene: bool
    settled: bool
    camera: tuple[str, Viewpoint] | None  # the node, and where it was
    warnings: tuple[str, ...]
    picked: Picked | None
    states: Mapping[str, str]  # what nodes report, by id


@dataclass(frozen=True)
class Progress:
    """Sent during a long load, ahead of the answer."""

    activity: str
    done: int
    total: int


@dataclass(frozen=True)
class Refused:
    """The document cannot be drawn or, in place of Ready, there is no adapter."""

    faults: tuple[Fault, ...]
