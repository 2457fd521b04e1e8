"""Runs plans on a device. A frame is one uniform upload, a replay of prebuilt commands and one submit.

A frame may instead be recorded into a product's own command encoder, which the product submits later, or never.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any, cast

import wgpu
from numpy.typing import NDArray

from ..graph.compiler.plan import DebugPasses, FrameBytes, Plan
from ..graph.nodes.resources import Buffer, StaticTexture, Stream, Texture
from ..interrupts import deferring_interrupts
from ..progress import listening
from . import backend
from .backend import Step, replay_joined
from .device import TIMESTAMPS, explaining
from .pipelines import Pipelines
from .pool import Pool
from .presenter import Presenter
from .program import Commands, Externals, Program, resources_of
from .readback import Readback, Reader
from .receipts import SLOTS, Receipts, receipt_of
from .timestamps import TimedFrame, Timer
from .timings import NO_TIMESTAMPS, PassLabel, PassTiming, Timings

_TIMINGS_KEPT = 1024
_WAIT_FOR_QUERIES = 0.001  # seconds that a frame waits for finished frames to release their timestamp queries
_DROPPED = "the frame's command encoder was not submitted"
_UNCHECKED = "too many frames were recorded before their times were asked for"


class Executor:
    """Holds the GPU objects of the loaded plans, submits their passes, and reads back results and timings."""

    def __init__(self, device: wgpu.GPUDevice, beside: Executor | None = None, *, timed: bool = True) -> None:
        """Makes an executor on a device. It shares the pipeline cache of the executor `beside`, if one is given."""
        self.pool = Pool(device)
        self.programs: list[Program] = []
        self.last_run: Sequence[int] = ()  # the indices of the passes that the last frame ran
        self._device = device
        self._pipelines: Pipelines = beside._pipelines if beside else Pipelines(device)
        self._debug_passes: dict[str, tuple[DebugPasses, Commands, Reader]] = {}  # by topic
        self._reader, self._probe = Reader(device), Reader(device)
        self._presenter: Presenter = Presenter(device, beside._presenter if beside else None)
        self._timer = Timer(device) if timed and TIMESTAMPS in device.features else None
        self._timings: deque[TimedFrame | Timings] = deque(maxlen=_TIMINGS_KEPT)
        self._latest: TimedFrame | None = None
        self._submits = 0
        self._read_through = 0  # the number of submits that a read has waited for
        self._last_was_timed = False
        self._receipts: Receipts | None = None  # made for the first recorded frame
        self._outcomes: deque[tuple[int, bool]] = deque(maxlen=SLOTS)
        self._last_submitted = -1  # the number of the last frame that was not recorded for a product

    def load(self, plans: Sequence[Plan]) -> None:
        """Replaces `programs` with one for each plan. If any cannot be built, the previous programs stay."""
        self.pool.partners = {a: b for plan in plans for pair in plan.swaps.items() for a, b in (pair, pair[::-1])}
        try:
            self.programs = [Program(plan, self._device, self.pool, self._pipelines) for plan in plans]
            self._presenter.set_sources([program.result_view for program in self.programs])
        finally:
            self._debug_passes = {}
            self._free_unused()

    def run(
        self,
        program: Program,
        running: Sequence[int],
        values: FrameBytes,
        externals: Externals,
        target: wgpu.GPUTextureView | None,
        started: float,
        encoder: wgpu.GPUCommandEncoder | None = None,
    ) -> None:
        """Submits the program's passes that have these indices, and presents its result on any `target`.

        Given an `encoder`, it records all that there instead. CPU time counts from `started`, a `perf_counter` reading.
        """
        self._submits, self.last_run = self._submits + 1, running
        if not (running or target):
            return
        if encoder:
            with explaining("record into this encoder"):
                self._record(program, running, values, externals, target, started, encoder)
        else:
            program.upload(values)
            with explaining("draw this frame"), deferring_interrupts():  # once, for the several calls that need it
                self._submit(program, running, externals, target, started)

    def check_recorded(self, wait: bool = False, patience: float = 0) -> None:
        """Starts to find out which recorded frames have run. It waits for the answer, or for `patience` seconds."""
        if receipts := self._receipts:
            self._take_receipts(wait)
            receipts.start_checking(self._last_submitted)
            self._take_receipts(wait, patience)

    def take_outcomes(self) -> list[tuple[int, bool]]:
        """Returns each recorded frame that has been decided since the last call: its number, and whether it ran."""
        self._take_receipts()
        taken = list(self._outcomes)
        self._outcomes.clear()
        return taken

    def awaits_product(self) -> bool:
        """Waits for the GPU if the last frame was recorded, and returns whether the product has yet to submit it."""
        if not (self._receipts and self._receipts.pending and self._receipts.pending[-1] > self._last_submitted):
            return False
        self.check_recorded(wait=True)
        return bool(self._receipts.pending)

    @property
    def submits(self) -> int:
        """The number of calls of `run` so far, which is also the number that the next frame's timings will have."""
        return self._submits

    @property
    def pipelines(self) -> Pipelines:
        """The pipeline cache, for building pipelines ahead of the plans that need them."""
        return self._pipelines

    def read(self, program: Program) -> NDArray[Any]:
        """Waits for a program's result, and returns its pixels in the texture's own format."""
        pixels = self._reader.read(program.result)
        self._read_through = self._submits
        return pixels

    def start_reading(self, program: Program) -> Callable[[], NDArray[Any]]:
        """Starts to read back a program's result, and returns a function that waits for the pixels."""
        return self.readback(program).result

    def readback(self, program: Program) -> Readback:
        """Starts to read back a program's result. Later frames can be submitted before it is taken."""
        return self._reader.start(program.result)

    def stream(
        self, program: Program, values: FrameBytes, time: float, encoder: wgpu.GPUCommandEncoder | None = None
    ) -> None:
        """Uploads the texels that the program's streamed textures have at this time, unless they already hold them.

        Given an `encoder`, the upload is recorded there.
        """
        for stream in program.streams:
            for texture in (texture for texture in program.streamed if texture.stream is stream):
                with explaining("hold this frame"):
                    if encoder:
                        self.pool.update_through(encoder, texture, _texels_of(stream, texture, time))
                    else:
                        self.pool.update(texture, values[stream], partial(_texels_of, stream, texture, time))

    def examine(self, debug: DebugPasses, values: FrameBytes) -> NDArray[Any]:
        """Runs debug passes, untimed, and waits for their result."""
        return self.start_examining(debug, values).result()

    def start_examining(self, debug: DebugPasses, values: FrameBytes) -> Readback:
        """Submits debug passes, untimed, and starts to read their result. Their GPU objects are cached by topic."""
        if debug.topic not in self._debug_passes or self._debug_passes[debug.topic][0] is not debug:
            with listening(lambda *_: None, math.inf):  # building it is no progress of the frame's
                commands = Commands(debug, self._device, self.pool, self._pipelines)
            self._debug_passes[debug.topic] = debug, commands, Reader(self._device)
            self._free_unused()
        _, commands, reader = self._debug_passes[debug.topic]
        result = debug.result
        commands.upload(values)
        with explaining(f"draw the {debug.topic}"):
            encoder = self._device.create_command_encoder()
            if isinstance(result, Buffer):
                encoder.clear_buffer(self.pool.scratch(result))
            replay_joined(encoder, [command.step({}) for command in commands.commands], None)
            backend.submit(self._device.queue, encoder)
        if isinstance(result, Buffer):
            return reader.start_buffer(self.pool.scratch(result))
        return reader.start(self.pool.texture(result))

    def read_texel(self, texture: Texture, x: int, y: int) -> NDArray[Any]:
        """Reads back one texel of a texture, which must not be aliased."""
        texel: NDArray[Any] = self._probe.read(self.pool.texture(texture), (x, y, 1, 1))[0, 0]
        return texel

    def wait(self) -> None:
        """Blocks until the GPU has finished every submitted frame."""
        self.check_recorded(wait=True)
        self._collect(wait=True)
        if not self._last_was_timed:
            backend.wait_until_idle(self._device)

    def close(self) -> None:
        """Waits for the GPU, and lets go of the loaded plans, their memory and the threads. Timings can still be taken.

        Nothing is destroyed, so a frame that a product has recorded can still be submitted.
        """
        self.wait()
        while self._timer and (number := self._timer.oldest_recorded) is not None:
            self._give_up(number, _DROPPED)
        self._pipelines.end_threads()
        self.load([])
        backend.wait_until_idle(self._device)  # wgpu frees memory when it is next polled

    def calibrate(self, may_go_on: Callable[[], bool] = lambda: True) -> None:
        """Keeps the GPU busy to find the full speed that `Timings.slowdown` refers to, unless that is known.

        It takes from half a second to two, once for a device, and stops early if `may_go_on` returns False.
        """
        if self._timer and self._timer.needs_calibration:
            self.wait()
            with explaining("time its reference pass"):
                self._timer.calibrate(may_go_on)

    def latest_timings(self, patience: float = 0) -> Timings | None:
        """Returns the newest GPU timings that have arrived, or None if there are none.

        If the GPU has finished every frame, this waits up to `patience` seconds for the last frame's timings.
        """
        self.check_recorded(patience=0 if self._latest else patience)
        self._collect(wait=self._read_through == self._submits, patience=patience)
        return self._latest.timings if self._latest else None

    def take_timings(self, hurry: bool = False) -> list[Timings]:
        """Returns the timings that have arrived since the last call.

        A frame's timings normally arrive through a later frame. Calls with `hurry` fetch them without one.
        """
        self.check_recorded()
        if hurry and self._timer:
            self._timer.hurry()
        self._collect()
        taken = [each.timings if isinstance(each, TimedFrame) else each for each in self._timings]
        self._timings.clear()
        return taken

    def _free_unused(self) -> None:
        """Releases the pool's resources that no loaded program or cached debug pass uses."""
        plans: list[Plan | DebugPasses] = [
            *(program.plan for program in self.programs),
            *(debug for debug, _, _ in self._debug_passes.values()),
        ]
        self.pool.retain({item for plan in plans for item in resources_of(plan)})

    def _submit(
        self,
        program: Program,
        running: Sequence[int],
        externals: Externals,
        target: wgpu.GPUTextureView | None,
        started: float,
    ) -> None:
        if self._timer and self._timer.why_not(len(running) + 1):
            self.check_recorded()
            self._collect(patience=_WAIT_FOR_QUERIES)
        encoder = self._device.create_command_encoder()
        for index in running:
            for pair in program.swaps[index]:
                self.pool.swap(*pair)
        passes, labels = self._steps(program, running, externals, target)
        missing = self._timer.why_not(len(passes)) if self._timer else NO_TIMESTAMPS
        timed = None if missing else self._timer
        if timed:
            timed.encode(encoder, passes)
        else:
            replay_joined(encoder, passes, None)
        backend.submit(self._device.queue, encoder)
        number = self._last_submitted = self._submits - 1
        self._last_was_timed = not missing
        if timed:
            timed.submitted(number, labels, started)
            self._collect(polls=False)  # now, while the GPU has work, rather than ahead of the submit
        else:
            self._timings.append(_untimed(number, labels, started, 1000 * (perf_counter() - started), missing))

    def _record(
        self,
        program: Program,
        running: Sequence[int],
        values: FrameBytes,
        externals: Externals,
        target: wgpu.GPUTextureView | None,
        started: float,
        encoder: wgpu.GPUCommandEncoder,
    ) -> None:
        """Records a frame that is right whatever else the encoder holds, and that harms no other if it is dropped."""
        number, timer, data = self._submits - 1, self._timer, program.packed(values)
        passes, labels = self._steps(program, running, externals, target)
        # The queue would write every frame's uniforms before the first ran, so each has a buffer to copy them from.
        usage = wgpu.BufferUsage.COPY_SRC | wgpu.BufferUsage.COPY_DST
        staging = self._device.create_buffer(size=len(data) + 4, usage=usage)
        backend.write_bytes(self._device.queue, staging, data + receipt_of(number))
        program.copy_from(encoder, staging, len(data))
        for index in running:
            for current, history in program.swaps[index]:  # a swap would outlast a frame that is dropped
                self.pool.copy(encoder, cast(Texture, current), cast(Texture, history))
        while timer and timer.why_not(len(passes)) and (oldest := timer.oldest_recorded) is not None:
            self._give_up(oldest, _UNCHECKED)
        missing = timer.why_not(len(passes)) if timer else NO_TIMESTAMPS
        if timer and not missing:
            timer.encode(encoder, passes, is_own=False)
            timer.recorded(number, labels, started)
        else:
            replay_joined(encoder, passes, None)
            self._timings.append(_untimed(number, labels, started, 1000 * (perf_counter() - started), missing))
        self._receipts = self._receipts or Receipts(self._device)
        self._receipts.write(encoder, number, staging, len(data))
        self._last_was_timed = False

    def _steps(
        self, program: Program, running: Sequence[int], externals: Externals, target: wgpu.GPUTextureView | None
    ) -> tuple[list[Step], list[PassLabel]]:
        passes = [program.commands[index].step(externals) for index in running]
        labels: list[PassLabel] = [(program.plan.passes[i].name, program.plan.passes[i].nodes) for i in running]
        if target:
            passes.append(self._presenter.step(program.result_view, target))
            labels.append(("present", program.plan.passes[-1].nodes[-1:]))
        return passes, labels

    def _take_receipts(self, wait: bool = False, patience: float = 0) -> None:
        receipts = self._receipts
        if not (receipts and receipts.mapping and (wait or backend.has_resolved(receipts.mapping, patience))):
            return
        for number, has_run in receipts.finish_checking().items():
            self._outcomes.append((number, has_run))
            if not has_run:
                self._give_up(number, _DROPPED)
            elif self._timer:
                self._timer.has_run(number)
        if self._timer:
            self._timer.hurry()  # a recorded frame cannot carry the work

    def _give_up(self, number: int, why: str) -> None:
        if self._timer and (frame := self._timer.give_up(number)):
            self._timings.append(_untimed(number, frame.labels, frame.started, frame.cpu_ms, why))

    def _collect(self, wait: bool = False, patience: float = 0, *, polls: bool = True) -> None:
        if self._timer and (arrived := self._timer.arrivals(wait, patience, polls=polls)):
            self._timings += arrived
            for frame in arrived:  # a recorded frame may arrive after a later one
                if self._latest is None or frame.number > self._latest.number:
                    self._latest = frame


def _untimed(number: int, labels: Sequence[PassLabel], started: float, cpu_ms: float, why: str) -> Timings:
    passes = tuple(PassTiming(*label, None, None) for label in labels)
    return Timings(number, None, cpu_ms, passes, why, started=started)


def _texels_of(stream: Stream, texture: StaticTexture, time: float) -> NDArray[Any]:
    return stream.source.texels_at(time)[texture.plane]
