from __future__ import annotations

from ...graph.builder import Builder
from ...graph.node import Node
from ...graph.ports import COLOR, Input


class Output(Node, type="output"):
    """The finished picture. This is the one place where colour is encoded as sRGB."""

    color = Input(COLOR)

    def build(self, passes: Builder) -> None:
        image = passes.texture("image", passes.settings.output_format)
        function = "output_srgb" if image.format == "rgba8unorm" else "output_linear"
        passes.per_pixel("io/output", self.color, image, function=function)
        passes.provide(None, image)
