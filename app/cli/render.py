"""`frameloom render`, which writes a preset's image as a still, an image sequence or a video."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from ..cluster import Cluster, connected
from ..errors import FrameloomError, warn
from ..export.farm import write_on_cluster
from ..export.pictures import QUALITY, Export, draw_frames, node_with_feedback, write_frames
from ..gpu.device import open_device, start_opening
from ..graph.document.cameras import frames_of_turn
from ..graph.document.model import Document
from ..graph.nodes.frame import parse_rate
from ..graph.nodes.ports import Socket
from ..graph.nodes.settings import Settings
from ..media.footage import Timeline
from ..media.numbering import Numbering
from ..media.timecode import rate_text
from ..media.video.codecs import CODECS, DEFAULT_QUALITY, VIDEO_OUTPUT_SUFFIXES, codec_for
from ..media.video.delivery import Choices, plan_delivery, sequence_losses
from ..media.writing import check_image_path
from ..outputs import check_writable, is_input
from ..progress import begin
from ..runtime.engine import Engine, check_size
from ..runtime.source import encoded_as, rate_of, source_size, timeline_of
from ..threads import core_count
from . import options as shared
from .console import say, saying_progress, with_progress


class _Depth(argparse.Action):
    """Stores --depth, and records that it was given. Without the flag, a video's depth follows its source's."""

    def __call__(self, parser: Any, options: argparse.Namespace, depth: Any, flag: str | None = None) -> None:
        options.depth = options.chosen_depth = depth


def add_commands(add: shared.AddCommand) -> None:
    parser = add("render", description="Renders a preset to an image, an image sequence or a video.")
    flag, kinds = parser.add_argument, "an image (.png, .jpg, .exr) or a video (.mp4, .mov, .mkv, .webm, .gif) to write"
    flag("preset", metavar="PRESET", help=shared.PRESET_HELP)
    flag("-o", "--output", metavar="FILE", type=Path, required=True, help=kinds)
    flag(
        "--frames", metavar="A-B", type=_frames, help="the frame range of a video, or of a sequence like shot.####.png"
    )
    flag("--fps", metavar="N", type=_rate, help="the frame rate, like 25 or 24000/1001 (default: the plate's, or 60)")
    flag("--resume", action="store_true", help="skip the frames of a sequence that are already written")
    flag("--codec", type=str.lower, choices=tuple(CODECS), help="the video codec (default: h264, or vp9 in a .webm)")
    flag(
        "--quality", metavar="N", type=shared.number(QUALITY), help=f"video quality, 0-100 (default: {DEFAULT_QUALITY})"
    )
    flag("--depth", type=int, choices=(8, 10, 16), default=8, action=_Depth, help="bits a channel in a .png or a video")
    flag("--no-sound", action="store_true", help="leave out a video plate's sound")
    flag("--rec709", action="store_true", help="write a video in Rec. 709, rather than in its plate's colour space")
    flag("--port", metavar="NODE.OUTPUT", type=Socket.parse, help="write this port instead of the final image")
    shared.add_scheduler(parser)
    shared.add_no_fuse(parser)
    shared.add_shared(parser)
    parser.set_defaults(run=run, chosen_depth=None)


def run(options: argparse.Namespace) -> int:
    is_video = options.output.suffix.lower() in VIDEO_OUTPUT_SUFFIXES
    _check_options(options, is_video)
    if not options.scheduler:  # a machine that only distributes work to a cluster needs no adapter
        start_opening(options.adapter)
    with shared.opened(options.preset, options) as document, connected(options.scheduler, options.adapter) as cluster:
        if not cluster:
            _read_plate_early(document)
        engine = None if cluster else Engine(open_device(options.adapter), timed=False)
        settings = engine.settings() if engine else Settings(max_texture_side=shared.DESKTOP_TEXTURE_SIDE)
        export, frames = _plan(document, options, replace(settings, fps=options.fps), is_video)
        if frames is None:
            output = _write_still(document, export, engine or Engine(open_device(options.adapter)), cluster)
        else:
            output, frames = export.output, _remaining_frames(document, export, frames, options)
            if not frames:
                return 0
            if cluster:
                write_on_cluster(document, export, frames, cluster, partial(with_progress, noun="frame"))
            elif engine:
                _write_locally(document, export, frames, engine)
    width, height = export.delivery.size if export.delivery else export.size
    count = f"{len(frames)} frames of " if frames is not None and len(frames) != 1 else ""
    say(f"wrote {output} ({count}{width}x{height}).")
    return 0


def _read_plate_early(document: Document) -> None:
    """Decodes any plate into the cache while the driver starts, guessing that the adapter is a desktop's."""
    with suppress(FrameloomError):  # it is read again with the adapter's own limits, and any fault is reported then
        source_size(document, Settings(max_texture_side=shared.DESKTOP_TEXTURE_SIDE, filters_float32=True))


