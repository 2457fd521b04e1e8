"""Draws one side of an A/B comparison, or the only picture, without waiting for the GPU."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING

from ...gpu.timings import Timings
from ...graph.document.model import Document
from ...graph.nodes.ports import Socket
from ...graph.nodes.sizes import Size
from ...inspection.frame_inspector import FrameInspector
from ...inspection.view import Range, View
from ...runtime.engine import Engine
from ...runtime.temporal import AccumulationMode
from .messages import Request

if TYPE_CHECKING:
    from ...gpu.readback import Readback

# A GPU accumulates a still picture's samples within this time, so the noisy first ones are never shown.
_SETTLING_SECONDS = 0.06


@dataclass(frozen=True)
class Submitted:
    """A frame that one side has handed to the GPU."""

    side: Side
    number: int | None  # the `Timings.frame` of its times; None if no pass ran
    is_cold: bool  # a shader ran for the first time, which is when some drivers finish compiling it
    drew_scene: bool
    refines: bool  # further samples should be added before the picture is shown
    seconds: float | None  # how long it took, if it was waited for


class Side:
    """One document's engine, with the timings of its frames in flight."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.inspector = FrameInspector(engine)
        self._document = Document()  # the document that the engine has loaded
        self._arrived: dict[int, Timings] = {}  # by frame

    def load(self, document: Document, request: Request, size: Size, also: tuple[Socket, ...]) -> None:
        choices = {"size": size, "also": also, "fuse": request.fuse, "share_textures": request.share_textures}
        self.engine.load(document, self.engine.settings(**choices), reread=request.reread)
        self._document = document

    def draw(self, request: Request, warm: set[str]) -> Submitted:
        """Submits one frame. `warm` holds the sources of the shaders that have run before, and is updated.

        It waits only for a frame that is to be refined, or that is drawn to be timed and so must run alone.
        """
        engine, started, number = self.engine, perf_counter(), self.engine.executor.submits
        if request.retime == "finish":
            engine.forget_finish()
        engine.draw(request.time, request.document.seed, everything=request.retime == "everything", mode=request.mode)
        assert engine.last_frame is not None
        plan, nodes = engine.last_frame.plan, self._document.nodes
        ran = [plan.passes[index] for index in engine.executor.last_run]
        cold = {step.shader.source.text for step in ran} - warm
        warm |= cold
        drew_scene = any(nodes[node_id].traits.draws_geometry for step in ran for node_id in step.nodes)
        refines = (drew_scene or plan.frames > 0) and request.mode is not AccumulationMode.FLOW and not engine.settled
        if waits := refines or request.retime != "nothing":
            engine.executor.wait()
        seconds = perf_counter() - started if waits else None
        return Submitted(self, number if ran else None, bool(cold), drew_scene, refines, seconds)

    def refine(self, request: Request, frame: Submitted, may_go_on: Callable[[], bool]) -> None:
        """Accumulates more samples of a still picture, until it converges or the settling time is used up."""
        engine, until = self.engine, perf_counter() + _SETTLING_SECONDS - (frame.seconds or 0)
        while frame.refines and not engine.settled and perf_counter() < until and may_go_on():
            engine.draw(request.time, request.document.seed, mode=AccumulationMode.REFINE)
            engine.executor.wait()

    def picture(self, view: View, findings: list[str], topic: str = "view") -> tuple[Readback, Range]:
        """Starts to read a view back, and returns that with the value range shown. Notes go into `findings`."""
        is_plain = replace(view, overlay="none" if view.overlay == "NaN" else view.overlay) == View()
        tap = None if is_plain else self.inspector.tap(view.source)
        if tap is None:
            findings += [] if is_plain else [f"{view.source} holds no image now, so this is the output."]
            assert self.engine.last_frame is not None
            return self.engine.executor.readback(self.engine.last_frame.loaded.program), (0, 1)
        shown = view.range or self.inspector.range_of(tap)
        return self.inspector.start_picture(tap, replace(view, range=shown), topic), shown

    def has_timings(self, frame: Submitted, hurry: bool) -> bool:
        """Fetches the timings of the frames that have finished, and returns whether this one's are complete."""
        self._arrived |= {timings.frame: timings for timings in self.engine.executor.take_timings(hurry)}
        return frame.number is None or frame.number in self._arrived

    def take_timings(self, frame: Submitted) -> Timings | None:
        """Returns the timings that `has_timings` has found, or None if no pass ran or they may include compiling."""
        if frame.number is None:
            return None
        timings = self._arrived[frame.number]
        self._arrived = {number: each for number, each in self._arrived.items() if number > frame.number}
        return None if frame.is_cold else timings
