import contextlib
import json
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from frameloom.errors import FileError
from frameloom.graph.nodes.contracts.scene import Packing
from frameloom.passes.scene.assets import load_assets
from frameloom.scene.gltf import read_gltf
from frameloom.scene.library import load_scene
from support.everything import draco_square, rich_model
from support.graphs import draw, frame
from support.models import Model


def test_every_sample_loads(samples):
    paths = [*samples.glob("gltf/*.gl*"), *samples.glob("gltf/*/*.gltf")]
    assert len(paths) > 20
    for path in paths:
        scene = read_gltf(path)
        assert scene.parts or "its lines are not drawn" in scene.warnings, path


def test_a_model_without_a_camera_is_framed(samples):
    seen = draw(frame(samples / "gltf" / "BoxInterleaved.glb"), port="visibility.ids")[..., 0] > 0
    assert seen[18, 32]
    assert 0.1 < seen.mean() < 0.5
    assert seen.sum() == seen[1:-1, 1:-1].sum()  # nothing touches an edge


def test_transforms_compose_down_the_hierarchy_and_the_first_camera_is_used(tmp_path):
    model = Model()
    child = model.add("nodes", {"mesh": model.mesh(), "translation": [1, 0, 0]})
    for fov in (0.5, 1.0):
        model.add("cameras", {"type": "perspective", "perspective": {"yfov": fov, "znear": 0.1}})
    model.node(children=[child], rotation=[0, 0, 0.5**0.5, 0.5**0.5], scale=[2, 2, 2], translation=[0, 0, -3])
    scene = read_gltf(model.node(camera=1).node(camera=0, translation=[0, 2, 4]).write(tmp_path / "a.gltf"))
    np.testing.assert_allclose(scene.parts[0].transforms[0] @ [1, 0, 0, 1], [0, 4, -3, 1], atol=1e-6)
    assert scene.camera(0).fov == pytest.approx(np.degrees(0.5))
    assert (*scene.camera(0).position, *scene.camera(0).target) == pytest.approx((0, 2, 4, 0, 2, -3))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda root: root["accessors"][0].update(count=10**9),
            r"accessors\[0\]: its count of 1,000,000,000 does not fit",
        ),
        (
            lambda root: root["accessors"][0].update(count=10**9) or root["accessors"][0].pop("bufferView"),
            "does not fit",
        ),
        (lambda root: root["accessors"][0].update(count=3), "names vertex 3 of 3"),
        (lambda root: root["buffers"][0].update(uri="https://example.invalid/a.bin"), "nothing is fetched"),
        (lambda root: root["buffers"][0].update(uri="gone%20away.bin"), "gone away.bin is missing"),
        (lambda root: root["buffers"][0].update(byteLength=10**6), "cut off"),
        (lambda root: root["nodes"][0].update(children=[1]), "its own ancestor"),
        (lambda root: root["nodes"][0].update(mesh=9), r"names meshes\[9\], which does not exist"),
        (lambda root: root["images"][0].update(bufferView=2), r"images\[0\]: not an image"),
        (lambda root: root["asset"].update(version="1.0"), "only glTF 2"),
        (lambda root: root.update(extensionsRequired=["ACME_magic"]), "requires ACME_magic"),
    ],
)
def test_damage_is_named_by_its_place(tmp_path, damage, cause):
    root = rich_model().finished()
    damage(root)
    (tmp_path / "a.gltf").write_text(json.dumps(root))
    with pytest.raises(FileError, match=cause) as caught:
        read_gltf(tmp_path / "a.gltf")
    assert "a.gltf" in str(caught.value)


def test_a_glb_cut_off_anywhere_says_so(tmp_path, samples):
    data = (samples / "gltf" / "BoxInterleaved.glb").read_bytes()
    for length in (0, 3, 11, 19, 200, len(data) - 1):
        (tmp_path / "a.glb").write_bytes(data[:length])
        with pytest.raises(FileError, match="cut off"):
            read_gltf(tmp_path / "a.glb")


def assert_loads(path):
    assets = load_assets.__wrapped__(str(path), "", 20, False, Packing(), None)
    assert np.isfinite(assets.geometry.bounds.radius)
    assert np.isfinite(assets.scene.pose(0.3).transforms).all()


def places_in(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, member in members for place in [(*path, key), *places_in(member, (*path, key))]]


@settings(max_examples=600)
@given(
    st.sampled_from(places_in(rich_model().finished())),
    st.sampled_from([None, -1, 0, 1, 2, 0.5, 10**12, 1e30, 1e300, float("nan"), True, "", "x", [], [0], {}, {"a": 1}]),
)
def test_any_one_wrong_value_gives_a_scene_or_a_clear_error(tmp_path, place, value):
    holder = root = json.loads(json.dumps(rich_model().finished()))
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    (tmp_path / "a.gltf").write_text(json.dumps(root))
    with contextlib.suppress(FileError):
        assert_loads(tmp_path / "a.gltf")


@pytest.mark.parametrize("name", ["BoxMeshopt.glb", "CesiumBalloonKTX2.glb", "AnimatedMorphCube.glb", "draco"])
@settings(max_examples=25)
@given(st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=8))
def test_damaged_binary_data_gives_a_scene_or_a_clear_error(tmp_path, samples, name, changes):
    def damaged(data, start=0):
        data = bytearray(data)
        for place, byte in changes:
            data[start + int(place * (len(data) - start))] = byte
        return bytes(data)

    if name == "draco":
        model = Model()
        model.node(mesh=draco_square(model))
        model.data = damaged(model.data)
        path = model.write(tmp_path / "a.gltf")
    else:
        whole = (samples / "gltf" / name).read_bytes()
        (path := tmp_path / name).write_bytes(damaged(whole, 28 + int.from_bytes(whole[12:16], "little")))
    with contextlib.suppress(FileError):
        assert_loads(path)


def test_draco_data_draws_as_plain_data_does(tmp_path):
    model = Model()
    packed, plain = model.node(mesh=draco_square(model)), Model().square()
    first, second = (
        draw(frame(each.head_on(2).write(tmp_path / f"{index}.gltf")), port="visibility.depth")
        for index, each in enumerate([packed, plain])
    )
    np.testing.assert_allclose(first, second, atol=1e-3)


def test_what_cannot_be_drawn_is_named_and_the_rest_is_kept(tmp_path):
    model = Model().square()
    nowhere = {"POSITION": model.accessor(np.full((3, 3), np.nan, np.float32))}
    model.node(mesh=model.mesh(attributes=nowhere)).json["extensionsUsed"] = ["ACME_glitter"]
    scene = read_gltf(model.write(tmp_path / "a.gltf"))
    left_out = "its triangles, lines and points at places that are not finite are left out"
    assert (len(scene.parts), scene.warnings) == (1, ("ACME_glitter is ignored", left_out))


def test_a_webp_image_is_found_by_an_escaped_unicode_name(tmp_path):
    Image.new("RGB", (2, 2), (10, 200, 30)).save(tmp_path / "grün 緑.webp", lossless=True)
    model = Model()
    source = {"source": model.add("images", {"uri": quote("grün 緑.webp")})}
    model.square({"emissiveTexture": {"index": model.add("textures", {"extensions": {"EXT_texture_webp": source}})}})
    material = read_gltf(model.write(tmp_path / "ünï.gltf")).parts[0].material
    assert material.emissive_map.image.pixels[0, 0].tolist() == [10, 200, 30, 255]


def test_an_unknown_scene_name_suggests_the_room():
    with pytest.raises(FileError, match="Did you mean 'room'"):
        load_scene("/somewhere/rom")
