"""The uniforms of the views that geometry is rasterised from, as shaders/raster/views.wgsl reads them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...graph.nodes.contracts.scene import raster_views_struct
from ...graph.nodes.frame import PerFrame
from ...graph.nodes.resources import UniformBlock
from ...sdk import Builder, Frame, RasterView

RasterViews = PerFrame[Sequence[RasterView]]


def raster_views_block(passes: Builder, count: int, views: RasterViews) -> UniformBlock:
    """Returns the uniform block `u.raster_views`, for the `count` views that `views(node, frame)` gives."""

    def fill(node: Any, frame: Frame) -> dict[str, Any]:
        found = views(node, frame)
        positions = [number for view in found for number in (*view.position, 0)]
        return {"matrices": np.array([view.matrix for view in found]), "positions": positions, "last": count - 1}

    return passes.uniform(raster_views_struct(count), fill)
