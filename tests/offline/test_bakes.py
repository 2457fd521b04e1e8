"""Bakes on disk, and the commands around them."""

import hashlib
import json
import shutil
from dataclasses import replace

import numpy as np
import OpenImageIO as oiio  # noqa: N813
import pytest
from PIL import Image

from frameloom.cli.main import main
from frameloom.errors import FrameloomError
from frameloom.gpu.device import open_device
from frameloom.offline.baking import bake
from frameloom.passes.gi.bakes.recipe import Recipe
from frameloom.passes.gi.bakes.store import cache_folder, read_bake, write_bake
from frameloom.paths import BAKES
from frameloom.progress import listening
from frameloom.runtime.engine import Engine
from frameloom.scene.flatten import flatten
from frameloom.scene.library import load_scene
from support.graphs import changed, draw, encode, frame, plan_of
from support.models import Model
from support.rooms import DARK, QUICK_BAKE, ROUGH_BAKE, add_box, matt


def write_room(path, glow=100):
    return add_box(Model(), (-1, 0, -1), (1, 2, 4), matt(0.5, (glow,) * 3), inward=True).write(path)


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path / "cache"))
    return frame(write_room(tmp_path / "room.gltf"), camera__view="free", camera__ev100=8, **ROUGH_BAKE)


def state_of(document):
    return plan_of(document).hints.reports["probes"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_bake_is_missing_then_current_then_stale(room, tmp_path):
    unbaked = draw(room)
    assert "missing" in state_of(room)
    assert bake(room, open_device()).is_relative_to(tmp_path / "cache")
    assert "current" in state_of(changed(room, daylight__hour=7, daylight__sun=0, daylight__sky=0))
    assert "current" in state_of(
        changed(room, scene__source=shutil.copy(tmp_path / "room.gltf", str(tmp_path / "b.gltf")))
    )
    assert "stale" in state_of(changed(room, materials__emission=2))
    write_room(tmp_path / "room.gltf", 1000)
    assert "another scene" in plan_of(room).hints.warnings[0]
    write_room(tmp_path / "room.gltf")
    assert not np.array_equal(draw(room, engine=Engine(open_device())), unbaked)


def test_an_edit_that_compiles_nothing_else_still_makes_a_bake_stale_and_current_again():
    engine = Engine(open_device())
    for heading, state in ((28, "current"), (30, "another heading"), (28, "current")):
        engine.load(frame(daylight__heading=heading), engine.settings(size=(8, 8)))
        assert state in engine.plan.hints.reports["probes"]


def test_the_same_inputs_give_the_same_bytes_with_a_manifest_that_vouches_for_them(room, tmp_path):
    first, second = (contents(bake(room, open_device(), folder=tmp_path / name)) for name in "ab")
    assert first == second
    manifest = json.loads(first["manifest.json"])
    assert manifest["files"] == {name: hashlib.sha256(first[name]).hexdigest() for name in ("light.npz", "night.npz")}
    assert manifest["format"] == 1
    assert manifest["adapter"] == Engine(open_device()).adapter.name


@pytest.mark.parametrize("name", ["manifest.json", "light.npz"])
@pytest.mark.parametrize("damage", [lambda data: data[:-40], lambda data: data.replace(b"0", b"1"), lambda _: b"[]"])
def test_a_damaged_bake_is_reported_and_not_used(tmp_path, name, damage):
    folder = shutil.copytree(BAKES / "room", tmp_path / "bake")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    plan = plan_of(frame(probes__bake=str(folder)))
    assert "damaged" in plan.hints.warnings[0]
    assert name in plan.hints.warnings[0]
    assert not any("probes" in step.nodes for step in plan.passes)


def test_an_interrupted_bake_leaves_the_last_one(room, tmp_path):
    room = changed(room, probes__bake=str(tmp_path / "shipped"))
    before = contents(bake(room, open_device()))

    def interrupt(activity, *_):
        if activity == "Baking reflections":
            raise KeyboardInterrupt

    with listening(interrupt, 0), pytest.raises(KeyboardInterrupt):
        bake(changed(room, materials__emission=2), open_device())
    assert contents(tmp_path / "shipped") == before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"probes__spacing": 0.001}, "over the limit of 40,000"), ({"probes__hours": "12 9"}, "rising hours")],
)
def test_what_cannot_be_baked_is_refused(room, settings, cause):
    with pytest.raises(FrameloomError, match=cause):
        bake(changed(room, **settings), open_device())


