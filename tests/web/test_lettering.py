"""An export draws text with changing numbers, and an overlay, at any size as Frameloom does."""

import numpy as np
import pytest

from frameloom.media.writing import write_image
from support.graphs import chain, changed, difference, draw
from support.web import Product

TEXT = "Lap {value} · {time} s\n{timecode}\nאב {frame}"


@pytest.fixture(scope="module")
def exported(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lettering")
    write_image(folder / "logo.png", np.random.default_rng(0).integers(0, 256, (40, 60, 4), np.uint8))
    overlay = {"type": "overlay", "path": str(folder / "logo.png"), "height": 0.4, "x": 0.9, "y": 1, "anchor": "bottom"}
    document = chain(overlay, {"type": "text", "text": TEXT, "size": 130, "anchor": "top_right", "x": 0.97})
    return document, Product(browser, folder).export(document, (96, 54)).load()


@pytest.mark.parametrize(
    ("size", "time", "values"),
    [
        ((96, 54), 0, {}),
        ((96, 54), -0.35, {"decimals": 1, "value": 0.15}),
        ((333, 187), 3725.3, {"decimals": 2, "value": -99.995, "rate": 120}),
        ((333, 187), 400000.5, {"decimals": 9, "value": 987654321012.3456, "size": 55, "anchor": "center", "x": 0.5}),
        ((120, 213), 9.5, {"value": 2.5, "size": 540, "x": 1.2, "shadow": 1}),
    ],
)
def test_the_browser_draws_the_same_pixels(exported, size, time, values):
    document, product = exported
    product.run("finish.reset()")
    for name, value in values.items():
        product.set(f"text.{name}", value)
    plate = np.zeros((size[1], size[0], 4), np.float16)  # on black, the faintest coverage shows
    plate[..., 3], plate[size[1] // 3 :, :, 2] = 1, 0.25
    expected = draw(changed(document, **{f"text__{name}": each for name, each in values.items()}), plate, time=time)
    assert (expected[..., :3].min(axis=2) > 200).sum() > 20
    assert difference(product.draw(plate, time=time), expected).max() <= 1
