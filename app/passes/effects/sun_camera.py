"""The sun as a camera, for the nodes that draw glass from it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...graph.nodes.contracts.scene import VIEW
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.uniforms import NO_JITTER
from ...sdk import Builder, CameraState, Frame, Function
from ..scene.views import raster_views_block

_NEVER_HIDDEN = Function("(texel: vec2u) -> f32", "return 3e38;")


def sun_camera(passes: Builder, view: Callable[[Any, Frame], CameraState]) -> Symbols:
    """Returns what `draw_glass_layer` needs of a camera, for the one that `view(node, frame)` gives."""
    return {
        "camera": passes.uniform(VIEW, lambda _, frame: frame.once(view).uniforms()),
        "raster_views": raster_views_block(passes, 1, lambda _, frame: frame.once(view).raster_views()),
        "jitter": NO_JITTER,
        "hidden_beyond": _NEVER_HIDDEN,
    }
