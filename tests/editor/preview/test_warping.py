"""The editor's warp, on pictures of planes whose motion has a closed form."""

import math
from dataclasses import replace

import numpy as np
import pytest

from frameloom.editor.preview.warping import WarpSource
from frameloom.graph.nodes.contracts.scene import CameraState
from frameloom.inspection.coarse_depth import CoarseDepth, grid_for
from frameloom.scene.model import Viewpoint

START = Viewpoint((0, 0, 0), (0, 0, -1), fov=2 * math.degrees(math.atan(0.5)))  # a focal length of one height
RED = 255, 0, 0, 255


def source_of(size, card=None, view=START):
    """A wall 10 m away, whose green and blue count x and y, and a red card 2 m away in the rows and columns `card`."""
    (width, height), side = size, math.prod(grid_for(size))
    picture = np.zeros((height, width, 4), np.uint8)
    picture[..., 2], picture[..., 1], picture[..., 3] = *(np.indices((height, width)) % 256), 255
    metres = np.full((height, width), 10, np.float32)
    if card:
        picture[card], metres[card] = RED, 2
    camera = CameraState(view, np.eye(3), (0.5 * width / height, 0.5), 0.05, 20, 1, (0, 0, 0))
    return picture, WarpSource(picture, CoarseDepth(metres[::side, ::side], camera))


def tracked(x, y=0):
    return replace(START, position=(x, y, 0), target=(x, y, -1))


@pytest.mark.parametrize("size", [(64, 36), (959, 541), (1, 1), (2561, 1441)])
def test_from_where_it_was_drawn_the_picture_is_unchanged(size):
    picture, source = source_of(size)
    assert np.array_equal(source.seen_from(START), picture[:: source.divisor, :: source.divisor])
    assert source.seen_from(START).flags.c_contiguous


def test_each_surface_moves_by_its_own_parallax_and_the_gap_is_filled_from_behind():
    picture, source = source_of((960, 540), card=np.s_[200:300, 400:500])
    warped = source.seen_from(tracked(100 / 540, -50 / 540))
    assert np.array_equal(warped[:150, :900], picture[5:155, 10:910])  # 100 and 50 pixels at 1 m, so a tenth at 10
    rows, columns = np.nonzero(warped[..., 0])
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == pytest.approx((350, 449, 175, 274), abs=4)
    assert len(rows) == pytest.approx(100 * 100, rel=0.05)


def test_a_surface_that_comes_closer_has_no_cracks():
    _, source = source_of((960, 540), card=np.s_[220:320, 432:528])
    warped = source.seen_from(replace(START, position=(0, 0, -0.9), target=(0, 0, -2)))
    assert (warped[190:350, 400:560] == RED).all()  # it is 2 / 1.1 times as large


def test_an_orthographic_picture_is_warped_to_a_perspective_camera():
    picture, source = source_of((200, 100), view=replace(START, orthographic_height=1))
    assert np.array_equal(source.seen_from(replace(START, position=(0, 0, -9), target=(0, 0, -10))), picture)


def test_nothing_is_made_of_a_view_that_shows_little_of_the_picture():
    assert source_of((64, 36))[1].seen_from(replace(START, target=(0, 0, 1))) is None
    assert source_of((64, 36))[1].seen_from(tracked(15)) is None
