from __future__ import annotations

from ...graph.nodes.traits import Role
from ...sdk import COLOR, Builder, Categories, Input, Node
from .signal import encoding_arguments


class Output(
    Node,
    type="output",
    category=Categories.IO,
    role=Role.OUTPUT,
    keywords=("result", "final", "write", "media out", "composite", "viewer"),
):
    """The finished picture. This is the only node that encodes colour for output, as sRGB or as a video signal."""

    color = Input(COLOR)

    def build(self, passes: Builder) -> None:
        image = passes.texture("image", passes.settings.output_format)
        if coding := passes.settings.output_coding:
            arguments = encoding_arguments(coding, 255 if image.format == "rgba8unorm" else 65535)
            passes.per_pixel("io/signal", self.color, image, arguments, function="output_signal")
        else:
            is_srgb = image.format == "rgba8unorm"
            function = "output_srgb" if is_srgb else "output_linear"
            passes.per_pixel("io/output", self.color, image, function=function, srgb=is_srgb)
        passes.provide(None, image)
