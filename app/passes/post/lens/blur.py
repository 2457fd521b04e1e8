from __future__ import annotations

from collections.abc import Sequence

from ....sdk import Argument, Builder, Categories, PixelNode, param
from ..filters import Filters


class Blur(
    PixelNode, type="blur", category=Categories.LENS, title="Gaussian Blur", keywords=("soften", "smooth", "defocus")
):
    """A Gaussian blur of the whole picture."""

    gathers = True

    radius: float = param(
        6.0,
        range=(0, 128),
        slider=(0, 40),
        unit="px",
        doc="The radius of the blur, which is twice the Gaussian's standard deviation.",
    )

    def is_identity(self) -> bool:
        return self.radius == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [
            Filters(passes, self.shader_name()).blurred_along("x", passes.image(self.color), "0.5 * u.params.radius")
        ]
