"""Renders the frames that the editor requests, and answers queries about the last one."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from ...errors import FrameloomError
from ...graph.nodes.contracts.scene import SCENE, SceneAssets
from ...graph.nodes.ports import Socket
from ...graph.nodes.sizes import Size
from ...inspection.coarse_depth import DepthReader
from ...inspection.frame_inspector import Pixels
from ...inspection.resources import resources_of
from ...inspection.scopes import Scopes, scopes_of
from ...inspection.view import NAN_COLOR, Range
from ...media.alpha import Alpha
from ...progress import begin
from ...runtime.engine import DEFAULT_SIZE, Engine
from ...runtime.queries import bounds_of, camera_id, camera_state, inherited_values, outline, pick, silhouette
from ...runtime.shots import extent_named, shot_of
from ...runtime.source import rate_of, source_size, timeline_of
from ...runtime.temporal import AccumulationMode
from .counters import Counters
from .frame_in_flight import FrameInFlight
from .messages import Answer, Query, RenderedFrame, Request
from .reference_picture import ReferencePicture
from .side import Side
from .warming import Warmer

if TYPE_CHECKING:
    from ...gpu.readback import Readback

_SAME_SHAPE = 0.01  # the relative difference in aspect ratio that rounding a size can make
_CALIBRATION_SECONDS = 0.1  # the GPU's full speed is found in slices, ahead of the first frames that are timed


class RenderServer:
    """Serves the editor's frame requests and queries. A second engine renders side A of a comparison."""

    def __init__(self, engine: Engine) -> None:
        self.warmer = Warmer(engine)
        self._main = Side(engine)
        self._depth = DepthReader(engine)
        self._other: Side | None = None
        self._other_port: Socket | None = None  # side A of the last frame, if that is a port
        self._warm: set[str] = set()
        self._draw_count = 0
        self._counters: Counters | None = None
        self._histories = frozenset[str]()  # of the plan that `_counters` has

    def draw(self, request: Request, may_refine: Callable[[], bool]) -> FrameInFlight:
        """Submits a request's frame, and starts to read its pictures back: the view, then any comparison side.

        `may_refine` is asked before each further sample of a still picture.
        """
        engine, other = self._main.engine, request.other.source if request.other else None
        settings = engine.settings()
        plate = source_size(request.document, settings)
        size, findings = _size_for(request, plate), list[str]()
        self._other_port = other if isinstance(other, Socket) else None
        also = (*request.view.ports, *filter(None, [self._other_port]))
        self._main.load(request.document, request, size, also)
        sides = [self._main, *self._load_other(request, size, findings)]
        if engine.last_frame is None:  # the plan is new, and some drivers compile a shader only when it first runs
            begin("Drawing")
        if request.retime != "nothing":
            until = perf_counter() + _CALIBRATION_SECONDS
            engine.executor.calibrate(lambda: perf_counter() < until and may_refine())
        started = perf_counter()

        # The sides take turns to go first, so that a drift in the GPU's speed favours neither.
        self._draw_count += 1
        frames = {side: side.draw(request, self._warm) for side in sides[:: 1 if self._draw_count % 2 else -1]}
        for side, frame in frames.items():
            side.refine(request, frame, may_refine)
        pictures, shown_range = self._pictures(request, sides, findings)

        plan, camera, state = engine.plan, camera_id(engine), camera_state(engine)
        if self._counters is None or plan is not self._counters.plan:
            self._counters = Counters(engine)
            self._histories = frozenset(step.nodes[0] for step in plan.passes if plan.histories.keys() & step.reads)
        self._counters.are_stale |= frames[self._main].drew_scene
        durations = [scene.info_as(SceneAssets).scene.duration for scene in plan.hints.values_of(SCENE)]
        rendered = RenderedFrame(
            workload=self._counters.workload,
            pictures=tuple((each.shape[1], each.shape[0]) for each in pictures),
            drew_scene=frames[self._main].drew_scene,
            settled=all(side.engine.settled for side in sides),
            is_tracing=plan.frames > 0,
            camera=(camera, state.viewpoint) if camera is not None and state else None,
            warnings=(*plan.hints.warnings, *engine.missed_budget),
            states=plan.hints.reports,
            options=plan.hints.options,
            histories=self._histories,
            source_size=plate,
            timeline=timeline_of(request.document, settings),
            rate=rate_of(request.document, settings),
            scene_seconds=max(durations, default=0),
            is_transparent=plan.result.alpha is not Alpha.OPAQUE,
            range=shown_range,
            findings=tuple(findings),
            bounds=bounds_of(engine),
            shot=shot_of(engine),
            hdr_source=plan.hdr_source,
            has_own_tone_mapping=plan.has_own_tone_mapping,
        )
        self.warmer.follow(request.document)
        is_moving = request.mode is AccumulationMode.FLOW
        submitted, depth = [frames[side] for side in sides], self._depth.start() if request.with_depth else None
        return FrameInFlight(rendered, pictures, submitted, self._counters, is_moving, started, depth)

    def answer(self, query: Query) -> Answer:
        try:
            return Answer(query, self._find(query) if self._main.engine.last_frame else None)
        except FrameloomError:  # a frame at the adapter's limits leaves no room for the passes that inspect it
            return Answer(query, None)

    def _find(self, query: Query) -> object:
        engine, inspector = self._main.engine, self._main.inspector
        match query.topic:
            case "selection":
                self.warmer.prefer(query.about)
                return None
            case "expected":
                self.warmer.expect(query.about)
                return None
            case "probe":
                return inspector.probe(query.about)
            case "range":
                tap = inspector.tap(query.about.source)
                return tap and inspector.fitted_range(tap, query.about.channel)
            case "overview":
                tap = inspector.arriving_at(query.about)
                return tap and inspector.overview(tap)
            case "colors":
                sink, places = query.about
                tap = inspector.arriving_at(sink)
                return query.about, tap and inspector.colors_at(tap, places)
            case "thumbnails":
                return inspector.thumbnails()
            case "scopes" | "other scopes":
                return scopes_of(engine) if query.topic == "scopes" else self._other_scopes()
            case "resources":
                return resources_of(engine.plan)
            case "sources":
                return {step.name: step.shader.source.text for step in engine.plan.passes}
            case _:
                return _find_in_scene(engine, query)

    def _other_scopes(self) -> Scopes | None:
        """Counts the scopes of side A, or returns None if the last frame had none that holds colour."""
        if self._other_port:
            tap = self._main.inspector.tap(self._other_port)
            return scopes_of(self._main.engine, tap) if tap and tap.style == "color" else None
        return scopes_of(self._other.engine) if self._other and self._other.engine.last_frame else None

    def _load_other(self, request: Request, size: Size, findings: list[str]) -> list[Side]:
        """Loads side A and returns it in a list, which is empty if A is a port or cannot be rendered."""
        source = request.other.source if request.other else None
        if source is None or isinstance(source, Socket):
            self._other = None
            return []
        other = self._other = self._other or Side(Engine(self._main.engine.device, beside=self._main.engine))
        try:
            if isinstance(source, ReferencePicture):
                own = source_size(source.document, other.engine.settings()) or size
                is_alike = math.isclose(own[0] / own[1], size[0] / size[1], rel_tol=_SAME_SHAPE)
                fitted = size if is_alike else _size_for(replace(request, fills_box=False), own)
                other.load(source.document, request, fitted, ())
            else:
                other.load(source, request, size, request.view.ports)
        except FrameloomError as error:
            findings.append(f"A cannot be drawn: {str(error).splitlines()[0]}")
            other.engine.last_frame = None  # so that no query is answered from an earlier side A
            return []
        return [other]

    def _pictures(
        self, request: Request, sides: list[Side], findings: list[str]
    ) -> tuple[list[Readback | Pixels], Range]:
        """Returns the pictures and the view's value range. It waits only for those that the CPU has to work on."""
        view, other = request.view, request.other
        first, shown_range = self._main.picture(view, findings)
        pictures: list[Readback | Pixels] = [
            self._with_nan_overlay(first.result(), findings) if view.overlay == "NaN" else first,
            *(side.picture(view, [])[0] for side in sides[1:]),
        ]
        if other and isinstance(other.source, Socket):
            pictures.append(self._main.picture(replace(view, source=other.source, range=None), findings, "other")[0])
        if other and other.gain and len(pictures) == 2:
            arrays = (each if isinstance(each, np.ndarray) else each.result() for each in pictures)
            pictures = [_difference(*arrays, gain=other.gain, findings=findings)]
        return pictures, shown_range

    def _with_nan_overlay(self, picture: Pixels, findings: list[str]) -> Pixels:
        """Paints the pixels that hold NaN or infinity, and adds the ports that first produced them to `findings`."""
        report = self._main.inspector.nan_report()
        if report.where.shape == picture.shape[:2]:
            picture[report.where] = (*bytes.fromhex(NAN_COLOR[1][1:]), 255)
        findings += [
            f"NaN or infinity first made by {port}, in {pixels:,} pixels." for port, pixels in report.ports[:3]
        ]
        findings += [] if report.ports else ["No port holds NaN or infinity."]
        return picture


