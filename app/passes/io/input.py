from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeGuard

from ...graph.nodes.contract import PortValue
from ...graph.nodes.depth_buffer import DepthBuffer
from ...graph.nodes.frame import FPS
from ...graph.nodes.names import listed_name
from ...graph.nodes.node import InputNode
from ...graph.nodes.resources import External, is_filterable
from ...graph.nodes.settings import Settings
from ...graph.nodes.sizes import FULL_SCREEN, Size
from ...graph.nodes.textures import LoadedTexture, fit, load_stored, load_texture
from ...media.alpha import Alpha
from ...media.footage import FOOTAGE_SUFFIXES, Footage, Timeline, names_sequence, open_footage
from ...media.ocio import current_config
from ...media.planes import Layout
from ...media.timecode import as_rate, rate_text
from ...sdk import Builder, Categories, Image, StaticTexture, file, line, param
from .playback import Playback
from .product_textures import straightened, unproject
from .signal import decoded, linearised


class Input(
    InputNode,
    type="input",
    category=Categories.IO,
    keywords=("source", "footage", "plate", "clip", "video", "photo", "image sequence", "read", "media in"),
):
    """The start of a finish, or post-processing chain.

    Its picture comes from the rendered scene, from a plate (an image, an image sequence or a video), or from the
    textures of a program that embeds Frameloom. For log footage, choose its color_space.
    """

    plate: str = file(
        suffixes=FOOTAGE_SUFFIXES,
        label="Footage",
        doc="The image, image sequence (named as in shot.####.png) or video to use in place of the scene.",
    )
    color_space: str = listed_name(
        lambda _: current_config().color_spaces(),
        if_empty="As the file is tagged",
        doc="The OpenColorIO colour space that the plate's code values are in, such as S-Log3 S-Gamut3.Cine or ACEScg. "
        "If empty, the file's own tags say.",
    )
    layer: str = line(
        label="EXR layer",
        doc="The layer or part of an EXR plate to use, such as ViewLayer.AO. If empty, the main picture is used.",
    )
    fps: float = param(
        0.0,
        range=(0, 10_000),
        slider=(0, 120),
        unit="fps",
        structural=True,
        label="Frame rate",
        at_zero="Auto",
        doc="The frame rate at which frames are counted and a sequence is played. 0 means a video's own rate, or else "
        "60.",
    )

    @classmethod
    def can_bypass(cls) -> bool:
        return False

    def inactive(self) -> dict[str, str]:
        if not self.plate:
            return {
                "color_space": "It applies only to footage, or to a program's own picture.",
                "layer": "It applies only to EXR footage.",
            }
        return {} if self.plate.lower().endswith(".exr") else {"layer": "It applies only to EXR footage."}

    def reads_inputs(self, settings: Settings) -> bool:
        return not (settings.feeds or self.plate)

    def footage(self, settings: Settings) -> Footage | None:
        """Returns the plate as footage, or None unless it is a sequence or a video and is what feeds the graph."""
        if not self._uses_plate(settings):
            return None
        return open_footage(self.plate, settings.max_texture_side, self.layer, as_stored=bool(self.color_space))

    def rate(self, settings: Settings) -> Fraction:
        """Returns the frame rate: that of the settings, or else of `fps`, or else a video's own, or else 60."""
        if rate := settings.fps or self._own_rate():
            return rate
        clip = footage.source.clip if (footage := self.footage(settings)) else None
        return clip.clock.rate if clip else Fraction(FPS.default)

    def timeline(self, settings: Settings) -> Timeline | None:
        timeline = footage.timeline(self.rate(settings)) if (footage := self.footage(settings)) else None
        if timeline and timeline.clip and self.color_space:  # an export must not inherit the tags that were overruled
            return replace(timeline, clip=replace(timeline.clip, coding=timeline.clip.coding.as_rec709()))
        return timeline

    def sequence_rate(self) -> float | None:
        return float(self._own_rate() or FPS.default) if names_sequence(self.plate) else None

    def source_space(self) -> str:
        return self.color_space

    def source_size(self, settings: Settings) -> Size | None:
        """Returns the size of the plate or the external texture that replaces the node's wires, if one does."""
        source = settings.feeds["color"] if settings.feeds else self._first_picture(settings)
        return source.size if source else None

    def plate_is_hdr(self, settings: Settings) -> bool:
        """Returns False for a plate that has been tone mapped already, as an 8-bit photograph has."""
        if self.color_space:
            return current_config().is_hdr(self.color_space)
        source = self._first_picture(settings)
        return source is None or source.hdr

    def embedded_values(self) -> dict[str, Any]:
        return {"plate": None, "layer": None, "color_space": self.color_space or None}

    def build(self, passes: Builder) -> None:
        settings = passes.settings
        feeds = {"color": self._plate(passes)} if self._uses_plate(settings) else self._feeds(passes)
        if self.color_space and "color" not in feeds:
            passes.warn(f"{passes.node_id}: it has no plate, so its color_space is ignored.")
        elif self.color_space and not self.plate_is_hdr(settings):
            passes.mark_source_as_display()
        if isinstance(depth := feeds.get("depth"), DepthBuffer):
            unproject(passes, depth, self.depth_out, None if "normal" in feeds else self.normal_out)
        for name, port in self.outputs.items():
            image = feeds.get(name) or passes.optional(self.inputs[name])
            if image is None or isinstance(image, PortValue | DepthBuffer):
                continue
            if isinstance(image, StaticTexture | External) and not image.hdr:
                passes.mark_source_as_display()
            is_color, is_srgb = port is self.color_out, isinstance(image, External) and image.is_srgb
            usable = not is_srgb and (not is_color or is_filterable(image.format, settings.filters_float32))
            if not (usable and _fills_screen(passes, image)):
                fitting = passes.with_alpha(image.alpha if is_color else Alpha.OPAQUE)
                source, image = image, fitting.output(port)
                fit(fitting, source, image, f"{name} fit")
            elif is_color and image.alpha is Alpha.PREMULTIPLIED:
                straight = passes.with_alpha(Alpha.STRAIGHT)
                source, image = image, straight.output(port)
                straight.per_pixel("io/unpremultiply", source, image, gathers=True, function="unpremultiply")
            passes.provide(port, image)
            if not self._fuses(settings):
                passes.keep(image)

    def _fuses(self, settings: Settings) -> bool:
        """Whether decoding should fuse with the next nodes. Otherwise its result is kept, for edits to start from."""
        if self._uses_plate(settings):
            return not settings.is_edited
        return bool(settings.feeds and (self.color_space or _has_other_alpha(settings.feeds.get("color"))))

    def _own_rate(self) -> Fraction | None:
        return as_rate(max(self.fps, 0.001)) if self.fps else None

    def _uses_plate(self, settings: Settings) -> bool:
        return bool(self.plate) and not settings.feeds

    def _first_picture(self, settings: Settings) -> StaticTexture | Layout | None:
        if footage := self.footage(settings):
            return footage.first_layout()
        if not self._uses_plate(settings):
            return None
        if self.color_space:
            return load_stored(self.plate, settings, self.layer)[0]
        return load_texture(self.plate, settings, self.layer).texture

    def _feeds(self, passes: Builder) -> Mapping[str, Image]:
        """Returns the images that a program has given in place of a plate, with straight alpha, in linear light."""
        feeds = passes.settings.feeds
        if not (image := feeds.get("color")):
            return feeds
        is_decoded = isinstance(image, StaticTexture) and not image.hdr  # as an array of integers is on loading
        if _has_other_alpha(image):
            if not (image.hdr or self.color_space):
                passes.mark_source_as_display()
            is_decoded = image.format.endswith("-srgb")
            image = straightened(passes, image, holds_codes=bool(self.color_space))
        if self.color_space:
            image = linearised(passes, image, self.color_space, is_decoded=is_decoded)
        return {**feeds, "color": image}

    def _plate(self, passes: Builder) -> Image:
        """Declares the passes that load the plate, and returns its image in linear light."""
        settings = passes.settings
        footage = self.footage(settings)
        if footage is None and self.color_space:
            layout, codes = load_stored(self.plate, settings, self.layer)
            self._describe(passes, layout)
            return decoded(passes, layout, [codes], self.color_space)
        if footage is None:
            loaded = load_texture(self.plate, settings, self.layer)
            self._describe(passes, loaded)
            return loaded.texture
        playback = Playback.of(footage, self.rate(settings), settings.stream_time)
        self._describe_rate(passes, footage, playback.rate)
        self._describe(passes, playback.layout)
        passes.count_frames_by(footage.timeline(playback.rate).clock)
        if not (playback.layout.hdr or self.color_space):
            passes.mark_source_as_display()
        return decoded(passes, playback.layout, playback.pictures(passes.node_id), self.color_space)

    def _describe_rate(self, passes: Builder, footage: Footage, rate: Fraction) -> None:
        """Reports the footage's range of frames, and warns if `fps` makes a video repeat or skip frames."""
        frames, clip = footage.timeline(rate).frames, footage.source.clip
        passes.report(f"Frames {frames[0]} to {frames[-1]}, at {rate_text(rate)} a second.")
        if clip and clip.clock.rate != rate == self._own_rate():
            passes.warn(
                f"{passes.node_id}: its fps repeats or leaves out frames of {Path(self.plate).name}, which has "
                f"{rate_text(clip.clock.rate)} a second. An fps of 0 plays each frame once."
            )

    def _describe(self, passes: Builder, plate: LoadedTexture | Layout) -> None:
        """Passes on the plate's warnings, and offers its layers as the choices of `layer`."""
        name = Path(self.plate).name
        for warning in plate.warnings:
            passes.warn(f"{passes.node_id}: {name}: {warning}")
        passes.offer("layer", plate.layers)
        if len(plate.layers) > 1:
            passes.report(f"Showing {plate.layer}, one of {len(plate.layers)} layers.")
        elif self.layer and not plate.layers:
            passes.warn(f"{passes.node_id}: {name} has no layers, so the one that is named is ignored.")


def _has_other_alpha(image: Image | None) -> TypeGuard[External]:
    """Returns whether an image is a product's texture whose alpha is premultiplied, or is to be ignored."""
    return isinstance(image, External) and image.alpha is not Alpha.STRAIGHT


def _fills_screen(passes: Builder, image: Image) -> bool:
    """Returns whether an image has the output's size. For an image of fixed size, the plan specialises on this."""
    return image.extent == FULL_SCREEN or passes.specialise_on(lambda _, frame: image.size == frame.size)
