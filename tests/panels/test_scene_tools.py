"""Works in the 3D viewport with the mouse and the keys, as a user does."""

from dataclasses import replace

import numpy as np
import pytest
from qtpy.QtCore import QPoint, QPointF, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from frameloom.editor.session.selected_object import Chosen
from frameloom.editor.session.target import Target
from frameloom.graph.nodes.keyframes import Key, Track
from frameloom.graph.nodes.ports import Socket
from frameloom.panels.exporting import ClipDialog
from support.editor import LEFT, SHIFT, drag
from support.graphs import changed, seen_from

RIGHT = Qt.MouseButton.RightButton


def marker_of(editor, node_id):
    markers = editor.picture.scene_handles.markers(editor.picture.placing())
    return next(each for each in markers if (each.node_id, each.grip.kind) == (node_id, "position"))


def clip_dialog(editor):
    return ClipDialog(editor.window, editor.session, editor.preview, print, editor.window.settings)


def choose_from_menu(editor, at, *path):
    QTest.mouseClick(editor.picture, RIGHT, pos=at)
    menu = QApplication.activePopupWidget()
    actions = menu.actions()
    if len(path) > 1:
        (submenu,) = (each for each in editor.window.viewport.camera.adding if each.title() == path[0])
        assert submenu.menuAction() in actions
        submenu.relist()
        actions = submenu.actions()
    next(action for action in actions if action.text() == path[-1]).trigger()
    menu.close()
    editor.activate()


def test_a_light_is_added_selected_dragged_and_keyed_in_the_viewport(live):
    session, before = live.session, live.settle()
    choose_from_menu(live, QPoint(64, 36), "Add Light", "Point")
    assert session.selection == ("point",)
    assert (live.settle().astype(int) - before).max() > 4

    session.apply(session.document.with_track("point", "position", Track((Key(5, (0.0, 900.0, 0.0)),))))
    session.select([])
    start, marker = session.document, marker_of(live, "point")
    assert marker.is_at_edge
    assert "point is outside the picture" in live.picture.scene_handles.tip_at(marker.at, live.picture.placing())
    QTest.mouseClick(live.picture, LEFT, pos=marker.at.toPoint())
    assert (session.selection, session.document) == (("point",), start)
    drag(live.picture, marker.at.toPoint(), (marker.at + QPointF(20, 0)).toPoint())
    assert [key.time for key in live.nodes["point"].node.keyframes["position"].keys] == [0, 5]
    assert live.nodes["camera"] == start.nodes["camera"]
    session.undo()
    assert session.document == start

    live.add("light")
    assert live.nodes["light"].node.intensity > 1e4  # which daylight calls for


def test_f_frames_the_selection_and_a_click_focuses(live):
    session = live.session
    session.apply(changed(session.document, **seen_from((0, 30, 0.01))))
    live.settle()
    live.picture.setFocus()
    live.press(Qt.Key.Key_F, SHIFT)
    QTest.mouseClick(live.picture, LEFT, pos=QPoint(2, 2))  # the sky
    live.settle()
    assert "depth_of_field" not in live.nodes
    choose_from_menu(live, QPoint(64 + 9, 36 + 9), "Focus Here")
    live.settle()
    lens = live.nodes["depth_of_field"]
    assert lens.node.focus == pytest.approx(30, rel=0.01)
    assert session.selection == ("depth_of_field",)
    assert live.window.statusBar().currentMessage().startswith("Focused at")
    assert lens.inputs == {"color": Socket("input", "color"), "depth": Socket("input", "depth")}
    session.undo()

    QTest.mouseClick(live.picture, LEFT, pos=QPoint(64, 36))
    live.settle()
    roof, distances = live.preview.found("pick").name, []
    for chosen in (Chosen(roof), None):
        session.selected_object.choose(chosen)
        QTest.keyClick(live.picture, Qt.Key.Key_F)
        live.settle()
        distances.append(np.linalg.norm(session.shot.viewpoint.position))
    assert distances[0] < distances[1] < 20
    assert live.nodes["camera"].node.view == "subject"


def test_the_turntable_plays_one_turn_in_a_loop_and_the_clip_dialog_offers_it(live):
    turntable = live.window.viewport.camera.turntable
    assert "press Turntable" in clip_dialog(live).motion.text()
    turntable.trigger()
    live.qtbot.waitUntil(lambda: live.preview.playhead.open_span == (0, 8))
    assert (live.preview.playing, live.preview.playhead.looping, turntable.isChecked()) == (True, True, True)
    dialog = clip_dialog(live)
    assert "one turn" in dialog.motion.text()
    assert [dialog.fields[name].text() for name in ("From, s", "To, s")] == ["0", "8"]
    turntable.trigger()
    assert not live.nodes["camera"].node.turntable


def test_a_transparent_picture_has_a_checkerboard_and_a_clip_that_keeps_its_alpha(live):
    assert clip_dialog(live).format.currentText() == "H.264"
    live.preview.last_frame = replace(live.preview.last_frame, is_transparent=True)
    live.picture.show_instead(np.zeros((72, 128, 4), np.uint8))
    dark, light = np.unique(live.on_screen())
    assert 100 < dark < light - 20 < 160

    dialog = clip_dialog(live)
    assert (dialog.format.currentText(), dialog.profile.currentText()) == ("ProRes 4444", "4444")
    assert (dialog.losses.text(), dialog.quality.isVisibleTo(dialog)) == ("", False)
    for name, has_quality in (("VP9", True), ("FFV1", False)):
        dialog.format.setCurrentText(name)
        assert (dialog.quality.isVisibleTo(dialog), dialog.profile.isVisibleTo(dialog)) == (has_quality, False)


def test_the_first_key_of_a_cameras_position_makes_it_orbit(editor):
    spec = editor.nodes["camera"].node.params["position"]
    Target(editor.session, "camera", "position", spec, print).toggle_key()
    assert editor.nodes["camera"].node.interpolation == "orbit"
