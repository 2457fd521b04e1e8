"""Reads image files into plates. A file's format is detected from its first bytes, not from its name."""

from __future__ import annotations

import io
import re
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from ..errors import FileError, FrameloomError, UnsupportedError
from .high_depth import read_high_depth
from .planes import Planes, planes_of_plate, planes_of_srgb
from .plate import MAX_PIXELS, Plate, check_image_size, plate_from_array

__all__ = [
    "MAX_PIXELS",
    "PLATE_SUFFIXES",
    "Plate",
    "check_image_size",
    "decode_rgba8",
    "is_animated_gif",
    "plate_from_array",
    "read_planes",
    "read_plate",
]

PLATE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".exr", ".hdr")

_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM",
    "EXR": rb"v/1\x01",
    "HDR": rb"#\?",
}
# glTF allows the first four. Converters from FBX and OBJ also pass the others through.
_TEXTURE_KINDS = ("PNG", "JPEG", "WebP", "AVIF", "BMP", "GIF", "TGA")
_SHORTEST_HEADER = 12
_PNG_BIT_DEPTH_OFFSET = 24
_ASSOCIATED_ALPHA = 1  # a value of TIFF's ExtraSamples
# Camera raw files are TIFFs too, but the image that a TIFF reader finds in them is only a preview.
_CAMERA_RAW = (".3fr", ".arw", ".cr2", ".dng", ".erf", ".iiq", ".mos", ".nef", ".nrw", ".pef", ".sr2", ".srw")
_DECODER_LACKS = re.compile(r"unsupported|not supported|not implemented|not configured|cannot handle", re.IGNORECASE)


def read_plate(path: Path, max_side: int, layer: str = "") -> Plate:
    """Reads an image file as a plate. `layer` names a layer of an EXR; by default the main layer is read."""
    image = _read(path, max_side, layer, as_stored=False)
    if isinstance(image, Plate):
        return image
    return replace(plate_from_array(image.arrays[0]), warnings=image.layout.warnings)


def read_planes(path: Path, max_side: int, layer: str = "", as_stored: bool = False) -> Planes:
    """Reads an image file for upload to the GPU. An 8-bit image stays as sRGB bytes, for the GPU to convert.

    With `as_stored` the planes hold the file's own code values, whatever its profile or its attributes say of them.
    """
    image = _read(path, max_side, layer, as_stored)
    return planes_of_plate(image) if isinstance(image, Plate) else image


def is_animated_gif(path: Path) -> bool:
    with (
        suppress(Exception),
        _quiet_pillow(),
        Image.open(path, formats=["GIF"]) as image,
    ):  # a later read reports errors
        return bool(getattr(image, "is_animated", False))
    return False


def _read(path: Path, max_side: int, layer: str, as_stored: bool) -> Plate | Planes:
    try:
        if not path.is_file():
            raise FileError(f"{path}: there is no such file.")
        with path.open("rb") as file:
            header = file.read(_PNG_BIT_DEPTH_OFFSET + 1)
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror}.") from error
    kind = _kind_of(header)
    with _decoding(str(path), header, tuple(_SIGNATURES)):
        if kind == "TIFF":
            return _read_tiff(path, max_side, as_stored)
        if kind in ("EXR", "HDR") or (kind == "PNG" and header[_PNG_BIT_DEPTH_OFFSET:] == b"\x10"):
            return read_high_depth(path, max_side, layer, is_premultiplied=kind == "EXR", as_stored=as_stored)
        return _read_8_bits(path, max_side, kind, as_stored)


def decode_rgba8(data: bytes, name: str) -> NDArray[np.uint8]:
    """Decodes a model's texture, such as a PNG or a JPEG in memory, to 8-bit RGBA.

    Any colour profile and rotation are ignored, as glTF requires.
    """
    with _decoding(name, data[:_SHORTEST_HEADER], _TEXTURE_KINDS):
        if _kind_of(data) == "JPEG":
            _check_jpeg_coding(data)
        with Image.open(io.BytesIO(data), formats=[kind.upper() for kind in _TEXTURE_KINDS]) as image:
            check_image_size(image.size, MAX_PIXELS, name)
            if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale
                return np.asarray(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA"))
            return np.asarray(image.convert("RGBA"))


def _kind_of(header: bytes) -> str | None:
    return next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, header, re.DOTALL)), None)


class _PillowSettings:
    """A context manager that lifts Pillow's size limit, as Frameloom has its own, and silences Pillow's warnings.

    Both settings are global, so they are restored only when the last thread has finished decoding.
    """

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._limit = Image.MAX_IMAGE_PIXELS

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
                # `catch_warnings` would undo any changes that other threads make to the filters meanwhile.
                warnings.filterwarnings("ignore", module=r"PIL\.")
                self._filters, self._filter = cast(list[object], warnings.filters), warnings.filters[0]
        try:
            yield
        finally:
            with self._lock, suppress(ValueError):
                self._users -= 1
                if self._users == 0:
                    Image.MAX_IMAGE_PIXELS = self._limit
                    self._filters.remove(self._filter)


_quiet_pillow = _PillowSettings()


