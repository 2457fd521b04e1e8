"""A model's KTX2 textures stay compressed, or else it says why not."""

import numpy as np
import pytest

from frameloom.graph.nodes.contracts.scene import Packing
from frameloom.media import blocks
from frameloom.media.mips import mip_chain, mip_sizes
from frameloom.passes.scene.assets import load_assets
from frameloom.scene.material import Image
from frameloom.scene.texture_arrays import Use, decoding_warnings, pack_images


def compressed(width, height, levels=None):
    """An image whose file holds so many mip levels, or all. Each is of another grey, which no filter would give."""
    sizes = mip_sizes((width, height))[:levels]
    texels = [np.full((1, rows, columns, 4), 200 - 20 * n, np.uint8) for n, (columns, rows) in enumerate(sizes)]
    return Image(texels[0][0], tuple(blocks.encode(blocks.BC7, level) for level in texels))


def test_the_balloon_stays_compressed_and_looks_as_it_does_decoded(samples):
    path = str(samples / "gltf/CesiumBalloonKTX2.glb")
    assets = load_assets(path, "", 1, False, Packing(), None)
    array = assets.material_symbols["array_0"]
    images = [each.base_color_map.image for each in assets.geometry.materials if each.base_color_map]
    large = [image.pixels for image in images if len(image.pixels) == 1024]
    assert (array.format, array.size, len(array.levels), assets.scene.warnings) == (
        blocks.BC7_SRGB,
        (1024, 1024),
        11,
        (),
    )
    decoded = array.decoded().levels
    for layer, pixels in enumerate(large):
        for level, wanted in zip(decoded, mip_chain(pixels, array.size, srgb=True), strict=True):
            assert np.abs(level[layer] - wanted.astype(float)).mean() < 2


def test_a_file_keeps_its_own_mip_levels_and_gets_those_that_it_lacks():
    whole, partial = Use(compressed(16, 8), False), Use(compressed(16, 8, 2), False)
    (array,), places = pack_images([whole, partial], 8192, 12)
    greys = np.array([level[:, 0, 0, 0] for level in blocks.decode_levels(array.format, array.levels)])
    assert greys[:, places[whole][1]] == pytest.approx([200, 180, 160, 140, 120], abs=1)
    assert greys[:, places[partial][1]] == pytest.approx([200, 180, 200, 200, 200], abs=1)


@pytest.mark.parametrize(
    ("size", "cutoff", "cause"),
    [((6, 8), None, "multiple of 4"), ((64, 8), None, "limit of 32"), ((8, 8), 128, "cut-out"), ((4, 4), None, "ispc")],
)
def test_an_image_that_cannot_stay_compressed_is_decoded_with_a_warning(size, cutoff, cause, monkeypatch):
    uses = [Use(compressed(*size, 1), True, cutoff)]
    monkeypatch.setattr(blocks, "can_encode", lambda: False)
    assert pack_images(uses, 32, 12)[0][0].format == "rgba8unorm-srgb"
    assert cause in decoding_warnings(uses, 32, 12)[0]


def test_where_arrays_are_short_the_largest_images_stay_compressed():
    uses = [Use(compressed(side, side), False) for side in (4, 64, 8, 16)]
    arrays, places = pack_images(uses, 8192, 2)
    assert [arrays[places[use][0]].compressed for use in uses] == [False, True, False, False]
    assert decoding_warnings(uses, 8192, 2) == [
        "3 of its KTX2 textures are held uncompressed, as a shader can bind only 2 texture arrays"
    ]
    assert decoding_warnings(uses, 8192, 4) == []
