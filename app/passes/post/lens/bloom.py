from __future__ import annotations

from collections.abc import Sequence

from ....sdk import Argument, Builder, Categories, PixelNode, Rows, param
from ..filters import Filters

_FINEST_ROWS = 270
_LEVELS = 6


class Bloom(PixelNode, type="bloom", category=Categories.LENS, keywords=("glow", "glare", "fog glow", "diffusion")):
    """Bloom: spreads part of the brightest light into a wide, soft glow, by a mip pyramid (Jimenez 2014).

    Up to a strength of 1 it conserves energy, and adds no light.
    """

    strength: float = param(
        0.12, range=(0, 8), slider=(0, 1), doc="The fraction of the bright light that is spread into the glow."
    )
    threshold: float = param(
        0.6, range=(0, 64), slider=(0, 3), doc="The linear level above which light blooms. At 0 all light does."
    )
    knee: float = param(
        0.5,
        range=(0, 4),
        slider=(0, 1),
        label="Soft knee",
        doc="The softness of the threshold: how far it eases in on each side, as a fraction of the threshold.",
    )
    radius: float = param(
        1.0,
        range=(0, 64),
        slider=(0, 4),
        label="Spread",
        doc="The spread of the glow: the weight of each blur level relative to the next narrower one.",
    )

    def is_identity(self) -> bool:
        return self.strength == 0

    def inactive(self) -> dict[str, str]:
        return {"knee": "It applies only while Threshold is above 0."} if self.stays_at(threshold=0) else {}

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        filters = Filters(passes, self.shader_name())
        bright = "bright_part(color.rgb, u.params.threshold, u.params.knee)"
        levels = [filters.reduced_color("extract", passes.image(self.color), _FINEST_ROWS, bright)]
        for level in range(1, _LEVELS):
            size = Rows(round(_FINEST_ROWS / 2**level))
            levels.append(filters.computed(f"down {level}", size, "bloom_down(finer, pixel)", finer=levels[-1]))
        halo = "vec4f(0.0)"
        for level in reversed(range(_LEVELS)):
            halo = f"bloom_with_level({halo}, level_{level}, pixel, u.params)"
        images = {f"level_{level}": image for level, image in enumerate(levels)}
        return [filters.computed("sum", levels[0].extent, f"bloom_mean({halo})", **images)]
