import numpy as np
import pytest

from frameloom.profiling.flip import TileSample, block_errors, blocks_of, error_map, heat_map

flip_evaluator = pytest.importorskip("flip_evaluator")


def pictures(width, height):
    """Smooth waves, and the same with noise that grows to the right."""
    y, x = np.mgrid[:height, :width]
    first = np.stack([128 + 90 * np.sin(x / 9), 128 + 90 * np.cos(y / 7), 40 + x % 64, 255 + 0 * x], -1)
    second = first + np.random.default_rng(0).normal(size=first.shape) * (30 * x / width)[..., None] * [1, 1, 1, 0]
    return first.astype(np.uint8), second.clip(0, 255).astype(np.uint8)


def by_nvidia(first, second, in_color=False):
    colors = (np.ascontiguousarray(each[..., :3] / 255, np.float32) for each in (first, second))
    return flip_evaluator.evaluate(*colors, "LDR", applyMagma=in_color)[0]


@pytest.mark.parametrize("size", [(101, 70), (3, 2)])
def test_a_map_made_in_blocks_is_that_of_the_whole_picture(size):
    first, second = pictures(*size)
    errors, expected = np.full(first.shape[:2], np.nan), by_nvidia(first, second)[..., 0]
    for block in blocks_of(first, 32):
        errors[block] = block_errors(first, second, block)
    assert errors == pytest.approx(expected, abs=1e-5)
    assert error_map(first, second) == pytest.approx(expected, abs=1e-5)
    assert not error_map(first, first).any()


def test_the_colours_of_a_map_are_flips_own():
    first, second = pictures(64, 36)
    second[:12] = 0, 255, 0, 255
    assert np.abs(heat_map(error_map(first, second))[..., :3] - 255 * by_nvidia(first, second, True)).max() < 5


@pytest.mark.parametrize(("size", "tiles", "tolerance"), [((101, 70), 12, 1e-4), ((500, 300), 40, 0.05)])
def test_sampled_tiles_estimate_the_mean(size, tiles, tolerance):
    first, second = pictures(*size)
    sample = TileSample(size, tiles, seed=0)
    parts = sample.errors(sample.cut(first), sample.cut(second))
    assert len(parts) <= tiles
    assert parts.sum() == pytest.approx(by_nvidia(first, second).mean(), rel=tolerance)


def test_alpha_counts_and_hidden_colour_does_not():
    black, clear, hidden = (np.full((8, 8, 4), each, np.uint8) for each in ((0, 0, 0, 255), 0, (255, 0, 0, 0)))
    assert error_map(black, clear).min() > 0.9
    assert not error_map(clear, hidden).any()
