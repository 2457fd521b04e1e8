"""Twilight, the moon, the lamps that come on at dusk, and exposure that follows the hour."""

from dataclasses import replace

import numpy as np
import pytest

from frameloom.graph.formats import presets
from frameloom.passes.lighting.daylight import Daylight
from frameloom.passes.lighting.sun import hour_of_setting, sun_direction
from frameloom.passes.scene.metering import adaptation
from frameloom.scene.library import load_scene
from frameloom.scene.samples.lamps import with_unlit_lamps
from support.graphs import LUMA, changed, draw, luminance, plan_of, seen_from
from support.models import LAMBERT, Model

AS_RELEASED = {"scene__lamps": False, "daylight__night": False, "daylight__adaptation": 0}
TRUE_LEVELS = {"daylight__night_boost": 0, "daylight__skyglow": 0}
AT_THE_EQUATOR = {"daylight__latitude": 0, "daylight__day": 81}  # where the sun sinks 15° an hour
MINUTES = np.arange(24 * 60 + 1) / 60


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    """White ground under the open sky."""
    scene = Model().floor(LAMBERT).write(tmp_path_factory.mktemp("field") / "a.gltf")
    return changed(presets.with_scene(presets.load("minimal"), scene), cascades__bypass=True, probes__bypass=True)


def lux(field, **settings):
    document = changed(field, **seen_from([0, 1, 0.01], fov=1), camera__ev100=-2, **settings)
    return np.pi * luminance(document, (32, 32))[16, 16]


def state_at(hour, **values):
    return Daylight(hour=float(hour), night=True, adaptation=1.0, **values).state(None)


@pytest.mark.parametrize(("below", "least", "most"), [(0, 410, 585), (6, 2, 3.5), (12, 0.007, 0.009), (18, 5e-4, 7e-4)])
def test_twilight_gives_the_light_that_the_ams_glossary_does(field, below, least, most):
    found = lux(field, **AT_THE_EQUATOR, **TRUE_LEVELS, daylight__moon=0, daylight__hour=18 + below / 15)
    assert least < found @ LUMA < most
    assert found[2] > found[1] > found[0]


def test_a_full_moon_overhead_gives_a_quarter_of_a_lux_and_a_half_moon_a_tenth_of_that(field):
    full, half = (
        lux(field, **AT_THE_EQUATOR, **TRUE_LEVELS, daylight__moon_phase=phase, daylight__hour=hour) @ LUMA
        for phase, hour in ((0.5, 0), (0.25, 20))
    )
    assert full == pytest.approx(0.25, rel=0.15)
    assert half / np.cos(np.radians(30)) == pytest.approx(0.1 * full, rel=0.2)


def test_skyglow_is_in_lux_and_the_boost_in_stops(field):
    found = lux(field, daylight__hour=0, daylight__moon=0, daylight__skyglow=0.05, daylight__night_boost=4)
    assert found @ LUMA == pytest.approx(0.05 * 16, rel=0.1)


@pytest.mark.parametrize(
    ("phase", "hour", "lit_share", "side"), [(0.25, 21, 0.5, 1), (0.5, 3, 1, 0), (0.7, 1, 0.65, -1)]
)
def test_the_moon_has_its_size_and_is_lit_from_the_suns_side(field, phase, hour, lit_share, side):
    moon = sun_direction(hour - 24 * phase, 172, 45, 28)
    sky = changed(field, **seen_from([0, 1, 0], moon + np.array([0, 1, 0]), fov=8), daylight__hour=hour)
    seen = luminance(changed(sky, daylight__moon_phase=phase, daylight__moon_radius=3, daylight__stars=0), (32, 32))
    lit = seen[..., 1] > 0.15 * seen[..., 1].max()
    assert lit.sum() == pytest.approx(lit_share * np.pi * 12**2, rel=0.15)
    assert np.sign(round((np.nonzero(lit)[1].mean() - 15.5) / 2)) == side  # the sun has set to the right, in the west


