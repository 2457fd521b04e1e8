import subprocess
import sys

import pytest
from PIL import Image
from qtpy.QtCore import Qt

import frameloom
from frameloom.graph import presets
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
