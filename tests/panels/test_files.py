import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from qtpy.QtCore import Qt

import frameloom
from frameloom.graph.formats import presets, saving
from frameloom.paths import shipped_presets
from support.editor import CONTROL, answering
from support.graphs import chain_text, changed, frame


@pytest.fixture
def edited(editor):
    editor.session.apply(changed(editor.session.document, exposure__stops=1))
    return editor


def test_a_dropped_model_image_or_preset_opens(editor, tmp_path, small_scene):
    Image.new("RGB", (4, 4)).save(tmp_path / "A.PNG")
    editor.drop(tmp_path / "A.PNG")
    assert editor.nodes["input"].node.plate == str(tmp_path / "A.PNG")
    editor.drop(small_scene)
    assert (editor.nodes["scene"].node.source, editor.nodes["input"].node.plate) == (str(small_scene), "")
    editor.session.apply(changed(editor.session.document, exposure__stops=1))
    with answering("Discard"):
        editor.drop(shipped_presets()["tape_rewind"])
    assert editor.session.document == presets.load("tape_rewind")


def test_a_broken_preset_is_reported_and_the_work_stays(edited, tmp_path):
    (tmp_path / "bad.toml").write_text("format = = 1")
    with answering("Ok") as said:
        edited.drop(tmp_path / "bad.toml")
    assert "line 1" in said[0]
    assert edited.nodes["exposure"].node.stops == 1


def test_closing_asks_first_and_can_be_cancelled_or_save(edited, tmp_path):
    with answering("Cancel"):
        assert not edited.window.close()
    with answering("Save", tmp_path / "mine"):
        assert edited.window.close()
    assert frameloom.load(tmp_path / "mine.toml").nodes["exposure"].node.stops == 1
    assert list((tmp_path / "home").rglob("*.json")) == []


def test_a_failed_save_keeps_the_window_open_and_the_work_unsaved(edited, tmp_path):
    edited.session.path = tmp_path / "gone" / "a.toml"
    with answering("Save", "Ok") as said:
        assert not edited.window.close()
    assert "does not exist" in said[1]
    assert edited.window.isWindowModified()


def test_the_layout_is_remembered(editor, open_editor):
    editor.window.docks["Timings"].close()
    editor.window.close()
    docks = open_editor(frame(), rendering=False).window.docks
    assert [name for name, dock in docks.items() if not dock.isVisible()] == ["Timings"]


