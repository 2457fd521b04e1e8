import numpy as np

import frameloom
from support.graphs import chain, frame, seen_from
from support.volumes import spliced


def test_a_product_can_tell_a_reprojected_frame(small_scene):
    document = spliced(frame(small_scene, cascades__size=128, **seen_from((0, 1, 3))), "reproject", "taa.color")
    renderer, held = frameloom.Renderer(document, (64, 36)), []
    for step in range(10):
        renderer.set("camera.position", (0.001 * step, 1, 3))
        renderer.submit()
        held.append(renderer.counters()["held"])
    assert held == [0] * 8 + [1] * 2


def test_a_product_can_tell_how_much_a_partial_frame_redrew():
    plate = np.zeros((270, 480, 3), np.uint8)
    renderer, shares = frameloom.Renderer(chain({"type": "text", "text": "{frame}"}), plate=plate), []
    for time in (0, 0.1):
        renderer.submit(time)
        shares.append(renderer.counters()["redrawn"])
    assert shares[0] == 1
    assert 0 < shares[1] < 0.02
