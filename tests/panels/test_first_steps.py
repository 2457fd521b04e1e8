"""The start screen, File > New, the Help menu, and what the inspector tells a newcomer."""

import sys

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import QPoint, Qt, QUrl
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QDialog

import frameloom
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.panels.help.keys import KeySheet
from frameloom.panels.help.report import SystemReport
from support.editor import CONTROL, LEFT, answering
from support.graphs import frame

Key = Qt.Key
_INTO = QPoint(6, 8)  # from a corner of a widget


@pytest.fixture
def photo(tmp_path):
    pixels = np.random.default_rng(1).integers(0, 256, (36, 64, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "photo.png")
    return tmp_path / "photo.png"


def workspace_of(editor):
    return [name for name, action in editor.window.layouts.items() if action.isChecked()]


def start(editor, title):
    editor.window.start.offer()
    QTest.mouseClick(editor.window.start.tasks[title], LEFT)


def test_a_photograph_from_the_start_screen_is_unchanged_and_says_why_tone_mapping_is_off(open_editor, photo):
    editor = open_editor(presets.with_plate(frame(), photo))
    window, inspector = editor.window, editor.window.inspector
    with answering(photo):
        start(editor, "Grade a Photograph or a Clip…")
    assert np.array_equal(editor.settle()[..., :3], np.array(Image.open(photo)))
    assert list(editor.canvas.diagram.nodes) == ["input", "exposure", "tone", "output"]
    assert (workspace_of(editor), window.start.isVisible(), editor.session.modified) == (["artist"], False, False)
    assert window.windowTitle().startswith("photo.png")

    editor.session.select(["tone"])
    assert "tone mapped already" in inspector.fields["curve"].why_inactive
    reasons = [row.reason.text() for row in inspector.widget().rows if row.reason and not row.reason.isHidden()]
    assert reasons == [inspector.fields["curve"].why_inactive]
    assert inspector.fields["curve"].graphicsEffect().opacity() < 0.5
    assert "tone.hdr_only" in inspector.captions["hdr_only"].toolTip()
    QTest.mouseClick(
        inspector.fields["hdr_only"].box, LEFT, pos=inspector.fields["hdr_only"].box.rect().topLeft() + _INTO
    )
    assert (inspector.fields["curve"].why_inactive, inspector.fields["curve"].graphicsEffect()) == ("", None)
    assert window.undo.text() == "&Undo Change HDR input only"


def test_no_look_takes_a_photograph_back_to_how_it_opened(editor, photo):
    editor.session.adopt(presets.with_plate(presets.open_preset("vhs"), photo), None)
    editor.window.browser.no_look.trigger()
    assert np.array_equal(frameloom.render(editor.session.document)[..., :3], np.array(Image.open(photo)))


def test_each_other_task_opens_its_workspace_and_a_cancelled_one_changes_nothing(editor, small_scene):
    window = editor.window
    start(editor, "Profile the Town")
    assert (editor.nodes["scene"].node.source, workspace_of(editor)) == ("town", ["engineer"])
    with answering(small_scene):
        start(editor, "Light a Model…")
    assert (workspace_of(editor), window.outliner.isVisible(), "ground" in editor.nodes) == (["lighting"], True, True)
    start(editor, "Write a Shader")
    assert (workspace_of(editor), window.code.isVisible()) == (["shader"], True)
    assert "fn shade" in window.code.editor.text

    editor.session.apply(work := editor.session.document.with_values("vignette", strength=0.9))
    with answering("Cancel"):
        start(editor, "Profile the Town")
    assert (editor.session.document, window.start.isVisible()) == (work, True)
    with answering("Discard"):
        window.start.new()
    assert editor.session.document == presets.open_preset("standard")
    QTest.mouseClick(window.start.recent_tiles[0], LEFT)
    assert (editor.nodes["scene"].node.source, workspace_of(editor)) == (str(small_scene), ["lighting"])


def test_the_start_screen_stays_off_once_it_is_turned_off(open_editor):
    editor = open_editor(frame(), rendering=False)
    editor.press(Key.Key_N, CONTROL)
    assert editor.window.start.isVisible()
    editor.window.start.at_start.click()
    editor.press(Key.Key_Escape)
    assert not editor.window.start.isVisible()
    editor.window.close()
    editor = open_editor(frame(), rendering=False)
    editor.window.start.new()
    assert not editor.window.start.isVisible()


def test_with_nothing_selected_the_inspector_edits_the_controls_or_else_the_main_parameters(editor):
    editor.type_into("vignette.strength", "0")
    assert editor.nodes["vignette"].node.strength == 0
    assert editor.window.inspector.fields["vignette.radius"].why_inactive == "No effect while Strength is 0."
    editor.session.adopt(presets.open_preset("vhs"), None)
    assert list(editor.window.inspector.fields) == ["wear", "speed", "generations", "transport"]


def test_a_timecode_takes_the_place_of_the_default_text_and_then_follows_it(editor):
    editor.add("timecode")
    for _ in range(2):
        inserts = editor.window.inspector.fields["text"].inserts
        inserts.relist()
        inserts.actions()[0].trigger()
    assert editor.nodes["text"].node.text == "{timecode}{timecode}"


def test_a_workspace_keeps_its_changes_until_it_is_reset(editor):
    window = editor.window
    window.docks["Timings"].close()
    for name in ("artist", "engineer"):
        window.layouts[name].trigger()
    assert (window.docks["Timings"].isHidden(), window.docks["Code"].isHidden()) == (True, False)
    window.reset_layout.trigger()
    assert not window.docks["Timings"].isHidden()
    window.code.add.click()
    assert "fn shade" in window.code.editor.text


def test_a_section_stays_as_the_user_left_it(editor):
    inspector = editor.window.inspector
    editor.session.select(["cascades"])
    assert inspector.fields["size"].isVisibleTo(inspector) is False
    inspector.sections["Quality"].click()
    editor.session.select(["tone"])
    editor.session.select(["cascades"])
    assert inspector.fields["size"].isVisibleTo(inspector) is True


def test_a_node_leads_to_its_page_and_the_manual_follows_links_and_searches(editor):
    editor.session.select(["tone"])
    editor.window.inspector.manual.click()
    manual = editor.window.help.manual
    assert NODE_TYPES["tone"].params["clamp"].doc in manual.reader.toPlainText()
    manual.reader.anchorClicked.emit(QUrl("editor.md#saving"))
    top = manual.reader.cursorForPosition(manual.reader.rect().topLeft() + 2 * _INTO + _INTO)
    assert top.block().text() == "Saving"
    manual.back.trigger()
    assert manual.reader.toPlainText().startswith("Tone Mapping")
    editor.fill(manual.query, "head switching")
    assert manual.visited[-1] == "vhs.md"
    manual.close()


def test_the_sheet_of_keys_has_what_the_menus_have(editor):
    sheet = KeySheet(editor.window)
    sheet.query.setText("export clip")
    assert [tuple(row.cells) for row in sheet.table.rows] == [("File › Export › A Clip…", "Ctrl+Shift+E")]


def test_the_report_shows_what_doctor_prints_and_that_it_failed(editor):
    report = SystemReport(editor.window, "no such adapter")
    editor.qtbot.waitUntil(lambda: "Running" not in report.state.text(), timeout=60_000)
    report.copy.click()
    assert f"{sys.version_info.major}.{sys.version_info.minor}" in QApplication.clipboard().text()
    assert ("failed" in report.state.text(), "no such adapter" in report.text.toPlainText()) == (True, True)


def test_a_preset_for_a_product_holds_no_plate_and_gives_the_same_pixels(editor, photo, tmp_path, monkeypatch):
    editor.session.adopt(presets.with_plate(presets.open_preset("sepia"), photo), tmp_path / "job.toml")
    assert editor.window.files.save()
    editor.command("export preset product")
    editor.qtbot.waitUntil(lambda: editor.window.findChild(QDialog) is not None)
    dialog = editor.window.findChild(QDialog)
    with monkeypatch.context() as patch:  # the real file dialog would first ask about overwriting
        patch.setattr("frameloom.panels.preset_exporting.ask_for_file", lambda *_, **__: tmp_path / "job.toml")
        dialog.accept()
    assert "open document" in dialog.refusal.text()
    with answering(tmp_path / "look.toml"):
        dialog.accept()
    assert "photo" not in (tmp_path / "look.toml").read_text()
    assert np.array_equal(
        frameloom.render(tmp_path / "look.toml", plate=photo), frameloom.render(tmp_path / "job.toml")
    )
    assert editor.window.outcome.folder_button.isVisible()
