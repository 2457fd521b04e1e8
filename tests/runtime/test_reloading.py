"""A running `Renderer` follows its preset's files, and keeps the last good picture while they are broken."""

import os
import warnings
from itertools import count

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.editor.session.session import Session
from frameloom.runtime import reloading
from support.graphs import chain_text, encode

PLATE = np.full((36, 64, 3), 0.25, np.float32)
_seconds = count(1)


def write(path, contents):
    """Gives each version another time, whatever the file system's clock resolves."""
    path.write_text(contents) if isinstance(contents, str) else Image.fromarray(contents).save(path)
    os.utime(path, (next(_seconds),) * 2)
    return path


def exposure(stops, **more):
    return chain_text({"type": "exposure", "stops": stops, **more})


def shader(gain):
    return f"fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {{ return color * {gain}; }}"


def cube(level):
    return "LUT_3D_SIZE 2\n" + f"{encode(np.array(level)) / 255} 0 0\n" * 8


def assert_shows(renderer, light, warning=None):
    """Draws two frames, of which only the first may warn."""
    with warnings.catch_warnings(record=True, action="always") as heard:
        for _ in range(2):
            renderer.submit()
            assert renderer.read()[0, 0, 0] == pytest.approx(encode(np.array(light)), abs=1)
    messages = [str(each.message) for each in heard if each.category is frameloom.FrameloomWarning]
    messages = [message for message in messages if "after the tone node" not in message]
    assert [warning in message for message in messages] == [True] if warning else messages == [], messages


@pytest.fixture
def watching(monkeypatch):
    monkeypatch.setattr(reloading, "POLL_SECONDS", 0)
    return lambda preset, plate=PLATE: frameloom.Renderer(preset, plate=plate, watch=True)


@pytest.mark.parametrize("given", [str, frameloom.load])
def test_a_new_value_is_drawn_without_compiling_and_needs_frame_knows(watching, tmp_path, monkeypatch, given):
    path = write(tmp_path / "a.toml", exposure(1))
    monkeypatch.chdir(tmp_path)
    renderer = watching(given("a.toml"))
    monkeypatch.chdir(tmp_path.parent)
    assert_shows(renderer, 0.5)
    plan = renderer._engine.plan
    write(path, "# only a comment\n" + exposure(1))
    assert not renderer.needs_frame()
    frameloom.load(path).set("exposure.stops", -1).save(path)
    assert renderer.needs_frame()
    assert_shows(renderer, 0.125)
    assert renderer._engine.plan is plan


def test_what_the_editor_saves_is_drawn(watching, tmp_path):
    path, session = write(tmp_path / "a.toml", exposure(1)), Session()
    renderer = watching(path)
    assert_shows(renderer, 0.5)
    plan = renderer._engine.plan
    session.open(path)
    session.apply(session.document.with_values("exposure", stops=-1.0))
    session.save(path)
    assert_shows(renderer, 0.125)
    assert renderer._engine.plan is plan


def test_files_are_polled_only_now_and_then_and_never_unless_watched(tmp_path, monkeypatch):
    path, looks, now = write(tmp_path / "a.toml", exposure(1)), [], [1.0]
    watched, unwatched = (frameloom.Renderer(path, plate=PLATE, watch=watch) for watch in (True, False))
    monkeypatch.setattr(reloading, "monotonic", lambda: now[0])
    assert_shows(watched, 0.5)
    write(path, exposure(-1))
    with monkeypatch.context() as patch:
        patch.setattr(reloading, "version_of", looks.append)
        assert_shows(watched, 0.5)
    now[0] += 0.25
    assert_shows(watched, 0.125)
    assert_shows(unwatched, 0.5)
    assert (looks, unwatched.reload(), unwatched.reload()) == ([], True, False)
    assert_shows(unwatched, 0.125)


def test_a_linked_groups_values_are_followed_without_compiling(watching, tmp_path):
    inner = write(tmp_path / "inner.toml", exposure(1))
    renderer = watching(write(tmp_path / "a.toml", chain_text({"type": "group", "source": "inner.toml"})))
    assert_shows(renderer, 0.5)
    plan = renderer._engine.plan
    write(inner, "[nodes")
    assert_shows(renderer, 0.5, "inner.toml")
    write(inner, exposure(-1))
    assert_shows(renderer, 0.125)
    assert renderer._engine.plan is plan


