"""What baked light looks like in the live frame."""

import numpy as np
import pytest

from frameloom.gpu.device import open_device
from frameloom.offline.reference_comparison import compare, compare_to_reference
from support.graphs import changed, draw, frame, luminance, seen_from, shared_engine
from support.models import Model, surface
from support.rooms import DARK, add_box, baked, errors_from_mitsuba, matt, traced

MIRROR = surface(metallic=1, roughness=0)


def test_the_cornell_room_agrees_with_mitsuba(samples):
    document = baked(frame(samples / "cornell/cornell.gltf", **DARK), probes__spacing=0.35)
    median, p90 = errors_from_mitsuba(samples, luminance(document, (160, 100)))
    assert median < 0.1
    assert p90 < 0.3


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    """Walls of 12 cm on sunlit ground, so that bright probes stand just outside each. It has a glossy top in it.

    The inside is dark grey, as paths end sooner there.
    """
    model = Model().floor(matt(0.6), half_side=40)
    add_box(model, (-1.42, 0, -1.12), (1.32, 2.12, 1.52), matt(0.8))
    add_box(model, (-1.3, 0.12, -1), (1.2, 2, 1.4), matt(0.2), inward=True)
    add_box(model, (-0.4, 0.7, -0.4), (0.4, 0.75, 0.4), surface(metallic=1, roughness=0.1))
    scene = model.write(tmp_path_factory.mktemp("sealed") / "a.gltf")
    return baked(frame(scene, daylight__hour=12), probes__spacing=0.37)


@pytest.mark.parametrize("target", [(1.2, 2, 1.4), (-1.3, 0, 1.4), (-1.3, 2, -1), (1.2, 0, -1), (0, 0.75, 0)])
def test_a_sealed_room_stays_dark_at_noon_and_its_glossy_top_reflects_no_sky(sealed, target):
    inside = changed(sealed, **seen_from([0, 1.3, 0.5], target, fov=110))
    assert luminance(inside, (96, 96)).max() < 0.25
    assert luminance(changed(inside, probes__bypass=True), (96, 96)).min() > 25


def test_shared_lookups_let_no_daylight_in_and_keep_the_light_outside(sealed):
    shared = changed(sealed, probes__lookup_rows=32)
    assert luminance(changed(shared, **seen_from([0, 1.3, 0.5], (1.2, 2, 1.4), fov=110)), (96, 96)).max() < 0.25
    outside = seen_from([5, 2.5, -5], [0, 1, 0], fov=30) | {"daylight__sun": 0}
    few, all_of_them = (luminance(changed(each, **outside), (96, 96)) for each in (shared, sealed))
    errors = np.abs(few / all_of_them - 1)
    assert 0 < errors.mean() < 0.02
    assert np.percentile(errors, 99) < 0.2


def test_it_stays_dark_with_probes_five_walls_apart(sealed):
    coarse = baked(sealed, probes__spacing=0.6)
    for corner in ((1.2, 2, 1.4), (-1.3, 0, 1.4), (-1.3, 2, -1), (1.2, 0, -1)):
        assert luminance(changed(coarse, **seen_from([0, 1.3, 0.5], corner, fov=110)), (96, 96)).max() < 0.25


def test_the_outside_of_that_room_is_lit_as_its_trace_is(sealed):
    outside = changed(sealed, **seen_from([5, 2.5, -5], [0, 1, 0], fov=18), daylight__sun=0.1)
    cells = [
        picture.reshape(4, 8, 4, 8, 3).mean(axis=(1, 3, 4))
        for picture in (luminance(outside, (32, 32)), traced(outside, 32, (32, 32)))
    ]
    assert np.median(np.abs(cells[0] / cells[1] - 1)) < 0.1


def test_a_mirror_in_a_small_cubes_box_reflects_the_wall_that_a_ray_would_meet(tmp_path):
    glows = [(1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 1), (0, 0, 1), (0, 1, 1)]
    model = add_box(Model(), (-2, 0, -2), (2, 3, 2), [matt(0, tuple(1000 * c for c in glow)) for glow in glows], True)
    model.square(MIRROR, rotation=[-(0.5**0.5), 0, 0, 0.5**0.5], scale=[0.6] * 3, translation=[1, 0.5, -1])
    document = frame(model.write(tmp_path / "a.gltf"), **DARK, **seen_from([-0.5, 1.6, 0.9], [1, 0.5, -1], fov=12))
    document = baked(document, probes__center_1=[1, 0.7, -1], probes__size_1=[1.3, 0.6, 1.3], probes__cube_size=65)
    live, truth = (picture.argmax(axis=2) for picture in (luminance(document, (32, 32)), traced(document, 4, (32, 32))))
    assert 0.2 < (truth == 1).mean() < 0.8
    assert (live == truth).mean() > 0.88


def test_the_hour_and_the_strength_of_daylight_stay_live(tmp_path):
    scene = add_box(Model().floor(matt(0.8), 40), (-1, 1, -1), (1, 1.1, 1), matt(0.5)).write(tmp_path / "a.gltf")
    document = frame(scene, **seen_from([0, 0.2, 0.1], [0, 1, 0]))
    document = baked(document, probes__hours="9 11", probes__spacing=0.5, daylight__night=True)
    for settings in (
        {"daylight__hour": 10},
        {"daylight__hour": 9, "daylight__sun": 0},
        {"daylight__hour": 11, "daylight__sky": 0},
        {"daylight__hour": 20},  # twilight
        {"daylight__hour": 22, "daylight__moon_phase": 0.5},  # the moon stands where the sun does at 10
    ):
        lit = changed(document, **settings)
        assert luminance(lit, (16, 16)).mean() == pytest.approx(traced(lit, 64).mean(), rel=0.15), settings


def test_probes_are_drawn_on_request():
    shown = (draw(frame(probes__show=True), port="lit.color") != draw(frame(), port="lit.color")).any(axis=2)
    assert 0.02 < shown.mean() < 0.6


def test_the_rooms_shipped_bake_is_current_and_agrees_with_a_trace():
    """Every part's error needs a GPU's samples: benchmarks/light.py has it. This catches a room that has changed."""
    verdict = compare_to_reference(frame(), open_device(), (96, 60), 16)
    draw(frame(), port="lit.color")
    assert "current" in shared_engine().plan.hints.reports["probes"]
    assert np.median(np.abs(verdict.cells)) < 0.15


def test_errors_are_of_means_by_part_and_by_cell():
    truth, parts = np.full((20, 32, 3), 0.5), np.repeat([[1] * 8 + [2] * 8 + [0] * 16], 20, axis=0)
    verdict = compare(truth * np.array([1, 0.9, 1.5])[parts, None], truth, 0.01, parts, ["", "dim", "bright"])
    assert [(part.name, part.pixels, round(part.error, 6)) for part in verdict.parts] == [
        ("bright", 160, 0.5),
        ("dim", 160, -0.1),
    ]
    assert verdict.parts[0].traced == pytest.approx(50)
    assert verdict.cells[3] == pytest.approx([-0.1] * 4 + [0.5] * 4 + [0] * 8)
