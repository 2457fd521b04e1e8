"""File > Export a Web Page, and Export WGSL Shaders."""

import json

import numpy as np
from PIL import Image
from qtpy.QtGui import QDesktopServices
from qtpy.QtWidgets import QApplication, QFileDialog

from frameloom.graph.formats import presets
from frameloom.panels.folder_exporting import ExportedDialog
from support.graphs import chain_text, changed, frame


def dialog_of(editor, command):
    editor.activate()
    editor.command(command)
    return QApplication.activeModalWidget()


def manifest_in(folder):
    return json.loads((folder / "manifest.json").read_text())


def test_a_page_holds_unsaved_edits_but_not_the_plate_and_is_offered_with_what_it_lacks(
    open_editor, tmp_path, monkeypatch
):
    Image.fromarray(np.zeros((8, 8, 3), np.uint8)).save(tmp_path / "private.png")
    control = '[controls.detail]\ndrives = ["shader.scale"]\n'
    (tmp_path / "look.toml").write_text(chain_text("exposure", "shader") + control)
    document = presets.with_plate(presets.load(tmp_path / "look.toml"), str(tmp_path / "private.png"))
    editor = open_editor(document, tmp_path / "look.toml", rendering=False)
    editor.session.apply(changed(editor.session.document, exposure__stops=-1.5))
    dialog_of(editor, "export a web page").accept()
    assert editor.window.jobs.job  # so the window is not held up
    editor.wait_for_job()
    folder = tmp_path / "look_web"
    assert manifest_in(folder)["parameters"]["exposure.stops"]["value"] == -1.5
    assert not any(b"private" in path.read_bytes() for path in folder.glob("*.json"))

    outcome, opened = editor.window.findChild(ExportedDialog), []
    assert "controls.detail is fixed" in outcome.losses.text()
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    for text in ("Open the Page", "Show the Folder"):
        next(button for button in outcome.buttons.buttons() if button.text() == text).click()
    assert opened == [(folder / "index.html").as_posix(), folder.as_posix()]
    assert (folder / "index.html").is_file()
    assert "No program is set to open" in outcome.hint.text()
    outcome.close()
    assert "replaces the earlier export" in dialog_of(editor, "export a web page").replaces.text()


def test_a_whole_frame_exports_its_finish_but_never_into_a_folder_of_other_files(open_editor, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    editor = open_editor(frame(), rendering=False)
    dialog = dialog_of(editor, "export wgsl")
    for path, cause in {"": "not part of an export", "notes.txt": "is a file", "a/b": "does not exist"}.items():
        dialog.folder.setText(str(tmp_path / path))
        dialog.accept()
        assert cause in dialog.refusal.text()
        assert editor.window.jobs.job is None

    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    dialog.choose.click()
    dialog.exported_size.setText("64x36")
    dialog.linear.setChecked(True)
    dialog.accept()
    editor.wait_for_job()
    manifest = manifest_in(tmp_path / "untitled_wgsl")
    assert manifest["size"] == [64, 36]
    assert [each["format"] for each in manifest["textures"] if each["role"] == "output"] == ["rgba16float"]
    assert not (tmp_path / "untitled_wgsl" / "index.html").exists()
