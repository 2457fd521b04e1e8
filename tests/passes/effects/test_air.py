"""Haze, steam and particles."""

import numpy as np
import pytest

from frameloom.media.writing import write_image
from frameloom.passes.lighting.atmosphere import sun_illuminance
from frameloom.passes.lighting.sun import sun_direction
from support.graphs import changed, draw, frame, names, plan_of
from support.models import FACING_UP, Model, flat
from support.volumes import spliced

SIZE = (64, 64)
EXPOSURE = 1 / (1.2 * 2**13.5)
OVERHEAD = {"daylight__latitude": 23.44, "daylight__hour": 12, "daylight__adaptation": 0}


@pytest.fixture(scope="module")
def wall(tmp_path_factory):
    """Unlit and grey at z = -1, with a black square at z = 0 over the lower left, seen straight on."""
    model = Model().square(flat([0.5] * 3), translation=[0, 0, -1], scale=[3, 3, 3]).head_on(1)
    model.square(flat([0, 0, 0]), translation=[-1, -1, 0])
    return frame(model.write(tmp_path_factory.mktemp("wall") / "wall.gltf"), taa__bypass=True, cascades__size=256)


def picture(document, node, **choices):
    return draw(document, size=SIZE, port=f"{node}.color", **choices)[..., :3]


def hazed(document, **values):
    return spliced(document, "haze", "glass.color", center=[0, 0, -1], size=[4, 4, 6], **values)


@pytest.mark.parametrize(("amount", "g"), [(0.3, 0.3), (4, -0.5)])
def test_even_haze_in_the_sun_matches_its_closed_form(wall, amount, g):
    document = changed(hazed(wall, amount=amount, forward=g), daylight__sky=0, cascades__bypass=True)
    sun = sun_direction(16, 172, 45, 28)
    phase = (1 - g * g) / (4 * np.pi * (1 + g * g + 2 * g * sun[2]) ** 1.5)
    metres, behind = np.full((*SIZE, 1), 3.0), np.full((*SIZE, 1), 0.5)
    metres[32:, :32], behind[32:, :32] = 2, 0
    left = np.exp(-amount / 6 * metres)
    expected = left * behind + (1 - left) * phase * sun_illuminance(sun[1]) * EXPOSURE
    assert np.abs(picture(document, "haze") / expected - 1).max() < 0.005


def test_in_even_light_thick_haze_is_as_bright_as_the_sky(wall, tmp_path):
    write_image(tmp_path / "white.exr", np.ones((4, 8, 4), np.float32))
    document = changed(hazed(wall, amount=60), daylight__sun=0, daylight__environment=str(tmp_path / "white.exr"))
    assert picture(document, "haze") == pytest.approx(10_000 * EXPOSURE, rel=0.01)


def test_a_roof_throws_a_shaft_of_shade(tmp_path):
    model = Model().square(flat([0, 0, 0]), translation=[0, 0, -2], scale=[1.5, 1, 1]).head_on(1)
    model.square(rotation=FACING_UP, scale=[0.5, 4, 1], translation=[0, 1.5, 0])
    document = frame(model.write(tmp_path / "roof.gltf"), daylight__sky=0, cascades__size=512, **OVERHEAD)
    row = picture(spliced(document, "haze", "glass.color", size=[3, 2, 2], amount=1), "haze")[32, :, 1]
    assert row[20:44].max() < 0.01 * row[:12].min()
    assert row[:12] == pytest.approx(row[-12:], rel=0.01)


def test_steam_stays_in_its_box_and_has_a_clock_of_its_own(wall):
    document = spliced(wall, "steam", "taa.color", center=[0.5, 0.4, -0.5], size=[0.8, 1, 0.8], density=3)
    plume = picture(document, "steam", time=2)
    changed_at = np.argwhere((plume != picture(document, "glass")).any(axis=2))
    assert len(changed_at) > 100
    assert (changed_at >= (3, 35)).all()
    assert (changed_at <= (35, 60)).all()
    assert np.array_equal(picture(changed(document, steam__time_scale=0.5), "steam", time=4), plume)
    assert not np.array_equal(picture(document, "steam", time=4), plume)


PARTICLES = {"motes": {"diameter": 0.02}, "petals": {"length": 0.1}}


def with_particles(wall, node, z, **values):
    return spliced(wall, node, "taa.color", center=[0, 0, z], size=[2.5, 2.5, 0.8], **PARTICLES[node], **values)


@pytest.mark.parametrize("node", PARTICLES)
def test_no_particle_shows_through_a_wall(wall, node):
    for time in (0, 3, 500.25):
        between = picture(with_particles(wall, node, -0.45), node, time=time)
        assert not between[32:, :32].any()
        assert (between[:32] != 0.5).any(axis=2).mean() > 0.3
    behind = with_particles(wall, node, -1.45)
    assert np.array_equal(picture(behind, node), picture(behind, "glass"))


@pytest.mark.parametrize("node", PARTICLES)
def test_the_same_time_and_seed_give_the_same_bytes(wall, node):
    document = with_particles(wall, node, 0.6)
    first = picture(document, node, time=7, seed=1)
    assert not np.array_equal(picture(document, node, time=7.1, seed=1), first)
    assert not np.array_equal(picture(document, node, time=7, seed=2), first)
    assert np.array_equal(picture(document, node, time=7, seed=1), first)


def test_motes_add_the_light_of_their_area_in_the_sun_and_none_in_shade(wall):
    document = changed(with_particles(wall, "motes", 0.6, count=4000), daylight__sky=0, **OVERHEAD)
    added = picture(document, "motes") - picture(document, "glass")
    radii = 0.01 * (0.3 + 0.7 * np.linspace(0, 1, 1000) ** 2)
    covered = 4000 * np.pi * (radii**2).mean() / 2.5**2 * 0.94  # of the picture; some dwindle at the box's two faces
    assert added[..., 0].mean() == pytest.approx(covered * 0.6 * sun_illuminance(1)[0] * EXPOSURE / np.pi, rel=0.06)
    at_night = changed(document, daylight__sun=0)
    assert np.array_equal(picture(at_night, "motes"), picture(at_night, "glass"))


def test_motes_fade_toward_a_surface(wall):
    soft, hard = (picture(with_particles(wall, "motes", -0.6, softness=n), "motes")[:32] - 0.5 for n in (0.8, 0))
    assert soft.mean() == pytest.approx(0.5 * hard.mean(), rel=0.06)


@pytest.mark.parametrize("node", ["haze", "steam", "motes", "petals", "label"])
def test_with_nothing_to_fill_a_node_runs_no_pass(wall, node):
    plan = plan_of(spliced(wall, node, "taa.color", within="mug"))
    assert names(plan) == names(plan_of(wall))
    assert "no 'mug'" in plan.hints.reports[node]