def test_the_products_settings_survive_and_one_that_no_longer_applies_is_named_once(watching, tmp_path):
    second = {"type": "exposure", "id": "second"}
    path = write(tmp_path / "a.toml", chain_text("exposure", second))
    renderer = watching(path)
    renderer.set("second.stops", 1)
    write(path, chain_text({"type": "exposure", "stops": -2}, {**second, "stops": 5}))
    assert_shows(renderer, 0.125)
    write(path, exposure(-2))
    assert_shows(renderer, 0.0625, "second.stops does not apply")
    write(path, exposure(0))
    assert_shows(renderer, 0.25)
    with warnings.catch_warnings(action="error"):
        renderer.set("second.stops", -1)  # as a product does in each frame
    with pytest.warns(frameloom.FrameloomWarning, match="second.bypass does not apply"):
        renderer.set("second.bypass", False)
    with pytest.raises(frameloom.PresetError, match="no node"):
        renderer.set("third.stops", 1)
    write(path, chain_text("exposure", second))
    assert_shows(renderer, 0.125)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (exposure(-1)[:-9], "not valid TOML"),
        (exposure(-1).partition("[nodes.output")[0], "output"),
        ("", "a.toml"),
        (None, "cannot read"),
        (exposure(99), "outside the range"),
        (chain_text({"type": "shader", "code": shader("nothing")}), "nothing"),
        (chain_text({"type": "lut", "path": "absent.cube"}), "absent.cube"),
    ],
    ids=["half a line", "half the tables", "empty", "deleted", "a bad value", "bad code", "a missing file"],
)
def test_a_broken_preset_keeps_the_last_picture_with_one_warning_and_recovers(watching, tmp_path, broken, cause):
    path = write(tmp_path / "a.toml", exposure(1))
    renderer = watching(path)
    assert_shows(renderer, 0.5)
    path.unlink() if broken is None else write(path, broken)
    assert_shows(renderer, 0.5, cause)
    assert not renderer.needs_frame()
    renderer.set("exposure.bypass", True)
    assert_shows(renderer, 0.25)
    renderer.set("exposure.bypass", False)
    write(path, exposure(-1))
    assert_shows(renderer, 0.125)


@pytest.mark.parametrize(
    ("name", "node", "making"),
    [
        ("a.wgsl", "shader", lambda light: shader(4.0 * light)),
        ("a.cube", "lut", cube),
        ("a.png", "overlay", lambda light: np.full((36, 64, 3), encode(np.array(light)).round(), np.uint8)),
    ],
)
def test_a_named_file_is_followed_and_its_last_good_version_outlasts_a_resize(watching, tmp_path, name, node, making):
    file, covering = (
        write(tmp_path / name, making(0.5)),
        {"height": 1.0, "x": 0.0, "y": 0.0} if node == "overlay" else {},
    )
    with watching(write(tmp_path / "a.toml", chain_text({"type": node, "path": name, **covering}))) as renderer:
        assert_shows(renderer, 0.5)
        write(file, making(0.125))
        assert_shows(renderer, 0.125)
        write(file, "half writ")
        assert_shows(renderer, 0.125, name)
        renderer.resize((32, 18))
        assert_shows(renderer, 0.125)
        file.unlink()
        assert_shows(renderer, 0.125, name)
        write(file, making(0.75))
        assert_shows(renderer, 0.75)


def test_a_file_that_was_missing_is_noticed_when_it_appears(watching, tmp_path):
    path = write(tmp_path / "a.toml", exposure(1))
    renderer = watching(path)
    assert_shows(renderer, 0.5)
    write(path, chain_text({"type": "lut", "path": "a.cube"}))
    assert_shows(renderer, 0.5, "a.cube")
    write(tmp_path / "a.cube", cube(0.125))
    assert_shows(renderer, 0.125)


def test_a_file_that_breaks_between_two_polls_is_no_error(tmp_path, monkeypatch):
    file = write(tmp_path / "a.wgsl", shader(2.0))
    path = write(tmp_path / "a.toml", chain_text({"type": "shader", "path": "a.wgsl"}))
    renderer = frameloom.Renderer(path, plate=PLATE, watch=True)
    monkeypatch.setattr(reloading, "monotonic", lambda: 1.0)
    assert_shows(renderer, 0.5)
    write(file, "half writ")
    renderer.resize((32, 18))
    assert_shows(renderer, 0.5, "a.wgsl")


def test_a_new_plate_brings_its_size(watching, tmp_path):
    plate = write(tmp_path / "a.png", np.zeros((36, 64, 3), np.uint8))
    renderer = watching(write(tmp_path / "a.toml", chain_text()), plate)
    assert_shows(renderer, 0)
    write(plate, np.full((18, 32, 3), 255, np.uint8))
    assert_shows(renderer, 1)
    assert renderer.read().shape == (18, 32, 4)


def test_reload_says_whether_it_worked_and_the_products_own_mistakes_still_raise(tmp_path):
    path = write(tmp_path / "a.toml", exposure(1))
    renderer = frameloom.Renderer(path, plate=PLATE)
    assert_shows(renderer, 0.5)
    write(path, chain_text({"type": "shader", "code": shader("nothing")}))
    with pytest.warns(frameloom.FrameloomWarning, match="stays as it was"):
        assert not renderer.reload()
    with pytest.raises(frameloom.FrameloomError, match="time"):
        renderer.submit(float("nan"))
    write(path, exposure(-1))
    assert renderer.reload()
    assert_shows(renderer, 0.125)


def test_a_preset_that_was_edited_in_code_is_not_replaced_by_its_file(watching, tmp_path):
    path = write(tmp_path / "a.toml", exposure(1))
    with pytest.warns(frameloom.FrameloomWarning, match="edited after it was loaded"):
        renderer = watching(frameloom.load(path).set("exposure.stops", -1))
    write(path, exposure(2))
    assert_shows(renderer, 0.125)