def test_a_folder_with_other_files_is_never_replaced(room, tmp_path):
    with pytest.raises(FrameloomError, match=r"holds room\.gltf"):
        bake(room, open_device(), folder=tmp_path)


def test_the_rooms_bake_is_small_and_the_room_is_as_it_was_baked():
    sizes = {path.name: path.stat().st_size for path in (BAKES / "room").iterdir()}
    assert sizes.pop("night.npz") <= 1e6
    assert sum(sizes.values()) <= 4e6
    scene = load_scene("room", "")
    materials = list(dict.fromkeys(part.material for part in scene.parts))
    flat = flatten(scene, materials, None)
    colors = np.array([material.base_color[:3] for material in materials])[flat.materials]
    measures = len(flat.corners), float(np.square(flat.corners, dtype=float).mean()), float(colors.mean())
    # If this fails, count up the room's generator, bake it again as docs/probes.md says, and record these anew.
    assert (scene.generator, measures) == ("room 1", pytest.approx((88072, 3.7230225, 0.53514263), rel=1e-6))


def test_the_rooms_bake_holds_its_night_and_is_current_at_every_hour_with_or_without_lamps():
    assert list(read_bake(BAKES / "room").night) == ["dawn", "dusk", "night", "lamps"]
    for settings in ({"daylight__hour": 23}, {"scene__lamps": False, "daylight__night": False}):
        assert state_of(frame(**settings)).endswith("probes.")


def test_a_town_baked_without_lamps_stays_current_with_them_and_a_new_bake_adds_their_light(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path))
    town = frame("town", scene__blocks=1, **DARK, **QUICK_BAKE | {"probes__spacing": 25.0})
    new = read_bake(folder := bake(town, open_device()))
    assert not new.irradiance.any()  # its lamps of two million candela are gone
    red, green, blue = new.night["lamps"].irradiance[new.usable, 0].mean(axis=0)
    assert red > green > blue > 0

    manifest = json.loads((folder / "manifest.json").read_text())
    released = Recipe(**manifest["settings"] | {"lamps": 1.0})
    shutil.rmtree(folder)
    write_bake(cache_folder(released, "town"), replace(new, night={}), released, {})
    assert state_of(changed(town, scene__lamps=False)).endswith("probes.")
    for hour in (12, 23):
        assert "current" in state_of(changed(town, daylight__hour=hour))
        assert "Bake it again" in state_of(changed(town, daylight__hour=hour))


def test_the_commands_trace_bake_and_compare(room, tmp_path, capsys):
    shared = [
        "--scene",
        str(tmp_path / "room.gltf"),
        "--set=camera.view=free",
        "--set=camera.ev100=9",
        "--set=daylight.sun=0",
    ]
    shared += [f"--set={name.replace('__', '.')}={value}" for name, value in QUICK_BAKE.items()]
    small = ["--size", "16x10", "--spp", "128", *shared]
    assert main(["trace", "-o", str(tmp_path / "a.exr"), *small]) == 0
    assert oiio.ImageBuf(str(tmp_path / "a.exr")).get_pixels()[..., :3].mean() == pytest.approx(200, rel=0.01)
    plain = ["--set=tone.bypass=true", "--set=vignette.bypass=true"]
    assert main(["trace", "-o", str(tmp_path / "a.png"), *small, *plain]) == 0
    assert np.asarray(Image.open(tmp_path / "a.png"))[..., :3].mean() == pytest.approx(encode(200 / 1.2 / 2**9), abs=1)

    assert main(["bake", *shared]) == 0
    assert main(["compare", "-o", str(tmp_path / "b.png"), "--json", str(tmp_path / "b.json"), *small]) == 0
    assert "By part" in capsys.readouterr().out
    assert Image.open(tmp_path / "b.png").size == (32, 20)
    assert np.abs(np.median(json.loads((tmp_path / "b.json").read_text())["cells"])) < 0.03


@pytest.mark.parametrize("command", [["trace", "-o", "a.png"], ["bake"], ["compare"]])
def test_a_plate_is_refused(tmp_path, command, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (4, 4)).save("plate.png")
    assert main([*command, "--plate", "plate.png"]) == 2
    assert "give a scene" in capsys.readouterr().err
