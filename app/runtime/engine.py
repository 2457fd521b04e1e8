"""The engine, which joins the compiler to the executor. The API, the commands and the editor all draw through it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sized
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FrameloomError, warn
from ..gpu.device import Device, GpuEncoder, GpuView, describe, open_device
from ..gpu.timings import Timings
from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import DebugPasses, FrameBytes, Plan
from ..graph.compiler.plugin_faults import PLUGIN_ERRORS, blame_any_plugin
from ..graph.compiler.resolve import Graph, resolve
from ..graph.document.changes import same_structure
from ..graph.document.model import Document
from ..graph.nodes.depth_buffer import PROJECTION
from ..graph.nodes.node import PLUGINS, Scaler
from ..graph.nodes.ports import COLOR, Kind, Socket
from ..graph.nodes.settings import Settings
from ..graph.nodes.sizes import Size
from ..graph.nodes.traits import Role
from ..media.plate import MAX_PIXELS
from ..progress import tell
from .autotune import TRIAL_PORT, TRIAL_SIZE, compute_is_faster
from .holding import Holder
from .loaded_plan import LoadedPlan
from .resolution import ResolutionController
from .temporal import Accumulation, AccumulationMode
from .unconfirmed import Unconfirmed
from .variants import Variants

if TYPE_CHECKING:
    from ..gpu.program import Externals

DEFAULT_SIZE = (1920, 1080)

_HISTORY_GAP = 0.25  # seconds; a longer step in time is a cut


def check_size(size: Size, max_side: int) -> Size:
    """Returns a picture's size as plain ints. Raises FrameloomError if it is no size, or is over a limit."""
    is_pair = isinstance(size, Sized) and len(size) == 2
    if not (is_pair and all(isinstance(side, int | np.integer) and side > 0 for side in size)):
        raise FrameloomError(f"a size is two whole numbers above 0, not {size}.")
    width, height = int(size[0]), int(size[1])
    if max(width, height) > max_side:
        raise FrameloomError(f"{width}x{height} is over this adapter's limit of {max_side} pixels a side.")
    if width * height > MAX_PIXELS:
        raise FrameloomError(f"{width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels.")
    return width, height


@dataclass(frozen=True)
class LastFrame:
    """The frame that an engine drew last, whose textures are still on the GPU."""

    loaded: LoadedPlan
    graph: Graph
    frame: GraphFrame
    values: FrameBytes

    @property
    def plan(self) -> Plan:
        return self.loaded.plan


