"""Materials and lights whose properties a pose changes from frame to frame."""

import numpy as np
import pytest

from frameloom.passes.scene import assets
from frameloom.scene.material import Material
from frameloom.scene.model import Light, Pose, joined_poses
from support.graphs import draw, frame, luminance, seen_from, shared_engine
from support.models import FACING_UP, Model, flat, surface
from support.pointers import LIGHT, blink, point_at
from support.rays import floor_points
from support.rooms import traced

NIGHT, SIZE = {"daylight__sun": 0, "daylight__sky": 0, "camera__ev100": 3}, (16, 16)


def test_of_two_changes_to_one_property_the_later_poses_holds():
    paint, lamp = Material("paint"), Light("lamp", "point", (1, 1, 1))
    first = Pose(np.eye(4)[None], materials={paint.key: {"roughness": 0.2, "metallic": 0.5}})
    second = Pose(materials={paint.key: {"roughness": 0.7}}, lights={0: {"intensity": (2, 2, 2)}})
    pose = joined_poses([first, second])
    assert (pose.material(paint).roughness, pose.material(paint).metallic) == (0.7, 0.5)
    assert pose.material(Material("other")).roughness == 1
    assert pose.light([lamp], 0).intensity == (2, 2, 2)


def test_a_floor_and_its_lamp_change_as_the_closed_form_says_with_nothing_built(tmp_path, monkeypatch):
    model = Model().floor(surface(specular={"specularFactor": 0}), 8)
    model.lamp({"type": "spot", "spot": {}}, translation=[0, 2, 0], rotation=FACING_UP)
    point_at(model, "/materials/0/pbrMetallicRoughness/baseColorFactor", [[1, 0, 0.5, 1], [0, 1, 0.5, 1]])
    point_at(model, "/materials/0/emissiveFactor", [[0, 0, 0], [0, 0, 1]])
    point_at(point_at(model, f"{LIGHT}/intensity", [0, 80]), f"{LIGHT}/spot/outerConeAngle", [0.6, 0.9])
    document = frame(model.write(tmp_path / "a.gltf"), **seen_from([0, 4, 0]), **NIGHT, taa__bypass=True)
    assert luminance(document, SIZE).max() == 0
    metres = np.linalg.norm(floor_points(SIZE) - [0, 2, 0], axis=2, keepdims=True)

    def expected(time):
        edge = np.cos(0.6 + 0.3 * time)
        lux = 80 * time * np.clip((2 / metres - edge) / (1 - edge), 0, 1) ** 2 * 2 / metres**3
        return lux / np.pi * [1 - time, time, 0.5] + [0, 0, time]

    plan = shared_engine().plan
    for name in ("load_scene", "pack_geometry", "material_symbols"):
        monkeypatch.setattr(assets, name, None)
    for time in (0.25, 0.75):
        np.testing.assert_allclose(luminance(document, SIZE, time=time), expected(time), rtol=0.02, atol=0.002)
        assert shared_engine().plan is plan
    for time in (0.25, 0.75):  # the tracer's pixels are averages over their areas
        mean = traced(document, 16, SIZE, time).mean(axis=(0, 1))
        assert mean == pytest.approx(expected(time).mean(axis=(0, 1)), rel=0.02)


def test_a_clearcoat_that_starts_at_0_is_drawn_as_a_still_one_is(tmp_path):
    def coated(factor):
        coat = {"clearcoatFactor": factor, "clearcoatRoughnessFactor": 0.4}
        return Model().floor(surface((0.1, 0.1, 0.1), clearcoat=coat)).lamp({"type": "point"}, translation=[0, 2, 0])

    def seen(model, name):
        return luminance(frame(model.write(tmp_path / name), **seen_from([0, 4, 0]), **NIGHT), SIZE, time=0.5)

    moving = point_at(coated(0), "/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", [0, 1])
    still = seen(coated(0.5), "still.gltf")
    assert still.max() > 2 * 0.1 / np.pi / 4  # the coat's highlight outshines the base
    np.testing.assert_allclose(seen(moving, "moving.gltf"), still, rtol=1e-3)


def test_a_texture_slides_and_an_object_appears(tmp_path):
    model, striped = Model(), flat((1, 1, 1))
    striped["pbrMetallicRoughness"]["baseColorTexture"] = model.texture([[[255, 0, 0], [0, 255, 0]]], magFilter=9728)
    model.square(striped).square(flat((0, 0, 1)), translation=[0, 0.5, 1], scale=[-1, 0.5, 1]).head_on()
    pointer = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset"
    path = blink(point_at(model, pointer, [[0, 0], [1, 0]]), 1).write(tmp_path / "a.gltf")

    def channels(time):
        return draw(frame(path), size=SIZE, port="lit.color", time=time)[4::8, 4::8, :3].argmax(axis=2).tolist()

    assert (channels(0), channels(0.5)) == ([[0, 1], [0, 1]], [[2, 2], [1, 0]])
