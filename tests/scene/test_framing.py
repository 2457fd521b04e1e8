"""The extent and the fit, against every vertex of the model projected by hand."""

import math

import numpy as np
import pytest

from frameloom.scene.extent import extent_of
from frameloom.scene.framing import best_side, subject_view, turned
from frameloom.scene.material import Material
from frameloom.scene.model import Mesh, Part, Pose, Scene
from frameloom.scene.transforms import rotation, transformed, translation
from support.models import SQUARE
from support.projection import on_screen

STILL = np.eye(4)[None]


def cloud(points):
    points = np.asarray(points, np.float32)
    return Mesh(points, 0 * points, np.arange(len(points) // 3 * 3, dtype=np.uint32).reshape(-1, 3))


def scene_of(mesh, transforms=STILL, **material):
    return Scene("model", (Part("part", mesh, Material(**material), transforms),))


def lopsided(count=3000):
    return np.random.default_rng(0).random((count, 3)) ** [1, 3, 1] * [1, 2, 4]


@pytest.mark.parametrize("aspect", [0.3, 1, 16 / 9, 4])
@pytest.mark.parametrize(("scale", "offset"), [(1e-3, 0), (1, 1e5), (1e3, 0)])
def test_the_subject_fills_the_picture_and_is_centred(aspect, scale, offset):
    points, place = lopsided(), translation(offset, 0, 0) @ np.diag([scale] * 3 + [1])
    extent = extent_of(scene_of(cloud(points), place[None]))
    for yaw, pitch, fov in ((35, 18, 27), (-120, 60, 90), (200, 5, 5)):
        seen = on_screen(subject_view(extent, yaw, pitch, fov, aspect, False), aspect, transformed(place, points))
        assert 0.84 < np.abs(seen).max() < 0.99
        assert np.abs(seen.min(axis=0) + seen.max(axis=0)).max() < 0.08


@pytest.mark.parametrize("aspect", [0.5, 16 / 9])
@pytest.mark.parametrize("pitch", [0, 18, 70, 89])
def test_one_framing_holds_the_model_for_a_whole_turn(aspect, pitch):
    points = lopsided()
    view = subject_view(extent_of(scene_of(cloud(points))), 35, pitch, 27, aspect, True)
    reaches = [np.abs(on_screen(turned(view, angle), aspect, points)).max() for angle in range(0, 360, 5)]
    assert 0.84 < max(reaches) < 0.97


def test_the_box_is_exact_although_a_large_mesh_is_subsampled():
    points = lopsided(120_000)
    points[77_777], points[11] = (0.5, -3, 2), (9, 1, 1)
    extent = extent_of(scene_of(cloud(points)))
    assert (extent.floor, extent.high[0]) == (-3, 9)
    assert len(extent.points) < 300


def test_vertices_that_no_triangle_uses_do_not_count():
    assert extent_of(scene_of(cloud([*SQUARE[:3], (0, -50, 0)]))).floor == -1


def test_the_tallest_of_many_instances_counts():
    places = np.array([translation(x, 0, z) for x in range(30) for z in range(30)])
    places[437, 1, 1] = 40
    extent = extent_of(scene_of(cloud(SQUARE[:3]), places))
    assert [*extent.low, *extent.high] == [-1, -40, 0, 30, 40, 29]


def test_the_extent_holds_the_whole_animation():
    def pose(time):
        return Pose(translation(5 * (time % 2), -3 * math.sin(math.pi * time / 2), 0)[None])

    part = Part("part", cloud(SQUARE[:3]), Material(), STILL, transform_index=0)
    extent = extent_of(Scene("model", (part,), pose=pose, duration=2))
    assert (extent.floor, extent.high[0]) == pytest.approx((-4, 11), abs=0.01)


@pytest.mark.parametrize(("axis", "degrees"), [*(("y", turn) for turn in range(0, 360, 45)), ("x", -90), ("x", 90)])
def test_a_one_sided_card_is_seen_from_its_face(axis, degrees):
    turn = rotation(axis, degrees)
    side = best_side(extent_of(scene_of(cloud(SQUARE[[0, 1, 2, 0, 2, 3]]), turn[None])))
    assert turn[:3, 2] @ side.about() > 0.8


def test_a_double_sided_card_is_seen_from_the_front_of_the_scene():
    card = scene_of(cloud(SQUARE[[0, 1, 2, 0, 2, 3]]), rotation("y", 180)[None], double_sided=True)
    assert best_side(extent_of(card)).about()[2] > 0.9


@pytest.mark.parametrize("points", [[(1, 2, 3)] * 3, [(0, 0, 0), (0, 1, 0), (0, 2, 0)], np.zeros((0, 3))])
@pytest.mark.parametrize("turns", [False, True])
def test_a_point_a_line_and_nothing_have_a_view(points, turns):
    extent = extent_of(scene_of(cloud(points)))
    view = subject_view(extent, *best_side(extent)[:2], 27, 1.5, turns)
    assert 0 < math.dist(view.position, view.target) < 100
