"""Reads a video file as footage: its frames at a constant rate, and its metadata."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import FileError, UnsupportedError
from ...paths import version_of
from ..alpha import Alpha
from ..coding import Coding
from ..planes import Layout, Planes, alpha_of, formats_of
from ..plate import MAX_PIXELS, Plate, check_image_size, plate_from_array
from ..timecode import Clock, rate_text
from .cadence import Cadence, cadence_of
from .decoder import MOST_REORDERED, Decoder
from .frames import PROGRESSIVE, arrays_of, coding_of, has_alpha, orientation_of
from .index import MISSING, Index
from .library import opened_clip, picture_streams

_MAX_PIXEL_ASPECT = 8  # a pixel aspect ratio above this, or below its inverse, is ignored as a mistake


@dataclass(frozen=True)
class ClipInfo:
    """The properties of a source video that an export carries over."""

    path: Path
    clock: Clock
    has_timecode: bool
    coding: Coding
    size: tuple[int, int]  # the upright size, in square pixels
    stored_size: tuple[int, int]  # the upright size, in stored pixels
    pixel_aspect: Fraction
    first_time: Fraction  # the first frame's time in seconds, on the timeline shared with the sound
    sound_tracks: tuple[tuple[int, int], ...]  # each audio track's stream index and number of channels
    other_tracks: tuple[str, ...]  # names for the content that cannot be carried over, such as "subtitles"


class VideoReader:
    """Reads the frames of a video file by number, with the same interface as `ImageSequence`.

    `numbers` counts frames at a constant rate, so a clip with a variable rate may have more numbers than stored frames.
    """

    threads = 1  # one thread reads ahead, as the codec has threads of its own

    def __init__(self, path: Path) -> None:
        self._path, self._version = path, version_of(str(path))
        with opened_clip(path) as container:
            stream = _picture_stream(container, path)
            codec, tags = stream.codec_context, _tags_of(container, stream)
            index = Index.of(container, stream)
            has_side_alpha = tags.get("alpha_mode") == "1"
            self._decoder = Decoder(path, index, codec.name, has_side_alpha, codec.field_order > PROGRESSIVE)
            first = self._decoder.first_frame
            self._cadence, self.numbers, first_time = _timing_of(index, self._decoder.shown, stream)
            self._centred_chroma = codec.name in ("mjpeg", "mpeg1video")
            self._orientation = orientation_of(first)
            aspect = stream.sample_aspect_ratio or 1
            aspect = Fraction(aspect if 1 / _MAX_PIXEL_ASPECT <= aspect <= _MAX_PIXEL_ASPECT else 1)
            self._pixel_aspect = 1 / aspect if self._orientation.swapped else aspect
            self._coding, self._unknown_tags = coding_of(first).known()
            clock = Clock.starting_at(tags.get("timecode", ""), self._cadence.rate)
            self._warnings = self._clip_warnings(index, "" if clock else tags.get("timecode", ""))
            # A GIF always decodes with an alpha channel, whether or not it has any transparency.
            self._has_alpha = has_side_alpha or (has_alpha(first) and codec.name != "gif")
            layout = self._planes_of(first, ()).layout
            self.clip = ClipInfo(
                path.absolute(),
                clock or Clock(self._cadence.rate),
                clock is not None,
                self._coding,
                layout.size,
                layout.upright_size,
                self._pixel_aspect,
                first_time,
                tuple((each.index, each.channels) for each in container.streams.audio if each.codec_context),
                _other_tracks(container, first),
            )

    def with_own_decoder(self) -> VideoReader:
        """Returns a copy of this reader with its own decoder, which can be used concurrently with other copies."""
        other = copy(self)
        other._decoder = copy(self._decoder)
        return other

    def is_current(self, time: float, rate: Fraction) -> bool:
        """Returns whether the file is unchanged since it was indexed."""
        return version_of(str(self._path)) == self._version

    def number_at(self, time: float, rate: Fraction) -> int:
        """Returns the number of the frame at `time`, at the clip's own rate, clamped to the clip's range."""
        return min(max(self.clip.clock.frame_at(time), 0), self.numbers[-1])

    def file_of(self, number: int) -> Path:
        return self._path

    def read(self, number: int, max_side: int, layer: str = "", as_stored: bool = False) -> Planes:
        """Decodes a frame. If it cannot be decoded, the frame before it is returned with a warning in its layout."""
        check_image_size(self.clip.size, max_side, str(self._path))
        wanted = int(np.searchsorted(self._cadence.starts, number, "right")) - 1
        found, frame = self._decoder.read(wanted)
        is_damaged = found != wanted or frame.is_corrupt
        damage = "some of its frames are damaged. Where one cannot be decoded, the frame before it is shown."
        unknown = [tag for tag in self._unknown_tags if tag == "matrix" or not as_stored]
        stand_in = f"its colour {' and '.join(unknown)} cannot be converted, so Rec. 709's stands in."
        return self._planes_of(frame, (stand_in,) * bool(unknown) + (damage,) * is_damaged)

    def still(self, max_side: int, layer: str = "") -> Plate:
        """Returns the first frame as a plate, converted on the CPU, for the nodes that take a single image."""
        check_image_size(self.clip.size, max_side, str(self._path))
        frame, turned = self._decoder.first_frame, self._orientation
        matrix = "ITU709" if self._coding.matrix == 1 else None
        pixels = frame.to_ndarray(format="rgba64le" if self._coding.depth > 8 else "rgba", src_colorspace=matrix)
        pixels = pixels[:: -1 if turned.mirrors_y else 1, :: -1 if turned.mirrors_x else 1]
        return plate_from_array(pixels.swapaxes(0, 1) if turned.swapped else pixels)

    def close(self) -> None:
        self._decoder.close()

    def _planes_of(self, frame: Any, warnings: tuple[str, ...]) -> Planes:
        arrays, coding = arrays_of(frame, self._coding)
        alpha = alpha_of(arrays[0]) if arrays[0].shape[2] == 4 else Alpha(len(arrays) == 3)
        layout = Layout(
            formats_of(arrays),
            coding,
            alpha,
            self._has_alpha or alpha is not Alpha.OPAQUE,
            coding.is_hdr,
            self._orientation,
            self._pixel_aspect,
            self._centred_chroma,
            warnings=self._warnings + warnings,
        )
        return Planes(layout, arrays)

    def _clip_warnings(self, index: Index, bad_timecode: str) -> tuple[str, ...]:
        """Returns the warnings that apply to the whole clip."""
        cadence, rate = self._cadence, rate_text(self._cadence.rate)
        left_out = f", and {cadence.left_out:,} that come too soon are left out" * bool(cadence.left_out)
        remarks = {
            f"it is cut off, so only its first {len(self.numbers):,} frames are there.": index.is_cut_off,
            f"its frame rate varies, so it is played at a steady {rate} frames a second. "
            f"Frames are held for as long as they last{left_out}.": not cadence.is_steady,
            "it is interlaced, so each pair of fields is deinterlaced into one frame.": self._decoder.is_interlaced,
            f"its timecode, {bad_timecode[:20]}, is not one at {rate} frames a second, so it is ignored.": bad_timecode,
        }
        return tuple(remark for remark, applies in remarks.items() if applies)


def _picture_stream(container: Any, path: Path) -> Any:
    streams = picture_streams(container)
    if not streams:
        raise FileError(f"{path}: the file holds no video.")
    if streams[0].codec_context is None:
        raise UnsupportedError(f"{path}: this video's codec is unsupported.")
    check_image_size((streams[0].width, streams[0].height), MAX_PIXELS, str(path))
    return streams[0]


def _tags_of(container: Any, stream: Any) -> dict[str, str]:
    """Merges the metadata of the file, its data tracks and the video stream, as any of them may hold the timecode."""
    owners = container, *container.streams.data, stream
    return {name.lower(): value for owner in owners for name, value in owner.metadata.items()}


def _timing_of(index: Index, shown: NDArray[Any], stream: Any) -> tuple[Cadence, range, Fraction]:
    """Returns the cadence of the `shown` packets, the range of frame numbers they fill, and the first one's time."""
    declared = stream.guessed_rate or stream.average_rate
    has_pts = index.has_display_times or (index.packets["dts"][shown] == MISSING).any()
    stamps = index.packets["pts" if has_pts else "dts"][shown]
    times = (stamps - stamps[0]) * float(index.time_base)
    if not index.is_spliced and (stamps != MISSING).all() and (np.diff(times) > 0).all():
        cadence = cadence_of(times, declared, float(index.time_base))
    else:
        cadence = Cadence(declared or Fraction(25), np.arange(len(shown)))
    gaps = np.flatnonzero(np.diff(cadence.starts) > 1)
    if index.is_cut_off and len(gaps) and gaps[0] >= len(shown) - MOST_REORDERED:  # truncation lost B-frames
        cadence = Cadence(cadence.rate, cadence.starts[: gaps[0] + 1])
    first = stamps[0] if index.has_display_times else stream.start_time or 0
    # A packet's duration is its frame's only if frames are stored in display order. In Matroska it is nominal.
    has_duration = (np.diff(shown) == 1).all() and "matroska" not in stream.container.format.name
    duration = int(index.packets["duration"][shown[-1]]) if has_duration else 0
    held = round(duration * index.time_base * cadence.rate) or min(np.diff(cadence.starts[-4:]), default=1)
    return cadence, range(cadence.starts[-1] + max(held, 1)), int(first) * index.time_base


def _other_tracks(container: Any, frame: Any) -> tuple[str, ...]:
    """Returns names for the content of a file that an export cannot carry over, such as "subtitles"."""
    streams, side_data = container.streams, {kind.name for kind in frame.side_data}
    found = {
        "subtitles": streams.subtitles or "A53_CC" in side_data,
        "HDR metadata": side_data & {"MASTERING_DISPLAY_METADATA", "DYNAMIC_HDR_PLUS", "DOVI_METADATA"},
        "chapters": container.chapters(),
        "further video tracks": picture_streams(container)[1:],
        "sound in an unsupported codec": [each for each in streams.audio if not each.codec_context],
        "data tracks": [each for each in streams.data if "timecode" not in each.metadata],
    }
    return tuple(name for name, present in found.items() if present)
