"""The passes that bend neon tubes along a picture's edges. See shaders/post/stylize/tubes.wgsl."""

from __future__ import annotations

from ....sdk import Builder, Image, Rows, Texture
from ..filters import Filters
from .flow import geometry_flow, structure_of

_ROWS = 540


def tubes(passes: Builder, picture: Image, depth: Image | None, normal: Image | None) -> list[Texture]:
    """Returns the distance field of the neon node's tubes, their colours, and their glow."""
    filters, size = Filters(passes, "post/stylize/tubes"), Rows(_ROWS)
    structure = structure_of(passes, picture, _ROWS)
    flow = geometry_flow(passes, depth, normal) if depth and normal else structure.flow
    edges = filters.computed("edges", size, "edge_strength(flow, pixel)", flow=flow)
    along = "vec4f(along_flow(edges, flow, pixel, 3.0), read_data(edges, pixel.uv).zw)"
    edges = filters.computed("edges along", size, along, edges=edges, flow=flow)
    ridges = filters.computed("ridges", size, "ridge_near(edges, pixel)", edges=edges)
    ridges = filters.computed("trace", size, "traced_ridge(ridges, flow, pixel)", ridges=ridges, flow=flow)
    ridges = filters.computed("smooth", size, "smoothed_ridge(ridges, pixel)", ridges=ridges)
    nearest = "nearest_ridge(ridges, pixel, vec2i(1, 0), u.params.thickness)"
    rows = filters.computed("distance x", size, nearest, ridges=ridges)
    field = filters.computed("distance y", size, "tube_field(rows, pixel, u.params.thickness)", rows=rows)

    gas = "tube_color(lab, pixel, u.params.tint, u.params.far_tint)"
    colors = filters.computed("colors", Rows(135), gas, lab=structure.lab)
    light = "tube_light(field, colors, pixel, u.params.thickness)"
    emitted = filters.computed("light", size, light, field=field, colors=colors)
    return [field, colors, Filters(passes.part("glow"), "lib/pixel").blurred(emitted, "3.0 + u.params.thickness")]
