"""A sound file of another kind is called unsupported, a damaged one damaged, and neither ends the process."""

import io
import os
import signal
import struct
import threading

import numpy as np
import OpenImageIO as oiio  # noqa: N813
import pytest
from PIL import Image, ImageCms

from frameloom.errors import FileError
from frameloom.media.plates import decode_rgba8, read_plate
from support.images import ORANGE, filled, write_deep, write_high_depth, write_parts, write_subsampled

NOISE = np.random.default_rng(0).random((12, 12, 4), np.float32)


def encoded(kind, mode="RGB", **options):
    file = io.BytesIO()
    Image.fromarray(np.uint8(255 * NOISE)).convert(mode).save(file, kind, **options)
    return file.getvalue()


def by_oiio(path):
    assert oiio.ImageBuf(np.uint16(65535 * NOISE[..., :3])).write(str(path))


def with_table_profile(path):
    """Its colorants are renamed, so that it is a sound profile with no matrix, as a printer's is."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes().replace(b"rXYZ", b"A2B0")
    stored = f"uint8[{len(profile)}]", np.frombuffer(profile, np.uint8)
    write_high_depth(path, np.uint16(65535 * NOISE[..., :3]), ICCProfile=stored)


def writing(data):
    return lambda path: path.write_bytes(data)


UNREAD = {
    "a.heic": writing(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64)),
    "a.svg": writing(b'<svg xmlns="http://www.w3.org/2000/svg"/>'),
    "a.pdf": writing(encoded("PDF")),
    "a.jxl": by_oiio,
    "a.dpx": by_oiio,
    "a.dng": writing(encoded("TIFF")),
    "renamed.png": writing(b"\xff\x0a" + bytes(64)),
    "12_bits.jpg": writing(encoded("JPEG").replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c")),
    "jpeg_xl.tif": writing(
        encoded("TIFF").replace(struct.pack("<HHII", 259, 3, 1, 1), struct.pack("<HHII", 259, 3, 1, 50002))
    ),
    "table_profile.tif": with_table_profile,
    "subsampled_rgb.exr": lambda path: write_subsampled(path, {"R": (1, 2), "G": (1, 1), "B": (1, 2)}),
}


@pytest.mark.parametrize("name", UNREAD)
def test_a_sound_file_that_is_not_read_is_unsupported_and_not_damaged(tmp_path, name):
    UNREAD[name](tmp_path / name)
    with pytest.raises(FileError, match="unsupported") as refusal:
        read_plate(tmp_path / name, 16384)
    assert not any(words in str(refusal.value).removeprefix(str(tmp_path)) for words in ("damaged", "cut off"))


def test_so_is_a_models_texture():
    with pytest.raises(FileError, match="unsupported"):
        decode_rgba8(encoded("DDS"), "images[0]")


def test_a_file_is_known_by_its_bytes_and_not_by_its_name(tmp_path):
    renamed = write_high_depth(tmp_path / "a.exr", filled(*ORANGE)).rename(tmp_path / "a.png")
    assert read_plate(renamed, 64).pixels[0, 0, :3] == pytest.approx(ORANGE)


SOUND = {
    "a.png": writing(encoded("PNG", "P")),
    "a.jpg": writing(encoded("JPEG", progressive=True)),
    "a.webp": writing(encoded("WEBP")),
    "a.bmp": writing(encoded("BMP")),
    "lzw.tif": writing(encoded("TIFF", compression="tiff_lzw")),
    "16.png": by_oiio,
    "16.tif": by_oiio,
    "a.hdr": by_oiio,
    "a.exr": lambda path: write_high_depth(path, NOISE, compression="piz"),
    "deep.exr": lambda path: write_deep(path, NOISE[0, :5].T),
    "parts.exr": lambda path: write_parts(path, {"a": dict.fromkeys("RGB", 1), "b": {"Z": 1}}),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_damaged_image_gives_a_finite_plate_or_our_own_error(tmp_path, name):
    path, random, refused = tmp_path / name, np.random.default_rng(0), 0
    SOUND[name](path)
    sound = np.frombuffer(path.read_bytes(), np.uint8)
    for _ in range(30):
        data = sound[: random.choice([len(sound), random.integers(1, len(sound))], p=[0.8, 0.2])].copy()
        data[random.integers(0, len(data), 3)] = random.choice([0, 1, 127, 255], 3)
        path.write_bytes(data.tobytes())
        try:
            assert np.isfinite(read_plate(path, 512).pixels).all()
        except FileError:
            refused += 1
    assert refused


@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_a_decoder_that_crashes_refuses_one_file_and_the_next_is_read(tmp_path):
    from frameloom.media.high_depth import _idle_decoders

    path = write_high_depth(tmp_path / "a.exr", filled(*ORANGE))
    read_plate(path, 64)
    decoder = _idle_decoders[-1]._process
    decoder.send_signal(signal.SIGSTOP)
    threading.Timer(0.2, decoder.kill).start()
    with pytest.raises(FileError, match=r"a\.exr: this EXR is damaged"):
        read_plate(path, 64)
    assert read_plate(path, 64).pixels[0, 0, :3] == pytest.approx(ORANGE)
