"""Ray-traced indirect light and reflections, against closed forms."""

import numpy as np
import pytest

from support.graphs import changed, draw, played, seen_from, shared_engine
from support.models import Model, surface
from support.ray_tracing import traced_frame
from support.rays import floor_points
from support.rooms import DARK, add_box, baked, matt

SIZE = 36, 27
IN_CANDELA = {**DARK, "camera__ev100": 10, "daylight__adaptation": 0, "ray_shadows__bypass": True}
WHITE = 1.2 * 2**10


def form_factor(x, z, half_side, height):
    """From a point on the floor to a square that hangs level above the origin."""

    def corner(a, b):
        first, second = np.hypot(a, height), np.hypot(b, height)
        return (a / first * np.arctan(b / first) + b / second * np.arctan(a / second)) / (2 * np.pi)

    return sum(corner(half_side + across * x, half_side + along * z) for across in (-1, 1) for along in (-1, 1))


def under_a_panel(path, floor, **settings):
    """A floor under a glowing square of 1,000 cd/m², which is behind the camera."""
    model = (
        Model().floor(floor).square(matt(0, (1000,) * 3), rotation=[0.5**0.5, 0, 0, 0.5**0.5], translation=[0, 1, 0])
    )
    return traced_frame(model.write(path), **seen_from([0, 0.9, 1e-3], fov=110), **IN_CANDELA, **settings)


@pytest.mark.parametrize("rows", [540, 9])
def test_a_floor_gets_the_light_of_a_panel_by_its_form_factor(tmp_path, rows):
    document = under_a_panel(
        tmp_path / "a.gltf", matt(0.5), ray_gi__rows=rows, ray_gi__frames=64, ray_gi__smoothing=2 * (rows > 9)
    )
    found = draw(document, size=SIZE, port="ray_gi.indirect")
    x, _, z = np.moveaxis(floor_points(SIZE), 2, 0)
    expected = 1000 * form_factor(x, z, 1, 1)
    assert np.ptp(expected) > 350
    assert found[..., 3].min() == 1
    assert WHITE * found[..., 1].mean() == pytest.approx(expected.mean(), rel=0.03)
    assert np.abs(WHITE * found[..., 1] - expected).mean() < (0.06 if rows > 9 else 0.2) * expected.mean()


def test_a_mirror_shows_what_is_behind_the_camera(tmp_path):
    mirror = surface((1, 1, 1), 1, 0, specular={"specularFactor": 0})
    seen = WHITE * draw(under_a_panel(tmp_path / "a.gltf", mirror), size=SIZE, port="ray_reflections.color")[..., 1]
    from_middle = np.abs(floor_points(SIZE)[..., [0, 2]]).max(axis=2) * 1.9 / 0.9
    assert np.median(seen[from_middle < 0.8]) == pytest.approx(1000, rel=0.01)
    assert np.median(seen[from_middle > 1.2]) == 0


def test_a_closed_room_sums_its_bounces_with_or_without_a_bake(tmp_path):
    """Without one the series stops at `bounces`. With one, the probes hold the rest of it."""
    scene = add_box(Model(), (-1, -1, -1), (1, 1, 1), matt(0.6, (400,) * 3), inward=True).write(tmp_path / "a.gltf")
    document = traced_frame(scene, **seen_from([0, 0, 0.5]), **IN_CANDELA, ray_gi__bounces=2)
    for each, expected in (document, 400 * 1.6), (baked(document, probes__bake=str(tmp_path / "bake")), 400 / 0.4):
        found = WHITE * draw(each, size=SIZE, port="ray_gi.indirect")[..., 1]
        assert found.mean() == pytest.approx(expected, rel=0.03)


def test_a_still_is_the_mean_of_as_many_frames_as_are_asked_for_and_history_quiets_a_moving_picture(tmp_path):
    document = under_a_panel(tmp_path / "a.gltf", matt(0.5), ray_gi__smoothing=0, ray_gi__frames=20)
    draw(document, size=SIZE, port="ray_gi.indirect")
    assert shared_engine()._accumulation.since_cut == 19

    def noise(feedback):
        steps = [changed(document, ray_gi__feedback=feedback, camera__fov=110 + 0.01 * n) for n in range(12)]
        return np.abs(np.diff(played(steps, SIZE, "ray_gi.indirect")[-1][..., 1])).mean()

    assert noise(0.94) < 0.5 * noise(0)
