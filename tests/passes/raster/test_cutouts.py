"""Alpha-tested textures in the distance, and samplers' minification filters."""

import numpy as np
import pytest

from frameloom.scene.cutout_mips import cutout_mip_chain
from support.graphs import draw, frame
from support.models import Model

SIZE = 32, 32


def leaves(share, seed=0, inside=255, outside=0):
    """Red specks of two texels on a hidden blue, which cover `share` of the image."""
    is_leaf = (np.random.default_rng(seed).random((256, 256)) < share).repeat(2, axis=0).repeat(2, axis=1)
    return np.where(is_leaf[..., None], [255, 0, 0, inside], [0, 0, 255, outside]).astype(np.uint8)


def card(model, pixels, cutoff=0.5, **node):
    textured = {"pbrMetallicRoughness": {"baseColorTexture": model.texture(pixels)}}
    return model.square(textured | {"alphaMode": "MASK", "alphaCutoff": cutoff}, **node)


def albedo(tmp_path, model, **settings):
    return draw(frame(model.head_on().write(tmp_path / "a.gltf"), **settings), size=SIZE, port="materials.albedo")


@pytest.mark.parametrize(
    ("share", "cutoff", "alphas", "rasteriser"),
    [(0.3, 0.5, (255, 0), "hardware"), (0.7, 0.2, (60, 40), "hardware"), (0.3, 0.5, (255, 0), "compute")],
)
def test_a_distant_card_keeps_its_coverage_and_its_colour(tmp_path, share, cutoff, alphas, rasteriser):
    seen = albedo(tmp_path, card(Model(), leaves(share, 0, *alphas), cutoff), visibility__rasteriser=rasteriser)
    assert seen[..., :3].mean(axis=(0, 1)) == pytest.approx([share, 0, 0], abs=0.03)


def test_cards_behind_one_another_fill_each_others_gaps(tmp_path):
    model = card(card(Model(), leaves(0.4, 1)), leaves(0.4, 2), translation=[0, 0, -1])
    assert albedo(tmp_path, model)[..., 0].mean() == pytest.approx(1 - 0.6**2, abs=0.04)


@pytest.mark.parametrize(("alpha", "expected"), [(120, 0), (135, 1)])
def test_an_even_alpha_near_the_cutoff_is_not_dithered(tmp_path, alpha, expected):
    assert (albedo(tmp_path, card(Model(), leaves(1, inside=alpha)))[..., 0] == expected).all()


def test_mip_levels_of_odd_sizes_hold_coverage_and_no_hidden_colour():
    levels = cutout_mip_chain(leaves(0.3)[:45, :75], (75, 45), 128)
    assert [level.shape[:2] for level in levels[:3]] == [(45, 75), (22, 37), (11, 18)]
    for level in levels[1:]:
        assert (level[..., :3] == [255, 0, 0]).all()
        assert level[..., 3].mean() == pytest.approx(levels[0][..., 3].mean(), abs=4)


@pytest.mark.parametrize(("min_filter", "read"), [(9728, slice(1, 2)), (9729, slice(1, 3)), (9984, slice(0, 4))])
def test_a_min_filter_reads_the_nearest_texel_or_four_or_a_mip_level(tmp_path, min_filter, read):
    texels = np.random.default_rng(0).integers(0, 2, (128, 128))
    model = Model()
    texture = model.texture(255 * texels, minFilter=min_filter)
    if min_filter == 9728:  # moves each pixel's centre off the corner of four texels, into the first of them
        texture["extensions"] = {"KHR_texture_transform": {"offset": [-0.2 / 128] * 2}}
    seen = albedo(tmp_path, model.square({"pbrMetallicRoughness": {"baseColorTexture": texture}}))[..., 0]
    np.testing.assert_allclose(seen, texels.reshape(32, 4, 32, 4)[:, read, :, read].mean(axis=(1, 3)), atol=0.01)
