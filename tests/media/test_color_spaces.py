import numpy as np
import OpenImageIO as oiio  # noqa: N813
import pytest
from PIL import Image, ImageCms

from frameloom.media.plates import read_plate
from support.graphs import decode, encode
from support.images import write_high_depth

# Published matrices to linear Rec. 709.
FROM_ADOBE_RGB = np.array([[1.39835, -0.39835, 0], [0, 1, 0], [0, -0.04293, 1.04293]])
FROM_ACES_CG = np.array([[1.70505, -0.62179, -0.08326], [-0.13026, 1.1408, -0.01055], [-0.024, -0.12897, 1.15297]])


def read(path):
    return read_plate(path, 16384).pixels.astype(float)


def test_every_sample_plate_reads_as_its_own_decoder_sees_it(samples):
    plates = samples / "plates"
    assert len(list(plates.iterdir())) == 8  # the other two have tests of their own
    for name in ("coffee.png", "camera_grey.png", "rgba8.png"):
        rgba = np.asarray(Image.open(plates / name).convert("RGBA"))
        assert np.array_equal(encode(read(plates / name)[..., :3]).round(), rgba[..., :3])
        assert np.array_equal((255 * read(plates / name)[..., 3]).round(), rgba[..., 3])
    for name in ("basn0g16.png", "basn2c16.png"):
        raw = oiio.ImageBuf(str(plates / name)).get_pixels("uint16")
        np.testing.assert_allclose(
            read(plates / name)[..., :3], np.broadcast_to(decode(raw / 257), (32, 32, 3)), atol=1e-6
        )
    upright = np.rot90(np.asarray(Image.open(plates / "Landscape_6_exif.jpg")), -1)
    assert np.abs(encode(read(plates / "Landscape_6_exif.jpg")[..., :3]) - upright).mean() < 1


def test_an_adobe_rgb_photograph_is_converted(samples):
    path = samples / "plates" / "rocket_adobergb.jpg"
    expected = (np.asarray(Image.open(path)) / 255) ** (563 / 256) @ FROM_ADOBE_RGB.T
    assert np.percentile(np.abs(encode(read(path)[..., :3]) - encode(expected)), 99) < 1.5


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_16_bit_image_is_converted_by_its_profile_without_losing_bits(samples, tmp_path, name):
    profile = np.frombuffer(Image.open(samples / "plates" / "rocket_adobergb.jpg").info["icc_profile"], np.uint8)
    codes = np.random.default_rng(0).integers(0, 65536, (4, 4, 3), np.uint16)
    path = write_high_depth(tmp_path / name, codes, ICCProfile=(f"uint8[{len(profile)}]", profile))
    np.testing.assert_allclose(read(path)[..., :3], (codes / 65535) ** (563 / 256) @ FROM_ADOBE_RGB.T, atol=4e-4)


def test_a_16_bit_image_with_an_srgb_profile_is_as_one_without(tmp_path):
    profile = np.frombuffer(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), np.uint8)
    codes = np.random.default_rng(0).integers(0, 65536, (4, 4, 3), np.uint16)
    path = write_high_depth(tmp_path / "a.png", codes, ICCProfile=(f"uint8[{len(profile)}]", profile))
    np.testing.assert_allclose(read(path)[..., :3], decode(codes / 257), atol=4e-4)


def test_an_exrs_primaries_are_honoured(tmp_path):
    colors = 4 * np.random.default_rng(0).random((4, 4, 3), np.float32)
    aces_cg = 0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767
    path = write_high_depth(tmp_path / "a.exr", colors, chromaticities=("float[8]", aces_cg))
    np.testing.assert_allclose(read(path)[..., :3], colors @ FROM_ACES_CG.T, atol=2e-4)


def test_the_sample_exr_and_hdr_keep_their_range(samples):
    carrots = oiio.ImageBuf(str(samples / "plates" / "Carrots.exr"))
    raw, ours = carrots.get_pixels("float")[..., :3], read(samples / "plates" / "Carrots.exr")[..., :3]
    aces = np.array([[2.52169, -1.13413, -0.38756], [-0.27648, 1.37272, -0.09624], [-0.01538, -0.15298, 1.16835]])
    assert carrots.spec().getattribute("chromaticities")[:2] == pytest.approx((0.7347, 0.2653))
    np.testing.assert_allclose(ours, raw @ aces.T, atol=2e-3)
    assert max(read(path).max() for path in samples.glob("hdr/*.hdr")) == 72_704


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.png", "P", {}),
        ("a.png", "RGBA", {}),
        ("a.jpg", "CMYK", {"quality": 100}),
        ("a.webp", "RGBA", {"lossless": True}),
        ("a.tif", "RGB", {}),
        ("a.tif", "CMYK", {}),
    ],
)
def test_each_8_bit_form_gives_the_same_colour(tmp_path, name, mode, options):
    Image.new("RGB", (8, 8), (204, 102, 51)).convert(mode).save(tmp_path / name, **options)
    assert encode(read(tmp_path / name)[0, 0, :3]) == pytest.approx([204, 102, 51], abs=1)


def test_a_palettes_transparency_and_grey_with_alpha_are_carried(tmp_path):
    Image.fromarray(np.uint8([[0, 1]])).convert("P").save(tmp_path / "p.png", transparency=0)
    Image.fromarray(np.uint8([[[255, 51]]])).save(tmp_path / "la.png")
    assert read(tmp_path / "p.png")[0, :, 3].tolist() == [0, 1]
    assert read(tmp_path / "la.png")[0, 0] == pytest.approx([1, 1, 1, 0.2], abs=1e-3)
