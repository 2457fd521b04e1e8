"""Chooses how a video is encoded, from the user's choices and the source clip, and lists what the export loses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ...errors import FileError
from ..coding import BT601, BT709, BT2020, HLG, PQ, RGB, SRGB, Coding
from ..timecode import rate_text
from .codecs import CODECS, DEFAULT_QUALITY, Codec, codec_for
from .library import using_av
from .reader import ClipInfo
from .sound import can_encode

_SMALLEST_H265 = 64, 16  # x265 corrupts its heap on a narrower picture, and refuses a shorter one
_FASTEST_GIF = 50  # frames a second; browsers slow a shorter delay down to a tenth of a second


@dataclass(frozen=True)
class Choices:
    """The user's choices for a video export. A field that is None gets a default that suits the file and the source."""

    codec: str | None = None
    quality: int | None = None
    depth: int | None = None
    sound: bool = True
    rec709: bool = False  # whether to write Rec. 709 instead of the source's colour space
    encoded: Coding | None = None  # the signal that the picture's values are in already, if a node has encoded them


@dataclass(frozen=True)
class Delivery:
    """The complete encoding settings of a video export, as `plan_delivery` resolves them."""

    codec_name: str
    quality: int
    coding: Coding
    size: tuple[int, int]  # the encoded size, after any padding or anamorphic squeeze
    pixel_aspect: Fraction
    can_hold_alpha: bool
    rate: Fraction
    frames: range
    timecode: str  # the first frame's timecode; empty if there is none to write
    source: ClipInfo | None
    sound_tracks: tuple[int, ...]  # the indices of the source's audio streams that are carried over
    losses: tuple[str, ...]  # a warning for each loss, except of transparency, which depends on the pixels

    @property
    def codec(self) -> Codec:
        return CODECS[self.codec_name]

    @property
    def encoder(self) -> str:
        """The name of FFmpeg's encoder. ProRes 4444 of odd width needs prores_ks, which is four times slower."""
        return "prores_ks" if self.codec_name == "prores4444" and self.size[0] % 2 else self.codec.encoder

    def pixel_format(self, alpha: bool, *, subsampled: bool = True) -> str:
        """Returns the encoder's FFmpeg pixel format or, if `subsampled` is False, its planar 4:4:4 form."""
        return _pixel_format(self.codec, self.coding, alpha, subsampled=subsampled)


def plan_delivery(
    path: Path, choices: Choices, size: tuple[int, int], rate: Fraction, frames: range, source: ClipInfo | None
) -> Delivery:
    """Resolves the user's choices into encoding settings. `size` is in square pixels.

    Raises FileError if the choices conflict, or if this build of av cannot encode them.
    """
    name = codec_for(path, choices.codec)
    codec = CODECS[name]
    coding = _coding_for(name, _wanted_coding(choices, source))
    with using_av(path, "write the video") as av:
        if codec.encoder not in av.codecs_available:
            raise FileError(f"{path}: this build of the package av cannot write {codec.title}.")
        formats = {each.name for each in av.Codec(codec.encoder, "w").video_formats}
    is_built = {depth: _pixel_format(codec, replace(coding, depth=depth), False) in formats for depth in codec.depths}
    depths = [depth for depth in codec.depths if depth == codec.depths[0] or is_built[depth]]
    coding = replace(coding, depth=_depth_for(path, name, depths, choices, source))
    # In Matroska only the bitstream can hold a pixel aspect ratio, as av cannot set the container's.
    holds_aspect = name in ("h264", "h265") or path.suffix.lower() in (".mp4", ".mov")
    squeezed = source if source and source.size == size and holds_aspect else None
    width, height = unpadded = squeezed.stored_size if squeezed else size
    if name == "h265" and (width < _SMALLEST_H265[0] or height < _SMALLEST_H265[1]):
        least = "x".join(map(str, _SMALLEST_H265))
        raise FileError(f"{path}: H.265 is written at {least} or larger, not at {width}x{height}.")
    across, down = (1, 1) if name == "vp9" else codec.chroma_step
    tracks = source.sound_tracks if source and choices.sound else ()
    delivery = Delivery(
        name,
        DEFAULT_QUALITY if choices.quality is None else choices.quality,
        coding,
        (width + -width % across, height + -height % down),
        squeezed.pixel_aspect if squeezed else Fraction(1),
        codec.has_alpha and not (name == "vp9" and (path.suffix.lower() == ".mp4" or coding.depth > 8)),
        rate,
        frames,
        source.clock.at_rate(rate).timecode(frames[0]) if source and source.has_timecode and name != "gif" else "",
        source,
        tuple(stream for stream, channels in tracks if codec.sound and can_encode(codec.sound, channels)),
        (),
    )
    return replace(delivery, losses=(*_changes(delivery, choices, unpadded), *_losses(delivery, choices, depths)))


def sequence_losses(source: ClipInfo | None, sound: bool, holds_light: bool) -> list[str]:
    """Returns warnings of what is lost when a video is exported as images. `holds_light` is True for an HDR format."""
    if source is None:
        return []
    lost = [*["sound"] * (sound and bool(source.sound_tracks)), *["timecode"] * source.has_timecode]
    losses = (
        [f"images do not hold the clip's {_listed([*lost, *source.other_tracks])}."]
        if lost or source.other_tracks
        else []
    )
    return losses + ["the clip is HDR, and only an .exr holds light above white."] * (
        source.coding.is_hdr and not holds_light
    )


