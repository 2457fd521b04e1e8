import contextlib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frameloom.errors import FileError
from frameloom.scene.geometry import pack_geometry
from frameloom.scene.gltf import read_gltf
from frameloom.scene.library import load_scene
from support.graphs import draw, frame
from support.models import Model


def rich_model():
    model = Model()
    texture = model.texture([[0, 255]], wrapS=33071)
    child = model.add(
        "nodes", {"mesh": model.mesh({"normalTexture": texture, "alphaMode": "MASK"}), "scale": [1, 2, 3]}
    )
    return model.node(children=[child], matrix=np.eye(4).ravel().tolist()).head_on()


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
        (lambda root: root["images"][0].update(bufferView=1), r"images\[0\]: not an image"),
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


def places_in(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, member in members for place in [(*path, key), *places_in(member, (*path, key))]]


@settings(max_examples=400)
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
        assert np.isfinite(pack_geometry(read_gltf(tmp_path / "a.gltf")).bounds.radius)


def test_an_unknown_scene_name_suggests_the_room():
    with pytest.raises(FileError, match="Did you mean 'room'"):
        load_scene("/somewhere/rom")
