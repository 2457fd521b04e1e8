"""Writes a still, a sequence or a video, as `frameloom render` and the editor both do."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ..engine import Engine
from ..gpu.device import Device
from ..graph.document import Document
from ..graph.resources import Size
from ..media.footage import numbered
from ..media.video import VIDEO_OUTPUT_SUFFIXES, writing_video
from ..media.writing import as_integers, wants_floats, write_image
from ..progress import counted


def write_frames(
    output: Path,
    numbers: Iterable[int],
    picture_of: Callable[[int], NDArray[Any]],
    size: Size,
    fps: float,
    depth: int = 8,
    is_color: bool = True,
) -> None:
    if output.suffix.lower() in VIDEO_OUTPUT_SUFFIXES:
        with writing_video(output, size, fps) as add:
            for number in numbers:
                add(as_integers(picture_of(number), 8, is_color))
    else:
        for number in numbers:
            write_image(numbered(output, number), picture_of(number), depth=depth, is_color=is_color)


def export_pictures(
    document: Document, device: Device, output: Path, size: Size, frames: range | None, fps: float
) -> Path:
    """Without `frames`, a still at the document's time."""
    engine = Engine(device)
    output_format = "rgba32float" if wants_floats(output, 8) else "rgba8unorm"
    engine.load(document, engine.settings(size=size, output_format=output_format, fps=fps))

    def picture_at(time: float) -> NDArray[Any]:
        engine.settle(time, document.seed)
        return engine.read()

    if frames is None:
        (picture,) = [picture_at(time) for time in counted("Exporting", [document.time], 1, to_the_end=True)]
        write_image(output, picture)
    else:
        numbers = counted("Exporting", frames, len(frames), to_the_end=True)
        write_frames(output, numbers, lambda number: picture_at(number / fps), size, fps)
    return output
