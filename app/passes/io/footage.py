"""The footage node, and the loading of a still or a clip by any node but the input, which `surface_image` shares."""

from __future__ import annotations

import math
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...graph.nodes.names import listed_name
from ...graph.nodes.resources import is_filterable
from ...graph.nodes.settings import Settings
from ...graph.nodes.side_picture import OwnPicture
from ...graph.nodes.textures import LoadedTexture, fit, load_reduced, load_stored, load_texture
from ...media.footage import FOOTAGE_SUFFIXES, names_sequence
from ...media.ocio import current_config
from ...media.planes import Layout
from ...media.plates import PLATE_SUFFIXES
from ...media.timecode import as_rate
from ...sdk import COLOR, Builder, Categories, Image, Node, Output, file, param, section, switch
from .playback import Playback, Timing, retimed_footage
from .signal import decoded

CLIP_PARAMS = "start", "speed", "loop", "fps"


class FootageFile:
    """A mixin with the parameters that give a node a still, an image sequence or a video, and play it."""

    path: str = file(
        suffixes=FOOTAGE_SUFFIXES,
        label="Image or clip",
        doc="The image, image sequence (named as in shot.####.png) or video to load.",
    )
    color_space: str = listed_name(
        lambda _: current_config().color_spaces(),
        if_empty="As the file is tagged",
        doc="The OpenColorIO colour space that the file's code values are in. If empty, the file's own tags say.",
    )
    start: float = param(
        0.0,
        range=(-1e6, 1e6),
        slider=(0, 60),
        unit="s",
        structural=True,
        label="Start at",
        doc="How far into the clip it is at time 0.",
    )
    speed: float = param(
        1.0, range=(0, 100), slider=(0, 4), structural=True, doc="The speed of the clip; 0 holds one frame."
    )
    loop: bool = switch(True, structural=True, doc="Starts the clip again at its end. Otherwise its last frame stays.")
    fps: float = param(
        24.0,
        range=(0.001, 10_000),
        slider=(1, 120),
        unit="fps",
        structural=True,
        label="Frame rate",
        doc="The frame rate of an image sequence. A video has its own.",
    )

    def may_move(self) -> bool:
        """Whether the file's name is that of a video or an image sequence."""
        return bool(self.path) and (Path(self.path).suffix.lower() not in PLATE_SUFFIXES or names_sequence(self.path))

    def inactive(self) -> dict[str, str]:
        unused = {} if self.path else {"color_space": "It applies only to a file."}
        if not self.may_move():
            return unused | dict.fromkeys(CLIP_PARAMS, "It applies only to a video or an image sequence.")
        return {} if names_sequence(self.path) else {"fps": "A video has its own frame rate."}

    def embedded_values(self) -> dict[str, Any]:
        if self.path:
            raise ValueError(f"names the footage {Path(self.path).name}, which cannot be embedded in a preset.")
        return {}

    def picture(self, passes: Builder, longest_side: int = 0) -> tuple[Image, bool]:
        """Declares the passes that load the file. Returns its image in linear light, and whether that is HDR.

        Given a `longest_side`, a still that needs no decoding on the GPU is reduced to that as it is loaded.
        """
        settings = passes.settings
        loaded: Layout | LoadedTexture
        if playback := self._playback(settings):
            loaded, image = (
                playback.layout,
                decoded(passes, playback.layout, playback.pictures(passes.node_id), self.color_space),
            )
        elif self.color_space:
            loaded, codes = load_stored(self.path, settings, "")
            image = decoded(passes, loaded, [codes], self.color_space)
        else:
            loaded = (
                load_reduced(self.path, settings, longest_side) if longest_side else load_texture(self.path, settings)
            )
            image = loaded.texture
        for warning in loaded.warnings:
            passes.warn(f"{passes.node_id}: {Path(self.path).name}: {warning}")
        return image, self._is_hdr(loaded)

    def _is_hdr(self, loaded: Layout | LoadedTexture) -> bool:
        if self.color_space:
            return current_config().is_hdr(self.color_space)
        return loaded.hdr if isinstance(loaded, Layout) else loaded.texture.hdr

    def _playback(self, settings: Settings) -> Playback | None:
        """The playback of the file, or None if it is a still."""
        timing = Timing(self.start, self.speed, self.loop)
        footage = retimed_footage(self.path, settings.max_texture_side, bool(self.color_space), (timing, self.fps))
        if footage is None:
            return None
        rate: Fraction = footage.source.clip.clock.rate if footage.source.clip else as_rate(self.fps)
        return Playback.of(footage, rate, settings.stream_time, timing)


class FootageNode(
    FootageFile,
    Node,
    type="footage",
    category=Categories.IO,
    title="Further Footage",
    keywords=("clip", "video", "movie", "source", "image sequence", "read", "second input"),
):
    """Loads a further image, image sequence or video, which follows the time.

    On its way to a `surface_image` it keeps its own shape. Anywhere else it is scaled and cropped to cover the frame.
    """

    color = Output(COLOR, "The picture in linear Rec. 709.", neutral=True)

    aspect: float = param(
        0.0,
        range=(0, 16),
        slider=(0, 2.4),
        structural=True,
        label="Crop to shape",
        at_zero="Off",
        doc="The width over the height that it is cropped to on its way to a surface, so that a finish's edges are "
        "the screen's. 0 keeps the file's shape.",
    )

    sections = (section("Clip", *CLIP_PARAMS),)

    def warnings(self) -> list[str]:
        return [] if self.path else ["no file is chosen, so it gives nothing."]

    def own_picture(self, settings: Settings) -> OwnPicture | None:
        if not self.path:
            return None
        loaded: Layout | LoadedTexture
        if playback := self._playback(settings):
            loaded = playback.footage.first_layout()
        else:
            loaded = load_stored(self.path, settings, "")[0] if self.color_space else load_texture(self.path, settings)
        width, height = loaded.size if isinstance(loaded, Layout) else loaded.texture.size
        if self.aspect:
            width, height = min(width, math.ceil(height * self.aspect)), min(height, math.ceil(width / self.aspect))
        return OwnPicture((width, height), self._is_hdr(loaded))

    def build(self, passes: Builder) -> None:
        if not self.path:
            return
        image, _ = self.picture(passes)
        fills = passes.is_apart and image.size == passes.likely_pixels()
        if not (fills and is_filterable(image.format, passes.settings.filters_float32)):
            passes = passes.with_alpha(image.alpha)
            source, image = image, passes.output(self.color)
            fit(passes, source, image, "fit")
        passes.provide(self.color, image)
        passes.keep(image)