def _plan(
    document: Document, options: argparse.Namespace, settings: Settings, is_video: bool
) -> tuple[Export, Sequence[int] | None]:
    """Returns the export's settings and its frame numbers, which are None for a still. Warns of any losses."""
    size = check_size(shared.sized(document, settings, options.size).size, settings.max_texture_side)
    rate, timeline = rate_of(document, settings), timeline_of(document, settings)
    turn = range(frames_of_turn(document, rate))
    frames, clip = _frames_to_render(options, timeline, turn, is_video), timeline.clip if timeline else None
    export = Export(options.output, size, rate, options.depth, port=options.port, fuse=not options.no_fuse)
    if frames and is_video:
        rec709 = options.rec709 or options.port is not None
        encoded = None if options.port else encoded_as(document, settings)
        choices = Choices(options.codec, options.quality, options.chosen_depth, not options.no_sound, rec709, encoded)
        delivery = plan_delivery(options.output, choices, size, rate, frames, clip)
        export = replace(export, depth=8, delivery=delivery, has_alpha=bool(timeline and timeline.has_alpha))
        losses: Sequence[str] = delivery.losses
    else:
        is_exr = options.output.suffix.lower() == ".exr"
        losses = sequence_losses(clip, not options.no_sound, is_exr) if frames else ()
    if timeline and not clip and options.fps:
        _warn_of_stranded_keys(document, timeline.frames, rate_of(document, replace(settings, fps=None)), rate)
    for loss in losses:
        warn(loss)
    return export, frames


def _warn_of_stranded_keys(document: Document, frames: range, own_rate: Fraction, rate: Fraction) -> None:
    """Warns if --fps moves a keyframe, which is timed in seconds, outside the frames of an image sequence."""
    if any(round(time * own_rate) in frames and round(time * rate) not in frames for time in document.key_times()):
        warn(
            f"keys are set in seconds, and at --fps {rate_text(rate)} some fall outside the sequence. "
            "Setting the input node's fps in the editor keeps them on their frames."
        )


def _load(document: Document, export: Export, engine: Engine) -> None:
    with saying_progress():
        export.load(document, engine)
    shared.say_if_on_the_cpu(engine)


def _write_still(document: Document, export: Export, engine: Engine, cluster: Cluster | None) -> Path:
    if cluster:
        warn("one picture is not spread over the cluster, so it is drawn here.")
    _load(document, export, engine)
    output = export.output
    if (numbering := Numbering.of(output)) and (numbering.digits > 1 or "#" not in output.name):
        output = numbering.path_of(round(document.time * export.rate))
    with saying_progress():
        begin("Drawing")
        (picture,) = draw_frames(export, engine, document.seed, [document.time])
    picture.write(output, export.depth, core_count())
    return output


def _write_locally(document: Document, export: Export, frames: Sequence[int], engine: Engine) -> None:
    """Renders and writes the frames on this machine, rather than on a cluster."""
    _load(document, export, engine)
    with (
        closing(with_progress(frames, "frame")) as numbers,
        closing(draw_frames(export, engine, document.seed, map(export.time_of, numbers))) as pictures,
    ):
        write_frames(export, frames, pictures)


def _check_options(options: argparse.Namespace, is_video: bool) -> None:
    output: Path = options.output
    if options.frames and options.time is not None:
        raise FrameloomError("give --time or --frames, not both: frame n is at time n / fps.")
    if options.frames and len(options.frames) > 1 and not is_video and not Numbering.of(output, expected=True):
        raise FrameloomError(f"{output}: several frames need a place for their numbers, as in shot.####.png.")
    if options.resume and (is_video or not Numbering.of(output, expected=True)):
        raise FrameloomError(f"{output}: only a sequence of images, named as in shot.####.png, can be resumed.")
    if options.codec:
        codec_for(output, options.codec)
    if options.quality is not None and not is_video:
        warn("--quality is for a video, so it is ignored.")
    check_writable(output) if is_video else check_image_path(output, options.depth)


def _frames_to_render(
    options: argparse.Namespace, timeline: Timeline | None, turn: range, is_video: bool
) -> range | None:
    """Returns the frame range, or None for a still.

    Without --frames, a video or a sequence is as long as its plate, or else as one `turn` of a turntable.
    """
    frames: range | None = options.frames
    available = timeline.frames if timeline else None
    if frames and available and not (frames[0] in available and frames[-1] in available):
        has = f"the plate has the frames {available[0]} to {available[-1]}"
        raise FrameloomError(f"--frames {frames[0]}-{frames[-1]}: {has}.")
    whole = available or turn or None
    frames = frames or (whole if options.time is None and (is_video or Numbering.of(options.output)) else None)
    if is_video and not frames:
        raise FrameloomError(f"{options.output}: say which frames the video is to hold, as in --frames 0-59.")
    return frames


def _remaining_frames(
    document: Document, export: Export, frames: Sequence[int], options: argparse.Namespace
) -> Sequence[int]:
    """Returns the frames that still need rendering: all of them or, with --resume, those that have no file yet."""
    if export.delivery or not (options.resume or options.scheduler):
        return frames
    if any(is_input(export.path_of(number)) for number in frames):
        raise FrameloomError(
            f"{export.output}: a sequence that replaces its own input cannot be resumed or spread over a cluster, "
            "as a frame could be finished twice. Write it under another name."
        )
    if not options.resume:
        return frames
    missing = [number for number in frames if not _is_written(export.path_of(number))]
    say(f"{len(frames) - len(missing)} of the {len(frames)} frames are already there.")
    if 0 < len(missing) < len(frames) and (looped := node_with_feedback(document)):
        warn(f"each frame of {looped} needs the one before it, so those before a missing frame are drawn again.")
        return [number for number in frames if number <= missing[-1]]
    return missing


def _is_written(frame: Path) -> bool:
    """Returns whether a frame's file exists and is not empty.

    Frames are written atomically, but a power cut or a render farm's placeholder can leave an empty file.
    """
    return frame.is_file() and frame.stat().st_size > 0


def _rate(text: str) -> Fraction:
    try:
        return parse_rate(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _frames(text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise argparse.ArgumentTypeError(f"expected a first and a last frame, as in 0-59, found '{text}'.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)
