"""The canvas's gestures and the menus."""

import re
from collections import Counter

from qtpy.QtCore import QEvent, QPoint, QPointF, Qt
from qtpy.QtGui import QAction, QColorSpace, QHelpEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QMenu, QToolTip

from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from frameloom.panels import application
from frameloom.panels.actions import commands_in
from support.editor import CONTROL, LEFT, NONE, RIGHT
from support.graphs import frame

Key = Qt.Key


def test_a_wire_dropped_on_nothing_offers_what_fits_and_wires_it(editor):
    start = editor.at_port("input.depth", is_input=False)
    editor.drag_on_canvas(start, start + QPoint(60, 90))
    listed = editor.choose("mask")
    assert "Depth Mask" in listed
    assert "Luma Mask" not in listed
    assert editor.nodes["depth_mask"].inputs["depth"] == Socket("input", "depth")

    editor.cut("lit.shadow")
    assert QApplication.activePopupWidget() is None
    editor.drag_on_canvas(editor.at_port("lit.shadow", is_input=True), QPoint(3, 3))
    kind = NODE_TYPES["lit"].inputs["shadow"].kind
    shadows = [node.type_title() for node in NODE_TYPES.values() if any(p.kind is kind for p in node.outputs.values())]
    assert sorted(editor.choose("")) == sorted([*shadows, "Reroute"])
    assert editor.nodes["lit"].inputs["shadow"] == Socket("canopy", "shadow")  # the first in the list


def test_a_node_added_after_the_selected_one_joins_the_chain(editor):
    editor.click_node("tone")
    editor.add("outline")
    assert editor.nodes["vignette"].inputs["color"].node == "outline"
    assert {wire.node for wire in editor.nodes["outline"].inputs.values()} == {"tone", "input"}


def test_ctrl_delete_rejoins_and_the_knife_cuts_only_what_it_crosses(editor):
    editor.click_node("tone")
    editor.press(Key.Key_Delete, CONTROL)
    assert editor.nodes["vignette"].inputs["color"] == Socket("exposure", "color")
    before, wire = (
        editor.session.document,
        (editor.at_port("exposure.color", False) + editor.at_port("vignette.color", True)) / 2,
    )
    editor.drag_on_canvas(wire - QPoint(5, 30), wire + QPoint(5, 30), button=RIGHT, modifiers=CONTROL)
    assert editor.nodes == before.without_wire(Socket("vignette", "color")).nodes


def test_duplicate_copy_cut_and_paste(editor):
    editor.click_node("vignette")
    editor.press(Key.Key_D, CONTROL)
    assert (editor.session.selection, editor.nodes["vignette_2"]) == (("vignette_2",), editor.nodes["vignette"])
    editor.press(Key.Key_X, CONTROL)
    assert "vignette_2" not in editor.nodes
    assert '[nodes.vignette_2]\ntype = "vignette"\nstrength = 0.3' in QApplication.clipboard().text()
    QApplication.clipboard().setText(QApplication.clipboard().text().replace("0.3", "0.7"))
    editor.press(Key.Key_V, CONTROL)
    assert editor.nodes["vignette_2"].node.strength == 0.7
    QApplication.clipboard().setText("dear diary")
    editor.press(Key.Key_V, CONTROL)
    assert "holds no nodes" in editor.canvas.message


def test_rename_and_find(editor):
    name_editor = editor.canvas.commands.name_editor
    editor.click_node("tone")
    editor.press(Key.Key_F2)
    editor.fill(name_editor, "lit")
    assert "taken" in editor.canvas.message
    editor.press(Key.Key_F2)
    QTest.keyClicks(name_editor, "never")
    editor.press(Key.Key_Escape)
    assert not editor.session.can_undo
    QTest.mouseDClick(editor.canvas.viewport(), LEFT, NONE, editor.at_node("tone"))
    editor.fill(name_editor, "<i>R&D</i> curve")
    assert editor.nodes["vignette"].inputs["color"].node == "<i>R&D</i> curve"
    assert "View › Port › <i>R&D</i> curve.color" in dict(commands_in(editor.window.menuBar()))

    editor.click_node("scene")
    editor.press(Key.Key_F, CONTROL)
    editor.choose("r&d")
    assert editor.session.selection == ("<i>R&D</i> curve",)
    assert abs(editor.at_node("<i>R&D</i> curve").x() - editor.canvas.width() / 2) < 10