def test_stars_show_only_at_night_and_light_nothing(field):
    def starlight(hour, target):
        view = changed(field, **seen_from([0, 1, 0], target, fov=20), daylight__hour=hour)
        return luminance(view, (32, 32)) - luminance(changed(view, daylight__stars=0), (32, 32))

    assert starlight(0, [0, 2, -1]).max() > 5 * np.median(starlight(0, [0, 2, -1])) >= 0
    assert starlight(0, [0, 2, -1]).max() > 0.05
    assert not starlight(19.5, [0, 2, -1]).any()
    assert not starlight(0, [0, 0, 0.01]).any()


@pytest.mark.parametrize("site", [{}, {"latitude": 0.0, "moon_phase": 0.5}, {"latitude": 70.0, "day": 355}])
def test_nothing_jumps_from_one_minute_to_the_next(site):
    states, room = [state_at(hour, **site) for hour in MINUTES], load_scene("room")
    for scene in (room, replace(room, interior=None)):  # twilight itself can fade by 0.3 stops a minute
        assert np.abs(np.diff([adaptation(state, scene) for state in states])).max() < 0.3
    assert np.abs(np.diff([(state.darkness, state.twilight, state.nightglow) for state in states], axis=0)).max() < 0.1
    # The direct light as exposed, in which 43,000 lux is white. The moon's taking over from the sun must not show.
    exposed = [state.direction * state.illuminance[1] * 2**state.adaptation for state in states]
    moved = np.linalg.norm(np.diff([state.direction for state in states], axis=0), axis=1) > 0.01
    assert np.linalg.norm(np.diff(exposed, axis=0), axis=1)[moved].max(initial=0) < 0.01 * 43_000


def test_the_moon_stands_where_the_sun_does_at_the_hour_whose_baked_light_it_uses():
    moonlit = state_at(0)
    assert moonlit.illuminance[2] > moonlit.illuminance[0] > 0
    np.testing.assert_allclose(moonlit.direction, state_at(moonlit.path_hour).direction)
    assert sun_direction(hour_of_setting(-2, 100, 52), 100, 52, 0)[1] == pytest.approx(np.sin(np.radians(-2)))


def test_the_room_is_as_well_exposed_all_day_as_at_four_and_darker_but_never_black_at_night():
    room = changed(presets.load("minimal"), cascades__size=256)
    means = {
        hour: draw(changed(room, daylight__hour=hour), size=(32, 32))[..., :3].mean(axis=(0, 1))
        for hour in (0, 6, 9, 12, 14, 16, 18, 19)
    }
    night, usual = means.pop(0), means[16] @ LUMA
    assert [mean @ LUMA for mean in means.values()] == pytest.approx([usual] * len(means), rel=0.25)
    assert 0.04 * usual < night @ LUMA < 0.4 * usual
    assert night[2] > night[0]


@pytest.mark.parametrize("scene", [{"scene__source": "room"}, {"scene__source": "town", "scene__blocks": 1}])
def test_lamps_and_stars_add_no_pass_and_no_code_by_day(scene):
    def passes(**settings):
        return {step.name: step.shader.source.text for step in plan_of(changed(standard, **settings)).passes}

    standard = changed(presets.load("standard"), **scene)
    by_day, by_night, released = passes(), passes(daylight__hour=23), passes(**AS_RELEASED)
    assert by_day.keys() <= released.keys()
    for name in ("lamps[", "emissive,", "u.night"):
        assert name in by_night["lit"]
        assert name not in by_day["lit"]


def test_the_towns_windows_come_on_with_dusk_and_most_go_out_by_three():
    town = load_scene("town", blocks=2)
    lit = town.with_lamps(town)

    def windows_lit(darkness, hour):
        pose, windows = lit.dimmer(darkness, hour), [part for part in lit.parts if part.name == "window"]
        return sum(len(part.transforms) for part in windows if any(pose.material(part.material).emissive))

    (every,) = (len(part.transforms) for part in town.parts if part.name == "window")
    assert 0 == windows_lit(0, 19) < windows_lit(0.3, 19.5) < windows_lit(1, 21) < 0.7 * every
    assert 0 < windows_lit(1, 3) < 0.6 * windows_lit(1, 21)
    assert sum(len(part.transforms) for part in with_unlit_lamps(town).parts if part.name == "window") == every
