"""What lightmaps look like in the live frame, and their bakes on disk."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from frameloom.errors import FrameloomError
from frameloom.gpu.device import open_device
from frameloom.graph.nodes.ports import Socket
from frameloom.media.blocks import BC6H
from frameloom.media.ktx2 import read_ktx2
from frameloom.offline import baking
from frameloom.offline.baking import bake, bake_all
from frameloom.paths import BAKES
from support.graphs import changed, draw, frame, luminance, plan_of, seen_from
from support.lightmaps import TINY_LIGHTMAPS, with_lightmaps
from support.models import FACING_UP, Model
from support.rooms import DARK, errors_from_mitsuba, matt
from support.volumes import spliced

ALBEDO, SINE = 0.6, 0.3  # of the floor, and of the angle by which a normal map tilts the squares' normals down


def test_the_cornell_room_agrees_with_mitsuba(samples):
    document = with_lightmaps(frame(samples / "cornell/cornell.gltf", **DARK))
    document = changed(document, **TINY_LIGHTMAPS | {"lightmaps__size": 48})
    bake(document, open_device(), "lightmaps")
    median, p90 = errors_from_mitsuba(samples, luminance(document, (160, 100)))
    assert median < 0.04
    assert p90 < 0.1


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    """Three small squares high over a wide floor, in the sun and with no sky.

    From the left: one that stands; the same mesh, whose back faces the camera and the floor; and one that moves.
    """
    model, folder = Model().square(matt(ALBEDO), rotation=FACING_UP, scale=[300] * 3), tmp_path_factory.mktemp("yard")
    tilted = model.texture(np.full((2, 2, 3), 127.5 + 127.5 * np.array([0, -SINE, (1 - SINE**2) ** 0.5])).round())
    square = model.mesh({**matt(0.5), "normalTexture": tilted, "doubleSided": True})
    model.node(mesh=square, translation=[-0.3, 3, 0], scale=[0.1] * 3)
    turned = [0, np.cos(np.pi / 8), np.sin(np.pi / 8), 0]
    model.node(mesh=square, translation=[0, 3, 0], scale=[0.1] * 3, rotation=turned, name="leaning")
    model.square(translation=[0.3, 3, 0], scale=[0.1] * 3).animate("scale", [0, 1], [[0.1] * 3, [0.11] * 3])
    document = with_lightmaps(frame(model.write(folder / "a.gltf"), daylight__sky=0, daylight__adaptation=0))
    settings = TINY_LIGHTMAPS | {"lightmaps__hours": "9 11", "lightmaps__bake": str(folder / "bake")}
    document = changed(document, **settings, **seen_from([0, 3, 10], [0, 3, 0], fov=3))
    bake(document, open_device(), "lightmaps")
    return document


def on_squares(document):
    return draw(document, size=(64, 36), port="lightmaps.indirect")[18, [11, 32, 53]]


def folder_of(document):
    return Path(document.nodes["lightmaps"].values["bake"])


def test_the_suns_bounce_follows_the_hour_the_strength_and_the_normal_map(yard):
    """A surface whose normal dips by an angle sees (1 + its sine) / 2 of an endless floor."""
    for settings in ({"daylight__hour": 9}, {"daylight__hour": 10, "daylight__sun": 0.5}, {"daylight__hour": 11}):
        document = changed(yard, **settings)
        plan = plan_of(document)
        drawn = plan.frame({name: entry.node for name, entry in document.nodes.items()}, 0).seen_by("lightmaps")
        node = document.nodes["lightmaps"].node
        sun, camera = drawn.state(node.light, object), drawn.state(node.camera, object)
        floor = ALBEDO * sun.illuminance * sun.direction[1] / np.pi * camera.exposure
        flat, bumped = (on_squares(changed(document, lightmaps__directionality=each)) for each in (0, 1))
        assert flat[:, 3].tolist() == [1, 1, 0]
        assert flat[0, :3] == pytest.approx(floor / 2, rel=0.07)
        assert flat[1, :3] == pytest.approx(floor * (1 + 0.5**0.5) / 2, rel=0.07)
        assert bumped[0, :3] == pytest.approx(floor * (1 + SINE) / 2, rel=0.07)


def test_the_ground_beyond_the_scene_goes_dark_with_the_sun(tmp_path):
    """A lone square that faces down sees only that ground, so its lightmap holds what the open sky gives it."""
    scene = Model().square(matt(0.5), rotation=[0.5**0.5, 0, 0, 0.5**0.5]).write(tmp_path / "a.gltf")
    document = changed(with_lightmaps(frame(scene, **seen_from([0, -1, 0.1], fov=20))), **TINY_LIGHTMAPS)
    document = changed(document, daylight__hour=12)
    bake(document, open_device(), "lightmaps")
    sunlit, sunless = (
        [luminance(changed(document, daylight__sun=sun, lightmaps__bypass=off)).mean() for off in (False, True)]
        for sun in (1, 0)
    )
    assert sunless[1] < sunlit[1] / 2
    assert [sunlit[0], sunless[0]] == pytest.approx([sunlit[1], sunless[1]], abs=0.03 * sunlit[1])


def test_an_edit_keeps_the_lightmaps_of_what_it_leaves_in_place_and_occlusion_dims_them(yard):
    plain = on_squares(yard)
    edited = spliced(yard, "material", "scene.scene", objects="leaning", roughness=0.5)  # which splits their part
    assert np.array_equal(on_squares(edited), plain)
    assert "moves or reshapes 3 of" in plan_of(spliced(yard, "turntable", "scene.scene")).hints.reports["lightmaps"]
    dimmed = on_squares(yard.with_wire(Socket("materials", "albedo"), Socket("lightmaps", "occlusion")))
    assert dimmed[:, :3] == pytest.approx(0.5 * plain[:, :3], rel=0.01)  # the squares' grey stands in for occlusion


def test_a_bake_is_two_ktx2_arrays_that_draw_without_the_bakers_libraries(yard, monkeypatch):
    for name in ("irradiance.ktx2", "slopes.ktx2"):
        texture = read_ktx2((folder_of(yard) / name).read_bytes(), name)
        assert (texture.format, len(texture.levels[0])) == (BC6H, 6)
    for module in ("xatlas", "ispc_texcomp"):
        monkeypatch.setitem(sys.modules, module, None)
    assert "current" in plan_of(yard, samples_blocks=True).hints.reports["lightmaps"]
    assert "decoded" in plan_of(yard, samples_blocks=False).hints.reports["lightmaps"]
    monkeypatch.setitem(sys.modules, "OpenImageIO", None)
    assert "needs the package OpenImageIO" in plan_of(yard, samples_blocks=False).hints.reports["lightmaps"]


def test_a_bake_that_cannot_be_used_is_reported_and_leaves_every_pixel_to_the_probes(yard, tmp_path):
    damaged = shutil.copytree(folder_of(yard), tmp_path / "damaged")
    (damaged / "slopes.ktx2").write_bytes((damaged / "slopes.ktx2").read_bytes()[:-1] + b"?")
    own = {"size": 36, "spacing": 50, "detail": 2, "samples": 65, "hours": "9", "charts": "xatlas"}
    for setting, value, words in (
        *((f"lightmaps__{name}", value, f"made with another {name}.") for name, value in own.items()),
        ("daylight__heading", 3, "made with another heading"),
        ("lightmaps__bake", "auto", "missing"),
        ("lightmaps__bake", str(BAKES / "room"), "holds probes, not lightmaps"),
        ("lightmaps__bake", str(damaged), "slopes.ktx2 does not match its checksum"),
    ):
        document = changed(yard, **{setting: value})
        assert words in plan_of(document, port=Socket("lightmaps", "indirect")).hints.warnings[-1]
    assert not on_squares(document).any()


def test_what_cannot_be_baked_is_refused_before_any_tracing(yard, monkeypatch):
    with pytest.raises(FrameloomError, match=r"no node 'lightmap' that can be baked\. Did you mean 'lightmaps'"):
        bake(yard, open_device(), "lightmap")
    with pytest.raises(FrameloomError, match="a folder of their own"):
        bake(yard, open_device(), "lightmaps", folder_of(yard).parent)
    monkeypatch.setattr("frameloom.offline.lightmaps.baker.MOST_TRIANGLES", 5)
    with pytest.raises(FrameloomError, match="6 static triangles are over the lightmaps' limit of 5"):
        bake(yard, open_device(), "lightmaps")


def test_every_node_is_baked_into_a_folder_of_its_own(yard, tmp_path, monkeypatch):
    for node_type in baking._BAKERS:
        monkeypatch.setitem(baking._BAKERS, node_type, lambda document, engine, node_id, folder, cluster: folder)
    assert bake_all(yard, open_device()) == [folder_of(yard), None]
    assert bake_all(yard, open_device(), tmp_path) == [tmp_path / "lightmaps", tmp_path / "probes"]
    assert bake_all(frame(), open_device(), tmp_path) == [tmp_path]
