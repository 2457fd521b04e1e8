import gc

import pytest
from PIL import Image
from qtpy.QtCore import QEvent, QPoint, QPointF, Qt
from qtpy.QtGui import QHelpEvent, QNativeGestureEvent, QPointingDevice
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QToolTip

from frameloom.graph.nodes.ports import Socket
from frameloom.panels import theme
from support.editor import CONTROL, LEFT, SHIFT, scroll
from support.graphs import chain_text, parse

Key = Qt.Key


def test_a_node_is_added_by_search_with_every_value_and_joins_the_finish_or_is_wired_by_hand(editor):
    editor.add("lens_flare")
    assert editor.nodes["tone"].inputs["color"] == Socket("lens_flare", "color")  # as it wants scene light
    editor.session.select([])
    editor.add("tape")
    assert editor.nodes["output"].inputs["color"] == Socket("tape", "color")
    for sink in ("output", "tape"):
        editor.session.apply(editor.session.document.without_wire(Socket(sink, "color")))
    assert editor.session.selection == ("tape",)
    assert editor.nodes["tape"].values.keys() == editor.nodes["tape"].node_type.params.keys()
    editor.drag_on_canvas(editor.at_node("tape"), editor.at_node("vignette") + QPoint(0, 110))
    editor.wire("vignette.color", "tape.color")
    editor.wire("tape.color", "output.color")
    assert editor.nodes["output"].inputs["color"] == Socket("tape", "color")
    assert editor.nodes["tape"].inputs["color"] == Socket("vignette", "color")


def test_a_loose_node_dropped_on_a_wire_joins_it_in_one_step(editor):
    editor.session.apply(editor.session.document.with_node("tape", "tape").with_positions({"tape": (1300, 170)}))
    before = editor.session.document
    wire = (editor.at_port("vignette.color", False) + editor.at_port("output.color", True)) / 2
    editor.drag_on_canvas(editor.at_node("tape"), wire - QPoint(0, 18))
    assert editor.nodes["output"].inputs["color"].node == "tape"
    assert not editor.canvas.diagram.body_of("tape").intersects(editor.canvas.diagram.body_of("output"))
    editor.press(Key.Key_Z, CONTROL)
    assert editor.session.document == before


def test_a_wire_is_picked_up_and_moved_to_another_input(editor):
    editor.drag_on_canvas(editor.at_port("taa.reactive", True), editor.at_port("taa.color", True))
    assert editor.nodes["taa"].inputs["color"] == Socket("glass", "reactive")
    assert "reactive" not in editor.nodes["taa"].inputs


@pytest.mark.parametrize(
    ("source", "sink", "cause"),
    [("world.depth", "tone.color", "carries depth"), ("vignette.color", "exposure.color", "cycle")],
)
def test_a_refused_wire_says_why_and_changes_nothing(editor, source, sink, cause):
    editor.wire(source, sink)
    assert cause in editor.canvas.message
    assert not editor.session.can_undo


def test_box_select_move_delete_and_undo(editor):
    start = editor.session.document
    editor.drag_on_canvas(editor.at_node("exposure") + QPoint(0, 90), editor.at_node("tone"))
    assert set(editor.session.selection) == {"exposure", "tone"}
    editor.drag_on_canvas(editor.at_node("tone"), editor.at_node("tone") + QPoint(0, 100))
    moved = {name for name, position in editor.session.document.positions.items() if position != start.positions[name]}
    assert moved == {"exposure", "tone"}
    editor.press(Key.Key_Delete)
    assert editor.canvas.diagram.nodes.keys() == start.nodes.keys() - start.parents.keys() - moved
    assert editor.canvas.diagram.nodes["vignette"].look.mark == theme.FAULT
    editor.press(Key.Key_Z, CONTROL)
    editor.press(Key.Key_Z, CONTROL)
    assert editor.session.document == start
    editor.press(Key.Key_Y, CONTROL)
    assert editor.session.document.positions != start.positions


def test_escape_ends_a_move_with_no_step(editor):
    place = editor.at_node("tone")
    editor.drag_on_canvas(place, place + QPoint(30, 90), release=False)
    assert editor.at_node("tone") != place
    editor.press(Key.Key_Escape)
    QTest.mouseRelease(editor.canvas.viewport(), LEFT)
    assert (editor.at_node("tone"), editor.session.can_undo) == (place, False)


def test_m_bypasses_or_says_why_not(editor):
    editor.click_node("tone")
    editor.click_node("input", Qt.KeyboardModifier.ShiftModifier)
    editor.press(Key.Key_M)
    assert (editor.nodes["tone"].bypass, editor.nodes["input"].bypass) == (True, False)
    assert "input cannot be bypassed" in editor.canvas.message


