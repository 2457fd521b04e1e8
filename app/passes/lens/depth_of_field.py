from __future__ import annotations

from collections.abc import Sequence

from ...graph.builder import Argument, Builder
from ...graph.node import PixelNode
from ...graph.params import param
from ...graph.ports import DEPTH, Input
from ..filters import Filters

_ROWS = 540


class DepthOfField(PixelNode, type="depth_of_field"):
    """Blurs what is nearer or further than the focus into discs. Without depth, the middle is what is in focus."""

    depth = Input(DEPTH, optional=True)

    focus: float = param(2.0, range=(0.01, 100_000), slider=(0.2, 10), unit="m", doc="The distance that is sharp.")
    aperture: float = param(
        16.0, range=(0, 64), slider=(0, 40), unit="px", doc="The radius of blur at infinity, and the most anywhere."
    )

    def is_identity(self) -> bool:
        return self.aperture == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        filters, source, depth = (
            Filters(passes, self.shader_name()),
            passes.image(self.color),
            passes.optional_image(self.depth),
        )
        arguments = depth or source, "true" if depth else "false"
        with_circle = f"vec4f(color.rgb, depth_of_field_circle(uv, u.params, depth, {arguments[1]}))"
        small = filters.reduced("circles", source, _ROWS, with_circle, depth=arguments[0])
        discs = filters.computed("discs", small.size, "depth_of_field_discs(small, pixel, u.params)", small=small)
        return [discs, *arguments]
