"""The path tracer against closed forms, and against Mitsuba."""

import numpy as np
import pytest

from frameloom.passes.gi import reference
from frameloom.passes.lighting.atmosphere import sun_illuminance
from frameloom.passes.lighting.sun import sun_direction
from frameloom.scene.shapes import sphere
from support.graphs import changed, frame, luminance, names, plan_of, seen_from
from support.models import FACING_UP, Model, surface
from support.rooms import DARK, add_box, errors_from_mitsuba, matt, surroundings, traced
from support.volumes import with_mesh


def test_a_glowing_closed_room_sums_its_bounces_as_a_geometric_series(tmp_path):
    scene = add_box(Model(), (-1, -1, -1), (1, 2, 3), matt(0.6, (10, 20, 30)), inward=True).write(tmp_path / "a.gltf")
    document = frame(scene, **seen_from([0, 0, 2]))
    assert traced(document, 128).mean(axis=(0, 1)) == pytest.approx(np.array([10, 20, 30]) / 0.4, rel=0.01)
    assert traced(document, 32, bounces=1)[..., 0].mean() == pytest.approx(16, rel=0.01)


def test_white_things_vanish_in_a_white_furnace(tmp_path):
    model = add_box(Model().floor(matt(1)), (-1, 0.3, -1), (1, 1, 1), matt(1))
    picture = traced(frame(model.write(tmp_path / "a.gltf"), **seen_from([3, 0.6, 2]), **surroundings(tmp_path)), 256)
    assert picture.mean() == pytest.approx(1000, rel=0.005)
    assert picture.reshape(4, 4, 4, 4, 3).mean(axis=(1, 3)) == pytest.approx(1000, rel=0.04)


@pytest.mark.parametrize(
    "material",
    [surface((0.9, 0.6, 0.3), 1, 0.5), surface((0.1, 0.3, 0.1), 0, 0.4, clearcoat={"clearcoatFactor": 1})],
    ids=["metal", "coated"],
)
def test_glossy_surfaces_in_a_furnace_reflect_what_the_live_frame_integrates(tmp_path, material):
    document = frame(Model().square(material).head_on().write(tmp_path / "a.gltf"), **surroundings(tmp_path))
    expected = luminance(document, (16, 16)).mean(axis=(0, 1))
    assert traced(document, 64).mean(axis=(0, 1)) == pytest.approx(expected, rel=0.03)


def test_the_cornell_room_agrees_with_mitsuba(samples):
    median, p90 = errors_from_mitsuba(samples, traced(frame(samples / "cornell/cornell.gltf", **DARK), 20, (160, 100)))
    assert median < 0.02
    assert p90 < 0.05


def test_a_small_bright_patch_of_a_photograph_lights_a_floor_by_its_solid_angle(tmp_path):
    pixels = np.zeros((64, 128, 3))
    pixels[15:17, 30:32] = 1000
    settings = {**surroundings(tmp_path, pixels), **seen_from([0, 1, 0.1]), "daylight__rotation": 70}
    illuminance = 1e6 * (2 * np.pi / 64) * np.diff(np.sin(np.pi / 64 * np.array([15, 17])) ** 2)[0] / 2
    picture = traced(frame(Model().floor(matt(1)).write(tmp_path / "a.gltf"), **settings), 32)
    assert picture.mean() == pytest.approx(illuminance / np.pi, rel=0.03)


def test_many_lamps_add_up_by_the_inverse_square(tmp_path):
    model, heights = Model().square(matt(1)).head_on(0.001), np.linspace(1, 3, 21)
    for height in heights:
        model.lamp({"type": "point", "intensity": 100}, translation=[0, 0, height])
    picture = traced(frame(model.write(tmp_path / "a.gltf"), **DARK, lights__intensity=2), 16)
    assert picture.mean() == pytest.approx((200 / heights**2).sum() / np.pi, rel=0.01)


@pytest.mark.parametrize(
    ("roof", "share"),
    [
        (surface((0, 0, 0, 1), specular={"specularFactor": 0}), 0),
        (surface((0, 0, 0, 0.4), alphaMode="MASK"), 1),
        (surface((0, 0, 0, 0.25), alphaMode="BLEND", specular={"specularFactor": 0}), 0.75),
        (surface((0.5, 0.5, 0.5), 0, 0, transmission={"transmissionFactor": 1}, ior={"ior": 1}), 0.5),
    ],
    ids=["solid", "cut out", "blended", "tinted glass"],
)
def test_the_sun_passes_a_roof_as_far_as_it_is_open(tmp_path, roof, share):
    model = Model().floor(matt(0.5)).square(roof, rotation=FACING_UP, scale=[9] * 3, translation=[0, 2, 0])
    document = frame(model.write(tmp_path / "a.gltf"), **seen_from([0, 1, 0.1]), daylight__sky=0, daylight__hour=12)
    height = sun_direction(12, 172, 45, 28)[1]
    expected = share * 0.5 * sun_illuminance(height) * height / np.pi
    assert traced(document, 32).mean(axis=(0, 1)) == pytest.approx(expected, rel=0.02, abs=1e-6)


