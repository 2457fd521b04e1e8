"""Video in and out, through the optional package av."""

from __future__ import annotations

import errno
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError, UnsupportedError
from ..outputs import replacing
from .plates import Plate, check_image_size, plate_from_array

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi")
VIDEO_OUTPUT_SUFFIXES = (".mp4", ".mov", ".mkv")

_CONTAINERS = "mov,mp4,matroska,webm,avi"  # and no playlist, which could name other files or a network address
_UNSPECIFIED, _BT709, _SRGB_TRANSFER = 2, 1, 13  # ITU-T H.273
_DECODED_RATHER_THAN_SOUGHT = 60  # frames


@contextmanager
def _using_av(path: Path, action: str) -> Iterator[Any]:
    try:
        import av
    except ImportError as error:
        raise FileError(
            f"{path}: video needs the package av. Install it with: pip install 'frameloom[video]'"
        ) from error
    try:
        yield av
    except av.FFmpegError as error:
        raise FileError(f"{path}: cannot {action}: {error.strerror}.") from error


class VideoReader:
    """Frames are numbered from 0 in the order shown. Its transfer is taken to be sRGB, as a desktop player shows it."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise FileError(f"{path}: there is no such file.")
        self._path = path
        with _using_av(path, "read the video, which may be cut off") as av:
            try:
                self._container = av.open(str(path.absolute()), options={"format_whitelist": _CONTAINERS})
            except av.FFmpegError as error:
                if error.errno != errno.EINVAL:  # which FFmpeg gives for a container that it knows and may not open
                    raise
                raise UnsupportedError(
                    f"{path}: its container is unsupported, whatever its name. Video can be MP4, MOV, MKV, WebM or AVI."
                ) from error
            if not self._container.streams.video:
                raise FileError(f"{path}: the file holds no video.")
            self._stream = self._container.streams.video[0]
            if self._stream.codec_context is None:
                raise UnsupportedError(f"{path}: this video's codec is unsupported.")
            packets = self._container.demux(self._stream)
            self._stamps = sorted(p.pts for p in packets if p.pts is not None and not p.is_discard)
        if not self._stamps:
            raise FileError(f"{path}: the video has no frames, or is cut off.")
        self._times = [float((stamp - self._stamps[0]) * self._stream.time_base) for stamp in self._stamps]
        self.numbers = range(len(self._stamps))
        self.fps = float(self._stream.average_rate or self._stream.guessed_rate or 0) or None
        self._frames: Iterator[Any] = iter(())
        self._next: int | None = None

    def number_at(self, time: float, fps: float) -> int:
        return max(bisect_right(self._times, time + 0.002) - 1, 0)  # some containers round times to milliseconds

    def file_of(self, number: int) -> Path:
        return self._path

    def read(self, number: int, max_side: int, layer: str = "") -> Plate:
        check_image_size((self._stream.width, self._stream.height), max_side, str(self._path))
        stamp, resumes_at, self._next = self._stamps[number], self._next, None
        with _using_av(self._path, f"read frame {number}, which may be cut off"):
            if resumes_at is None or not 0 <= number - resumes_at < _DECODED_RATHER_THAN_SOUGHT:
                self._container.seek(stamp, stream=self._stream)
                self._frames = self._container.decode(self._stream)
            frame = next((frame for frame in self._frames if frame.pts is not None and frame.pts >= stamp), None)
            if frame is None:
                raise FileError(f"{self._path}: the video is cut off before frame {number}.")
            self._next = number + 1
            # An untagged video is taken for Rec. 709 from 720 lines up, as players do.
            matrix = "ITU709" if frame.colorspace == _UNSPECIFIED and frame.height >= 720 else None
            deep = max(component.bits for component in frame.format.components) > 8
            pixels = frame.to_ndarray(format="rgba64le" if deep else "rgba", src_colorspace=matrix)
            return plate_from_array(np.rot90(pixels, round(frame.rotation / 90)))


@contextmanager
def writing_video(path: Path, size: tuple[int, int], fps: float) -> Iterator[Callable[[NDArray[np.uint8]], None]]:
    """Yields a function that adds a frame of sRGB bytes. H.264, tagged so that players show the same colours."""
    with _using_av(path, "write the video") as av, replacing(path) as scratch, av.open(str(scratch), "w") as container:
        stream = container.add_stream("libx264", rate=Fraction(fps).limit_denominator(1001), options={"crf": "16"})
        stream.width, stream.height = size
        stream.pix_fmt = "yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p"  # halved chroma needs even sides
        codec = stream.codec_context
        codec.colorspace, codec.color_primaries, codec.color_trc = _BT709, _BT709, _SRGB_TRANSFER

        def add(pixels: NDArray[np.uint8]) -> None:
            frame = av.VideoFrame.from_ndarray(pixels, format="rgba")
            exact = av.video.reformatter.Interpolation
            rounding = exact.BICUBIC | exact.ACCURATE_RND | exact.FULL_CHR_H_INP
            converted = frame.reformat(format=stream.pix_fmt, dst_colorspace="ITU709", interpolation=rounding)
            container.mux(stream.encode(converted))

        yield add
        container.mux(stream.encode())
