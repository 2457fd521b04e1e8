"""Filters that follow a picture's edges, after Kyprianidis and Döllner 2008: its flow, and its abstraction."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from ....sdk import Builder, Image, Rows, Struct, Texture
from ..filters import Filters

ROWS = 1080
_FLOW = "post/stylize/flow"
_FLOW_ROWS = Rows(540)
_BROAD_ROWS = Rows(90)
_FLOW_SIGMA = 4.0  # pixels at 1080p
_PAINT_ROWS = Rows(720)
# The passes of the bilateral filter, by turns across the flow and along it: each one's standard deviation in pixels at
# 1080p, and in Oklab. The last is nearly a plain blur, which smooths the outlines of the tones.
_BILATERAL = (3.0, 0.05), (4.0, 0.07), (14.0, 0.03), (14.0, 0.04), (4.0, 0.03), (4.0, 0.12)
_STEP = Struct("BilateralStep", is_along="u32", sigma="f32", spread="f32")


@dataclass(frozen=True)
class Structure:
    """A picture in Oklab, and its smoothed structure tensor as shaders/post/stylize/flow.wgsl stores it."""

    lab: Texture
    flow: Texture


def structure_of(passes: Builder, picture: Image, rows: int = ROWS) -> Structure:
    """Converts a picture to Oklab at no more than `rows`, and finds the flow of its colours."""
    filters = Filters(passes, _FLOW)
    lab = filters.reduced_color("oklab", picture, rows, "displayable_oklab(color.rgb)")
    return Structure(
        lab, _smoothed(passes, filters.computed("tensor", _FLOW_ROWS, "color_tensor(lab, pixel)", lab=lab))
    )


def geometry_flow(passes: Builder, depth: Image, normal: Image) -> Texture:
    """Returns the smoothed structure tensor of a scene's silhouettes and creases."""
    passes, value = passes.part("geometry"), "geometry_tensor(depth, normal, pixel)"
    return _smoothed(passes, Filters(passes, _FLOW).computed("tensor", _FLOW_ROWS, value, depth=depth, normal=normal))


def brush_flow(passes: Builder, structure: Structure) -> Texture:
    """Returns an orientation for every pixel. One with no edge of its own takes that of the broad shapes around it."""
    filters = Filters(passes.part("broad"), _FLOW)
    lab = filters.reduced("oklab", structure.lab, _BROAD_ROWS.rows)
    broad = filters.blurred(filters.computed("tensor", _BROAD_ROWS, "color_tensor(lab, pixel)", lab=lab), "30.0")
    value = "brush_orientation(fine, broad, pixel)"
    return Filters(passes, "post/stylize/strokes").computed("flow", _FLOW_ROWS, value, fine=structure.flow, broad=broad)


def abstracted(passes: Builder, structure: Structure) -> Texture:
    """Returns the picture in Oklab with its texture smoothed away and its edges kept, for post/stylize/paint.wgsl."""
    filters, lab = Filters(passes, "post/stylize/bilateral"), structure.lab
    for index, (sigma, spread) in enumerate(_BILATERAL):
        # As uniforms, these let all the passes share one pipeline.
        step = passes.uniform(_STEP, partial(_step_values, index % 2, sigma, spread), steady=True)
        value = "bilateral(lab, flow, pixel, u.step.is_along != 0u, u.step.sigma, u.step.spread)"
        lab = filters.computed(f"bilateral {index + 1}", _PAINT_ROWS, value, step=step, lab=lab, flow=structure.flow)
    return lab


def _step_values(is_along: int, sigma: float, spread: float, *_: object) -> dict[str, float]:
    return {"is_along": is_along, "sigma": sigma, "spread": spread}


def _smoothed(passes: Builder, tensor: Texture) -> Texture:
    # A small picture still needs a few texels of smoothing.
    sigma = f"max({_FLOW_SIGMA}, 1620.0 / f32(textureDimensions(source).y))"
    return Filters(passes, _FLOW).blurred(tensor, sigma)