def test_a_slab_of_glass_absorbs_by_beers_law_between_its_two_reflections(tmp_path):
    volume = {"thicknessFactor": 1, "attenuationColor": [1, 0.5, 0.25], "attenuationDistance": 0.5}
    model = add_box(
        Model(), (-9, -9, 0), (9, 9, 1), surface(roughness=0, transmission={"transmissionFactor": 1}, volume=volume)
    )
    model.square(matt(0, (100, 100, 100)), scale=[5] * 3, translation=[0, 0, -1]).head_on()
    inner = np.array([1, 0.5, 0.25]) ** 2
    picture = traced(frame(model.write(tmp_path / "a.gltf"), **DARK), 256)
    assert picture.mean(axis=(0, 1)) == pytest.approx(100 * 0.96**2 * inner / (1 - (0.04 * inner) ** 2), rel=0.01)


def test_glass_bends_a_ray_by_snells_law(tmp_path):
    glass = surface(roughness=0, transmission={"transmissionFactor": 1}, volume={"thicknessFactor": 1})
    model = add_box(Model(), (-9, -9, 0), (9, 9, 1), glass)
    exit_at = 1 + np.tan(np.arcsin(np.sin(np.pi / 4) / 1.5))
    model.square(matt(0, (1, 1, 1)), scale=[0.1] * 3, translation=[exit_at + 0.01, 0, -0.01])
    document = frame(model.write(tmp_path / "a.gltf"), **DARK, **seen_from([0, 0, 2], [1, 0, 1], fov=1))
    assert traced(document, 16).mean() == pytest.approx(0.92, abs=0.03)


def test_a_panorama_has_the_view_in_its_middle_and_the_right_wall_to_the_right(tmp_path):
    walls = [matt(0, (level,) * 3) for level in (1, 2, 3, 4, 5, 6)]
    scene = add_box(Model(), (-1, -1, -1), (1, 1, 1), walls, inward=True).write(tmp_path / "a.gltf")
    seen = traced(frame(scene, **seen_from([0, 0, 0], [0, 0, -1])), 1, (32, 16), projection="equirectangular")[..., 0]
    assert [seen[8, 8], seen[8, 24], seen[15, 3], seen[0, 3], seen[8, 16], seen[8, 0]] == [1, 2, 3, 4, 5, 6]


def test_an_animation_is_traced_where_it_is_at_that_time(tmp_path):
    model = (
        Model()
        .square(matt(0, (1, 1, 1)), scale=[-0.5, 1, 1])
        .animate("translation", [0, 2], [[-0.5, 0, 0], [1.5, 0, 0]])
    )
    document = frame(model.head_on().write(tmp_path / "a.gltf"), **DARK)
    assert traced(document, 2, (4, 4))[2, :, 0].tolist() == [1, 1, 0, 0]
    assert traced(document, 2, (4, 4), time=1)[2, :, 0].tolist() == [0, 0, 1, 1]


def test_a_seed_repeats_however_the_work_is_split(small_scene, monkeypatch):
    document = frame(small_scene)
    first = traced(document, 3)
    assert not np.array_equal(traced(document, 3, seed=1), first)
    for limit in ("_PATHS_ON_A_GPU", "_PATHS_ON_THE_CPU"):
        monkeypatch.setattr(reference, limit, 60)
    traced(changed(document, daylight__hour=9), 1)
    assert np.array_equal(traced(document, 3), first)


def test_nothing_is_traced_until_the_node_is_wired_in():
    assert names(plan_of(frame().with_node("reference", "reference"))) == names(plan_of(frame()))


def test_instances_are_not_expanded_so_twenty_million_triangles_are_traced(tmp_path):
    """Black balls stand on a grid before an even sky, each mirrored and scaled."""
    model, ball = Model(), sphere(0.5)
    side = int((20e6 / len(ball.triangles)) ** 0.5) + 1
    with_mesh(model, ball, matt(0))
    places = np.float32(np.insert(np.indices((side, side)).reshape(2, -1).T - side // 2, 2, 0, axis=1))
    copies = {"TRANSLATION": model.accessor(places), "SCALE": model.accessor(np.float32([[-0.8, 0.8, 1]] * side**2))}
    model.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": copies}}
    picture = traced(frame(model.head_on(4).write(tmp_path / "a.gltf"), **surroundings(tmp_path)), 32)
    assert picture.mean() == pytest.approx(1000 * (1 - np.pi * 0.4**2), rel=0.03)
