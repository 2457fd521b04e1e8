"""glTF's modes 0 to 3, which are drawn as thin solids."""

import numpy as np
import pytest

from frameloom.scene.gltf import read_gltf
from support.graphs import draw, frame
from support.models import SQUARE, Model, surface

POINTS, LINES, LOOP, STRIP = range(4)
COLORS = np.float32([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]])


def outline(mode, **arrays):
    model = Model()
    attributes = {name: model.accessor(array) for name, array in ({"POSITION": SQUARE} | arrays).items()}
    return model.node(mesh=model.mesh(surface(), attributes, mode=mode))


@pytest.mark.parametrize(
    ("mode", "sides"), [(POINTS, [0, 0, 0, 0]), (LINES, [1, 0, 1, 0]), (STRIP, [1, 1, 1, 0]), (LOOP, [1, 1, 1, 1])]
)
def test_each_mode_joins_the_right_corners_in_their_colours(tmp_path, mode, sides):
    # The square's corners are at the centres of the pixels 4 and 27.
    document = frame(outline(mode, COLOR_0=COLORS).head_on(16 / 11.5).write(tmp_path / "a.gltf"))
    albedo = draw(document, size=(32, 32), port="materials.albedo")[..., :3]
    middles = albedo[[27, 16, 4, 15], [16, 27, 15, 4]]
    expected = np.array(sides)[:, None] * (COLORS + np.roll(COLORS, -1, axis=0)) / 2
    np.testing.assert_allclose(middles, expected, atol=0.03)
    if mode == POINTS:
        np.testing.assert_allclose(albedo[[27, 27, 4, 4], [4, 27, 27, 4]], COLORS, atol=0.01)
    assert not albedo[6:26, 6:26].any()


@pytest.mark.parametrize(("rasteriser", "half_height"), [("hardware", 1e-3), ("hardware", 8), ("compute", 8)])
def test_a_line_is_one_or_two_pixels_wide_at_any_zoom(tmp_path, rasteriser, half_height):
    model = outline(LINES, POSITION=np.float32([[-2, -0.6, 0], [2, 0.6, 0]])).head_on(half_height)
    document = frame(model.write(tmp_path / "a.gltf"), visibility__rasteriser=rasteriser)
    widths = (draw(document, size=(32, 32), port="visibility.depth")[:, 13:19, 0] < 100).sum(axis=0)
    assert set(widths) <= {1, 2}


def test_so_is_one_that_passes_behind_the_camera(tmp_path):
    model = outline(LINES, POSITION=np.float32([[0.2, -0.1, 200], [0.2, -0.1, -300]]))
    model.node(camera=model.add("cameras", {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.05}}))
    depths = draw(frame(model.write(tmp_path / "a.gltf")), size=(32, 32), port="visibility.depth")[..., 0]
    assert set((depths[:, 18:] < 1000).sum(axis=0)) <= {1, 2}


def test_they_are_lit_only_if_they_have_normals(tmp_path):
    normals = np.tile(np.float32([0, 0, 1]), (4, 1))
    bare, turned = (outline(LOOP, **more).write(tmp_path / f"{len(more)}.gltf") for more in ({}, {"NORMAL": normals}))
    assert [read_gltf(path).parts[0].material.unlit for path in (bare, turned)] == [True, False]
