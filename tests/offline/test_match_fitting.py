import numpy as np
import pytest
from PIL import Image

from frameloom.errors import FrameloomError
from frameloom.offline.match_fitting import fitted_grade
from frameloom.offline.match_samples import counted_pixels, samples_of
from support.graphs import LUMA, decode, encode

RAMP = np.linspace(0, 1, 33)[:, None].repeat(3, axis=1)


@pytest.fixture
def load(samples):
    def load(name, size=(42, 28)):
        return (
            np.asarray(Image.open(samples / "plates" / name).convert("RGBA").resize(size, Image.Resampling.BOX)) / 255
        )

    return load


def regraded(picture):
    """A turn of hue in linear light, an S-curve, and teal shadows under warm highlights, in 8 bits."""
    colors = encode(decode(255 * picture[..., :3]) @ [[0.7, 0, 0.05], [0.15, 0.75, 0], [0, 0.1, 0.8]]) / 255
    colors = 0.6 * colors + 0.4 * colors**2 * (3 - 2 * colors) + (colors @ LUMA - 0.4)[..., None] * [0.08, 0, -0.12]
    return np.dstack([np.round(255 * np.clip(colors, 0, 1)) / 255, picture[..., 3]])


def letterboxed(picture, color=0.0):
    padded = np.pad(picture, ((6, 6), (0, 0), (0, 0)), constant_values=color)
    padded[..., 3] = np.pad(picture[..., 3], ((6, 6), (0, 0)), constant_values=1)
    return padded


def hue_of(colors):
    return (colors[..., 2] - colors @ LUMA) + 1j * (colors[..., 0] - colors @ LUMA)


@pytest.mark.parametrize(("is_mirrored", "mean", "worst"), [(False, 0.6, 2.5), (True, 1.2, 5)])
def test_a_known_grade_is_recovered_from_the_pixels_or_from_their_distribution(load, is_mirrored, mean, worst):
    photo = load("coffee.png")
    wanted = regraded(photo)
    samples = samples_of(photo, wanted[:, ::-1] if is_mirrored else wanted)
    errors = 255 * np.abs(fitted_grade(samples)(photo[..., :3]) - wanted[..., :3])
    assert samples.are_paired != is_mirrored
    assert 255 * np.abs(photo - wanted)[..., :3].mean() > 10
    assert errors.mean() < mean
    assert np.percentile(errors, 99) < worst


def test_an_unrelated_photograph_gives_its_tones_but_no_wild_cast_hue_or_curve(load):
    photo, night = load("coffee.png", (30, 20)), load("rocket_adobergb.jpg", (20, 30))
    before, samples = photo[..., :3].reshape(-1, 3), samples_of(photo, night)
    grade = fitted_grade(samples)

    def distance(colors, along):
        return np.abs(
            np.subtract(*(np.percentile(each @ along, range(5, 100, 10)) for each in (colors, samples.reference)))
        ).mean()

    assert distance(grade(before), LUMA) < 0.25 * distance(before, LUMA)
    assert distance(grade(before), [1, 0, -1]) < 0.6 * distance(before, [1, 0, -1])
    assert distance(fitted_grade(samples, is_strong=True)(before), [1, 0, -1]) < distance(grade(before), [1, 0, -1])
    slopes = np.diff(grade(RAMP), axis=0) * 32
    assert 0.25 < slopes.min() < slopes.max() < 2
    assert np.abs(hue_of(grade(RAMP))).max() < 0.1
    vivid = before[np.abs(hue_of(before)) > 0.2]
    beside_grey = grade(vivid) - grade((vivid @ LUMA)[:, None].repeat(3, axis=1))
    assert np.median(np.abs(np.angle(hue_of(beside_grey) / hue_of(vivid), deg=True))) < 25


def test_a_grey_reference_takes_the_colour_out_and_a_grey_picture_is_only_tinted(load):
    photo, grey = load("coffee.png", (24, 16)), load("camera_grey.png", (20, 20))
    assert np.abs(hue_of(fitted_grade(samples_of(photo, grey))(photo[..., :3]))).mean() < 0.015
    tinted = fitted_grade(samples_of(grey, photo))(RAMP)
    assert 0.02 < np.abs(hue_of(tinted)).max() < 0.15
    assert np.diff(tinted, axis=0).min() > 0


@pytest.mark.parametrize("color", [0, 0.06, 1])
def test_bars_do_not_count_even_with_noise_or_subtitles(load, color):
    boxed = letterboxed(load("coffee.png"), color)
    boxed[..., :3] += np.random.default_rng(0).uniform(-0.008, 0.008, (40, 42, 1))
    boxed[-4:-2, 14:28, :3] = 0.5
    expected = np.zeros((40, 42), bool)
    expected[7:-7] = True
    assert np.array_equal(counted_pixels(boxed), expected)
    assert np.array_equal(counted_pixels(boxed.swapaxes(0, 1)), expected.T)


def test_a_flat_sky_counts_and_transparent_pixels_do_not(load):
    photo = load("coffee.png")
    photo[:8, :, :3] = 1
    assert counted_pixels(photo).all()
    assert counted_pixels(photo * [1, 1, 1, 0]).all()
    photo[:, :10] = 0, 1, 0, 0.3
    assert len(samples_of(photo, photo[::-1]).reference) == 32 * 28


def test_the_same_picture_is_found_at_another_size_and_inside_bars(load):
    photo = load("coffee.png", (90, 60))
    assert samples_of(photo, regraded(load("coffee.png", (60, 40)))).are_paired
    assert samples_of(photo, letterboxed(regraded(photo))).are_paired
    assert not samples_of(photo, load("rocket_adobergb.jpg", (90, 60))).are_paired


def test_a_reference_with_nothing_to_match_is_refused(photo):
    with pytest.raises(FrameloomError, match="one flat colour"):
        samples_of(photo / 255, np.zeros((8, 8, 4)))
