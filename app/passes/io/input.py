from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...graph import ports
from ...graph.builder import Builder
from ...graph.node import Node
from ...graph.params import file
from ...graph.plan import Settings
from ...graph.resources import Bundle, Image, Picture, is_filterable
from ...media.plates import PLATE_SUFFIXES, Plate, read_plate
from ...paths import version_of

_LARGEST_HALF = 65504


class Input(Node, type="input"):
    """Where a finish starts. Its picture comes from the frame, from a plate, or from a product's own textures."""

    color = ports.Input(ports.COLOR, optional=True)
    depth = ports.Input(ports.DEPTH, optional=True)
    normal = ports.Input(ports.NORMAL, optional=True)
    color_out = ports.Output(ports.COLOR, "Linear Rec. 709, exposed so that 1 is white.", like=color, name="color")
    depth_out = ports.Output(ports.DEPTH, "Where the source has it.", like=depth, name="depth")
    normal_out = ports.Output(ports.NORMAL, "Where the source has it.", like=normal, name="normal")

    plate: str = file(suffixes=PLATE_SUFFIXES, doc="An image that takes the place of the scene.")

    @classmethod
    def can_bypass(cls) -> bool:
        return False

    def reads_inputs(self, settings: Settings) -> bool:
        return not (settings.feeds or self.plate)

    def feeds(self, settings: Settings) -> Mapping[str, Image]:
        """What takes the place of the wires, by port; empty if nothing does."""
        if settings.feeds or not self.plate:
            return settings.feeds
        return {"color": _load(self.plate, version_of(self.plate), settings.max_texture_side, settings.filters_float32)}

    def build(self, passes: Builder) -> None:
        settings, feeds = passes.settings, self.feeds(passes.settings)
        for name, port in self.outputs.items():
            image = feeds.get(name) or passes.optional(self.inputs[name])
            if image is None or isinstance(image, Bundle):
                continue
            if isinstance(image, Picture) and not image.hdr:
                passes.mark_source_as_display()
            usable = port is not self.color_out or is_filterable(image.format, settings.filters_float32)
            if image.size != settings.size or not usable:
                source, image = image, passes.output(port)
                passes.compute("io/fit", reads=[{"source": source}], writes={"result": image}, label=f"{name} fit")
            passes.provide(port, image)
            passes.keep(image)


def picture_of(plate: Plate, filters_float32: bool) -> Picture:
    pixels = plate.pixels
    if pixels.dtype == np.float32 and not filters_float32:
        pixels = np.clip(pixels, -_LARGEST_HALF, _LARGEST_HALF).astype(np.float16)
    return Picture("plate", f"rgba{8 * pixels.itemsize}float", (pixels[None],), hdr=plate.hdr)


@lru_cache(maxsize=1)
def _load(path: str, version: object, max_side: int, filters_float32: bool) -> Picture:
    return picture_of(read_plate(Path(path), max_side), filters_float32)
