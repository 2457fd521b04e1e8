"""The inspector's searchable lists of colour spaces, displays and views."""

from qtpy.QtCore import Qt
from qtpy.QtTest import QTest

from support.editor import CONTROL, LEFT


def open_list(editor, name):
    QTest.mouseClick(editor.window.inspector.fields[name].box, LEFT)


def test_a_colour_space_is_found_by_a_part_of_its_name_and_set_in_one_step(editor):
    editor.session.select(["input"])
    open_list(editor, "color_space")
    assert editor.choose("slog cine") == ["S-Log3 S-Gamut3.Cine", "S-Log3 Venice S-Gamut3.Cine"]
    assert editor.window.inspector.fields["color_space"].box.currentText() == "S-Log3 S-Gamut3.Cine"
    QTest.keyClick(editor.window.inspector.fields["color_space"].box, Qt.Key.Key_L)
    assert editor.choose("ogc") == ["ARRI LogC3 (EI800)", "ARRI LogC4"]
    editor.press(Qt.Key.Key_Z, CONTROL)
    assert editor.nodes["input"].node.color_space == "S-Log3 S-Gamut3.Cine"
    open_list(editor, "color_space")
    assert editor.choose("")[:2] == ["S-Log3 S-Gamut3.Cine", "As the file is tagged"]
    open_list(editor, "color_space")
    editor.choose("tagged")
    assert editor.nodes["input"].node.color_space == ""


def test_the_views_are_those_of_the_display_and_text_that_is_not_listed_is_used_as_typed(editor):
    editor.session.apply(editor.session.document.with_node("x", "ocio"))
    editor.session.select(["x"])
    open_list(editor, "display")
    editor.choose("hlg")
    open_list(editor, "view")
    assert editor.choose("aces") == ["ACES 2.0 - HDR 1000 nits (P3 D65)"]
    open_list(editor, "source")
    assert editor.choose("color_timing") == []
    assert editor.nodes["x"].node.source == "color_timing"


def test_a_config_that_is_missing_is_reported_when_its_list_is_opened(editor, tmp_path, monkeypatch):
    monkeypatch.setenv("OCIO", str(tmp_path / "gone.ocio"))
    editor.session.select(["input"])
    with editor.qtbot.waitSignal(editor.window.inspector.refused) as refusal:
        open_list(editor, "color_space")
    assert editor.choose("") == ["As the file is tagged"]
    assert "gone.ocio, which is not a file" in refusal.args[0]
