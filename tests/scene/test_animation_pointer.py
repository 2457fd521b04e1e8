"""KHR_animation_pointer, and the transforms of large hierarchies."""

import math

import numpy as np
import pytest

from frameloom.errors import FileError
from frameloom.scene.bounds import corners_of, deformed_points
from frameloom.scene.gltf import read_gltf
from frameloom.scene.gltf.targets import FACTORS
from frameloom.scene.material import Material
from frameloom.scene.transform_tree import TransformTree
from frameloom.scene.transforms import from_trs, transformed
from support.models import SQUARE, Model, surface
from support.pointers import LIGHT, blink, point_at

VOLUME = "/materials/0/extensions/KHR_materials_volume"


@pytest.fixture
def read(tmp_path):
    return lambda model: read_gltf(model.write(tmp_path / "a.gltf"))


def material_at(scene, time):
    return scene.pose(time).material(scene.parts[0].material)


def test_every_declared_factor_is_followed(read):
    model = Model()
    model.square({})
    for path in FACTORS:
        holder = model.json["materials"][0]
        for key in path.split("/")[:-1]:
            holder = holder.setdefault(key, model.texture([[[9, 9, 9]]]) if key.endswith("Texture") else {})
    ends = {}
    for path, name in FACTORS.items():
        declared = Material.properties()[name]
        ends[name] = np.full(np.shape(declared.default), max(declared.range[0], 0) + 0.5)
        point_at(model, f"/materials/0/{path}", [ends[name] - 0.5, ends[name] + 0.5])
    scene = read(model)
    assert (scene.warnings, scene.varying, len(ends) > 15) == ((), {"materials"}, True)
    for name, middle in ends.items():
        np.testing.assert_allclose(getattr(material_at(scene, 0.5), name), middle, rtol=1e-6, err_msg=name)


