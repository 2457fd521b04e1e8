"""The video codecs that an export can use, and the encoder options for each level of quality."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...errors import FileError

DEFAULT_QUALITY = 70  # from 0 to 100; this is CRF 16 in H.264, and the HQ profile in ProRes

_PRORES_PROFILES = "Proxy", "LT", "422", "HQ", "4444", "4444 XQ"


@dataclass(frozen=True)
class Codec:
    """A video codec that can be written: its encoder, its containers and its capabilities."""

    title: str  # the name shown to users
    encoder: str  # the name of FFmpeg's encoder
    suffixes: tuple[str, ...]  # the file types that can hold the codec, the usual one first
    chroma_step: tuple[int, int]  # pixels that share a chroma sample, across and down
    depths: tuple[int, ...]
    has_alpha: bool
    sound: str | None  # the audio encoder to use with the codec; None if it has no sound
    options: Callable[[int], dict[str, str]] | None  # maps a quality to encoder options; None if lossless

    def setting_for(self, quality: int) -> str:
        """Describes a quality in the codec's own terms, such as "CRF 16" or "HQ". Empty for a codec without any."""
        options = self.options(quality) if self.options else {}
        if "profile" in options:
            return _PRORES_PROFILES[int(options["profile"])]
        return f"CRF {float(options['crf']):g}" if "crf" in options else ""


def _h264(quality: int) -> dict[str, str]:
    # With AVX-512, x264's rate control otherwise gives a different file at each run.
    return {"crf": str((102 - quality) / 2), "x264-params": "cpu-independent=1"}


def _h265(quality: int) -> dict[str, str]:
    return {"crf": str(min((106 - quality) / 2, 51)), "x265-params": "log-level=none"}


def _prores(quality: int) -> dict[str, str]:
    """Maps a quality to the ProRes profile Proxy, LT, 422 or HQ."""
    return {"profile": str(sum(quality >= least for least in (25, 40, DEFAULT_QUALITY)))}


def _prores_4444(quality: int) -> dict[str, str]:
    """Maps a quality to the ProRes profile 4444 or 4444 XQ."""
    return {"profile": "5" if quality >= 90 else "4"}


def _vp9(quality: int) -> dict[str, str]:
    return {"crf": str(round(0.63 * (100 - quality))), "b": "0", "row-mt": "1", "cpu-used": "3"}


CODECS = {
    "h264": Codec("H.264", "libx264", (".mp4", ".mov", ".mkv", ".m4v"), (2, 2), (8, 10), False, "aac", _h264),
    "h265": Codec("H.265", "libx265", (".mp4", ".mov", ".mkv"), (2, 2), (8, 10), False, "aac", _h265),
    "prores": Codec("ProRes 422", "prores_aw", (".mov", ".mkv"), (2, 1), (10,), False, "pcm_s24le", _prores),
    "prores4444": Codec("ProRes 4444", "prores_aw", (".mov", ".mkv"), (1, 1), (10,), True, "pcm_s24le", _prores_4444),
    "vp9": Codec("VP9", "libvpx-vp9", (".webm", ".mkv", ".mp4"), (2, 2), (8, 10), True, "libopus", _vp9),
    "ffv1": Codec("FFV1", "ffv1", (".mkv",), (1, 1), (8, 10, 16), True, "flac", None),
    "gif": Codec("GIF", "gif", (".gif",), (1, 1), (8,), True, None, lambda _: {}),  # quality sets the palette size
}
VIDEO_OUTPUT_SUFFIXES = tuple(dict.fromkeys(suffix for codec in CODECS.values() for suffix in codec.suffixes))


def codec_for(path: Path, name: str | None) -> str:
    """Returns the codec `name`, or the file type's default if that is None. Raises FileError if the two do not fit."""
    suffix = path.suffix.lower()
    if name and suffix not in CODECS[name].suffixes:
        raise FileError(f"{path}: {CODECS[name].title} is written as {' or '.join(CODECS[name].suffixes)}.")
    return name or next(each for each, codec in CODECS.items() if suffix in codec.suffixes)