def test_delete_collect_undo_and_redo_200_times(editor):
    start = editor.nodes
    editor.click_node("lighting")
    editor.press(Key.Key_Delete)
    for step in range(200):
        gc.collect(0 if step % 50 else 2)
        editor.press(Key.Key_Y if step % 2 else Key.Key_Z, CONTROL)
        QApplication.processEvents()
    editor.press(Key.Key_Z, CONTROL)
    shown = editor.session.scope.view.nodes
    wires = sum(len(entry.inputs) for entry in shown.values())
    assert editor.nodes == start
    assert (editor.canvas.diagram.nodes.keys(), len(editor.canvas.diagram.wires)) == (shown.keys(), wires)


def test_a_touchpad_pans_zooms_and_frames_without_a_middle_button(editor):
    view, home, zoom = editor.canvas.viewport(), editor.at_node("tone"), editor.canvas.zoom

    def is_at(point):
        return (editor.at_node("tone") - point).manhattanLength() <= 3

    scroll(view, home, pixels=(-40, 25), angle=(-80, 50))
    assert is_at(home + QPoint(-40, 25))
    editor.drag_on_canvas(QPoint(50, 50), QPoint(90, 25), modifiers=Qt.KeyboardModifier.AltModifier)
    assert is_at(home)
    scroll(view, home, pixels=(0, 60), angle=(0, 120), modifiers=CONTROL)
    pinch = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice(), 2
    QApplication.sendEvent(
        view, QNativeGestureEvent(*pinch, QPointF(home), QPointF(home), QPointF(home), 0.2, QPointF())
    )
    assert editor.canvas.zoom == pytest.approx(zoom * 1.15 * 1.2)
    assert is_at(home)
    editor.press(Key.Key_Home)
    assert editor.canvas.zoom == pytest.approx(zoom)


def test_unknown_things_are_marked_and_the_rest_still_works(open_editor, tmp_path):
    text = chain_text({"type": "tone", "glow": 3}, {"type": "<b>hologram</b>", "id": "new", "beams": [1, 2]})
    editor = open_editor(parse(text), tmp_path / "a.toml", rendering=False)
    assert {name for name, item in editor.canvas.diagram.nodes.items() if item.look.mark} == {"tone", "new"}
    at = editor.at_node("new")
    QApplication.sendEvent(editor.canvas.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, at))
    assert "&lt;b&gt;" in QToolTip.text()
    QToolTip.hideText()
    editor.click_node("tone")
    editor.press(Key.Key_M)
    editor.press(Key.Key_S, CONTROL)
    assert (tmp_path / "a.toml").read_text().replace("bypass = true\n", "") == text


def test_nodes_are_selected_moved_disconnected_and_connected_by_keyboard(editor):
    start = editor.session.document
    editor.press(Key.Key_Right, CONTROL)
    assert len(editor.session.selection) == 1
    editor.session.select(["exposure"])
    editor.press(Key.Key_Right, CONTROL)
    assert editor.canvas.accessibleDescription() == "Selected: Tone Mapping"
    editor.press(Key.Key_W, SHIFT)
    assert editor.choose("vignette") == ["Tone Mapping: Colour  →  Vignette: Colour"]
    assert editor.nodes["vignette"].inputs == {}
    editor.press(Key.Key_W)
    editor.choose("vignette color")
    assert editor.nodes == start.nodes
    editor.press(Key.Key_BracketRight)
    editor.press(Key.Key_Down, CONTROL | SHIFT)
    moved = {name for name, position in editor.session.document.positions.items() if position != start.positions[name]}
    assert moved == {"tone", "vignette"}


def test_tab_passes_through_the_canvas_and_its_buttons(editor):
    canvas = editor.canvas
    editor.press(Key.Key_Backtab, SHIFT)
    assert not canvas.hasFocus()
    canvas.setFocus()
    editor.press(Key.Key_Tab, CONTROL)
    assert canvas.footer.buttons[0].hasFocus()
    editor.press(Key.Key_Backtab, SHIFT)
    assert canvas.hasFocus()
    names = []
    for _ in canvas.footer.buttons:
        editor.press(Key.Key_Tab)
        names.append(QApplication.focusWidget().accessibleName())
    assert names == ["Add Node…", "Show All Nodes", "Lay Out Automatically"]


def test_a_photograph_is_shown_on_its_finish_alone(editor, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "plate.png")
    editor.session.show_file(tmp_path / "plate.png")
    shown, finish = editor.canvas.diagram.nodes, ("input", "exposure", "tone", "output")
    editor.press(Key.Key_A, CONTROL)
    assert (shown.keys(), editor.session.selection, shown["input"].look.shape.inputs) == (set(finish), finish, ())
    editor.press(Key.Key_F, CONTROL)
    assert len(editor.choose("")) == len(finish)
    editor.canvas.footer.buttons[0].click()
    editor.choose("material override")
    assert "material" in shown
    editor.press(Key.Key_Z, CONTROL)
    editor.press(Key.Key_Z, CONTROL)
    assert {"world", "lighting"} <= shown.keys()
