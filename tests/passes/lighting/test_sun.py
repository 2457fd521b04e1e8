import numpy as np
import pytest

from frameloom.passes.lighting.atmosphere import sun_illuminance
from frameloom.passes.lighting.sun import sun_direction
from frameloom.runtime.queries import gpu_counters
from frameloom.scene.library import load_scene
from frameloom.scene.samples.lamps import with_unlit_lamps
from support.graphs import changed, draw, frame, luminance, seen_from, shadow_share, shared_engine
from support.models import FACING_UP, Model, surface
from support.rays import cast, floor_points, pixel_rays, triangles_of
from support.shading import appendix_b, unit

DOWN = seen_from([0, 6, 0])


@pytest.mark.parametrize(("metallic", "roughness"), [(0, 1), (0, 0.4), (1, 0.5), (0.5, 0.7)])
def test_a_sunlit_plane_matches_appendix_b_in_candela(tmp_path, metallic, roughness):
    base = np.array([0.8, 0.4, 0.1])
    pbr = {"baseColorFactor": [*base, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    scene = Model().square({"pbrMetallicRoughness": pbr}, rotation=FACING_UP, scale=[40] * 3).write(tmp_path / "a.gltf")
    eye, sun = np.array([2, 2.5, -1]), sun_direction(16, 172, 45, 28)
    seen = luminance(frame(scene, **DOWN | {"camera__position": eye.tolist()}, daylight__sky=0), (16, 9))
    views = eye - floor_points((16, 9)).reshape(-1, 3)
    brdfs = appendix_b(base, metallic, roughness, sun[[2, 0, 1]], unit(views)[:, [2, 0, 1]])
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


def test_a_glint_of_the_sun_stays_within_half_floats(tmp_path):
    scene, sun = (
        Model().floor(surface(metallic=1, roughness=0)).write(tmp_path / "a.gltf"),
        sun_direction(12, 172, 45, 28),
    )
    document = frame(scene, **seen_from(sun * [-1, 1, -1], fov=1), daylight__hour=12, daylight__sun=2, camera__ev100=8)
    assert draw(document, size=(9, 9), port="lit.color").max() == 65504
    assert draw(document, size=(9, 9))[4, 4].min() > 250


def test_the_rooms_sunlight_agrees_with_rays():
    size, triangles = (160, 90), triangles_of(with_unlit_lamps(load_scene("room", "")))
    documents = {hour: frame(daylight__sky=0, daylight__hour=hour, probes__bypass=True) for hour in (12, 16, 19)}
    pictures = {hour: shadow_share(document, size) > 0.5 for hour, document in documents.items()}
    origin, steps = pixel_rays(size)
    depth, met = cast(triangles, origin, steps)
    faces = unit(np.cross(*(triangles[met, corner] - triangles[met, 0] for corner in (1, 2))))
    faces *= -np.sign((faces * steps).sum(axis=2, keepdims=True))
    points = origin + steps * np.where(met < 0, 0, depth)[..., None] + 1e-4 * faces
    suns = np.array([sun_direction(hour, 172, 45, 28) for hour in pictures])
    reached = (met >= 0) & (np.einsum("yxc,hc->hyx", faces, suns) > 0)
    hours, *pixels = np.nonzero(reached)
    reached[reached.copy()] = cast(triangles, points[*pixels], suns[hours])[1] < 0
    for (hour, drawn), sunlit in zip(pictures.items(), reached, strict=True):
        assert (drawn == sunlit)[met >= 0].mean() >= 0.99, hour
        assert drawn[sunlit].mean() > 0.85, hour


def test_a_ceiling_far_above_the_view_casts_at_noon(tmp_path):
    scene = (
        Model().floor().square(rotation=FACING_UP, scale=[60] * 3, translation=[0, 40, 0]).write(tmp_path / "a.gltf")
    )
    document = frame(scene, **seen_from([0, 1, 1]), daylight__sky=0, daylight__hour=12, cascades__distance=3)
    assert shadow_share(document, (32, 18)).max() == 0


@pytest.mark.parametrize("height", [0.5, 2])
def test_a_penumbra_is_as_wide_as_the_suns_disc_makes_it(tmp_path, height):
    scene = Model().floor().square(rotation=FACING_UP, translation=[-1, height, 0]).write(tmp_path / "a.gltf")
    overhead = {"daylight__hour": 12, "daylight__latitude": 23.45, "daylight__sun_radius": 2, "daylight__sky": 0}
    document = frame(scene, **seen_from([0, 0.4, 0], fov=40), **overhead, cascades__size=1024)
    lit = shadow_share(document, (96, 96))
    across = floor_points((96, 96))[..., 0]
    share = np.clip(across / (height * np.tan(np.radians(2))), -1, 1)
    disc = 0.5 + (np.arcsin(share) + share * np.sqrt(1 - share**2)) / np.pi
    assert np.abs(lit - disc)[np.abs(share) < 1].mean() < 0.07


def test_without_a_penumbra_an_edge_is_as_narrow_under_any_sun(tmp_path):
    scene = Model().floor().square(rotation=FACING_UP, translation=[-1, 2, 0]).write(tmp_path / "a.gltf")
    overhead = {"daylight__hour": 12, "daylight__latitude": 23.45, "daylight__sun_radius": 2, "daylight__sky": 0}
    document = frame(scene, **seen_from([0, 0.4, 0], fov=40), **overhead, cascades__size=1024, cascades__penumbra=False)
    lit = shadow_share(document, (96, 96))
    across = floor_points((96, 96))[..., 0]
    assert lit[across < -0.02].max() == 0  # the sun's disc would spread the edge over 7 cm each way
    assert lit[across > 0.02].min() > 0.999


def test_a_small_scene_is_drawn_into_no_cascade_that_would_repeat_another(small_scene):
    drawn = []
    for count in (1, 4):
        draw(
            frame(
                small_scene,
                **seen_from([0, 6, 0], fov=120),
                cascades__count=count,
                cascades__split=0,
                cascades__size=256,
            )
        )
        drawn.append(gpu_counters(shared_engine())["shadow_triangles_drawn"])
    assert drawn[0] == drawn[1] > 0


def test_a_small_scene_casts_the_same_shadows_from_unculled_maps(small_scene):
    culled = frame(small_scene, **DOWN, cascades__size=256, cascades__rasteriser="hardware")
    expected = draw(culled)
    assert "shadow_triangles_drawn" in gpu_counters(shared_engine())
    np.testing.assert_array_equal(draw(changed(culled, culling__shadows="auto")), expected)
    assert "shadow_triangles_drawn" not in gpu_counters(shared_engine())


def test_a_contact_shadow_finds_a_caster_too_fine_for_the_maps(tmp_path):
    model = Model().floor(half_side=40).square(rotation=FACING_UP, scale=[0.05] * 3, translation=[0, 0.02, 0])
    view = seen_from([0, 0.5, 0])
    document = frame(
        model.write(tmp_path / "a.gltf"), **view, daylight__sky=0, cascades__size=128, cascades__contact=0.1
    )
    sun, shadowed = sun_direction(16, 172, 45, 28), shadow_share(document, (64, 64)) < 0.5
    under = np.abs((floor_points((64, 64)) + 0.02 * sun / sun[1])[..., [0, 2]]).max(axis=2) < 0.06
    assert shadowed.sum() > 30
    assert under[shadowed].all()
    assert shadow_share(changed(document, cascades__contact=0), (64, 64)).min() > 0.99
