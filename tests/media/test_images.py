import os
import zlib

import numpy as np
import pytest
from PIL import Image

from frameloom.errors import FileError
from frameloom.graph.nodes.settings import Settings
from frameloom.graph.nodes.textures import load_texture
from frameloom.media.mips import mip_chain
from frameloom.media.plates import plate_from_array, read_plate
from frameloom.media.writing import write_image
from support.graphs import decode


def read(path):
    return read_plate(path, 16384)


def test_mips_average_light_and_keep_the_colour_under_clear_texels():
    pixels = np.zeros((6, 4, 4), np.uint8)
    pixels[:, ::2] = 255, 255, 255, 0
    assert [level.shape[:2] for level in mip_chain(pixels, (4, 6), srgb=True)] == [(6, 4), (3, 2), (1, 1)]
    assert mip_chain(pixels, (4, 6), srgb=True)[-1].ravel().tolist() == [188, 188, 188, 0]
    assert mip_chain(pixels, (4, 6), srgb=False)[-1].ravel().tolist() == [128, 128, 128, 0]


def test_a_flat_colour_is_the_same_at_every_level():
    for value in range(256):
        assert all(
            (level == value).all() for level in mip_chain(np.full((5, 3, 4), value, np.uint8), (4, 8), srgb=True)
        )


@pytest.mark.parametrize(("name", "depth", "tolerance"), [("a.exr", 8, 1e-6), ("a.PNG", 16, 3e-5), ("a.png", 8, 5e-3)])
def test_what_is_written_is_read_back(tmp_path, name, depth, tolerance):
    pixels = np.random.default_rng(0).uniform(0.05, 1, (5, 7, 4)).astype(np.float32)
    write_image(tmp_path / name, pixels, depth=depth)
    plate = read(tmp_path / name)
    np.testing.assert_allclose(plate.pixels, pixels, atol=tolerance)
    assert plate.hdr == name.endswith("exr")


def test_a_16_bit_png_keeps_all_its_bits(samples):
    path = samples / "plates" / "basn0g16.png"
    np.testing.assert_allclose(read(path).pixels[..., 0], decode(np.asarray(Image.open(path)) / 257), atol=1e-6)


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown turned clockwise
    Image.fromarray(np.uint8([[255, 0, 0]])).save(tmp_path / "a.png", exif=exif)
    assert read(tmp_path / "a.png").pixels[..., 0].tolist() == [[1], [0], [0]]


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.exr"])
@pytest.mark.parametrize("share", [0, 0.02, 0.6])
def test_a_cut_off_image_is_a_clear_error(tmp_path, name, share):
    write_image(tmp_path / name, np.random.default_rng(0).random((64, 64, 4), np.float32))
    data = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(data[: int(share * len(data))])
    with pytest.raises(FileError, match=f"{name}.*(cut off|[Tt]runcated)"):
        read(tmp_path / name)


def test_an_image_past_the_limit_is_refused_by_its_header(tmp_path):
    Image.new("1", (17000, 17000)).save(tmp_path / "huge.png")
    with pytest.raises(FileError, match="256 megapixels"):
        read(tmp_path / "huge.png")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, photo):
    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.png").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(FileError, match="No space left"):
        write_image(tmp_path / "a.png", photo)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.png", b"old")]


@pytest.mark.parametrize(("name", "depth"), [("a.jpg", 8), ("a.png", 8), ("a.png", 16), ("a.exr", 8)])
@pytest.mark.parametrize("lacking", [1, 20, 2000])
def test_a_disk_that_fills_near_the_end_of_an_image_leaves_the_old_one(tmp_path, name, depth, lacking):
    resource = pytest.importorskip("resource")
    path, pixels = tmp_path / name, np.random.default_rng(0).random((48, 48, 4), np.float32)
    write_image(path, pixels, depth=depth)
    good, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(good) - lacking, limits[1]))
    try:
        with pytest.raises(FileError, match=f"{name}: cannot write: File too large"):
            write_image(path, pixels, depth=depth)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [(name, good)]


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_plate_of_several_strips_is_converted_to_its_last_row(channels):
    encoded = np.random.default_rng(2).integers(0, 256, (301, 1000, channels), np.uint8)
    pixels = plate_from_array(encoded).pixels
    color = np.broadcast_to(encoded[..., : 3 if channels > 2 else 1], (301, 1000, 3))
    assert np.allclose(pixels[..., :3], decode(color), rtol=1e-3, atol=0)
    assert np.allclose(pixels[..., 3], encoded[..., -1] / 255 if channels % 2 == 0 else 1, rtol=1e-3, atol=0)


def test_a_cached_image_is_still_refused_by_an_adapter_that_it_is_too_large_for(tmp_path, photo):
    path = str(tmp_path / "wide.png")
    Image.fromarray(photo).save(path)
    assert load_texture(path, Settings(max_texture_side=128)) is load_texture(path, Settings(max_texture_side=64))
    with pytest.raises(FileError, match="limit of 63 pixels"):
        load_texture(path, Settings(max_texture_side=63))


@pytest.mark.parametrize("height", [1535, 1536, 1700])
def test_a_png_that_many_cores_compress_holds_the_same_pixels(tmp_path, height):
    pixels = np.resize(np.random.default_rng(3).integers(0, 256, 4099, np.uint8), (height, 1024, 4))
    write_image(tmp_path / "large.png", pixels, cores=16)
    data, at, stream = (tmp_path / "large.png").read_bytes(), 8, b""
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        assert zlib.crc32(data[at + 4 : end]).to_bytes(4) == data[end : end + 4]
        stream += data[at + 8 : end] if data[at + 4 : at + 8] == b"IDAT" else b""
        at = end + 4
    assert len(zlib.decompress(stream)) == height * 4097  # which also checks the stream's end and its checksum
    assert np.array_equal(np.asarray(Image.open(tmp_path / "large.png")), pixels)
