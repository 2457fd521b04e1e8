import numpy as np
import pytest

from frameloom.graph.ports import Socket
from frameloom.passes.light.atmosphere import sun_illuminance
from frameloom.passes.light.sun import sun_direction
from support.graphs import changed, draw, frame, luminance, shared_engine
from support.models import FACING_UP, Model

DOWN = {"camera__view": "free", "camera__position": [0, 6, 0], "camera__target": [0, 0, 0], "camera__fov": 40}


def appendix_b(base, metallic, roughness, n, light, view):
    """glTF 2.0, Appendix B, as it is written there."""
    h = (light + view) / np.linalg.norm(light + view)
    a2 = roughness**4
    distribution = a2 / (np.pi * ((n @ h) ** 2 * (a2 - 1) + 1) ** 2)
    masking = (n @ view) * np.sqrt(a2 + (1 - a2) * (n @ light) ** 2) + (n @ light) * np.sqrt(
        a2 + (1 - a2) * (n @ view) ** 2
    )
    specular, schlick = distribution / (2 * masking), (1 - abs(view @ h)) ** 5
    fresnel = 0.04 + 0.96 * schlick
    dielectric = (1 - fresnel) * base / np.pi + fresnel * specular
    return (1 - metallic) * dielectric + metallic * specular * (base + (1 - base) * schlick)


def floor_points(size):
    """Where the rays of the last frame drawn meet y = 0."""
    lens = shared_engine().lens()
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    across = np.dstack([2 * x / size[0] - 1, 1 - 2 * y / size[1]]) * lens.half_extent
    rays = across @ lens.basis[:2] - lens.basis[2]
    return lens.viewpoint.position - rays * lens.viewpoint.position[1] / rays[..., 1:2]


@pytest.mark.parametrize(("metallic", "roughness"), [(0, 1), (0, 0.4), (1, 0.5), (0.5, 0.7)])
def test_a_sunlit_plane_matches_appendix_b_in_candela(tmp_path, metallic, roughness):
    base = np.array([0.8, 0.4, 0.1])
    pbr = {"baseColorFactor": [*base, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    scene = Model().square({"pbrMetallicRoughness": pbr}, rotation=FACING_UP, scale=[40] * 3).write(tmp_path / "a.gltf")
    eye, up, sun = np.array([2, 2.5, -1]), np.array([0, 1, 0]), sun_direction(16, 172, 45, 28)
    seen = luminance(frame(scene, **DOWN | {"camera__position": eye.tolist()}, daylight__sky=0), (16, 9))
    views = eye - floor_points((16, 9)).reshape(-1, 3)
    brdfs = np.array([appendix_b(base, metallic, roughness, up, sun, view / np.linalg.norm(view)) for view in views])
    np.testing.assert_allclose(seen.reshape(-1, 3), brdfs * sun_illuminance(sun[1]) * sun[1], rtol=0.01)


def test_the_sun_is_where_an_almanac_puts_it():
    noon, afternoon = sun_direction(12, 172, 45, 0), sun_direction(16, 172, 45, 0)
    np.testing.assert_allclose(noon, [0, np.sin(np.radians(68.45)), np.cos(np.radians(68.45))], atol=1e-3)
    assert np.degrees(np.arcsin(afternoon[1])) == pytest.approx(37.3, abs=0.1)
    assert afternoon[0] < -0.79  # in the west
    assert 70_000 < sun_illuminance(afternoon[1])[1] < 100_000


def test_no_sun_and_no_sky_leave_only_emission(tmp_path):
    glowing = {
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 200}},
    }
    document = frame(
        Model().square(glowing).head_on().write(tmp_path / "a.gltf"), camera__ev100=6, daylight__bypass=True
    )
    np.testing.assert_allclose(luminance(document, (4, 4)), np.broadcast_to([200, 100, 0], (4, 4, 3)), rtol=2e-3)


def shadow_share(document, size):
    unshadowed = luminance(document.without_wire(Socket("lit", "shadow")), size)[..., 1]
    return luminance(document, size)[..., 1] / np.maximum(unshadowed, 1e-9)


@pytest.mark.parametrize("hour", [7, 12, 16.5])
def test_a_shadow_falls_where_rays_say_and_nowhere_else(small_scene, hour):
    size, sun = (128, 96), sun_direction(hour, 172, 45, 28)
    lit = shadow_share(frame(small_scene, **DOWN, daylight__sky=0, daylight__hour=hour), size)
    points = floor_points(size)
    outside_roof = np.abs((points + sun / sun[1])[..., [0, 2]]).max(axis=2) - 0.5
    sees_floor = np.abs(points[..., [0, 2]]).max(axis=2) > 0.62
    assert (sees_floor & (outside_roof < -0.03)).sum() > 20
    assert lit[sees_floor & (outside_roof < -0.03)].max() == 0
    assert lit[sees_floor & (outside_roof > 0.03)].min() > 0.999


def test_a_shadows_edge_holds_still_as_the_camera_moves_and_turns(small_scene):
    """Magnified until a texel is many pixels wide, the edge is found at the same place on the floor each time."""
    sun, size, places = sun_direction(16, 172, 45, 28), (96, 96), []
    edge = np.array([0.5, 1, 0]) - sun / sun[1]
    for step in range(4):
        eye = edge + np.array([0.013 * step, 0.3, 0.1 + 0.007 * step])
        view = {"camera__position": eye.tolist(), "camera__target": (edge + 0.001 * step).tolist(), "camera__fov": 12}
        lit = shadow_share(frame(small_scene, **DOWN | view, daylight__sky=0, cascades__distance=60), size)
        points = floor_points(size)
        chosen = (np.abs(lit - 0.5) < 0.2) & (np.abs(points[..., 2] - edge[2]) < 0.015)
        places.append(np.polyval(np.polyfit(lit[chosen], points[chosen][:, 0], 1), 0.5))
    assert np.ptp(places) < 1e-4  # of a texel of 2 mm


def test_a_cutout_casts_the_shadow_of_what_is_left_of_it(tmp_path):
    model = Model().square(rotation=FACING_UP, scale=[4, 4, 4])
    half = model.texture([[[255, 255, 255, 0], [255, 255, 255, 255]]], magFilter=9728)
    cutout = {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": half}}
    model.square(cutout, rotation=FACING_UP, scale=[0.5] * 3, translation=[0, 1, 0])
    document = frame(model.write(tmp_path / "a.gltf"), **DOWN, daylight__sky=0)
    shadowed = (shadow_share(document, (192, 144)) < 0.5).sum()
    points = floor_points((192, 144))
    assert shadowed * (points[0, 1, 0] - points[0, 0, 0]) ** 2 == pytest.approx(0.5, rel=0.07)


def test_the_room_has_sun_and_shade_and_moves():
    document = frame()
    lit = shadow_share(changed(document, daylight__sky=0), (96, 54))
    assert 0.08 < (lit > 0.9).mean() < 0.4
    still = changed(document, camera__view="free", camera__position=[-1, 1.2, -0.6], camera__target=[-1.6, 1.1, -1.4])
    assert not np.array_equal(draw(still, time=0), draw(still, time=1))
    assert np.abs(draw(document, time=0).astype(int) - draw(document, time=24)).mean() < 0.01
