"""Ink lines that follow the flow of a picture, or of its depth and normals."""

from __future__ import annotations

from dataclasses import dataclass

from ....graph.nodes.resources import UniformBlock
from ....sdk import Builder, Image, Rows, Struct, Texture
from ..filters import Filters
from .edges import EdgeNode
from .flow import ROWS, Structure, geometry_flow

_PEN = Struct("Pen", widths="vec2f", contrasts="vec2f", crease_angle="f32")


@dataclass(frozen=True)
class Pen:
    """The lines that a node draws. Each pair is for silhouettes, and then for creases."""

    widths: tuple[float, float]  # pixels at 1080p
    contrasts: tuple[float, float]  # without geometry: the step in Oklab above which an edge gets a line
    crease_angle: float  # with normals: the fold, in degrees, above which a crease gets a line


class InkNode(EdgeNode):
    """The base of the node types that draw ink lines."""

    def pen(self) -> Pen:
        """The lines to draw, at the node's present values."""
        raise NotImplementedError

    def lines(self, passes: Builder, structure: Structure) -> Texture:
        """Adds the passes that find the lines, and returns their field for `ink_at` in post/stylize/ink.wgsl."""
        depth, normal = passes.optional_image(self.depth), passes.optional_image(self.normal)
        pen = passes.uniform(_PEN, lambda node, _: vars(node.pen()))
        if depth and normal:
            return _contours(passes, depth, normal, pen)
        filters, lab, flow = Filters(passes, "post/stylize/fdog"), structure.lab, structure.flow
        across = f"fdog_across(lab, flow, depth, normal, {self.wired(passes)}, pixel, u.pen)"
        images = {"lab": lab, "flow": flow, "depth": depth or normal or lab, "normal": normal or lab}
        field = filters.computed("lines across", Rows(ROWS), across, pen=pen, **images)
        along = "fdog_along(field, flow, pixel, u.pen)"
        return filters.computed("lines along", Rows(ROWS), along, pen=pen, field=field, flow=flow)


def _contours(passes: Builder, depth: Image, normal: Image, pen: UniformBlock) -> Texture:
    """Finds the lines of silhouettes and creases, which ignore paint and shadows."""
    filters, flow = Filters(passes, "post/stylize/contours"), geometry_flow(passes, depth, normal)
    images = {"flow": flow, "crowding": filters.computed("crowding", Rows(135), "crowding_at(flow, pixel)", flow=flow)}
    across = "contours_across(depth, normal, flow, crowding, pixel, u.pen.widths, u.pen.crease_angle)"
    field = filters.computed("lines across", Rows(ROWS), across, pen=pen, depth=depth, normal=normal, **images)
    along = "contours_along(field, flow, crowding, pixel)"
    return filters.computed("lines along", Rows(ROWS), along, field=field, **images)
