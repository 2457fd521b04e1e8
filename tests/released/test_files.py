"""What users stored with a release opens whole and gives the same picture. The release itself wrote these files."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.cli.main import main
from frameloom.editor.session import Session
from frameloom.gpu.device import adapters, is_lavapipe
from frameloom.panels import style
from support.editor import Editor, answering
from support.graphs import decode, difference, frame
from support.replay import replay

RELEASE = Path(__file__).parent / "0.1"
PRESETS = sorted(path.name for path in RELEASE.glob("*.toml"))


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "copy"))


def assert_same_picture(pixels, recorded):
    """By the default tolerance of `check`, written out again so that a change to `check` cannot loosen it."""
    errors = difference(pixels, np.asarray(Image.open(recorded)))
    assert errors[..., 3].max() <= 1
    errors = errors[..., :3].mean(axis=2)
    assert errors.mean() <= 0.75
    assert max(patch.mean() for row in np.array_split(errors, 8) for patch in np.array_split(row, 8, axis=1)) <= 4.5


def test_the_presets_hold_every_node_type_of_the_release():
    tables = [tomllib.loads((RELEASE / name).read_text("utf-8")).get("nodes", {}) for name in PRESETS]
    released = {node["type"] for node in json.loads((RELEASE / "nodes.json").read_text())}
    assert {node["type"] for nodes in tables for node in nodes.values()} == released


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_keeps_its_picture(name, recwarn):
    recorded = (RELEASE / name).with_suffix(".look.png")
    plate = RELEASE / "files/photo.png" if name == "alone.toml" else None
    # Lavapipe drew the records. On another adapter, a hard threshold can tip enough of so few pixels to fail.
    adapter = "lavapipe" if any(map(is_lavapipe, adapters())) else None
    pixels = frameloom.render(RELEASE / name, plate=plate, size=Image.open(recorded).size, adapter=adapter)
    assert_same_picture(pixels, recorded)
    assert [str(each.message) for each in recwarn if "bake" in str(each.message)] == []


@pytest.mark.parametrize("name", PRESETS)
def test_the_editor_saves_a_preset_back_unchanged(copy, name):
    session = Session()
    session.open(Path(name))
    assert session.save(session.path) is None
    assert Path(name).read_bytes() == (RELEASE / name).read_bytes()


def test_check_still_passes_its_looks_and_budgets(copy, capsys):
    assert main(["check", "blur.toml", "keyframes.toml", "table_post.toml"]) == 0
    printed = capsys.readouterr().out
    assert (printed.count("the look holds"), printed.count("within budget")) == (3, 2)
    assert main(["check", "blur.toml", "--set", "blur.radius=20"]) == 1


def test_a_program_written_for_its_export_replays_a_new_one(copy):
    """The new export is written over the old, as a build script does."""
    light = np.float16(np.dstack([decode(Image.open("files/photo.png")), np.ones((128, 96))]))
    assert_same_picture(replay(Path("export"), {"color": light}), "export.png")
    assert main(["export", "screen.toml", "-o", "export", "--size", "96x128"]) == 0
    assert_same_picture(replay(Path("export"), {"color": light}), "export.png")

    def fields(folder):
        passes = json.loads((folder / "manifest.json").read_text())["passes"]
        found = (field for step in passes for binding in step["bindings"] for field in binding.get("fields", ()))
        return {(field["node"], field["name"], field["type"]) for field in found}

    assert fields(Path("export")) >= fields(RELEASE / "export")


def test_bench_keeps_the_keys_of_its_summary(copy):
    old = json.loads(Path("bench.json").read_text())
    assert main(["bench", "blur.toml", "--frames", "2", "--json", "bench.json"]) == 0
    new = json.loads(Path("bench.json").read_text())
    for was, now in (
        (old, new),
        (old["passes"][0], new["passes"][0]),
        *((old[k], new[k]) for k in ("gpu_ms", "counters")),
    ):
        assert was.keys() <= now.keys()


def test_the_editor_restores_its_settings_and_unsaved_work(copy, qtbot, qapp):
    style.apply(qapp)
    editor = Editor(qtbot, Path("settings").absolute(), frame(), rendering=False)
    try:
        window = editor.window
        assert window.statusBar().currentMessage() == ""
        assert (window.layouts["artist"].isChecked(), window.thumbnails.isChecked()) == (True, False)
        assert (window.docks["Scopes"].isVisible(), window.docks["Presets"].isVisible()) == (False, True)
        assert window.files.recent() == [Path("looks/a, b.toml"), Path("looks/café.toml")]
        with answering("Open"):
            window.files.offer_abandoned_work(window.recovery)
        assert editor.nodes["tape"].node.strength == 0.25
    finally:
        editor.close()
