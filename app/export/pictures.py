"""Writes a still, an image sequence or a video, for both `frameloom render` and the editor.

The stages overlap: source frames are decoded ahead, each frame is read back while the next is drawn, and encoding runs
on other threads.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ..errors import FrameloomError
from ..gpu.device import Device
from ..graph.document.model import Document
from ..graph.nodes.params import Param
from ..graph.nodes.ports import COLOR, Socket
from ..graph.nodes.sizes import Size
from ..media.alpha import Alpha
from ..media.numbering import Numbering
from ..media.video.codecs import DEFAULT_QUALITY
from ..media.video.delivery import Delivery
from ..media.video.writer import writing_video
from ..media.writing import as_integers, wants_floats, write_image
from ..outputs import keeping_originals
from ..progress import counted
from ..runtime.engine import Engine
from ..runtime.queries import camera_state
from ..threads import core_count, in_background
from .inputs import input_files
from .ports import port_picture

QUALITY = Param("int", DEFAULT_QUALITY, "A video's quality.", range=(0, 100))

_MAX_QUEUED_BYTES = 2**29  # the memory limit for frames that are queued to be written as image files


@dataclass(frozen=True)
class Export:
    """The settings of an export: everything that determines its files, except the document and the frame range."""

    output: Path
    size: Size
    rate: Fraction
    depth: int = 8  # bits a channel, for image files
    delivery: Delivery | None = None  # the encoding settings of a video; None for image files
    has_alpha: bool = False  # whether the source has an alpha channel, even if its first frame is opaque
    port: Socket | None = None  # a node's output to write in place of the final image
    fuse: bool = True

    def load(self, document: Document, engine: Engine) -> None:
        """Loads the document into the engine, with the size and the pixel format that this export needs."""
        coding = self.delivery.coding if self.delivery else None
        deep = "rgba16uint" if coding and coding.depth > 8 else "rgba32float" * wants_floats(self.output, self.depth)
        choices = {"size": self.size, "fps": self.rate, "port": self.port, "fuse": self.fuse, "output_coding": coding}
        engine.load(document, engine.settings(output_format=deep or "rgba8unorm", is_edited=False, **choices))

    def time_of(self, number: int) -> float:
        return float(number / self.rate)

    def path_of(self, number: int) -> Path:
        """Returns the file for a frame: the output's name, with the number filled in if it has a placeholder."""
        numbering = Numbering.of(self.output, expected=True)
        return numbering.path_of(number) if numbering else self.output


@dataclass(frozen=True)
class Rendered:
    """One frame that has been read back from the GPU, ready to be written."""

    pixels: NDArray[Any]  # in the form that `write_image` takes or, for a video, that `writing_video` takes
    alpha: Alpha
    is_color: bool  # False for data, such as depth, which is written without a transfer function

    def write(self, path: Path, depth: int, cores: int = 1) -> None:
        write_image(path, self.pixels, depth=depth, is_color=self.is_color, alpha=self.alpha, cores=cores)


def node_with_feedback(document: Document) -> str | None:
    """The id of a node that reads its own last result, so that a clip's frames must be drawn in order, or None."""
    running = ((node_id, entry.node) for node_id, entry in document.nodes.items() if not entry.bypass)
    return next((node_id for node_id, node in running if node and node.traits.has_feedback), None)


def draw_frames(export: Export, engine: Engine, seed: int, times: Iterable[float]) -> Generator[Rendered]:
    """Yields the converged image at each of `times`, reading each one back while the next is drawn.

    The plate's file is closed before the last image is yielded, as the output may then replace that file.
    """
    waiting: list[Callable[[], Rendered]] = []
    try:
        for index, time in enumerate(times):
            engine.settle(time, seed, follows=index > 0)
            earlier = [finish() for finish in waiting]
            waiting = []
            waiting.append(_start_reading(export, engine))
            yield from earlier
    except FrameloomError:
        yield from (finish() for finish in waiting)  # a sequence keeps every frame before the one that failed
        raise
    finally:
        engine.close_files()
    yield from (finish() for finish in waiting)


def write_frames(export: Export, numbers: Iterable[int], pictures: Iterator[Rendered]) -> None:
    """Encodes the images as a video, or writes each to its numbered file."""
    if (first := next(pictures, None)) is None:
        return
    if export.delivery:
        with writing_video(export.output, export.delivery, export.has_alpha or first.alpha is not Alpha.OPAQUE) as add:
            for picture in chain([first], pictures):
                add(picture.pixels)
        return
    most = max(min(2 * core_count(), _MAX_QUEUED_BYTES // first.pixels.nbytes), 1)
    with in_background(core_count(), most) as start:
        for number, picture in zip(numbers, chain([first], pictures), strict=True):
            start(picture.write, export.path_of(number), export.depth)


def export_pictures(document: Document, device: Device, export: Export, frames: range | None) -> Path:
    """Renders and writes `frames`, or a still at the document's time if that is None. Returns the output's path."""
    engine = Engine(device, timed=False)
    export.load(document, engine)
    times = map(export.time_of, frames) if frames else [document.time]
    pictures = draw_frames(
        export, engine, document.seed, counted("Exporting", times, len(frames or [0]), to_the_end=True)
    )
    with keeping_originals(input_files(document)), closing(pictures):
        if frames:
            write_frames(export, frames, pictures)
        else:
            next(pictures).write(export.output, export.depth, core_count())
    return export.output


def _start_reading(export: Export, engine: Engine) -> Callable[[], Rendered]:
    """Starts the readback of the last frame, and returns a function that waits for it and returns the image."""
    read, kind, alpha = engine.start_reading(), engine.result_kind(), engine.plan.result.alpha
    is_color, camera = kind.fits(COLOR), camera_state(engine) if export.port else None

    def finish() -> Rendered:
        pixels = read()
        if export.port:
            pixels = port_picture(
                pixels, kind, camera.exposure if camera else 1, export.output.suffix.lower() == ".exr"
            )
        if export.port and export.delivery:
            pixels = export.delivery.coding.codes_of(as_integers(pixels, 16, is_color))
        return Rendered(pixels, alpha, is_color)

    return finish
