from __future__ import annotations

from ....media.alpha import Alpha
from ....scene.model import Vec3
from ....sdk import Builder, PixelNode, param, switch
from ....sdk import color as color_param


class Blanking(PixelNode):
    """The base of the nodes that blank everything outside a window of the picture. The frame keeps its size."""

    fill: Vec3 = color_param("#000000", label="Fill colour", doc="The colour that covers the edges.")
    opacity: float = param(1.0, range=(0, 1), doc="How fully the edges are covered. Below 1 the picture shows through.")
    transparent: bool = switch(False, doc="Makes the edges transparent, in place of filling them.", structural=True)

    def inactive(self) -> dict[str, str]:
        return {"fill": "The edges are transparent."} if self.transparent else {}

    def gather_radius(self) -> float:
        return 0

    def build(self, passes: Builder) -> None:
        if self.transparent and passes.alpha is Alpha.OPAQUE:
            passes = passes.with_alpha(Alpha.STRAIGHT)
        if passes.alpha is Alpha.OPAQUE:
            passes.per_pixel(self.shader_name(), self.color, self.result)
        else:  # only a step that gathers can change alpha
            function, alpha = f"{self.type_name}_with_alpha", "0.0" if self.transparent else "1.0"
            passes.per_pixel(self.shader_name(), self.color, self.result, [alpha], gathers=True, function=function)
