"""Groups, controls and reroute points, through the real window."""

import numpy as np
from PIL import Image
from qtpy.QtCore import QPoint, QPointF, Qt
from qtpy.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.panels import theme
from frameloom.panels.browser import mime_data_of
from frameloom.paths import shipped_presets
from support.editor import CONTROL, LEFT, NONE, SHIFT, SMALL, answering
from support.graphs import chain, changed

Key = Qt.Key


def choose_from_menu(editor, name, *texts):
    """Right-clicks a parameter in the inspector, and chooses from its menu."""
    field = editor.window.inspector.fields[name]
    QApplication.sendEvent(field, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint(9, 9)))
    menu = popup = QApplication.activePopupWidget()
    for text in texts:
        action = next(action for action in menu.actions() if text in action.text())
        menu = action.menu()
    popup.close()
    action.trigger()
    editor.qtbot.wait(5)
    if not QApplication.activeModalWidget():
        editor.activate()


def middle_of_wire(editor, sink):
    return editor.canvas.mapFromScene(editor.canvas.diagram.wires[Socket.parse(sink)].path().pointAtPercent(0.5))


def drop_preset(editor, path, sink):
    data = mime_data_of(path)
    details = QPointF(middle_of_wire(editor, sink)), Qt.DropAction.CopyAction, data, LEFT, NONE
    QApplication.sendEvent(editor.canvas.viewport(), QDragEnterEvent(*details))
    QApplication.sendEvent(editor.canvas.viewport(), QDropEvent(*details))


def test_the_standard_frame_opens_on_few_nodes_with_their_ports_legible(open_editor):
    editor = open_editor(presets.load("standard"), rendering=False)
    editor.window.resize(1600, 940)
    editor.qtbot.wait(20)
    shown = editor.canvas.diagram.nodes
    assert {"cascades", "probes", "ssr", "taa", "input", "tone", "output"} <= shown.keys()
    assert len(shown) <= 13
    assert max(len(item.look.shape.inputs) for item in shown.values()) <= 8
    assert editor.canvas.zoom >= 0.62


def test_a_group_is_made_entered_left_and_dissolved(editor):
    start, canvas = editor.session.document, editor.canvas
    editor.session.select(["exposure", "tone"])
    editor.press(Key.Key_G, CONTROL)
    assert (editor.session.selection, "tone" in canvas.diagram.nodes) == (("group",), False)
    editor.press(Key.Key_G, CONTROL)
    QTest.mouseDClick(canvas.viewport(), LEFT, NONE, editor.at_node("group_2"))
    QTest.mouseDClick(canvas.viewport(), LEFT, NONE, editor.at_node("group"))
    assert {item.look.title for item in canvas.diagram.nodes.values()} == {
        "Inputs",
        "Exposure",
        "Tone Mapping",
        "Outputs",
    }
    assert [button.text() for button in canvas.path_bar.buttons] == ["Standard", "group_2", "group"]

    editor.click_node("tone")
    editor.add("sepia")
    assert editor.session.document.parents["sepia"] == "group"
    assert "sepia" in editor.session.document.upstream(["output"])
    editor.press(Key.Key_Z, CONTROL)
    editor.press(Key.Key_Escape)
    assert editor.session.selection == ("group",)
    QTest.mouseClick(canvas.path_bar.buttons[0], LEFT)
    assert (editor.session.selection, canvas.path_bar.isVisible()) == (("group_2",), False)
    for _ in range(2):
        editor.press(Key.Key_G, CONTROL | SHIFT)
    assert editor.session.document == start


def test_undoing_the_open_group_away_leaves_it(editor):
    editor.session.select(["tone"])
    editor.press(Key.Key_G, CONTROL)
    editor.press(Key.Key_Return)
    assert editor.session.scope.group_id == "group"
    editor.press(Key.Key_Z, CONTROL)
    assert {"tone", "output"} <= editor.canvas.diagram.nodes.keys()


def test_a_closed_group_shows_the_faults_inside_and_finding_a_node_opens_its_group(editor):
    editor.session.apply(editor.session.document.with_values("motion", nonsense=1))
    assert editor.canvas.diagram.nodes["world"].look.mark == theme.FAULT
    assert "motion: nonsense" in editor.canvas.diagram.nodes["world"].look.tooltip
    editor.press(Key.Key_F, CONTROL)
    editor.choose("motion")
    assert editor.canvas.diagram.nodes["motion"].look.selected


def test_a_double_click_on_a_wire_adds_a_reroute_point_that_can_be_moved(editor):
    QTest.mouseDClick(editor.canvas.viewport(), LEFT, NONE, middle_of_wire(editor, "output.color"))
    assert editor.nodes["output"].inputs["color"] == Socket("reroute", "out")
    editor.canvas.fit(["vignette", "output"])
    centre, before = (
        editor.canvas.mapFromScene(editor.canvas.diagram.body_of("reroute").center()),
        editor.session.document,
    )
    editor.drag_on_canvas(centre, centre - QPoint(0, 50))
    assert editor.session.document.positions["reroute"][1] < before.positions["reroute"][1] - 30
    assert editor.nodes == before.nodes


