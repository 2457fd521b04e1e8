"""Reads images into linear Rec. 709 with straight alpha."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from ..errors import FileError, FrameloomError
from .color import srgb_to_linear
from .primaries import from_chromaticities, linearise_by_profile

PLATE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".exr", ".hdr")
MAX_PIXELS = 256_000_000

_FLOAT_SUFFIXES = (".exr", ".hdr")
_TIFF_BITS_PER_SAMPLE = 258
_PNG_BIT_DEPTH_OFFSET = 24


@dataclass(frozen=True, eq=False)
class Plate:
    pixels: NDArray[Any]  # height x width x 4; half floats where they hold the source exactly enough
    hdr: bool  # False for 8 and 16-bit images, which have been through a tone curve already

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


def plate_from_array(array: NDArray[Any]) -> Plate:
    """Integers are sRGB, 16-bit if of that type and else 8-bit; floats are linear. Grey and RGB get an alpha of 1."""
    array = array[..., None] if array.ndim == 2 else array
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or not array.size or array.dtype.kind not in "uif":
        raise FrameloomError(
            f"a plate is an array of height x width x 1 to 4 numbers, but this is {array.shape} of {array.dtype}."
        )
    color, has_alpha = array[..., : 3 if array.shape[2] > 2 else 1], array.shape[2] in (2, 4)
    if array.dtype.kind == "f":
        pixels = np.ones((*array.shape[:2], 4), np.float32)
        pixels[..., :3] = color
        pixels[..., 3] = array[..., -1] if has_alpha else 1
        return Plate(np.nan_to_num(pixels, copy=False, posinf=65504, neginf=-65504), hdr=True)

    white = 65535 if array.dtype.kind == "u" and array.dtype.itemsize == 2 else 255
    if array.min() < 0 or array.max() > white:
        raise FrameloomError(f"a plate of {array.dtype} holds values from 0 to 255. For 16 bits, use uint16.")
    storage = np.float16 if white == 255 else np.float32
    ramp = np.arange(white + 1) / white
    pixels = np.ones((*array.shape[:2], 4), storage)
    pixels[..., :3] = srgb_to_linear(ramp).astype(storage)[color]
    pixels[..., 3] = ramp.astype(storage)[array[..., -1]] if has_alpha else 1
    return Plate(pixels, hdr=False)


def read_plate(path: Path, max_side: int) -> Plate:
    with _decoding(str(path)):
        if not path.is_file():
            raise FileError(f"{path}: there is no such file.")
        if path.suffix.lower() not in _FLOAT_SUFFIXES:
            with Image.open(path) as image:
                check_image_size(image.size, max_side, str(path))
                if not _is_deep(image, path):
                    return plate_from_array(np.asarray(_in_srgb(ImageOps.exif_transpose(image))))
        return _read_deep(path, max_side)


def decode_rgba8(data: bytes, name: str) -> NDArray[np.uint8]:
    """A model's texture. glTF says that its colour profile and rotation are to be ignored."""
    with _decoding(name), Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
        check_image_size(image.size, MAX_PIXELS, name)
        if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale
            return np.asarray(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA"))
        return np.asarray(image.convert("RGBA"))


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    """Pillow's own limit on size is lower than ours, and its errors are of many types."""
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnidentifiedImageError as error:
        raise FileError(f"{name}: not an image, or cut off before its header ends.") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise FileError(f"{name}: cannot read the image: {getattr(error, 'strerror', None) or error}.") from error
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def check_image_size(size: tuple[int, int], max_side: int, name: str) -> None:
    width, height = size
    if width * height > MAX_PIXELS:
        raise FileError(f"{name}: {width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels.")
    if max(size) > max_side:
        raise FileError(f"{name}: {width}x{height} is over this adapter's limit of {max_side} pixels a side.")


def _is_deep(image: Image.Image, path: Path) -> bool:
    """Whether the file has more than 8 bits a channel, which Pillow would silently drop."""
    if image.format == "PNG":
        with path.open("rb") as file:
            return file.read(_PNG_BIT_DEPTH_OFFSET + 1)[-1] > 8
    return image.format == "TIFF" and int(np.max(image.getexif().get(_TIFF_BITS_PER_SAMPLE, 8))) > 8


def _in_srgb(image: Image.Image) -> Image.Image:
    rgba = image.convert("RGBA")
    if not (embedded := image.info.get("icc_profile")):
        return rgba
    from PIL import ImageCms

    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        if "srgb" in (profile.profile.profile_description or "").lower():
            return rgba  # converting would only add rounding
        source = image.convert({"GRAY": "L", "CMYK": "CMYK"}.get(profile.profile.xcolor_space.strip(), "RGB"))
        intent = ImageCms.Intent.RELATIVE_COLORIMETRIC
        converted = ImageCms.profileToProfile(source, profile, ImageCms.createProfile("sRGB"), intent, "RGB")
    except (OSError, ImageCms.PyCMSError) as error:
        raise ValueError("its colour profile is damaged") from error
    assert converted is not None
    converted.putalpha(rgba.getchannel("A"))
    return converted


def _read_deep(path: Path, max_side: int) -> Plate:
    import OpenImageIO as oiio  # noqa: N813

    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    buffer = oiio.ImageBuf(str(path), 0, 0, config)
    spec = buffer.spec()
    if not buffer.has_error:
        check_image_size((spec.width, spec.height), max_side, str(path))
        check_image_size((spec.full_width, spec.full_height), max_side, str(path))
    if buffer.has_error or not buffer.read(0, 0, force=True):
        raise ValueError(f"it is damaged or cut off ({buffer.geterror().strip().splitlines()[0][:160]})")
    if buffer.orientation != 1:
        buffer = oiio.ImageBufAlgo.reorient(buffer)
    is_float = spec.format.basetype in (oiio.HALF, oiio.FLOAT, oiio.DOUBLE)
    pixels = np.asarray(buffer.get_pixels(oiio.FLOAT if is_float else oiio.UINT16, buffer.roi_full))
    has_alpha = spec.alpha_channel >= 0
    color = pixels[..., : 3 if spec.nchannels - has_alpha >= 3 else 1]
    plate = plate_from_array(np.dstack([color, pixels[..., spec.alpha_channel]]) if has_alpha else color)
    rgb, alpha = plate.pixels[..., :3], plate.pixels[..., 3:]
    if path.suffix.lower() == ".exr":  # whose colour is multiplied by alpha
        np.divide(rgb, alpha, out=rgb, where=alpha > 1e-20)
    if chromaticities := spec.getattribute("chromaticities"):
        rgb[:] = rgb @ from_chromaticities(chromaticities).T
    elif not is_float and (profile := spec.getattribute("ICCProfile")) is not None:
        rgb[:] = linearise_by_profile(color, bytes(profile))
    return plate
