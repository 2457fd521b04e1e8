from __future__ import annotations

from collections.abc import Sequence

from ....scene.model import Vec3
from ....sdk import Argument, Builder, Categories, PixelNode, color, param
from ..filters import Filters

_ROWS = 270


class Halation(
    PixelNode,
    type="halation",
    category=Categories.LENS,
    keywords=("red glow", "film glow", "highlight bleed", "film look"),
):
    """Film halation: the red glow around highlights, from light that reflects off the back of the film."""

    strength: float = param(
        0.3,
        range=(0, 8),
        slider=(0, 1),
        doc="The brightness of the glow, as a fraction of the light above the threshold.",
    )
    threshold: float = param(0.6, range=(0, 64), slider=(0, 3), doc="The linear level above which light causes a glow.")
    radius: float = param(
        20.0,
        range=(4, 200),
        slider=(4, 60),
        unit="px",
        doc="The radius of the glow, which is twice its Gaussian's standard deviation.",
    )
    tint: Vec3 = color("#ff5a26", label="Colour", doc="The colour of the glow.")

    def is_identity(self) -> bool:
        return self.strength == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        filters = Filters(passes, self.shader_name())
        bright = filters.reduced_color(
            "extract", passes.image(self.color), _ROWS, "halation_source(color.rgb, u.params)"
        )
        return [filters.blurred(bright, "0.5 * u.params.radius")]