class Engine:
    """Loads a document and draws its frames, compiling again only where an edit needs that."""

    def __init__(self, device: Device, beside: Engine | None = None, *, timed: bool = True) -> None:
        """Makes an engine on a device. It shares the pipeline cache of the engine `beside`, if one is given."""
        from ..gpu.executor import Executor  # it loads wgpu's native library, which the window's process never needs

        self.device = device
        self.adapter = describe(device)
        self.executor: Executor = Executor(device, beside.executor if beside else None, timed=timed)
        self.last_frame: LastFrame | None = None
        self._loaded: tuple[Document, Settings, Graph] | None = None
        self._variants = Variants(self.executor)
        self._accumulation = Accumulation()
        self._unconfirmed = Unconfirmed(self.executor)
        self._holder: Holder | None = None
        self._resolution = ResolutionController()
        self._warned: set[str] = set()

    def settings(self, **choices: Any) -> Settings:
        """Compile settings with this adapter's limits and features, and these further `choices`."""
        adapter = self.adapter
        return Settings(
            max_texture_side=adapter.max_texture_side,
            max_storage_textures=adapter.max_storage_textures,
            filters_float32=adapter.filters_float32,
            samples_blocks=adapter.samples_blocks,
            is_cpu=adapter.is_cpu,
            is_vulkan=adapter.is_vulkan,
            max_buffer_bytes=adapter.max_buffer_bytes,
            rasterises_in_compute=adapter.rasterises_in_compute,
            **choices,
        )

    def load(self, document: Document, settings: Settings, *, reread: bool = False) -> None:
        """Makes a document the one that is drawn. If that fails, the previous document stays loaded.

        The document is compiled unless only its values have changed. `reread` compiles it anyway, for when a file that
        it names has changed.
        """
        try:
            self._load(document, settings, reread)
        except PLUGIN_ERRORS as error:
            blame_any_plugin(error, {node_id: entry.node for node_id, entry in document.nodes.items()})
            raise

    def _load(self, document: Document, settings: Settings, reread: bool) -> None:
        loaded = self._loaded if self._loaded and self._loaded[1] == settings and not reread else None
        if loaded and loaded[0] is document:
            return
        time = self.last_frame.frame.time if self.last_frame else document.time
        if loaded and same_structure(loaded[0], document, loaded[2].depends_on):
            graph = loaded[2].edited(loaded[0], document).at(time)
            compiles = not self._suits(graph, time, timed=False)
        else:
            graph, compiles = resolve(document, settings).at(time), True
        if compiles:
            self._compile(
                graph, replace(settings, size=check_size(settings.size, settings.max_texture_side), time=time)
            )
        self._loaded = document, settings, graph
        self._issue_warnings()

    @property
    def plan(self) -> Plan:
        """The plan that runs at the nodes' present values."""
        assert self._loaded is not None
        return self._variants.for_graph(self._loaded[2]).plan

    @property
    def variants(self) -> Variants:
        """The loaded plans."""
        return self._variants

    @property
    def also(self) -> tuple[Socket, ...]:
        """The ports that are drawn besides the result, as `Settings.also` asked."""
        return self._loaded[1].also if self._loaded else ()

    @property
    def settled(self) -> bool:
        """Whether temporal passes have converged, so that drawing the last frame again would change nothing."""
        last = self.last_frame
        return last is not None and not last.frame.held and last.loaded.schedule.settled and self._accumulation.settled

    @property
    def missed_budget(self) -> tuple[str, ...]:
        """A warning of what stands in the way, while dynamic resolution misses its budget at its least scale."""
        last = self.last_frame
        return self._resolution.warnings(last.plan, last.graph.nodes) if last else ()

    def draw(
        self,
        time: float,
        seed: int,
        *,
        externals: Externals | None = None,
        projection: bytes | None = None,
        target: GpuView | None = None,
        encoder: GpuEncoder | None = None,
        everything: bool = False,
        mode: AccumulationMode = AccumulationMode.FLOW,
        started: float | None = None,
    ) -> int:
        """Submits the passes that are out of date, or `everything`, and returns how many there were.

        The result is also presented on `target`, if given. CPU time counts from `started`, a `perf_counter` reading.
        `projection` is the packed `PROJECTION` of a depth buffer among the `externals`. Given an `encoder`, the frame
        is recorded there, and not submitted.
        """
        assert self._loaded is not None
        try:
            started = started or perf_counter()
            return self._draw(time, seed, externals, projection, target, encoder, everything, mode, started)
        except PLUGIN_ERRORS as error:
            blame_any_plugin(error, self._loaded[2].nodes)
            raise

    def _draw(
        self,
        time: float,
        seed: int,
        externals: Externals | None,
        projection: bytes | None,
        target: GpuView | None,
        encoder: GpuEncoder | None,
        everything: bool,
        mode: AccumulationMode,
        started: float,
    ) -> int:
        assert self._loaded is not None
        document, settings, graph = self._loaded
        elapsed = self._elapsed(time)
        graph = graph.at(time)
        if not self._suits(graph, time, edited=bool(graph.keyed)):
            self._compile(graph, replace(settings, stream_time=self._variants.stream_time, time=time))
        self._loaded = document, settings, graph
        if not self._variants.for_graph(graph).streams_fit(time):
            self._compile(graph, replace(settings, stream_time=time, time=time))

        loaded = self._variants.for_graph(graph)
        frame = loaded.plan.frame(graph.nodes, time, seed=seed, first_number=document.first_frame, elapsed=elapsed)
        is_unsure = bool(encoder or self._unconfirmed)
        if is_unsure and self._unconfirmed.begin_frame(loaded.accumulated):
            self._accumulation, self._holder = Accumulation(), None
        accumulation, last, flows = self._accumulation, self.last_frame, mode is AccumulationMode.FLOW
        holder = self._holder_for(loaded)
        try:
            if holder and last and flows and not everything and holder.try_to_hold(frame, accumulation):
                values = accumulation.values_while_held(loaded.history, frame, holder.live_data, last.values)
            else:
                frame.scale = self._scale_for(frame, loaded.plan, self._resolution if flows else None)
                loaded.program.set_viewport(frame.viewport)
                values = accumulation.values_for(loaded.history, frame, mode, everything)
            if projection:
                values = {**values, PROJECTION: projection}
            idle = loaded.plan.idle_passes(frame)
            self.executor.stream(loaded.program, values, time, encoder)
            count = loaded.run(
                self.executor,
                values,
                idle,
                frame=frame,
                externals=externals,
                target=target,
                encoder=encoder,
                everything=everything,
                started=started,
            )
        except BaseException:
            self._accumulation = Accumulation()  # it has counted on a frame that was never drawn
            self._holder = None
            raise
        if is_unsure:
            self._unconfirmed.end_frame(loaded.accumulated, is_recorded=encoder is not None)
        if holder:
            holder.drew(frame, values)
        self.last_frame = LastFrame(loaded, graph, frame, values)
        self._issue_warnings()
        return count

    def would_draw(self, time: float, seed: int) -> bool:
        """Whether `draw` would run any pass. It changes nothing."""
        assert self._loaded is not None
        document, graph = self._loaded[0], self._loaded[2].at(time)
        loaded = self._variants.for_graph(graph)
        last = self.last_frame
        if last is None or last.frame.held or loaded is not last.loaded or not self._suits(graph, time):
            return True
        plan, elapsed = loaded.plan, self._elapsed(time)
        frame = plan.frame(graph.nodes, time, seed=seed, first_number=document.first_frame, elapsed=elapsed)
        frame.scale = self._scale_for(frame, plan, copy(self._resolution))
        values = copy(self._accumulation).values_for(loaded.history, frame, AccumulationMode.FLOW, everything=False)
        contents, serial = self.executor.pool.contents, self.executor.submits + 1
        return loaded.schedule.would_run(values, contents, serial, plan.idle_passes(frame))

    def draw_and_wait(
        self,
        time: float,
        seed: int,
        *,
        everything: bool,
        mode: AccumulationMode = AccumulationMode.FLOW,
        started: float | None = None,
    ) -> Timings | None:
        """Draws a frame and waits for the GPU. Returns its timings, or None if no pass had to run."""
        number = self.executor.submits
        self.draw(time, seed, everything=everything, mode=mode, started=started)
        self.executor.wait()
        return next((timings for timings in self.executor.take_timings() if timings.frame == number), None)

    def settle(self, time: float, seed: int, *, follows: bool = False) -> None:
        """Draws from a cut until temporal passes have converged, so the image depends on no earlier frame.

        If this frame `follows` the last one in a clip, a node that reads its own last result still finds it.
        """
        self.last_frame = None
        if follows:
            self._accumulation.continue_feedback()
        while not self.settled:
            self.draw(time, seed, mode=AccumulationMode.REFINE)
            if frames := self.plan.frames or self.plan.samples:
                self.executor.wait()  # else thousands would queue, and nothing could stop them
                tell("Tracing", frames - self._accumulation.to_come - 1, frames)

    def read(self) -> NDArray[Any]:
        """Reads back the last frame's result, in its texture's own format."""
        if self.last_frame is None:
            raise FrameloomError("there is no frame to read yet: submit one first.")
        self.check_submitted()
        return self.executor.read(self.last_frame.loaded.program)

    def check_submitted(self) -> None:
        """Raises FrameloomError if the last frame is in a product's encoder that has not been submitted."""
        if self.executor.awaits_product():
            raise FrameloomError("the last frame was recorded into an encoder: submit that to the queue first.")

    def start_reading(self) -> Callable[[], NDArray[Any]]:
        """Starts to read back the last frame, and returns a function that waits for the pixels.

        The next frame can be drawn before that function is called.
        """
        assert self.last_frame is not None
        return self.executor.start_reading(self.last_frame.loaded.program)

    def examine(self, debug: DebugPasses, values: FrameBytes) -> NDArray[Any]:
        """Runs passes that read the last frame's textures and uniforms, untimed, and waits for their result."""
        return self.executor.examine(debug, {**(self.last_frame.values if self.last_frame else {}), **values})

    def close_files(self) -> None:
        """Lets go of the plate, which Windows locks while it is open. Drawing opens it again."""
        self._variants.close_files()

    def close(self) -> None:
        """Waits for the GPU, and lets go of its memory, of files and of threads. Nothing can be drawn afterwards."""
        self.close_files()
        self._loaded = self.last_frame = self._holder = None
        self._variants, self._accumulation = Variants(self.executor), Accumulation()
        self.executor.close()

    def forget_finish(self) -> None:
        """Marks every pass after the input node as out of date, so that the next frame runs and times them."""
        assert self._loaded is not None
        document, plan = self._loaded[0], self.plan
        before = document.upstream(document.ids_of(Role.INPUT))
        finish = (step for step in plan.passes if not before.issuperset(step.nodes))
        self.executor.pool.forget({plan.aliases[texture] for step in finish for texture in step.writes})

    def result_kind(self) -> Kind:
        """The kind of the port that is shown, which is colour for the output node."""
        assert self._loaded is not None
        graph = self._loaded[2]
        return graph.nodes[graph.result.node].outputs[graph.result.port].kind if graph.result.port else COLOR

    def _suits(self, graph: Graph, time: float, *, edited: bool = True, timed: bool = True) -> bool:
        """Whether the loaded plans pass their guards: those on values if `edited`, and those on the time if `timed`."""
        plan = self._variants.whole
        guards = [guard for guard in plan.guards if (timed if guard.every_frame else edited)]
        return not guards or plan.frame(graph.nodes, time).passes(guards)

    def _holder_for(self, loaded: LoadedPlan) -> Holder | None:
        """The holder of a plan that can hold frames. It starts afresh whenever another plan has run in between."""
        if not (self._holder and self._holder.plan is loaded.plan):
            plan = loaded.plan
            self._holder = Holder(plan, plan.hold, loaded.history.samples) if plan.hold else None
        return self._holder

    def _elapsed(self, time: float) -> float | None:
        """The seconds since the last frame, or None if the step to this time is a cut."""
        elapsed = time - self.last_frame.frame.time if self.last_frame else -1
        return elapsed if 0 <= elapsed <= _HISTORY_GAP else None

    def _scale_for(self, frame: GraphFrame, plan: Plan, controller: ResolutionController | None) -> float:
        node = frame.nodes.get(plan.scaler or "")
        if not isinstance(node, Scaler):
            return 1
        if controller is None:
            return node.scale
        return controller.scale_for(node, self.executor.latest_timings(), self.executor.submits, len(plan.passes))

    def _compile(self, graph: Graph, settings: Settings) -> None:
        self._variants.load(graph, settings, self._compute_is_faster)
        if not self._variants.keeps_history(self._accumulation.identity):
            self._accumulation = Accumulation()
        self._unconfirmed.retain()
        self.last_frame = None

    def _compute_is_faster(self) -> bool:
        return compute_is_faster(self.adapter.identity, self._time_trial)

    def _time_trial(self, document: Document) -> float:
        """The seconds that the best of a few frames of an autotuning trial takes."""
        engine = Engine(self.device, beside=self)
        engine.load(document, engine.settings(size=TRIAL_SIZE, port=TRIAL_PORT))
        if engine._variants.compute_refusal:
            return math.inf
        times = []
        for _ in range(4):
            started = perf_counter()
            timings = engine.draw_and_wait(document.time, 0, everything=True)
            times.append(ms / 1000 if (ms := timings and timings.at_full_speed().gpu_ms) else perf_counter() - started)
        return min(times)

    def _issue_warnings(self) -> None:
        for message in (*self._variants.whole.hints.warnings, *self.missed_budget):
            if message not in self._warned:
                self._warned.add(message)
                warn(message)


def worker_engine(adapter: str | None) -> Engine:
    """Returns a new engine for one part of a cluster job. It reuses the pipelines that earlier parts compiled."""
    PLUGINS.refresh()  # a worker outlives the job, and so the version of a plug-in that it started with
    device = open_device(adapter)
    return Engine(device, beside=_first_engine(device), timed=False)


@cache
def _first_engine(device: Device) -> Engine:
    return Engine(device, timed=False)