@contextmanager
def _decoding(name: str, header: bytes, kinds: tuple[str, ...]) -> Iterator[None]:
    """Turns a decoder's exceptions into FileError for a damaged file, or UnsupportedError for an unsupported one.

    `kinds` lists the formats that the caller accepts.
    """
    try:
        with _quiet_pillow(), np.errstate(all="ignore"):
            yield
    except (FrameloomError, MemoryError):
        raise
    except Exception as error:  # on a damaged file, a decoder may raise any type
        kind = _kind_of(header)
        cause = "" if isinstance(error, UnidentifiedImageError) else str(error).strip().partition("\n")[0][:160]
        if len(header) < _SHORTEST_HEADER:
            raise FileError(f"{name}: the file is empty, or cut off before its header ends.") from error
        if kind not in kinds:
            raise UnsupportedError(
                f"{name}: not an image, or an unsupported kind of one. Images can be {', '.join(kinds)}."
            ) from error
        if _DECODER_LACKS.search(cause):
            raise UnsupportedError(f"{name}: this form of {kind} is unsupported: {cause.rstrip('.')}.") from error
        raise FileError(f"{name}: this {kind} is damaged or cut off{f' ({cause})' if cause else ''}.") from error


def _read_8_bits(path: Path, max_side: int, kind: str | None, as_stored: bool) -> Planes:
    if kind == "JPEG":
        with path.open("rb") as file:
            _check_jpeg_coding(file.read(2**22))
    with Image.open(path) as image:
        check_image_size(image.size, max_side, str(path))
        ImageOps.exif_transpose(image, in_place=True)
        rgba = np.asarray(image.convert("RGBA") if as_stored else _in_srgb(image))
        has_alpha = image.has_transparency_data
        # A JPEG's extra images are previews and gain maps, and a PSD's are its layers, so neither is warned of.
        has_more = image.format not in ("MPO", "PSD") and getattr(image, "is_animated", False)
        return planes_of_srgb(rgba, has_alpha, ("only its first frame or page is used.",) * has_more)


def _check_jpeg_coding(data: bytes) -> None:
    """Raises ValueError for valid kinds of JPEG that Pillow cannot read and would report as unidentified.

    The kind is read from the frame header's marker (ITU-T T.81, table B.1).
    """
    at = 2
    while len(segment := data[at : at + 5]) == 5 and segment[0] == 0xFF and (marker := segment[1]) != 0xDA:
        if marker in (0xC5, 0xC6, 0xC7, 0xCD, 0xCE, 0xCF, 0xDE, 0xF7):
            raise ValueError("hierarchical JPEG and JPEG-LS are not supported")
        if marker in (0xC1, 0xC2, 0xC3, 0xC9, 0xCA, 0xCB) and segment[4] != 8:
            raise ValueError(f"{segment[4]} bits a channel are not supported")
        at += 2 + int.from_bytes(segment[2:4])


def _read_tiff(path: Path, max_side: int, as_stored: bool) -> Plate | Planes:
    tags = _first_page_tags(path)
    if path.suffix.lower() in _CAMERA_RAW or ExifTags.Base.DNGVersion in tags:
        raise UnsupportedError(f"{path}: camera raw files are unsupported. Develop it to a TIFF or an EXR first.")
    if np.max(tags.get(ExifTags.Base.BitsPerSample, 1)) <= 8:
        with suppress(UnidentifiedImageError):  # OpenImageIO, below, reads layouts that Pillow cannot
            return _read_8_bits(path, max_side, "TIFF", as_stored)
    if tags.get(ExifTags.Base.PhotometricInterpretation, 0) not in (0, 1, 2, 3, 5, 6, 32844, 32845):
        raise ValueError("at this depth, colour models other than grey, RGB and CMYK are not supported")
    is_premultiplied = _ASSOCIATED_ALPHA in np.ravel(tags.get(ExifTags.Base.ExtraSamples, ()))
    return read_high_depth(path, max_side, "", is_premultiplied=is_premultiplied, as_stored=as_stored)


def _first_page_tags(path: Path) -> Mapping[int, Any]:
    with path.open("rb") as file:
        header = file.read(16)
        tags = TiffImagePlugin.ImageFileDirectory_v2(header if b"+" in header[2:4] else header[:8])
        file.seek(tags.next)
        tags.load(file)
    return tags


def _in_srgb(image: Image.Image) -> Image.Image:
    """Converts an image to RGBA in sRGB, applying its embedded ICC profile if it has one."""
    rgba = image if image.mode == "RGBA" else image.convert("RGBA")
    if not (embedded := image.info.get("icc_profile")):
        return rgba
    from PIL import ImageCms

    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
    except OSError as error:
        raise ValueError("its colour profile cannot be read") from error
    if "srgb" in (profile.profile.profile_description or "").lower():
        return rgba  # converting would only add rounding
    source = image.convert({"GRAY": "L", "CMYK": "CMYK"}.get(profile.profile.xcolor_space.strip(), "RGB"))
    intent = ImageCms.Intent.RELATIVE_COLORIMETRIC
    try:
        converted = ImageCms.profileToProfile(source, profile, ImageCms.createProfile("sRGB"), intent, "RGB")
    except ImageCms.PyCMSError as error:
        raise ValueError("its colour profile is of a kind that is not supported") from error
    assert converted is not None
    converted.putalpha(rgba.getchannel("A"))
    return converted
