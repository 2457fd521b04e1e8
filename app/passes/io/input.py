from __future__ import annotations

from collections.abc import Mapping

from ...graph import ports
from ...graph.builder import Builder
from ...graph.node import Node
from ...graph.params import file
from ...graph.plan import Settings
from ...graph.resources import Bundle, External, Image, Picture, is_filterable
from ...media.footage import FOOTAGE_SUFFIXES, Footage, open_footage
from ..pictures import load_picture


class Input(Node, type="input"):
    """Where a finish starts. Its picture comes from the frame, from a plate, or from a product's own textures."""

    color = ports.Input(ports.COLOR, optional=True)
    depth = ports.Input(ports.DEPTH, optional=True)
    normal = ports.Input(ports.NORMAL, optional=True)
    color_out = ports.Output(ports.COLOR, "Linear Rec. 709, exposed so that 1 is white.", like=color, name="color")
    depth_out = ports.Output(ports.DEPTH, "Where the source has it.", like=depth, name="depth")
    normal_out = ports.Output(ports.NORMAL, "Where the source has it.", like=normal, name="normal")

    plate: str = file(
        suffixes=FOOTAGE_SUFFIXES,
        doc="An image, a sequence named as in shot.####.png, or a video, in place of the scene.",
    )

    @classmethod
    def can_bypass(cls) -> bool:
        return False

    def reads_inputs(self, settings: Settings) -> bool:
        return not (settings.feeds or self.plate)

    def feeds(self, settings: Settings) -> Mapping[str, Image]:
        """What takes the place of the wires, by port; empty if nothing does."""
        if settings.feeds or not self.plate:
            return settings.feeds
        return {"color": load_picture(self.plate, settings)}

    def footage(self) -> Footage | None:
        return open_footage(self.plate) if self.plate else None

    def build(self, passes: Builder) -> None:
        settings, feeds = passes.settings, self.feeds(passes.settings)
        for name, port in self.outputs.items():
            image = feeds.get(name) or passes.optional(self.inputs[name])
            if image is None or isinstance(image, Bundle):
                continue
            if isinstance(image, Picture | External) and not image.hdr:
                passes.mark_source_as_display()
            usable = port is not self.color_out or is_filterable(image.format, settings.filters_float32)
            if image.size != settings.size or not usable:
                source, image = image, passes.output(port)
                passes.compute("io/fit", reads=[{"source": source}], writes={"result": image}, label=f"{name} fit")
            passes.provide(port, image)
            passes.keep(image)
