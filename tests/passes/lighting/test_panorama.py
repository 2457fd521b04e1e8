"""A panorama's own sun, and its level on a light meter."""

import numpy as np
import pytest

from frameloom.media.writing import write_image
from frameloom.offline.tracing import with_reference
from frameloom.passes.lighting.environment import load_environment
from frameloom.passes.lighting.panorama import meter_reading, take_sun, texel_directions
from support.graphs import changed, draw, frame, seen_from
from support.models import LAMBERT, Model
from support.rays import floor_points
from support.shading import unit

SUN = unit(np.array([0.6, 0.7, 0.2]))


def sky_with_disc(radius, illuminance, toward=SUN, rows=256):
    directions, solid_angles = texel_directions(rows)
    inside = directions @ toward > np.cos(np.radians(radius))
    pixels = np.full((rows, 2 * rows, 3), 0.5, np.float32)
    pixels[inside] += np.divide(illuminance, solid_angles[inside].sum())
    return pixels


@pytest.mark.parametrize("radius", [1, 3])
def test_a_sun_is_found_with_its_direction_size_and_colour_and_no_light_is_lost(radius):
    pixels = sky_with_disc(radius, (9, 8, 6))
    sun, solid_angles = take_sun(pixels), texel_directions(256)[1]
    assert np.degrees(np.linalg.norm(sun.direction - SUN)) < 0.2
    assert np.degrees(sun.radius) == pytest.approx(radius, rel=0.1)
    assert sun.illuminance == pytest.approx([9, 8, 6], rel=0.01)
    assert np.tensordot(solid_angles, pixels, 2) + sun.illuminance == pytest.approx(np.add([9, 8, 6], 2 * np.pi), 1e-3)


@pytest.mark.parametrize(
    ("radius", "illuminance", "toward"),
    [(20, 9, SUN), (1, 0.2, SUN), (1, 9, -SUN)],
    ids=["a window", "a faint lamp", "a glint below the horizon"],
)
def test_other_lights_are_no_sun(radius, illuminance, toward):
    pixels = sky_with_disc(radius, illuminance, toward)
    before = pixels.copy()
    assert take_sun(pixels) is None
    assert (pixels == before).all()


def test_a_photographed_sun_is_found_and_the_generated_studio_has_none(samples):
    sun = load_environment(str(samples / "hdr/spiaggia_di_mondello_1k.hdr"), None, True).sun
    assert np.degrees(np.arcsin(sun.direction[1])) == pytest.approx(90 - 180 * 184.5 / 512, abs=0.5)  # its peak's row
    assert load_environment("studio", None, True).sun is None


def test_a_meter_reads_an_even_skys_luminance_and_twice_the_mean_of_a_sun():
    assert meter_reading(sky_with_disc(1, 0)) == pytest.approx(0.5, rel=1e-3)
    assert meter_reading(sky_with_disc(1, 10)) == pytest.approx(0.5 + 2 * 10 / (4 * np.pi), rel=1e-3)


def test_a_panoramas_sun_casts_its_shadow_in_the_same_place_live_and_traced(tmp_path):
    write_image(tmp_path / "sun.exr", np.dstack([sky_with_disc(1, 30), np.ones((256, 512), np.float32)]))
    model = Model().floor(LAMBERT).square(LAMBERT, translation=[0, 1, 0], rotation=[-(0.5**0.5), 0, 0, 0.5**0.5])
    settings = {"environment": str(tmp_path / "sun.exr"), "sun": 0, "rotation": 90, "environment_luminance": 1000}
    settings = {f"daylight__{name}": value for name, value in settings.items()}
    document = frame(model.write(tmp_path / "roof.gltf"), **seen_from([0, 0.9, -5], [0, 0, 0], 20), **settings)
    live, points = draw(document, port="lit.color")[..., 1], floor_points((64, 36))
    traced = draw(changed(with_reference(document, 8)[0], reference__bounces=1), port="reference.color")[..., 1]
    turned = SUN[[2, 1, 0]] * [1, 1, -1]
    from_edge = np.abs(points + turned / turned[1])[..., ::2].max(axis=-1) - 1
    on_floor = (np.abs(points[..., ::2]).max(axis=-1) < 3) & (np.arange(36)[:, None] > 14)
    shaded, sunlit = on_floor & (from_edge < -0.3), on_floor & (from_edge > 0.4)
    in_the_sun = 1000 * (30 * SUN[1] / np.pi + 0.5) / (1.2 * 2**13.5)
    assert min(shaded.sum(), sunlit.sum()) > 20
    for picture in (live, traced):
        assert np.median(picture[sunlit]) == pytest.approx(in_the_sun, rel=0.04)
        assert np.median(picture[shaded]) < 0.25 * in_the_sun
    assert traced[sunlit].std() < 0.1 * in_the_sun