def _wanted_coding(choices: Choices, source: ClipInfo | None) -> Coding:
    """Returns the colour encoding that the picture is in already, or else the source's, or else Rec. 709's or sRGB."""
    if (encoded := choices.encoded) and (encoded.primaries, encoded.transfer) != (BT709, SRGB):
        return encoded
    if source and not (choices.rec709 or encoded):
        return source.coding
    return Coding(BT709, BT709, BT709, full_range=False) if source else Coding()


def _coding_for(name: str, coding: Coding) -> Coding:
    """Returns the colour encoding to write: `coding`, as far as the codec `name` can hold it."""
    if name == "gif":
        return Coding()
    if coding.matrix == RGB and name != "ffv1":
        coding = replace(coding, matrix=BT2020 if coding.primaries == BT2020 else BT709, full_range=False)
    if not name.startswith("prores"):
        return replace(coding, full_range=True) if coding.matrix == RGB else coding
    # A ProRes frame header can signal only these primaries, transfer functions and matrices (SMPTE RDD 36).
    return Coding(
        coding.primaries if coding.primaries in (5, BT601, BT2020, 11, 12) else BT709,
        coding.transfer if coding.transfer in (PQ, HLG) else BT709,
        {5: BT601, BT601: BT601, BT2020: BT2020}.get(coding.matrix, BT709),
        full_range=False,
        is_encoded=coding.is_encoded,
    )


def _depth_for(path: Path, name: str, depths: list[int], choices: Choices, source: ClipInfo | None) -> int:
    """Returns the bit depth to write: the chosen one, or else the lowest of `depths` that suits the picture."""
    chosen = choices.depth
    if chosen is not None and chosen not in depths:
        by = "this build of the package av writes it in" if chosen in CODECS[name].depths else "it is written in"
        bits = " or ".join(map(str, depths))
        raise FileError(f"{path}: {CODECS[name].title} cannot have {chosen} bits: {by} {bits}.")
    wanted = source.coding.depth if source and name != "h264" else 8  # few players open 10-bit H.264
    wanted = max(wanted, 10) if choices.encoded and choices.encoded.is_hdr else wanted
    return chosen or next((depth for depth in depths if depth >= wanted), depths[-1])


def _pixel_format(codec: Codec, coding: Coding, alpha: bool, *, subsampled: bool = True) -> str:
    bits = "" if coding.depth == 8 else f"{coding.depth}le"
    if coding.matrix == RGB:
        return f"gbr{'a' * alpha}p{bits}" if bits or not subsampled else "bgra" if alpha else "bgr0"
    chroma = {(2, 2): "420", (2, 1): "422", (1, 1): "444"}[codec.chroma_step if subsampled else (1, 1)]
    return f"yuv{'a' * alpha}{chroma}p{bits}"


def _changes(delivery: Delivery, choices: Choices, unpadded: tuple[int, int]) -> list[str]:
    """Returns warnings of padding, of ignored choices, of wrong tags, and of a frame rate too high for a GIF."""
    wanted, written = (each and (each.primaries, each.is_hdr) for each in (choices.encoded, delivery.coding))
    title, (width, height) = delivery.codec.title, delivery.size
    changes = {
        f"{title} needs even sides, so the picture's edge is extended to {width}x{height}.": unpadded != delivery.size,
        f"{title} is lossless, so the quality is ignored.": choices.quality is not None and not delivery.codec.options,
        "the picture is encoded for another display already, so it is not converted to Rec. 709.": choices.rec709
        and wanted not in (None, (BT709, False)),
        f"{title} cannot name the display that the picture is encoded for.": wanted not in (None, written),
        f"browsers slow down a GIF of over {_FASTEST_GIF} frames a second, and this one has "
        f"{rate_text(delivery.rate)}.": delivery.codec_name == "gif" and delivery.rate > _FASTEST_GIF,
    }
    return [change for change, applies in changes.items() if applies]


def _losses(delivery: Delivery, choices: Choices, depths: list[int]) -> list[str]:
    """Returns warnings of what the source clip has that the export will not keep."""
    source, coding, title = delivery.source, delivery.coding, delivery.codec.title
    if source is None:
        return []
    lost = list(source.other_tracks)
    lost += ["timecode"] * (source.has_timecode and not delivery.timecode)
    if choices.sound and len(delivery.sound_tracks) < len(source.sound_tracks):
        lost.insert(0, "sound of over eight channels" if delivery.codec.sound else "sound")
    losses = [f"this {title} file will not hold the clip's {_listed(lost)}."] if lost else []
    if choices.depth is None and coding.depth < min(source.coding.depth, 10):
        way = "Choose a depth of 10, or H.265," if 10 in depths else "Choose H.265 or ProRes"
        losses.append(f"the clip has {source.coding.depth} bits, and is written in 8. {way} to keep them.")
    if source.pixel_aspect != delivery.pixel_aspect and delivery.size == source.size:
        losses.append(f"this {title} file holds no pixel aspect, so the picture is stretched to square pixels.")
    space, source_space = ((each.primaries, each.is_hdr) for each in (coding, source.coding))
    if space != source_space and not (choices.rec709 or choices.encoded):
        losses.append(f"{title} cannot name the clip's colour space, so its colours are converted to Rec. 709.")
    return losses


def _listed(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
