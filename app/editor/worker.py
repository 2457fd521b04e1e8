"""The render process. It answers one request at a time, until the editor goes away."""

from __future__ import annotations

import os
import signal
from contextlib import suppress
from dataclasses import replace
from multiprocessing.shared_memory import SharedMemory
from time import perf_counter
from typing import Any

import numpy as np

from ..engine import DEFAULT_SIZE, Engine, source_size
from ..errors import FrameloomError
from ..gpu.device import open_device
from ..graph.accumulation import Pace
from ..graph.faults import Fault, PresetError
from ..graph.plan import Raster
from ..graph.resources import Size
from ..progress import listening
from .messages import Drawn, Progress, Ready, Refused, Request

_PROGRESS_SECONDS = 0.1
_SETTLING_SECONDS = 0.06  # a GPU has a still picture's samples within this, so the rough first ones are never shown


def serve(connection: Any, adapter: str | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the editor, which then ends this
    if hasattr(os, "nice"):
        os.nice(10)  # the CPU adapter takes every core, and the window must come first
    with suppress(EOFError, OSError):
        try:
            worker = Worker(Engine(open_device(adapter)))
        except FrameloomError as error:
            connection.send(Refused((Fault(str(error)),)))
            return
        connection.send(Ready(worker.engine.adapter))
        while True:
            request = connection.recv()
            with listening(lambda *step: connection.send(Progress(*step)), _PROGRESS_SECONDS):
                answer = worker.answer(*request)
            connection.send(answer)


class Worker:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._memory: SharedMemory | None = None
        self._warm: set[str] = set()  # shaders that have run; some drivers finish compiling one on its first run

    def answer(self, request: Request, memory_name: str) -> Drawn | Refused:
        try:
            return self._draw(request, memory_name)
        except PresetError as error:
            return Refused(error.faults)
        except FrameloomError as error:
            return Refused((Fault(str(error)),))

    def _draw(self, request: Request, memory_name: str) -> Drawn:
        engine, document = self.engine, request.document
        size = _size_for(request, source_size(document, engine.settings()))
        engine.load(document, replace(engine.settings(), size=size), reread=request.reread)
        started = perf_counter()
        timings = engine.draw_and_wait(request.time, document.seed, everything=request.everything, pace=request.pace)
        seconds = perf_counter() - started
        names = {step.name for step in timings.passes} if timings else set()
        ran = [step for step in engine.plan.passes if step.name in names]
        drew_scene = any(isinstance(step.work, Raster) for step in ran)
        if (drew_scene or engine.plan.frames) and request.pace is not Pace.FLOW:
            while not engine.settled and perf_counter() < started + _SETTLING_SECONDS:
                engine.draw_and_wait(request.time, document.seed, everything=False, pace=Pace.REFINE)
        self._share(engine.read(), memory_name)

        cold = {step.shader.source.text for step in ran} - self._warm
        self._warm |= cold
        camera, lens = engine.camera_id(), engine.lens()
        return Drawn(
            size=size,
            timings=None if cold else timings,
            passes=tuple((step.name, step.nodes) for step in engine.plan.passes),
            seconds=seconds,
            drew_scene=drew_scene,
            settled=engine.settled,
            camera=(camera, lens.viewpoint) if camera is not None and lens else None,
            warnings=engine.plan.warnings,
            picked=engine.pick(*request.pick) if request.pick else None,
            states=engine.plan.states,
        )

    def _share(self, pixels: np.ndarray[Any, Any], memory_name: str) -> None:
        if self._memory is None or self._memory.name != memory_name:
            self._memory = SharedMemory(memory_name)
        np.ndarray(pixels.shape, np.uint8, self._memory.buf)[:] = pixels


def _size_for(request: Request, plate: Size | None) -> Size:
    """A plate is never enlarged, so that where it fits, the viewport shows the very pixels of a render."""
    width, height = request.box if request.fills_box else plate or DEFAULT_SIZE
    scale = min(request.box[0] / width, request.box[1] / height)
    scale = (min(scale, 1) if plate else scale) / request.divisor
    return max(round(width * scale), 1), max(round(height * scale), 1)
