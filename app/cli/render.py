"""`frameloom render`."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine import Engine
from ..errors import FrameloomError
from ..export.pictures import write_frames
from ..graph.document import Document
from ..graph.frame import FPS
from ..graph.ports import Socket
from ..media.numbering import Numbering
from ..media.video import VIDEO_OUTPUT_SUFFIXES
from ..media.writing import check_image_path, wants_floats, write_image
from ..outputs import check_writable
from . import options as shared
from .console import say, with_progress


def add_commands(add: shared.AddCommand) -> None:
    parser = add("render", description="Writes a preset's picture to a file.")
    parser.add_argument("preset", metavar="PRESET", help=shared.PRESET_HELP)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help=".png, .jpg, .exr or .mp4")
    parser.add_argument("--frames", metavar="A-B", type=_frames, help="a sequence; name it as in shot.####.png")
    parser.add_argument("--fps", metavar="N", type=shared.number(FPS), help="60, or a video plate's own")
    parser.add_argument("--port", metavar="NODE.OUTPUT", type=Socket.parse, help="write this port's own values")
    parser.add_argument("--depth", type=int, choices=(8, 16), default=8, help="bits a channel in a .png")
    shared.add_no_fuse(parser)
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    is_video = options.output.suffix.lower() in VIDEO_OUTPUT_SUFFIXES
    _check_options(options, is_video)
    with shared.opened(options.preset, options) as document:
        _render(document, options, is_video)
    return 0


def _render(document: Document, options: argparse.Namespace, is_video: bool) -> None:
    output: Path = options.output
    floats = wants_floats(output, options.depth)
    choices = {
        "output_format": "rgba32float" if floats else "rgba8unorm",
        "port": options.port,
        "fuse": not options.no_fuse,
    }
    engine, settings = shared.start_engine(document, options, fps=options.fps or FPS.default, **choices)
    fps = options.fps or (engine.footage and engine.footage.fps) or FPS.default
    frames = _frames_to_render(options, engine, fps, is_video)

    def picture_at(time: float) -> NDArray[Any]:
        engine.settle(time, document.seed)
        return _port_values(engine, exact=output.suffix.lower() == ".exr") if options.port else engine.read()

    is_color = engine.result_kind().family == "color"

    def save(path: Path, pixels: NDArray[Any]) -> None:
        write_image(path, pixels, depth=options.depth, is_color=is_color, alpha=engine.plan.result.alpha)

    if frames is None:
        if (numbering := Numbering.of(output)) and (numbering.digits > 1 or "#" not in output.name):
            output = numbering.path_of(round(document.time * fps))
        save(output, picture_at(document.time))
    else:
        write_frames(
            output, with_progress(frames, "frame"), lambda n: picture_at(n / fps), settings.size, fps, save, is_color
        )
    count = f"{len(frames)} frames of " if frames and len(frames) > 1 else ""
    say(f"wrote {output} ({count}{settings.size[0]}x{settings.size[1]}).")


def _check_options(options: argparse.Namespace, is_video: bool) -> None:
    output: Path = options.output
    if options.frames and options.time is not None:
        raise FrameloomError("give --time or --frames, not both: frame n is at time n / fps.")
    if options.frames and len(options.frames) > 1 and not is_video and not Numbering.of(output, expected=True):
        raise FrameloomError(f"{output}: several frames need a place for their numbers, as in shot.####.png.")
    if is_video and options.depth > 8:
        raise FrameloomError(f"{output}: a video is written in 8 bits. For 16, write a sequence of .png.")
    check_writable(output) if is_video else check_image_path(output, options.depth)


def _frames_to_render(options: argparse.Namespace, engine: Engine, fps: float, is_video: bool) -> range | None:
    """None for a still. Without --frames, a video or a sequence is as long as its plate."""
    footage, frames = engine.footage, options.frames
    if footage is None:
        if is_video and not frames:
            raise FrameloomError(f"{options.output}: say which frames the video is to hold, as in --frames 0-59.")
        return frames or None
    last = max(round(len(footage.numbers) * fps / footage.fps) - 1, 0) if footage.fps else footage.numbers[-1]
    available = range(footage.numbers[0], last + 1)
    if frames and not (frames[0] in available and frames[-1] in available):
        raise FrameloomError(f"--frames {frames[0]}-{frames[-1]}: the plate has the frames {available[0]} to {last}.")
    return frames or (available if options.time is None and (is_video or Numbering.of(options.output)) else None)


def _frames(text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise argparse.ArgumentTypeError(f"expected a first and a last frame, as in 0-59, found '{text}'.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _port_values(engine: Engine, exact: bool) -> NDArray[Any]:
    """Exactly, or else squeezed into 0 to 1 for a file that holds no more."""
    stored, kind, lens = engine.read(), engine.result_kind(), engine.lens()
    values = stored.astype(np.float32) / (np.iinfo(stored.dtype).max if stored.itemsize == 1 else 1)
    pixels = np.ones((*values.shape[:2], 4), np.float32)
    pixels[..., : max(values.shape[2], 3)] = values
    if exact:
        pixels[..., :3] /= lens.exposure if kind.exposed and lens else 1
    elif kind.family == "normal":
        pixels[..., :3] = 0.5 + 0.5 * pixels[..., :3]
    elif kind.family == "depth":
        pixels[..., :3] = values.min() / np.maximum(values, 1e-30)
    elif kind.family == "velocity":
        pixels[..., :2], pixels[..., 2:] = 0.5 + values[..., :2] / max(2 * np.abs(values[..., :2]).max(), 1), (0.5, 1)
    elif kind.family == "ids":
        pixels[..., :3] = (stored * np.uint32(0x9E3779B1)).view(np.uint8)[..., 1:] / 255
    return pixels
