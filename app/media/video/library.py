"""Imports av on first use, opens clips with it, and turns its exceptions into FileErrors."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import FileError, UnsupportedError, needs_package

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi", ".mts", ".m2ts", ".ts", ".mxf", ".mpg", ".mpeg")

# The containers that FFmpeg may open. Playlists are excluded, as they can name other files or network addresses.
_CONTAINERS = "mov,mp4,matroska,webm,avi,mpegts,mpeg,mxf,gif"


@contextmanager
def using_av(path: Path, action: str) -> Iterator[Any]:
    """Yields the av module. An FFmpeg error in the block is raised as a FileError that says "cannot `action`"."""
    try:
        import av
    except ImportError as error:
        raise FileError(needs_package(f"{path}: video", "av")) from error
    try:
        yield av
    except av.FFmpegError as error:
        raise FileError(f"{path}: cannot {action}: {error.strerror}.") from error


@contextmanager
def opened_clip(path: Path) -> Iterator[Any]:
    """Opens a video file for reading and yields its av container, which is closed afterwards."""
    if not path.is_file():
        raise FileError(f"{path}: there is no such file.")
    with using_av(path, "read the video, which may be cut off") as av:
        try:
            container = av.open(
                str(path.absolute()), container_options={"format_whitelist": _CONTAINERS}, metadata_errors="replace"
            )
        except av.FFmpegError as error:
            if error.errno != errno.EINVAL:  # FFmpeg gives EINVAL for a known container that is not on the list
                raise
            raise UnsupportedError(
                f"{path}: its container is unsupported, whatever its name. "
                "Video can be MP4, MOV, MKV, WebM, AVI, MTS, MPEG, MXF or GIF."
            ) from error
        with container:
            yield container


def picture_streams(container: Any) -> list[Any]:
    """Returns a container's video streams, excluding cover art."""
    return [stream for stream in container.streams.video if not stream.disposition & stream.disposition.attached_pic]


def packets_of(container: Any, stream: Any) -> Iterator[Any]:
    """Iterates over one stream's packets. Other streams are not read from disk, where the container allows that."""
    for other in container.streams:
        if other.index != stream.index:
            other.discard = type(other.discard).all
    return (packet for packet in container.demux(stream) if packet.size)
