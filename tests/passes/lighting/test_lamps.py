import numpy as np
import pytest

from frameloom.scene.library import load_scene
from support.graphs import changed, difference, draw, frame, luminance, seen_from
from support.models import FACING_UP, LAMBERT, Model, surface
from support.rays import cast, floor_points, triangles_of
from support.shading import appendix_b, dot, unit

NIGHT, SIZE = {"daylight__bypass": True, "camera__ev100": 3}, (64, 48)
DOWNWARD = FACING_UP  # a light shines along its -Z


def test_a_plane_under_a_point_light_matches_the_closed_form(tmp_path):
    base, lamp, eye = np.array([0.8, 0.4, 0.1]), np.array([0.3, 1.2, -0.4]), np.array([1, 3, 2])
    model = Model().floor(surface(base, 0.3, 0.5), 8)
    model.lamp({"type": "point", "intensity": 50, "color": [1, 0.9, 0.8], "range": 9}, translation=lamp.tolist())
    seen = luminance(frame(model.write(tmp_path / "a.gltf"), **seen_from(eye), **NIGHT), SIZE)
    to_lamp, to_eye = ((place - floor_points(SIZE))[..., [2, 0, 1]] for place in (lamp, eye))
    squared = dot(to_lamp, to_lamp)
    lux = 50 * np.array([1, 0.9, 0.8]) * (1 - (squared / 81) ** 2) / squared * unit(to_lamp)[..., 2:]
    np.testing.assert_allclose(seen, lux * appendix_b(base, 0.3, 0.5, unit(to_lamp), unit(to_eye)), rtol=0.01)


def test_a_spot_fades_between_its_cones_and_a_directional_light_is_in_lux(tmp_path):
    spot = {"type": "spot", "intensity": 80, "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.5}}
    model = Model().floor(LAMBERT).lamp(spot, translation=[0, 2, 0], rotation=DOWNWARD)
    model.lamp({"type": "directional", "intensity": 3}, rotation=DOWNWARD)
    seen = luminance(frame(model.write(tmp_path / "a.gltf"), **seen_from([0, 4, 0]), **NIGHT), SIZE)[..., 0]
    metres = np.linalg.norm(floor_points(SIZE) - [0, 2, 0], axis=2)
    cone = np.clip((2 / metres - np.cos(0.5)) / (np.cos(0.2) - np.cos(0.5)), 0, 1) ** 2
    np.testing.assert_allclose(seen, (3 + 80 * cone * 2 / metres**3) / np.pi, rtol=0.01)


@pytest.mark.parametrize("eye", [[0, 0.5, 5], [3, 9, 1]])
def test_froxels_equal_brute_force_at_1024_lights(tmp_path, eye):
    random, model = np.random.default_rng(0), Model().floor(surface(roughness=0.4), 6)
    model.square(translation=[0, 1, -2])
    for index in range(1024):
        light = {"type": "point", "color": random.random(3).tolist(), "range": random.uniform(0.3, 1.5)}
        light |= {"type": "spot", "spot": {"outerConeAngle": random.uniform(0.1, 1.5)}} if index % 2 else {}
        place = random.uniform([-6, 0.05, -6], [6, 1, 6]).tolist()
        model.lamp(light, translation=place, rotation=unit(random.normal(size=4)).tolist())
    settings = {"taa__bypass": True, "ssr__bypass": True, "lights__shadows": 0, "camera__ev100": 0}
    document = frame(model.write(tmp_path / "a.gltf"), **seen_from(eye), **NIGHT | settings)
    culled = draw(document, size=SIZE)
    assert culled[..., :3].mean() > 30
    assert difference(culled, draw(changed(document, lights__culling=False), size=SIZE)).max() <= 1
    listed = [
        16 * draw(changed(document, lights__culling=on), port="lights.counts")[..., 0].mean() for on in (True, False)
    ]
    assert 8 * listed[0] < listed[1] == 1024


@pytest.mark.parametrize("kind", ["point", "spot", "directional"])
def test_a_lamps_shadows_fall_where_rays_say(tmp_path, kind):
    lamp, model = np.array([0, 1.0, 0]), Model().floor(LAMBERT)
    for place in ([0.3, 0.6, 0.1], [-0.7, 0.55, 0], [0, 0.6, 0.6], [0.5, 0.7, -0.5]):
        model.square(rotation=FACING_UP, scale=[0.15] * 3, translation=place)
    model.lamp({"type": kind, "spot": {"outerConeAngle": 0.9}}, translation=lamp.tolist(), rotation=DOWNWARD)
    scene, size = model.write(tmp_path / "a.gltf"), (128, 96)
    document = frame(scene, **seen_from([0, 0.5, 0], fov=145), **NIGHT)
    unshadowed = luminance(changed(document, lights__shadows=0), size)[..., 0]
    drawn = luminance(document, size)[..., 0] < 0.5 * unshadowed
    points = floor_points(size) + np.array([0, 1e-5, 0])
    reach, _ = cast(
        triangles_of(load_scene(str(scene), "")), points, [0, 1, 0] if kind == "directional" else lamp - points
    )
    hidden = (reach < 1) & (unshadowed > 0)
    assert hidden.sum() > 200
    around = np.lib.stride_tricks.sliding_window_view(np.pad(hidden, 1, "edge"), (3, 3))
    on_an_edge = around.any(axis=(2, 3)) & ~around.all(axis=(2, 3))
    assert np.array_equal(drawn[~on_an_edge], hidden[~on_an_edge])


def test_a_light_follows_its_animated_node(tmp_path):
    model = Model().floor(LAMBERT).lamp({"type": "point"}).animate("translation", [0, 2], [[-2, 0.3, 0], [2, 0.3, 0]])
    seen = luminance(frame(model.write(tmp_path / "a.gltf"), **seen_from([0, 4, 0]), **NIGHT), SIZE, time=1.5)
    assert floor_points(SIZE).reshape(-1, 3)[seen[..., 0].argmax()] == pytest.approx([1, 0, 0], abs=0.05)
