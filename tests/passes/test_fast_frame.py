import numpy as np
from PIL import Image

import frameloom


def test_the_fast_frame_shows_what_the_standard_one_does(small_scene):
    def blocks(name):
        pixels = frameloom.render(name, size=(96, 64), scene=small_scene)
        return np.asarray(Image.fromarray(pixels).convert("RGB").reduce(8), float)

    standard = blocks("standard")
    assert standard.std() > 20
    assert np.abs(blocks("fast") - standard).mean() < 2