def test_a_control_is_published_edited_and_removed_by_right_clicks(editor):
    editor.click_node("vignette")
    choose_from_menu(editor, "strength", "Publish as a Control of the Preset")
    editor.click_node("exposure")
    choose_from_menu(editor, "stops", "Drive It by", "vignette")
    editor.session.select([])
    choose_from_menu(editor, "vignette", "Edit the Control")
    dialog = QApplication.activeModalWidget()
    dialog.name.setText("late hour")
    dialog.ends["exposure", "stops"][0].setText("0")
    editor.fill(dialog.ends["exposure", "stops"][1], "-99")
    assert "outside the range" in dialog.refusal.text()
    editor.fill(dialog.ends["exposure", "stops"][1], "-2")
    editor.activate()
    editor.type_into("late_hour", "0.75")
    assert (editor.nodes["vignette"].node.strength, editor.nodes["exposure"].node.stops) == (0.75, -1.5)
    choose_from_menu(editor, "late_hour", "Remove the Control")
    assert editor.session.document.controls_id is None
    assert "late_hour" not in editor.window.inspector.fields


def test_six_nodes_become_a_look_with_three_sliders_that_another_preset_uses_twice(open_editor, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (36, 64, 3), np.uint8)).save(tmp_path / "plate.png")
    six = ["exposure", "contrast", "saturation", "warmth", "sepia", "vignette"]
    editor = open_editor(changed(chain(*six), input__plate=tmp_path / "plate.png"), picture=SMALL)
    once = editor.settle()
    editor.session.select(six)
    editor.press(Key.Key_G, CONTROL)
    for node_id, name in (("exposure", "stops"), ("sepia", "amount"), ("vignette", "strength")):
        editor.session.select([node_id])
        choose_from_menu(editor, name, "Publish as a Control of the Group")
    editor.session.select(["group"])
    assert list(editor.window.inspector.fields) == ["stops", "sepia", "vignette"]
    with answering(tmp_path / "old.toml"):
        QTest.mouseClick(editor.window.inspector.buttons["Save the Group as a Linked File"], LEFT)
    assert editor.nodes["group"].values.keys() == {"source"}
    assert np.array_equal(editor.settle(), once)
    assert editor.canvas.diagram.nodes["group"].look.footer.endswith(" ms")
    assert np.array_equal(frameloom.render(tmp_path / "old.toml", plate=tmp_path / "plate.png"), once)
    assert tmp_path / "old.toml" in editor.window.browser.presets().values()

    editor.session.adopt(changed(chain(), input__plate=tmp_path / "plate.png"), None)
    editor.canvas.fit(["input", "output"])
    drop_preset(editor, tmp_path / "old.toml", "output.color")
    editor.activate()
    editor.canvas.pan_by(QPointF(0, 2000))  # away from the wires, so that it goes after the selected node
    editor.add("old.toml")
    editor.activate()
    editor.type_into("stops", "1")
    by_hand = chain(*six, {"type": "exposure", "id": "up", "stops": 1}, *({"type": n, "id": f"{n}2"} for n in six[1:]))
    assert np.array_equal(editor.settle(), frameloom.render(by_hand, plate=tmp_path / "plate.png"))

    frameloom.load(tmp_path / "old.toml").set("saturation.amount", 0).set("sepia.bypass", True).save(
        tmp_path / "old.toml"
    )
    editor.window.files.check_disk()
    assert "Reloaded old, old_2" in editor.window.statusBar().currentMessage()
    assert np.ptp(editor.settle()[..., :3], axis=2).max() <= 1


def test_the_search_entry_for_a_group_asks_for_a_file_and_wires_it_in(editor):
    editor.session.select(["tone"])
    editor.canvas.pan_by(QPointF(0, 2000))
    with answering(shipped_presets()["bw"]):
        editor.add("group")
    assert editor.nodes["vignette"].inputs["color"] == Socket("bw/bw", "color")


def test_grouping_closes_the_gap_and_leaving_a_group_restores_the_view(editor):
    before, canvas = editor.session.scope.view.positions, editor.canvas
    editor.session.select(["exposure", "tone"])
    editor.press(Key.Key_G, CONTROL)
    assert editor.session.scope.view.positions["vignette"] == before["tone"]
    canvas.fit(["group"])
    seen = canvas.viewportTransform()
    editor.session.enter("group")
    assert canvas.viewportTransform() != seen
    editor.press(Key.Key_Escape)
    assert canvas.viewportTransform() == seen


def test_a_group_is_marked_as_fused_only_if_all_of_it_is_in_the_run(editor):
    editor.session.select(["exposure", "tone"])
    editor.press(Key.Key_G, CONTROL)
    shown_in = editor.canvas.diagram._shown_in
    assert shown_in(("exposure", "tone", "vignette")) == ("group", "vignette")
    assert shown_in(("tone", "vignette", "output")) == ("vignette", "output")


def test_a_shipped_finish_dropped_on_a_wire_gets_the_depth_and_skips_its_tone_mapping(editor):
    drop_preset(editor, shipped_presets()["cel"], "output.color")
    assert editor.nodes["cel"].values == {"source": "cel"}
    assert editor.nodes["cel/outline"].inputs["depth"] == Socket("input", "depth")
    editor.session.enter("cel")
    assert editor.canvas.diagram.nodes["cel/tone"].look.footer == "skipped"
    editor.cut("cel/cel.color")
    assert "Make it local" in editor.canvas.message
    assert "color" in editor.nodes["cel/cel"].inputs
