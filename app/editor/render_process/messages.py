"""The messages between the editor and its render process. Pixels travel separately, in shared memory.

Several requests may be in flight, each in an `Order` with a serial number. One that is drawn gets a `RenderedFrame` as
soon as its pixels are there, and its `FrameTimes` later. Any other gets `Skipped` or `RenderFailure`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from ...gpu.device import AdapterInfo
from ...gpu.timings import Timings
from ...graph.document.model import Document
from ...graph.faults import Fault
from ...graph.nodes.ports import Socket
from ...graph.nodes.redrawing import Rect
from ...graph.nodes.sizes import Size
from ...inspection.coarse_depth import CoarseDepth
from ...inspection.view import Range, View
from ...media.footage import Timeline
from ...profiling.reports import Workload
from ...runtime.temporal import AccumulationMode
from ...scene.model import Viewpoint
from ...scene.shot import Shot
from .deltas import Delta
from .reference_picture import ReferencePicture

Topic = Literal[
    "pick",
    "probe",
    "range",
    "thumbnails",
    "scopes",
    "other scopes",
    "resources",
    "sources",
    "selection",
    "expected",
    "overview",
    "colors",
    "outline",
    "inherited",
    "silhouette",
    "extent",
]
Retime = Literal["nothing", "finish", "everything"]
ComparisonSource = Document | Socket | ReferencePicture


@dataclass(frozen=True)
class ComparisonSide:
    """Side A of an A/B comparison: another document, a port of the open document, or a picture from a file."""

    source: ComparisonSource
    gain: float = 0  # if above 0, one picture is returned: the sides' absolute difference times this gain


@dataclass(frozen=True)
class Request:
    """Asks the render process for one frame."""

    document: Document
    time: float
    box: Size  # the picture keeps its aspect ratio, and is as large as fits in this size
    fills_box: bool = False  # the picture takes the box's aspect ratio too
    divisor: int = 1  # the resolution is divided by this
    retime: Retime = "nothing"  # passes to run even if they are up to date, so as to time them
    reread: bool = False  # check the scene's and the plate's files for changes
    reload_plugins: bool = False  # a plug-in's Python or WGSL has changed
    mode: AccumulationMode = AccumulationMode.HOLD
    view: View = field(default_factory=View)
    other: ComparisonSide | None = None
    fuse: bool = True
    share_textures: bool = False  # use texture aliasing, after which no port can be inspected
    with_depth: bool = False  # also send the depth that the picture can be warped by; not with `share_textures`


@dataclass(frozen=True)
class Order:
    """A `Request` as it travels: with only the nodes that have changed, and with a place for its pictures."""

    serial: int
    request: Request  # its document is empty
    delta: Delta
    memory: str  # the name of the shared memory that receives the pictures
    ring: tuple[str, ...]  # the names of all the shared memory that later orders may use again


@dataclass(frozen=True)
class Query:
    """Asks the render process a question about the last frame that it rendered."""

    topic: Topic
    about: Any = None  # such as a position in the picture, from 0 to 1, or the view whose value range is wanted


@dataclass(frozen=True)
class Ready:
    """The render process's first message, sent once it has opened an adapter."""

    adapter: AdapterInfo
    adapters: tuple[str, ...]  # the names of all available adapters
    warnings: tuple[str, ...] = ()  # about better adapters that could not be opened


@dataclass(frozen=True)
class RenderedFrame:
    """The first reply to a `Request`: everything about the frame but its pixels and its cost."""

    workload: Workload  # without the GPU's counters
    pictures: tuple[Size, ...]  # the sizes of the pictures in shared memory: the view, then any comparison side
    drew_scene: bool  # a pass that draws geometry ran
    settled: bool  # temporal accumulation has converged
    is_tracing: bool  # the plan is path traced, so running every pass again would discard its samples
    camera: tuple[str, Viewpoint] | None  # the camera node's id and its viewpoint
    warnings: tuple[str, ...]
    states: Mapping[str, str]  # the status text that nodes report, by node id
    options: Mapping[Socket, tuple[str, ...]]  # the names that text parameters can take
    histories: frozenset[str]  # the ids of the nodes that read their own result from the previous frame
    source_size: Size | None  # the plate's size, if there is a plate
    timeline: Timeline | None  # the plate's frames, if it is a clip or a sequence
    rate: Fraction  # the frame rate at which frames are numbered
    scene_seconds: float  # the length of a scene's animation
    is_transparent: bool
    range: Range  # the values that the view shows as black and as white
    findings: tuple[str, ...]  # lines of text to show over the picture
    plugin_files: Mapping[str, object] = field(default_factory=dict)  # the plug-ins' WGSL files, with the versions read
    serial: int = 0  # the order's
    depth: CoarseDepth | None = None  # if the request was `with_depth`, and the frame has a camera and a depth
    bounds: Mapping[str, Rect] = field(default_factory=dict)  # where each confined node drew, by its id
    shot: Shot | None = None  # what the camera saw
    hdr_source: bool = True  # as in `Frame`
    has_own_tone_mapping: bool = False  # likewise

    @property
    def size(self) -> Size:
        return self.workload.size


@dataclass(frozen=True)
class FrameTimes:
    """The second reply to a `Request`: what the frame cost, which the GPU tells only after the picture."""

    serial: int
    workload: Workload  # with the GPU's latest counters
    timings: Timings | None  # None if no pass ran, or if the times may include shader compilation
    other_timings: Timings | None  # the timings of the comparison side, if it is a document
    seconds: float  # wall-clock time for which the frame had the GPU


@dataclass(frozen=True)
class Skipped:
    """The reply to a `Request` that a newer one overtook while it waited."""

    serial: int


@dataclass(frozen=True)
class Answer:
    """The reply to a `Query`."""

    query: Query
    found: Any  # None if there was nothing to find


@dataclass(frozen=True)
class Progress:
    """Reports the progress of a slow load. The actual reply follows later."""

    activity: str
    done: int
    total: int


@dataclass(frozen=True)
class RenderFailure:
    """The reply when a document cannot be rendered. Sent in place of `Ready`, it means that no adapter opened."""

    faults: tuple[Fault, ...]
    plugin_files: Mapping[str, object] = field(default_factory=dict)  # as in `RenderedFrame`
    serial: int | None = None  # the order's, if there was one


Reply = Ready | RenderedFrame | FrameTimes | Skipped | Answer | Progress | RenderFailure
