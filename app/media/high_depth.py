"""Reads images of more than 8 bits a channel. They are decoded in a subprocess, as a damaged file can crash it."""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import FileError, require, suggest
from . import oiio_decoder
from .alpha import unpremultiply
from .plate import MAX_PIXELS, Plate, check_image_size, plate_from_array
from .primaries import from_chromaticities, from_luminance_and_chroma, linearise_by_interop_id, linearise_by_profile

_MAX_PIXEL_ASPECT = 8  # a pixel aspect ratio above this, or below its inverse, is ignored as a mistake


class _Decoder:
    """A subprocess that runs oiio_decoder.py. It is started on first use, and restarted if it has exited."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def decode(self, *arguments: Any) -> dict[str, Any]:
        """Calls `oiio_decoder.decode` in the subprocess. A crash is returned as an "error" entry."""
        if not Path(sys.executable or "").name.lower().startswith("python"):
            return oiio_decoder.decode(*arguments)  # a frozen or embedding program has no interpreter to start
        # In a forked child, `poll` reports the parent's decoder as ended, so that the child starts its own.
        if self._process is None or self._process.poll() is not None:
            self._stop()
            self._process = _start_decoder()
        requests, answers = self._process.stdin, self._process.stdout
        assert requests is not None
        assert answers is not None
        try:
            pickle.dump(arguments, requests)
            requests.flush()
            return dict(pickle.load(answers))
        except BaseException as error:
            self._stop()
            if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                return {"error": "its decoder crashed"}
            raise

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start_decoder() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", oiio_decoder.__file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(oiio_decoder.__file__).parent,  # Windows would lock the user's folder if it were the working one
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


_idle_decoders = deque[_Decoder]()  # a pool, from which each decoding thread takes its own subprocess


def read_high_depth(path: Path, max_side: int, layer: str, *, is_premultiplied: bool, as_stored: bool) -> Plate:
    """Reads an EXR, an HDR, or a PNG or TIFF of over 8 bits into a plate. `as_stored` leaves its colours unconverted.

    Raises ValueError, with the decoder's message, if the file cannot be decoded.
    """
    return _plate_of(_decoded(path, max_side, layer), str(path), max_side, is_premultiplied, as_stored)


def size_in_header(path: Path) -> tuple[int, int] | None:
    """Returns an image's width and height without decoding it, or None if it cannot be read."""
    size: tuple[int, int] | None = _ask_decoder(path, 0, "").get("size")  # every image is over a limit of 0
    return size


def _ask_decoder(path: Path, max_side: int, layer: str) -> dict[str, Any]:
    require("OpenImageIO", f"{path}: an image of more than 8 bits")
    try:
        decoder = _idle_decoders.pop()
    except IndexError:
        decoder = _Decoder()
    try:
        return decoder.decode(str(path.absolute()), layer, max_side, MAX_PIXELS)
    finally:
        _idle_decoders.append(decoder)


def _decoded(path: Path, max_side: int, layer: str) -> dict[str, Any]:
    found = _ask_decoder(path, max_side, layer)
    if "error" in found:
        raise ValueError(found["error"].replace(str(path.absolute()), path.name))
    if "size" in found:
        check_image_size(found["size"], max_side, str(path))
    if "pixels" not in found:
        raise FileError(f"{path}: it has no layer '{layer[:80]}'. {suggest(layer, found['layers'])}")
    return found


def _plate_of(found: dict[str, Any], name: str, max_side: int, is_premultiplied: bool, as_stored: bool) -> Plate:
    """Converts the decoder's result to a plate: linear Rec. 709, with straight alpha and square pixels."""
    stored, attributes, warnings = found["pixels"], found["attributes"], []
    is_float, is_premultiplied = stored.dtype.kind == "f", is_premultiplied and found["has_alpha"]
    if stored.shape[2] - found["has_alpha"] == 2:
        stored = np.insert(stored, 2, 0, axis=2)
    if found["has_chroma"] and found["is_color"]:
        stored[..., :3] = from_luminance_and_chroma(stored, attributes.get("chromaticities"))
    if is_premultiplied and not is_float:
        stored = _unpremultiplied_codes(stored)
    plate = plate_from_array(stored, as_stored)
    pixels, alpha = plate.pixels, plate.alpha
    if (
        found["layers"]
        and 1 / _MAX_PIXEL_ASPECT <= (aspect := attributes.get("PixelAspectRatio", 1)) <= _MAX_PIXEL_ASPECT
    ):
        pixels = _with_square_pixels(pixels, aspect, max_side, name)
    if is_premultiplied and is_float:
        alpha = unpremultiply(pixels)
    if found["is_color"] and not as_stored:
        warnings += _to_rec709(pixels[..., :3], None if is_float else stored, attributes)
    if found["is_a_guess"]:
        warnings.append(f"none of its layers is plainly the picture, so {found['layer']} is shown.")
    if found["has_more_pages"]:
        warnings.append("only its first page is used.")
    if not np.isfinite(pixels).all():  # dividing or converting can overflow
        np.nan_to_num(pixels, copy=False, posinf=65504, neginf=-65504)
    return replace(
        plate,
        pixels=pixels,
        alpha=alpha,
        layer=found["layer"],
        layers=tuple(found["layers"]),
        warnings=tuple(warnings),
    )


def _unpremultiplied_codes(codes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Divides alpha out of 16-bit codes. An integer TIFF premultiplies its encoded values, not linear light."""
    color, alpha = codes[..., :-1] * np.float32(65535), codes[..., -1:]
    return np.dstack([np.minimum(np.rint(color / np.maximum(alpha, 1)), 65535).astype(np.uint16), alpha])


def _with_square_pixels(pixels: NDArray[Any], aspect: float, max_side: int, name: str) -> NDArray[Any]:
    """Resamples a premultiplied image to square pixels. It only ever enlarges, so that no detail is lost."""
    height, width = pixels.shape[:2]
    size = round(width * max(aspect, 1)), round(height / min(aspect, 1))
    if size == (width, height):
        return pixels
    check_image_size(size, max_side, name)
    planes = (Image.fromarray(plane).resize(size, Image.Resampling.BILINEAR) for plane in np.moveaxis(pixels, 2, 0))
    return np.dstack([*map(np.asarray, planes)])


def _to_rec709(color: NDArray[Any], codes: NDArray[np.uint16] | None, attributes: dict[str, Any]) -> list[str]:
    """Converts `color` to linear Rec. 709 in place, going by the file's attributes, and returns any warnings.

    `codes` holds the file's stored values if they are integers, and is otherwise None.
    """
    name = "lin_ap0_scene" if attributes.get("acesImageContainerFlag") else str(attributes.get("colorInteropID", ""))
    if (converted := linearise_by_interop_id(color, name)) is not None:
        color[:] = converted
    elif chromaticities := attributes.get("chromaticities"):
        color[:] = color @ from_chromaticities(chromaticities).T
    elif (profile := attributes.get("ICCProfile")) is not None:
        encoded = color if codes is None else codes[..., : 3 if codes.shape[2] > 2 else 1]
        color[:] = linearise_by_profile(encoded, bytes(profile))
    if converted is None and name not in ("", "unknown"):
        return [f"its colour space, {name[:80]}, is not one that is converted, so its values are taken as linear."]
    return []
