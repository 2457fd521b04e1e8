"""Block compression, and KTX2 files of it."""

import struct

import numpy as np
import pytest

from frameloom.errors import FileError
from frameloom.media import blocks
from frameloom.media.ktx2 import Ktx2, read_ktx2, write_ktx2


def ramps(format):
    """Two layers of smooth texels, as three mip levels of 24x20, 12x10 and 6x5."""
    y, x = np.mgrid[:20, :24]
    channels = blocks.BLOCK_FORMATS[format].channels
    ramp = np.stack([(x + y) * (1 + channel / 4) + 9 * channel for channel in range(channels)], -1)
    layers = np.stack([ramp, 200 - ramp])
    texels = 3 * (layers[..., :3] + 50) if format == blocks.BC6H else layers.astype(np.uint8)
    return [texels[:, : 20 >> level, : 24 >> level] for level in range(3)]


def file_of(format):
    return write_ktx2(Ktx2(format, blocks.encode_levels(format, ramps(format)), metadata={"hour": "9½"}))


@pytest.mark.parametrize("format", blocks.BLOCK_FORMATS)
def test_texels_survive_encoding_and_a_file(format):
    found = read_ktx2(file_of(format), "test")
    assert (found.format, found.is_array, found.metadata) == (format, True, {"KTXwriter": "Frameloom", "hour": "9½"})
    for given, decoded in zip(ramps(format), blocks.decode_levels(format, found.levels), strict=True):
        tolerance = {"rtol": 0.02} if format == blocks.BC6H else {"atol": 3}
        np.testing.assert_allclose(decoded[..., : given.shape[3]].astype(float), given, **tolerance)


def test_bc6h_clamps_what_it_cannot_hold():
    texels = np.array([-0.0, -5, np.nan, np.inf]).repeat(48).reshape(4, 4, 4, 3)
    decoded = blocks.decode(blocks.BC6H, blocks.encode_levels(blocks.BC6H, [texels])[0])
    np.testing.assert_allclose(decoded[:, 0, 0, 0].astype(float), [0, 0, 0, 65504], rtol=0.01)


def test_the_file_is_laid_out_as_the_specification_says():
    data = file_of(blocks.BC5)
    assert struct.unpack_from("<9I", data, 12) == (141, 1, 24, 20, 0, 2, 1, 3, 0)
    start, length = struct.unpack_from("<2I", data, 48)
    words = [60, 0, 0x00380002, 0x00010184, 0x0303, 16, 0, 0x003F0000, 0, 0, 2**32 - 1, 0x013F0040, 0, 0, 2**32 - 1]
    assert (start, list(np.frombuffer(data[start : start + length], "<u4"))) == (80 + 3 * 24, words)
    starts, lengths, _ = np.frombuffer(data, "<u8", 9, 80).reshape(3, 3).T
    assert list(lengths) == [960, 288, 128]
    assert list(starts + lengths) == [len(data), *starts[:2]]
    assert not (starts % 16).any()


@pytest.mark.parametrize(
    ("at", "value", "cause"),
    [
        (0, 0, "identifier"),
        (12, 37, "vkFormat 37"),
        (20, 22, "22x20"),
        (32, 2**32 - 1, "level 0 has 960 bytes"),
        (36, 6, "not a 2D texture"),
        (40, 2**31, "mip levels"),
        (44, 2, "supercompressed"),
        (48, 0, "descriptor does not describe"),
        (80, 2**30, "ends before its level 0"),
        (212, 999, "metadata is damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(at, value, cause):
    data = bytearray(file_of(blocks.BC5))
    struct.pack_into("<I", data, at, value)
    with pytest.raises(FileError, match=f"^page.ktx2: .*{cause}"):
        read_ktx2(bytes(data), "page.ktx2")


def test_a_file_that_is_cut_short_anywhere_is_refused():
    data = file_of(blocks.BC4)
    for length in range(len(data)):
        with pytest.raises(FileError):
            read_ktx2(data[:length], "test")