def test_a_backdrop_is_named_carries_its_nodes_and_is_resized(editor):
    editor.session.select(["exposure", "tone"])
    editor.press(Key.Key_J, CONTROL)
    editor.fill(editor.canvas.commands.name_editor, "Grade")
    before = editor.session.document
    x, y, width, height = before.backdrops["Grade"]
    label = editor.canvas.mapFromScene(QPointF(x + 40, y + 12))
    editor.drag_on_canvas(label, label + QPoint(0, 60))
    after = editor.session.document
    moved = {
        name: at[1] - before.positions[name][1] for name, at in after.positions.items() if at != before.positions[name]
    }
    assert moved == dict.fromkeys(("exposure", "tone"), after.backdrops["Grade"][1] - y)
    editor.press(Key.Key_Z, CONTROL)
    grip = editor.canvas.mapFromScene(QPointF(x + width - 5, y + height - 5))
    editor.drag_on_canvas(grip, grip + QPoint(0, 30))
    assert editor.session.document.backdrops["Grade"][3] > height + 20


def test_every_action_is_in_a_menu_and_no_two_share_a_key(editor):
    window = editor.window
    list(commands_in(window.menuBar()))
    menus = window.findChildren(QMenu)
    listed = {action for menu in menus for action in menu.actions()}
    keyed = [action for action in window.findChildren(QAction) if action.shortcuts()]
    assert len(keyed) > 60
    assert [action.text() for action in keyed if action not in listed] == []
    keys = Counter(key.toString() for action in keyed for key in action.shortcuts())
    assert max(keys.values()) == 1
    for menu in menus:
        letters = [found[1].lower() for action in menu.actions() if (found := re.search(r"&(\w)", action.text()))]
        assert len(letters) == len(set(letters)), menu.title()


def test_the_menu_offers_the_town(editor):
    editor.session.apply(editor.session.document.with_values("scene", blocks=1))
    editor.command("town")
    assert editor.nodes["scene"].node.source == "town"


def test_the_palette_runs_a_command(editor):
    before = editor.session.document.positions
    editor.command("lay out")
    assert editor.session.document.positions != before
    editor.command("artist")
    assert editor.window.scopes.isVisible()


def test_a_port_says_what_it_carries(editor):
    at = editor.at_port("lit.occlusion", is_input=True)
    QApplication.sendEvent(editor.canvas.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, at))
    doc = NODE_TYPES["lit"].inputs["occlusion"].doc
    assert "indirect light" in doc
    assert f"lit.occlusion: colour. {doc}" in QToolTip.text()
    QToolTip.hideText()


def test_no_key_is_one_that_macos_or_a_keyboard_layout_owns(editor):
    """Qt's Ctrl is Cmd on macOS. Option types characters there, as Ctrl+Alt, which is AltGr, does on Windows."""
    owned = {"Ctrl+Space", "Ctrl+Shift+Space", "F11", "Ctrl+,", "Ctrl+.", "Ctrl+H", "Ctrl+M", "Ctrl+Tab", "Ctrl+`"}
    owned |= {"Ctrl+Shift+3", "Ctrl+Shift+4", "Ctrl+Shift+5", "Ctrl+Shift+Q", "Shift+F10"}
    keys = [key.toString() for action in editor.window.findChildren(QAction) for key in action.shortcuts()]
    assert len(keys) > 60
    assert [key for key in keys if key in owned or "Alt" in key] == []


def test_a_chord_shows_each_panel_and_each_layout(editor):
    for letter, name in {"B": "Probe", "R": "Resources", "S": "Scopes", "W": "WGSL", "G": "Graph"}.items():
        editor.window.docks[name].hide()
        editor.press(Key.Key_K, CONTROL)
        editor.press(getattr(Key, f"Key_{letter}"))
        assert editor.window.docks[name].isVisible(), name
    editor.press(Key.Key_K, CONTROL)
    editor.press(Key.Key_A)
    assert (editor.window.layouts["artist"].isChecked(), editor.preview.showing.view.channel) == (True, "all")


def test_the_window_asks_for_srgb(open_editor):
    application._application()
    surface = open_editor(frame(), rendering=False).window.windowHandle().requestedFormat()
    assert surface.colorSpace() == QColorSpace(QColorSpace.NamedColorSpace.SRgb)
