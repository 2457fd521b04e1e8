from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ...graph import ports
from ...graph.builder import Builder
from ...graph.node import Node
from ...graph.params import file, line
from ...graph.plan import Settings
from ...graph.resources import Bundle, External, Image, Picture, is_filterable
from ...media.alpha import Alpha
from ...media.footage import FOOTAGE_SUFFIXES, Footage, open_footage
from ..pictures import fit, load_picture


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
    layer: str = line(doc="The layer or part of an EXR plate to use, such as ViewLayer.AO. If empty, its main picture.")

    @classmethod
    def can_bypass(cls) -> bool:
        return False

    def reads_inputs(self, settings: Settings) -> bool:
        return not (settings.feeds or self.plate)

    def feeds(self, settings: Settings) -> Mapping[str, Image]:
        """What takes the place of the wires, by port; empty if nothing does."""
        if settings.feeds or not self.plate:
            return settings.feeds
        return {"color": load_picture(self.plate, settings, self.layer).picture}

    def footage(self) -> Footage | None:
        return open_footage(self.plate) if self.plate else None

    def build(self, passes: Builder) -> None:
        settings, feeds = passes.settings, self.feeds(passes.settings)
        if self.plate and not settings.feeds:
            self._describe_plate(passes)
        for name, port in self.outputs.items():
            image = feeds.get(name) or passes.optional(self.inputs[name])
            if image is None or isinstance(image, Bundle):
                continue
            if isinstance(image, Picture | External) and not image.hdr:
                passes.mark_source_as_display()
            is_color, is_srgb = port is self.color_out, isinstance(image, External) and image.is_srgb
            usable = not is_srgb and (not is_color or is_filterable(image.format, settings.filters_float32))
            if image.size != settings.size or not usable:
                fitting = passes.with_alpha(image.alpha if is_color else Alpha.OPAQUE)
                source, image = image, fitting.output(port)
                fit(fitting, source, image, f"{name} fit")
            passes.provide(port, image)
            passes.keep(image)

    def _describe_plate(self, passes: Builder) -> None:
        loaded, name = load_picture(self.plate, passes.settings, self.layer), Path(self.plate).name
        loaded.warn_through(passes, name)
        passes.offer("layer", loaded.layers)
        if len(loaded.layers) > 1:
            passes.report(f"Showing {loaded.layer}, one of {len(loaded.layers)} layers.")
        elif self.layer and not loaded.layers:
            passes.warn(f"{passes.node_id}: {name} has no layers, so the one that is named is ignored.")
