from functools import reduce
from itertools import cycle, permutations

import numpy as np
import pytest

from frameloom.graph.nodes.ports import Socket
from support.graphs import changed, draw, frame
from support.models import Model, flat, surface

PANES = [([1, 0, 0, 0.5], 0.6), ([0, 1, 0, 0.3], 0.3), ([0, 0, 1, 0.8], 0), ([1, 1, 0, 0.5], -2)]


def over(front, back):
    return front[3] * np.array(front[:3]) + (1 - front[3]) * np.array(back)


@pytest.mark.parametrize(
    ("panes", "rasteriser"), list(zip(list(permutations(PANES))[::7], cycle(["hardware", "compute"])))
)
def test_panes_are_laid_over_each_other_by_depth_in_whatever_order_they_come(tmp_path, panes, rasteriser):
    model = Model().square(flat([0.5] * 3), translation=[0, 0, -1])
    for color, z in panes:
        model.square(flat(color, alphaMode="BLEND"), translation=[0, 0, z])
    document = frame(model.head_on().write(tmp_path / "a.gltf"), blend__rasteriser=rasteriser)
    expected = over(PANES[0][0], over(PANES[1][0], over(PANES[2][0], [0.5] * 3)))
    assert draw(document, size=(4, 4), port="blend.color")[1, 1, :3] == pytest.approx(expected, abs=0.004)
    assert draw(document, size=(4, 4), port="blend.reactive")[1, 1, 0] / 255 == pytest.approx(0.93, abs=0.004)


def test_panes_that_cross_are_sorted_at_each_pixel(tmp_path):
    model = Model()
    for color, turn in (([1, 0, 0, 0.6], 0.2), ([0, 1, 0, 0.6], -0.2)):
        model.square(flat(color, alphaMode="BLEND"), rotation=[0, turn, 0, 0.98], scale=[2, 2, 2])
    document = frame(model.head_on().write(tmp_path / "a.gltf"), daylight__bypass=True)
    row = draw(document, size=(2, 2), port="blend.color")[0, :, :2]
    np.testing.assert_allclose(row, [[0.6, 0.24], [0.24, 0.6]], atol=0.004)


def test_each_pixel_shows_only_the_panes_that_cover_it(tmp_path):
    """A layer's passes skip its empty pixels. The height is no multiple of their bands."""
    model = Model().square(flat([0.5] * 3), translation=[0, 0, -1])
    for number, (color, z) in enumerate(PANES[:3]):  # each starts a fifth of the picture further up
        model.square(flat(color, alphaMode="BLEND"), translation=[0, 0.4 * (number + 1), z])
    column = draw(frame(model.head_on().write(tmp_path / "a.gltf"), taa__bypass=True), size=(5, 35), port="blend.color")
    expected = [reduce(lambda back, pane: over(pane[0], back), PANES[:n][::-1], [0.5] * 3) for n in (3, 3, 2, 1, 0)]
    np.testing.assert_allclose(column[:, 2, :3], np.repeat(expected, 7, axis=0), atol=0.004)


def test_a_pane_is_lit_as_a_solid_surface_is(tmp_path):
    solid, pane = (
        frame(Model().square(surface([1, 0.5, 0.2, 0.4], alphaMode=mode)).head_on().write(tmp_path / f"{mode}.gltf"))
        for mode in ("OPAQUE", "BLEND")
    )
    front, back, both = (
        draw(document, size=(4, 4), port=port)[1, 1, :3]
        for document, port in ((solid, "lit.color"), (pane, "lit.color"), (pane, "blend.color"))
    )
    assert both == pytest.approx(0.4 * front + 0.6 * back, rel=0.01)


def test_panes_glow_by_the_materials_scale_once_it_is_wired(tmp_path):
    pane = surface([0, 0, 0, 0.5], alphaMode="BLEND", emissiveFactor=[1, 1, 1])
    model = Model().square(pane).square(pane, translation=[0, 0, 1]).head_on()
    wired = frame(model.write(tmp_path / "a.gltf"), daylight__bypass=True, camera__ev100=0, materials__emission=3)
    unwired = wired.without_wire(Socket("blend", "scales"))
    documents = unwired, wired, changed(wired, materials__emission=5)
    found = [1.2 * draw(document, size=(2, 2), port="blend.color")[0, 0, 0] for document in documents]
    assert found == pytest.approx(0.75 * np.array([1, 3, 5]), rel=0.005)