def test_the_next_start_offers_the_work_of_an_editor_that_was_killed(editor, tmp_path):
    script = f"""
import os, pathlib, frameloom
from qtpy.QtCore import QCoreApplication, QTimer
from frameloom.editor.session import Session
from frameloom.panels.recovery import Recovery
application, session = QCoreApplication(), Session()
session.adopt(frameloom.load("tape_rewind"), pathlib.Path({str(tmp_path / "mine.toml")!r}))
recovery = Recovery(session, pathlib.Path({str(tmp_path / "home" / "unsaved")!r}), application)
session.apply(session.document.with_values("tape", strength=0.25))
timer = QTimer(interval=20)
timer.timeout.connect(lambda: recovery.copy.exists() and os._exit(9))
timer.start()
application.exec()
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 9
    with answering("Open") as said:
        editor.window.files.offer_abandoned_work(editor.window.recovery)
    assert "mine.toml" in said[0]
    assert (editor.nodes["tape"].node.strength, editor.session.modified) == (0.25, True)
    editor.activate()
    editor.press(Qt.Key.Key_S, CONTROL)
    assert frameloom.load(tmp_path / "mine.toml").nodes["tape"].node.strength == 0.25


def test_the_work_of_an_editor_that_is_still_running_is_not_offered(edited, open_editor):
    edited.window.recovery.save_now().result()
    assert edited.window.recovery.copy.exists()
    assert list(open_editor(frame(), rendering=False).window.recovery.abandoned()) == []


def test_a_file_changed_on_disk_reloads_or_asks(open_editor, tmp_path):
    path = tmp_path / "look.toml"
    path.write_text(chain_text("bw"))
    editor = open_editor(presets.open_preset(path), path, rendering=False)
    path.write_text(chain_text("sepia"))
    editor.qtbot.waitUntil(lambda: "sepia" in editor.nodes)
    assert not editor.session.modified

    editor.session.apply(editor.session.document.with_values("sepia", amount=0.5))
    for answer, node in (("No", "sepia"), ("Yes", "tape")):
        with answering(answer) as said:
            path.write_text(f"# {answer}\n{chain_text('tape')}")
            editor.qtbot.waitUntil(lambda: bool(said))
        assert node in editor.nodes
    editor.session.undo()
    assert editor.nodes["sepia"].node.amount == 0.5
    path.write_text("[[")
    editor.qtbot.waitUntil(lambda: "cannot be read" in editor.window.statusBar().currentMessage())
    assert "sepia" in editor.nodes


def test_recent_files_outlast_the_window(open_editor, tmp_path):
    (tmp_path / "a&b.toml").write_text(chain_text("sepia"))
    first = open_editor(frame(), rendering=False)
    first.drop(tmp_path / "a&b.toml")
    first.window.close()
    second = open_editor(frame(), rendering=False)
    second.command("recent a&b")
    assert second.session.path == tmp_path / "a&b.toml"


def test_a_look_saved_to_my_presets_is_a_copy_free_of_the_job(open_editor, tmp_path):
    job, look = tmp_path / "job.toml", tmp_path / "home" / "presets" / "Warm dusk.toml"
    Image.new("RGB", (4, 4)).save(tmp_path / "private.png")
    saving.save(presets.with_plate(frame(exposure__stops=1), tmp_path / "private.png"), job)
    editor = open_editor(presets.open_preset(job), job, rendering=False)
    before = editor.session.document
    with answering("Warm dusk"):
        editor.window.files.save_to_library(look.parent)
    saved = look.read_text()
    assert (editor.session.path, editor.session.document) == (job, before)
    assert ("private" in saved, frameloom.load(look).name) == (False, "Warm dusk")
    assert frameloom.load(look).nodes["exposure"].node.stops == 1

    editor.session.apply(changed(before, exposure__stops=2))
    assert editor.window.files.save()
    assert (look.read_text(), frameloom.load(job).nodes["exposure"].node.stops) == (saved, 2)
    with answering("Warm dusk", "No", "../a/b"):
        for _ in range(2):
            editor.window.files.save_to_library(look.parent)
    assert (look.read_text(), frameloom.load(look.with_name("_._a_b.toml")).name) == (saved, "../a/b")


def test_saved_work_on_a_plate_asks_before_it_takes_another(editor, tmp_path):
    first, second, job = tmp_path / "first.png", tmp_path / "second.png", tmp_path / "job.toml"
    for plate in (first, second):
        Image.new("RGB", (4, 4)).save(plate)
    editor.drop(first)
    assert not editor.session.modified
    editor.session.save(job, editor.session.document.with_values("exposure", stops=1.0))
    for answer, expected in {"Cancel": (first, 1, job), "No": (second, 1, job), "Yes": (second, 0, None)}.items():
        editor.session.open(job)
        with answering(answer):
            editor.window.files.open(second)
        nodes = editor.nodes
        assert (Path(nodes["input"].node.plate), nodes["exposure"].node.stops, editor.session.path) == expected


@pytest.mark.parametrize("edit", [b"[[ half typed", "# café".encode("utf-16")])
def test_saving_asks_before_it_overwrites_a_hand_edit_that_was_not_reloaded(open_editor, tmp_path, edit):
    path = tmp_path / "look.toml"
    path.write_text(chain_text("sepia"))
    editor = open_editor(presets.open_preset(path), path, rendering=False)
    editor.session.apply(editor.session.document.with_values("sepia", amount=0.5))
    path.write_bytes(edit)
    editor.window.files.check_disk()
    with answering("Cancel") as said:
        assert not editor.window.files.save()
    assert ("changed by another program" in said[0], path.read_bytes()) == (True, edit)
    with answering("Yes"):
        assert editor.window.files.save()
    assert frameloom.load(path).nodes["sepia"].node.amount == 0.5

    path.write_bytes(edit)
    with answering("Return", tmp_path / "other.toml"):  # a hasty key takes the safe way
        assert editor.window.files.save()
    assert (editor.session.path.name, path.read_bytes()) == ("other.toml", edit)


@pytest.mark.parametrize(
    "text",
    [
        b"[General]\ndocks=\ngeometry=\n",
        b"[General]\ndocks=@ByteArray(\\0\\0)\ngeometry=@ByteArray(x)\nrecent=@Size(1 2)\nthumbnails=a, b\n",
        b"[General]\ndocks=@ByteArray()\n",
        b"[Gen\xff\0\0\0\nno key",
    ],
)
def test_a_damaged_layout_gives_the_default_one_and_says_so(open_editor, tmp_path, text):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "window.ini").write_bytes(text)
    window = open_editor(frame(), rendering=False).window
    assert "default layout" in window.statusBar().currentMessage()
    assert (window.layouts["artist"].isChecked(), window.docks["Presets"].isVisible()) == (True, True)
    assert window.files.recent() == []
    window.close()
    assert open_editor(frame(), rendering=False).window.statusBar().currentMessage() == ""