def test_converted_properties_are_followed(read):
    model = Model().square(surface(alphaMode="MASK", volume={"thicknessFactor": 1}))
    point_at(model, "/materials/0/emissiveFactor", [[0, 0, 0], [1, 0.5, 0]])
    point_at(model, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", [0, 8])
    point_at(model, "/materials/0/alphaCutoff", [0, 0.5])
    point_at(model, f"{VOLUME}/attenuationColor", [[1, 1, 1], [0, 1, 1]])
    point_at(model, f"{VOLUME}/attenuationDistance", [1, 3])
    material = material_at(read(model), 0.5)
    assert (*material.emissive, material.alpha_cutoff) == pytest.approx((2, 1, 0, 0.25))
    assert material.absorption == pytest.approx((math.log(2) / 2, 0, 0))


def test_a_factor_that_rests_at_0_is_loaded_with_its_feature_and_is_clamped(read):
    model = Model().square(surface(clearcoat={}, transmission={}))
    point_at(model, "/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", [0, 4])
    point_at(model, "/materials/0/extensions/KHR_materials_transmission/transmissionFactor", [0, 1])
    scene = read(model)
    loaded = scene.parts[0].material
    assert loaded.layers == {"clearcoat"}
    assert 0 < loaded.transmission < 1e-5
    assert [material_at(scene, time).clearcoat for time in (0, 0.125, 0.5)] == [0, 0.5, 1]


def test_a_texture_transform_keeps_the_parts_that_are_not_animated(read):
    model = Model()
    texture = model.texture([[[9, 9, 9]]]) | {"extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}
    model.square({"emissiveTexture": texture})
    pointer = "/materials/0/emissiveTexture/extensions/KHR_texture_transform"
    point_at(point_at(model, f"{pointer}/offset", [[0, 0], [1, 2]]), f"{pointer}/rotation", [0, math.pi])
    np.testing.assert_allclose(
        material_at(read(model), 0.5).emissive_map.transform, [[0, 3, 0.5], [-2, 0, 1]], atol=1e-6
    )


def test_lights_and_cameras_are_followed(read):
    model = Model().square().lamp({"type": "spot", "range": 1, "spot": {}}).head_on()
    model.node(camera=model.add("cameras", {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}))
    keys = {"color": [[1, 1, 1], [1, 0, 0]], "intensity": [0, 8], "range": [1, 5]}
    for path, values in (keys | {"spot/innerConeAngle": [0, 0.5], "spot/outerConeAngle": [0.5, 1.5]}).items():
        point_at(model, f"{LIGHT}/{path}", values)
    point_at(point_at(model, "/cameras/0/orthographic/ymag", [1, 2]), "/cameras/1/perspective/yfov", [0.5, 1.5])
    scene = read(model)
    light = scene.pose(0.5).light(scene.lights, 0)
    assert (light.intensity, light.range, light.cone, scene.varying) == ((4, 2, 2), 3, (0.25, 1), {"lights"})
    assert scene.lights[0].cone[1] == 1.5  # its shadow maps are chosen for this
    assert (scene.cameras["0"](0.5).orthographic_height, scene.cameras["1"](0.5).fov) == (3, math.degrees(1))


@pytest.mark.parametrize(
    ("pointer", "values", "expected"),
    [
        ("/nodes/0/weights", [0, 0, 1, 2], [0.5, 1]),
        ("/nodes/0/weights/1", [0, 2], [0.25, 1]),
        ("/meshes/0/weights/0", [0, 1], [0.5, 0.75]),
    ],
)
def test_morph_weights_are_followed_together_or_singly(read, pointer, values, expected):
    model = Model()
    model.node(mesh=model.mesh(targets=[{"POSITION": model.accessor(SQUARE)}] * 2))
    model.json["meshes"][0]["weights"] = [0.25, 0.75]
    assert read(point_at(model, pointer, values)).pose(0.5).weights.tolist() == expected


def test_a_pointer_moves_a_node_as_a_plain_channel_does(read):
    keys = [[0, 0, 0, 1], [0, 1, 0, 0]]
    plain = read(Model().square().animate("rotation", [0, 1], keys)).pose(0.3).transforms
    assert np.array_equal(read(point_at(Model().square(), "/nodes/0/rotation", keys)).pose(0.3).transforms, plain)


def test_an_invisible_node_hides_the_meshes_skins_and_lights_beneath_it(read):
    model = Model().square(translation=[0, 3, 0]).lamp({"type": "point"}).node()
    arrays = {"JOINTS_0": np.zeros((3, 4), np.uint8), "WEIGHTS_0": np.eye(4, dtype="f4")[:3], "POSITION": SQUARE[:3]}
    mesh = model.mesh(attributes={name: model.accessor(array) for name, array in arrays.items()})
    model.node(mesh=mesh, skin=model.add("skins", {"joints": [2]}))
    model.node(children=[0, 1, 3], extensions={"KHR_node_visibility": {"visible": False}})
    model.json["scenes"][0]["nodes"] = [2, 4]
    scene = read(blink(model, 4))
    for time, is_visible in ((0.25, False), (0.75, True)):
        pose = scene.pose(time)
        assert np.ptp(corners_of(scene.parts[:1], [pose]), axis=0).tolist() == [2 * is_visible, 2 * is_visible, 0]
        assert np.ptp(deformed_points(scene.parts[1].mesh, pose)[:, 0]) == 2 * is_visible
        assert pose.light(scene.lights, 0).intensity == (is_visible,) * 3


def test_pointers_that_are_not_followed_are_named(read):
    model = Model().square().head_on()
    unfollowed = "/cameras/0/perspective/yfov", "/materials/0/normalTexture/scale", "/materials/7/alphaCutoff"
    for pointer in (*unfollowed, "/nodes/0/extras/speed", "/nodes/0/weights/0"):
        point_at(model, pointer, [0, 1])
    assert read(model).warnings == (f"its animation of {', '.join(unfollowed)} and 2 more is not played",)


@pytest.mark.parametrize(
    ("times", "values", "message"),
    [
        ((1, 0), [0, 1], "input: should be finite times"),
        ((0, 1), [0, np.inf], "output: holds numbers that are not finite"),
        ((0, 1), [[0, 1], [0, 1]], "output: should have 1 components"),
    ],
)
def test_bad_keys_are_refused_by_name(read, times, values, message):
    model = point_at(Model().square(), "/nodes/0/scale", [[1, 1, 1]] * 2)
    with pytest.raises(FileError, match=rf"samplers\[1\].{message}"):
        read(point_at(model, "/materials/0/alphaCutoff", values, times))


@pytest.mark.parametrize("reach", [1, 3, 600])
def test_world_transforms_equal_those_of_a_walk_down_the_tree(reach):
    random, count = np.random.default_rng(0), 600
    parents = np.maximum(np.arange(count) - random.integers(1, reach + 1, count), -1)
    local = from_trs(random.normal(size=(count, 3)), random.normal(size=(count, 4)), np.ones(3))
    expected = local.copy()
    for node in np.flatnonzero(parents >= 0):
        expected[node] = expected[parents[node]] @ local[node]
    order = random.permutation(count)  # a parent may come after its child in a file
    shuffled = local[order]
    TransformTree(np.where(parents[order] < 0, -1, np.argsort(order)[parents[order]])).compose(shuffled)
    np.testing.assert_allclose(shuffled, expected[order], atol=1e-9)


def test_nodes_follow_their_own_keys_under_static_and_moving_parents(read):
    random, model, tracks = np.random.default_rng(1), Model(), {}
    for node in range(12):
        model.square(translation=[1, 0, 0], **({"children": [node + 1]} if node < 11 else {}))
        if node % 3 == 2:
            tracks[node] = np.sort(random.uniform(0, 2, 2 + node)), random.normal(size=(2 + node, 3))
            model.animate("translation", *tracks[node])
    scene, place = read(model), np.zeros(3)
    for node, part in enumerate(scene.parts):
        place += [np.interp(0.9, tracks[node][0], axis) for axis in tracks[node][1].T] if node in tracks else (1, 0, 0)
        world = part.transforms[0] if node < 2 else scene.pose(0.9).transforms[part.transform_index]
        np.testing.assert_allclose(transformed(world, np.zeros(3)), place, atol=1e-5)
