from __future__ import annotations

from ....media.alpha import Alpha
from ....sdk import COLOR, Builder, Categories, Input, PixelNode, choice, param


class Mix(
    PixelNode,
    type="mix",
    category=Categories.COMPOSE,
    keywords=("blend", "merge", "composite", "layer", "blend mode", "dissolve", "multiply", "screen", "alpha over"),
):
    """Blends a second picture over the first, with a blend mode and an optional mask."""

    color_only = True

    other = Input(
        COLOR,
        "The picture on top, blended by its own alpha. If unwired, the first picture is blended with itself.",
        optional=True,
    )
    mask = Input(COLOR, "A mask whose luma scales `amount` at each pixel.", optional=True)

    mode: str = choice(
        "normal", "add", "subtract", "multiply", "screen", "overlay", "soft_light", "darken", "lighten", "difference",
        label="Blend mode",
        doc="The blend mode. overlay and soft_light work on sRGB-encoded values, and the others on linear light.",
    )  # fmt: skip
    amount: float = param(
        0.5,
        range=(0, 1),
        label="Opacity",
        doc="The opacity of the picture on top. 0 leaves the first picture unchanged.",
    )

    def is_identity(self) -> bool:
        return self.amount == 0

    def build(self, passes: Builder) -> None:
        other, mask = passes.optional_image(self.other), passes.optional_image(self.mask)
        top = other or passes.image(self.color)
        flags = other, mask, other and other.alpha is Alpha.EMISSIVE
        arguments = top, mask or top, *("true" if flag else "false" for flag in flags)
        passes.per_pixel(self.shader_name(), self.color, self.result, arguments, function="mix_over")