def _find_in_scene(engine: Engine, query: Query) -> object:
    """Answers a query about the scene's objects and materials."""
    match query.topic:
        case "pick":
            return pick(engine, *query.about)
        case "outline":
            return outline(engine, query.about)
        case "inherited":
            return query.about, inherited_values(engine, *query.about)
        case "silhouette":
            return query.about, silhouette(engine, query.about[0].object, query.about[0].material)
        case "extent":
            return query.about, extent_named(engine, query.about.object, query.about.material)
    raise ValueError(f"There is no topic {query.topic}.")


def _difference(first: Pixels, second: Pixels, *, gain: float, findings: list[str]) -> Pixels:
    """Returns the pictures' absolute difference times `gain`, and adds its mean and maximum to `findings`."""
    if first.shape != second.shape:
        findings.append("A and B differ in size, so they cannot be subtracted.")
        return first
    steps = np.maximum(first, second) - np.minimum(first, second)
    colors = steps[..., :3]
    findings.append(f"They differ by {colors.mean():.2f} of 255 on average, and by {colors.max()} at most.")
    amplified: Pixels = np.minimum(np.arange(256) * gain, 255).astype(np.uint8)[steps]
    amplified[..., 3] = 255
    return amplified


def _size_for(request: Request, plate: Size | None) -> Size:
    """Returns the resolution to render at.

    A plate is never enlarged, so that where it fits, the viewport shows exactly the pixels of a final render.
    """
    width, height = request.box if request.fills_box else plate or DEFAULT_SIZE
    scale = min(request.box[0] / width, request.box[1] / height)
    scale = (min(scale, 1) if plate else scale) / request.divisor
    return max(round(width * scale), 1), max(round(height * scale), 1)
