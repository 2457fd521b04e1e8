"""Reads a frame's depth back at a low resolution, for the editor to warp its picture by."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..graph.compiler.bindings import make_shader
from ..graph.compiler.plan import DebugPasses, Pass, Plan
from ..graph.nodes.contracts.scene import CameraState
from ..graph.nodes.ports import DEPTH
from ..graph.nodes.resources import Texture, UniformBlock
from ..graph.nodes.sizes import Fixed, Screen, Size
from ..graph.nodes.work import Threads
from ..runtime.engine import Engine, LastFrame
from ..runtime.queries import camera_state, start_examining
from ..wgsl.layout import Struct

if TYPE_CHECKING:
    from ..gpu.readback import Readback

# What numpy can warp in a few milliseconds.
_MOST_PIXELS, _MOST_CELLS = 1280 * 720, 256 * 144
_CELLS = UniformBlock("Cells", "", lambda *_: {}, Struct("Cells", side="f32"))


def grid_for(size: Size) -> tuple[int, int]:
    """The divisor by which a picture of this size is reduced to be warped, and a cell's side in the reduced pixels."""
    divisor = math.ceil(math.sqrt(size[0] * size[1] / _MOST_PIXELS))
    return divisor, math.ceil(math.sqrt(size[0] * size[1] / _MOST_CELLS) / divisor)


@dataclass(frozen=True, eq=False)
class CoarseDepth:
    """The nearest depth in each cell of a picture's `grid_for`, and the camera that saw it."""

    metres: NDArray[np.float32]  # rows x columns
    camera: CameraState


@dataclass(frozen=True)
class PendingDepth:
    """A `CoarseDepth` that is on its way from the GPU."""

    readback: Readback
    camera: CameraState

    def result(self) -> CoarseDepth:
        return CoarseDepth(self.readback.result()[..., 0], self.camera)


class DepthReader:
    """Starts to read the depth of an engine's frames, which must be compiled without texture aliasing."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._built: tuple[Plan, DebugPasses | None] | None = None

    def start(self) -> PendingDepth | None:
        """Starts on the last frame. Returns None if that had no camera, or drew no depth."""
        last, camera = self._engine.last_frame, camera_state(self._engine)
        if last is None or camera is None:
            return None
        side = math.prod(grid_for(last.plan.size))
        if self._built is None or self._built[0] is not last.plan:
            self._built = last.plan, _passes_for(last, side)
        if (debug := self._built[1]) is None:
            return None
        return PendingDepth(start_examining(self._engine, debug, {_CELLS: _CELLS.struct.pack({"side": side})}), camera)


def _passes_for(last: LastFrame, side: int) -> DebugPasses | None:
    plan, nodes = last.plan, last.graph.nodes
    drawn = ((port, image) for port, image in plan.hints.images.items() if port.port and image in plan.aliases)
    depths = (image for port, image in drawn if nodes[port.node].outputs[port.port].kind is DEPTH)
    if (depth := next((image for image in depths if image.size == plan.size), None)) is None:
        return None
    result = Texture("coarse depth", "r32float", Screen(side).at(plan.size))
    shader = make_shader("inspection/coarse_depth", {"depth": depth, "cells": _CELLS}, {"result": result})
    return DebugPasses(result.name, (Pass(result.name, (), shader, Threads(result.size, Fixed(*result.size))),), result)
