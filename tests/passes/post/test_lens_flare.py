"""lens_flare, on one small light in the dark, whose flare has a known geometry."""

import numpy as np
import pytest

from support.graphs import LUMA, chain, draw, through

WIDTH, HEIGHT = 360, 270  # a pixel is 4 at 1080p
LIGHT = np.array([-220.0, -120.0])  # in pixels at 1080p, from the centre
OFF_CENTRE = 2 * LIGHT  # far enough out for its ghosts to be apart
PARTS = "ghosts", "halo", "starburst", "streak"


def places(rows):
    """The x and y of each pixel, in pixels at 1080p from the centre."""
    size = np.array([WIDTH * rows // HEIGHT, rows])
    return (np.dstack(np.mgrid[:rows, : size[0]][::-1]) + 0.5 - size / 2) * 1080 / rows


def lamp(at=LIGHT, rows=HEIGHT, peak=500):
    return peak * np.exp(-0.5 * ((places(rows) - at) ** 2).sum(axis=-1, keepdims=True) / 3**2) * np.ones(3)


def flare_of(plate, only=None, **values):
    plate = plate.astype(np.float16).astype(float)
    values |= {part: 0 for part in PARTS if only and part != only}
    return through("lens_flare", plate, values) - plate


def centroid(weights):
    return (weights[..., None] * places(HEIGHT)).sum(axis=(0, 1)) / weights.sum()


def around(center, radii, image):
    """Samples an image on circles, as radii x 360 degrees clockwise from the right."""
    angles = np.radians(np.arange(360))
    x, y = (center[axis] + np.outer(radii, wave(angles)) for axis, wave in enumerate((np.cos, np.sin)))
    return image[(y / 4 + HEIGHT / 2).astype(int), (x / 4 + WIDTH / 2).astype(int)]


def test_a_ghost_is_the_aperture_magnified_through_the_centre():
    ghosts = flare_of(lamp(OFF_CENTRE), "ghosts", ghost_size=0.8, blades=4, rotation=0, dispersion=0) @ LUMA
    # The ghost of magnification -1.3 is a square on its corner, which is 96 px from its middle before any scale.
    offsets = places(HEIGHT) + 1.3 * OFF_CENTRE
    square = np.abs(offsets).sum(axis=-1) / (1.3 * 96 * 0.8)
    lit = ghosts > 0.5 * ghosts[square < 0.5].mean()
    assert lit[square < 0.92].all()
    assert not lit[(square > 1.15) & (square < 1.3) & (offsets[..., 0] < 90)].any()


def test_dispersion_separates_a_ghosts_colours():
    ghosts = flare_of(lamp(OFF_CENTRE), "ghosts", ghost_size=0.25, dispersion=2)
    near = np.hypot(*(places(HEIGHT) + 1.3 * OFF_CENTRE).T).T < 90
    red, green, blue = (centroid(near * ghosts[..., channel]) / OFF_CENTRE for channel in range(3))
    # Red and blue are on average three quarters of the way to the spectrum's ends, where the magnification is 4.8% off.
    np.testing.assert_allclose(
        [red, green, blue], -1.3 / (1 + 0.036 * np.array([[-1, -1], [0, 0], [1, 1]])), rtol=0.004
    )


def test_the_halo_is_an_even_ring_with_red_outermost():
    halo, distances = flare_of(lamp(), "halo", halo_radius=300), np.hypot(*(places(HEIGHT) - LIGHT).T).T
    assert (halo * distances[..., None]).sum((0, 1)) / halo.sum((0, 1)) == pytest.approx([312, 300, 288], abs=1)
    ring = around(LIGHT, [300], halo[..., 1])
    assert ring.std() < 0.05 * ring.mean()


@pytest.mark.parametrize(("blades", "spikes"), [(6, 6), (5, 10)])
def test_the_starburst_has_a_spike_at_right_angles_to_each_blade(blades, spikes):
    star = flare_of(lamp(), "starburst", blades=blades, rotation=10, starburst_length=300) @ LUMA
    by_angle = around(LIGHT, np.arange(100, 200), star).mean(axis=0)
    expected = np.round(10 + 180 / blades + np.arange(spikes) * 360 / spikes).astype(int) % 360
    above_its_sides = by_angle - (np.roll(by_angle, 3) + np.roll(by_angle, -3)) / 2
    apart = np.abs((np.arange(360)[:, None] - expected + 180) % 360 - 180).min(axis=1) > 1
    assert above_its_sides[expected].min() > 2 * above_its_sides[apart].max()


def test_the_streak_is_level_and_tapers_to_its_length():
    streak = flare_of(lamp(), "streak", streak_length=600, streak_tint=[0, 0, 1])
    assert np.abs(streak[..., :2]).max() < 1e-3 * streak.max()
    across, down = (places(HEIGHT) - LIGHT).transpose(2, 0, 1)
    assert streak[np.abs(down) > 16].max() < 1e-3 * streak.max()
    along, far = across[0] / 600, across[0] > 64
    taper = np.clip(1 - along[far], 0, 1) ** 2 / (1 + 6 * along[far])
    profile = streak[..., 2].sum(axis=0)[far]
    np.testing.assert_allclose(profile / profile.sum(), taper / taper.sum(), atol=0.02 * taper[0] / taper.sum())


def test_it_is_the_same_at_any_resolution_and_does_not_flicker_as_a_light_crosses_pixels():
    large, *moved = (
        flare_of(lamp(LIGHT + step, rows), halo=0, starburst=0).reshape(27, rows // 27, 36, -1, 3).mean(axis=(1, 3))
        for rows, step in ((540, 0), (270, 0), (270, 1), (270, 2))
    )
    assert np.abs(large - moved[0]).sum() < 0.06 * large.sum()
    totals = [each.sum() for each in moved]
    assert np.ptp(totals) < 0.02 * np.mean(totals)


def test_nothing_flares_below_the_threshold_and_a_brighter_light_levels_off():
    assert np.abs(flare_of(lamp(peak=0.45), "streak")).max() < 1e-3
    dim, bright = (flare_of(lamp(peak=peak), "streak").sum() for peak in (600, 60_000))
    assert 2 * dim < bright < 6 * dim


def test_a_photographs_white_flares_and_stays_within_white():
    photograph = np.uint8(255 * (lamp() > 5))
    result = draw(chain({"type": "lens_flare", "halo": 0, "starburst": 0, "strength": 16}), photograph, linear=True)
    assert result[105, 160, 2] > 0.05  # on the streak, 140 px from the light
    assert result.max() <= 1
