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
from ..graph.frame import FRAMES_PER_SECOND
from ..graph.params import Param
from ..graph.ports import Socket
from ..media.writing import check_image_path, wants_floats, write_image
from . import options as shared
from .console import say, with_progress

_FPS = Param("float", FRAMES_PER_SECOND, "Frames a second.", range=(0.001, 10_000))


def add_commands(add: shared.AddCommand) -> None:
    parser = add("render", description="Writes a preset's picture to a file.")
    parser.add_argument("preset", metavar="PRESET", help=shared.PRESET_HELP)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help=".png, .jpg or .exr")
    parser.add_argument("--frames", metavar="A-B", type=_frames, help="a sequence; name it as in shot.####.png")
    parser.add_argument("--fps", metavar="N", type=shared.number(_FPS), default=_FPS.default, help="60 by default")
    parser.add_argument("--port", metavar="NODE.OUTPUT", type=Socket.parse, help="write this port's own values")
    parser.add_argument("--depth", type=int, choices=(8, 16), default=8, help="bits a channel in a .png")
    shared.add_no_fuse(parser)
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    output: Path = options.output
    if options.frames and options.time is not None:
        raise FrameloomError("give --time or --frames, not both: frame n is at time n / fps.")
    if options.frames and len(options.frames) > 1 and "#" not in output.name:
        raise FrameloomError(f"{output}: several frames need a place for their numbers, as in shot.####.png.")
    check_image_path(output, options.depth)
    document = shared.load_document(options.preset, options)
    output_format = "rgba32float" if wants_floats(output, options.depth) else "rgba8unorm"
    engine, settings = shared.start_engine(
        document, options, output_format=output_format, port=options.port, fuse=not options.no_fuse
    )
    for number in with_progress(options.frames, "frame") if options.frames else [None]:
        engine.settle(document.time if number is None else number / options.fps, document.seed)
        path = output if number is None else numbered(output, number)
        pixels = _port_values(engine, exact=path.suffix.lower() == ".exr") if options.port else engine.read()
        write_image(path, pixels, depth=options.depth, is_color=engine.result_kind().family == "color")
    count = f"{len(options.frames)} frames of " if options.frames and len(options.frames) > 1 else ""
    say(f"wrote {output} ({count}{settings.size[0]}x{settings.size[1]}).")
    return 0


def numbered(pattern: Path, number: int) -> Path:
    """The last run of # in the file's name becomes the number."""
    return pattern.with_name(re.sub(r"#+(?=[^#]*$)", lambda run: str(number).zfill(len(run[0])), pattern.name))


def _frames(text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise argparse.ArgumentTypeError(f"expected a first and a last frame, as in 0-59, found '{text}'.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _port_values(engine: Engine, exact: bool) -> NDArray[Any]:
    """Exactly, or else squeezed into 0 to 1 for a file that holds no more."""
    stored, kind, lens = engine.read(), engine.result_kind(), engine.lens()
    values = stored.astype(np.float32) / (127 if stored.dtype == np.int8 else 1)
    pixels = np.ones((*values.shape[:2], 4), np.float32)
    pixels[..., : max(values.shape[2], 3)] = values
    if exact:
        pixels[..., :3] /= lens.exposure if kind.exposed and lens else 1
    elif kind.family == "normal":
        pixels[..., :3] = 0.5 + 0.5 * pixels[..., :3]
    elif kind.family == "depth":
        pixels[..., :3] = values.min() / np.maximum(values, 1e-30)
    elif kind.family == "ids":
        pixels[..., :3] = (stored * np.uint32(0x9E3779B1)).view(np.uint8)[..., 1:] / 255
    return pixels
