"""The views that geometry is drawn from, as shaders/geometry/eyes.wgsl reads them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...graph.builder import Builder
from ...graph.frame import Frame
from ...graph.resources import Block
from ...scene.model import Floats, Vec3
from ...wgsl.layout import Struct


class Eye(NamedTuple):
    matrix: Floats  # from places relative to `position`, to clip space with reversed Z
    position: Vec3 = (0, 0, 0)


Eyes = Callable[[Any, Frame], Sequence[Eye]]  # of a node in a frame


def eyes_block(passes: Builder, count: int, eyes: Eyes) -> Block:
    def fill(node: Any, frame: Frame) -> dict[str, Any]:
        found = eyes(node, frame)
        positions = [number for eye in found for number in (*eye.position, 0)]
        return {"matrices": np.array([eye.matrix for eye in found]), "positions": positions, "last": count - 1}

    return passes.uniform(
        Struct("Eyes", matrices=f"array<mat4x4f, {count}>", positions=f"array<vec4f, {count}>", last="u32"), fill
    )
