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
from ..media.numbering import Numbering
from ..media.video import VIDEO_OUTPUT_SUFFIXES, writing_video
from ..media.writing import as_integers, wants_floats, warn_of_lost_alpha, write_image
from ..outputs import keeping_originals
from ..progress import counted
from .inputs import input_files


def write_frames(
    output: Path,
    numbers: Iterable[int],
    picture_of: Callable[[int], NDArray[Any]],
    size: Size,
    fps: float,
    save: Callable[[Path, NDArray[Any]], None],
    is_color: bool = True,
) -> None:
    """Writes a video, or has `save` write each frame under its numbered name."""
    if output.suffix.lower() in VIDEO_OUTPUT_SUFFIXES:
        with writing_video(output, size, fps) as add:
            for number in numbers:
                pixels = as_integers(picture_of(number), 8, is_color)
                warn_of_lost_alpha(pixels, "a video")
                add(pixels)
    else:
        numbering = Numbering.of(output, expected=True)
        for number in numbers:
            save(numbering.path_of(number) if numbering else output, picture_of(number))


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

    def save(path: Path, pixels: NDArray[Any]) -> None:
        write_image(path, pixels, alpha=engine.plan.result.alpha)

    with keeping_originals(input_files(document)):
        if frames is None:
            (picture,) = [picture_at(time) for time in counted("Exporting", [document.time], 1, to_the_end=True)]
            save(output, picture)
        else:
            numbers = counted("Exporting", frames, len(frames), to_the_end=True)
            write_frames(output, numbers, lambda number: picture_at(number / fps), size, fps, save)
    return output
