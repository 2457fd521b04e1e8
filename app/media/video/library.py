"""Loads av when it is first needed, opens clips with it, and turns its errors into ours."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import FileError, UnsupportedError

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi", ".mts", ".m2ts", ".ts", ".mxf", ".mpg", ".mpeg")

# No playlist is among them, as one could name other files or a network address.
_CONTAINERS = "mov,mp4,matroska,webm,avi,mpegts,mpeg,mxf,gif"


@contextmanager
def using_av(path: Path, action: str) -> Iterator[Any]:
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


@contextmanager
def opened_clip(path: Path) -> Iterator[Any]:
    """Yields the file's container, which is closed afterwards."""
    if not path.is_file():
        raise FileError(f"{path}: there is no such file.")
    with using_av(path, "read the video, which may be cut off") as av:
        try:
            container = av.open(
                str(path.absolute()), container_options={"format_whitelist": _CONTAINERS}, metadata_errors="replace"
            )
        except av.FFmpegError as error:
            if error.errno != errno.EINVAL:  # which FFmpeg gives for a container that it knows and may not open
                raise
            raise UnsupportedError(
                f"{path}: its container is unsupported, whatever its name. "
                "Video can be MP4, MOV, MKV, WebM, AVI, MTS, MPEG, MXF or GIF."
            ) from error
        with container:
            yield container


def picture_streams(container: Any) -> list[Any]:
    """The video streams, without cover art."""
    return [stream for stream in container.streams.video if not stream.disposition & stream.disposition.attached_pic]


def packets_of(container: Any, stream: Any) -> Iterator[Any]:
    """One stream's packets. The others' are not read from the disk, where the container allows that."""
    for other in container.streams:
        if other.index != stream.index:
            other.discard = type(other.discard).all
    return (packet for packet in container.demux(stream) if packet.size)
