"""With the real render process."""

import multiprocessing
import os
import signal

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest

from frameloom.cli.main import main
from frameloom.panels import theme
from support.editor import CONTROL, LEFT, SMALL, answering, drag, scroll
from support.graphs import frame
from support.models import Model, surface


def test_cut_the_shadows_add_a_tape_save_and_render_the_same_picture(open_editor, tmp_path):
    editor = open_editor(frame(), picture=SMALL)
    shadowed = editor.settle()
    assert "cascades 1" in editor.window.timings.history.bars
    assert editor.canvas.diagram.nodes["lighting"].look.footer.endswith(" ms")

    editor.cut("lit.shadow")
    editor.session.enter(None)
    assert editor.settle().mean() > shadowed.mean() + 10
    assert not [name for name in editor.window.timings.history.bars if "cascades" in name]
    assert editor.canvas.diagram.nodes["cascades"].look.footer == "unused"

    editor.add("tape")
    editor.drag_on_canvas(editor.at_node("tape"), editor.at_node("vignette") + QPoint(0, 70))
    editor.wire("vignette.color", "tape.color")
    editor.wire("tape.color", "output.color")
    drag(editor.number("strength"), QPoint(80, 5), QPoint(40, 5))
    drag(editor.picture, QPoint(50, 50), QPoint(40, 54))
    editor.session.seek(1.25)
    with answering(tmp_path / "mine.toml"):
        editor.press(Qt.Key.Key_S, CONTROL)
    shown = editor.settle()
    assert 0.5 < editor.nodes["tape"].node.strength < 0.9
    assert "tape + output" in editor.window.timings.history.bars
    size = f"{shown.shape[1]}x{shown.shape[0]}"
    assert main(["render", str(tmp_path / "mine.toml"), "-o", str(tmp_path / "out.png"), "--size", size]) == 0
    assert np.array_equal(Image.open(tmp_path / "out.png"), shown)


def test_a_faulty_node_is_marked_while_the_last_good_picture_stays(live, tmp_path):
    good = live.preview.pixels
    live.cut("tone.color")
    assert live.settle() is good
    assert live.canvas.diagram.nodes["tone"].look.mark == theme.FAULT
    live.press(Qt.Key.Key_Z, CONTROL)
    (tmp_path / "cut.glb").write_bytes(b"glTF")
    live.drop(tmp_path / "cut.glb")
    assert np.array_equal(live.settle(), good)
    assert "cut off" in live.canvas.diagram.nodes["world"].look.tooltip
    live.press(Qt.Key.Key_Z, CONTROL)
    live.settle()
    assert live.preview.faults == ()


def test_the_editor_outlives_its_render_process(live):
    live.click_node("exposure")
    live.type_into("stops", "-1")
    picture, document, first = live.settle(), live.session.document, live.preview.link.pid
    os.kill(first, signal.SIGTERM)
    live.qtbot.waitUntil(lambda: "restarted" in live.window.statusBar().currentMessage(), timeout=60_000)
    live.qtbot.waitUntil(lambda: live.preview.pixels is not picture, timeout=60_000)
    assert live.preview.link.pid != first
    assert (live.session.document, live.session.can_undo) == (document, True)
    assert np.array_equal(live.settle(), picture)


def test_closing_the_window_ends_the_render_process(open_editor, monkeypatch):
    monkeypatch.setattr("frameloom.editor.preview.link.multiprocessing", multiprocessing)  # one that is not reused
    editor = open_editor(frame())
    process = editor.preview.link._process
    assert process.is_alive()
    editor.window.close()
    process.join(30)
    assert not process.is_alive()


def test_the_camera_moves_at_a_lower_resolution_on_the_cpu_and_then_refines(open_editor, small_scene, monkeypatch):
    monkeypatch.setattr("frameloom.editor.preview.orbit_warp._FRAME_SECONDS", 0.04)  # too slow for warps to bridge
    live = open_editor(frame(small_scene), picture=(320, 180))  # large enough to be slow
    start, widths = live.settle(), []
    QTest.mousePress(live.picture, LEFT, pos=QPoint(20, 20))
    for step in range(1, 30):
        QTest.mouseMove(live.picture, QPoint(20 + step, 20))
        live.qtbot.wait(30)
        widths.append(live.preview.pixels.shape[1])
    QTest.mouseRelease(live.picture, LEFT)
    assert live.settle().shape == start.shape
    assert (min(widths) < start.shape[1]) == live.preview.adapter.is_cpu
    orbited = live.nodes["camera"].node

    drag(live.picture, QPoint(20, 20), QPoint(60, 20), button=Qt.MouseButton.RightButton)
    assert live.nodes["camera"].node.target != orbited.target
    for _ in range(3):
        scroll(live.picture, QPoint(20, 20), angle=(0, 120))
    live.qtbot.waitUntil(lambda: not live.session.dragging)
    for _ in range(3):  # the zoom, the pan and the orbit
        live.session.undo()
    assert np.array_equal(live.settle(), start)


def test_space_plays_and_a_paused_editor_draws_nothing(live):
    live.press(Qt.Key.Key_Space)
    live.qtbot.waitUntil(lambda: live.session.time > 0.2)
    QTest.mouseClick(live.window.viewport.transport.play, LEFT)
    picture, time = live.settle(), live.session.time
    live.drag_on_canvas(live.at_node("tone"), live.at_node("tone") + QPoint(0, 60))
    assert live.settle() is picture
    assert live.session.time == time


@pytest.mark.parametrize(("fixture", "display_scale"), [("live", 1), ("live", 1.5), ("live", 2), ("standard", 1)])
def test_floating_hiding_and_shrinking_the_viewport_raise_no_error(request, fixture, display_scale):
    live = request.getfixturevalue(fixture)
    dock, start = live.window.docks["Viewport"], live.preview.pixels
    dock.setFloating(True)
    for width, height in ((1, 1), (3, 201), (333, 1), (127, 73)):
        live.picture.setFixedSize(width, height)
        live.qtbot.wait(10)
        ratio = live.picture.devicePixelRatioF()
        shown_height, shown_width, _ = live.settle().shape
        assert (ratio, live.preview.faults) == (display_scale, ())
        assert shown_width == int(width * ratio) or shown_height == int(height * ratio)
    dock.hide()
    live.picture.setFixedSize(*(side / ratio for side in start.shape[1::-1]))
    dock.setFloating(False)
    dock.show()
    live.qtbot.wait(10)
    assert abs(live.settle().mean() - start.mean()) < 1


def test_a_click_names_the_object_and_its_material(open_editor, tmp_path):
    model = Model().square(surface([1, 0, 0], roughness=0.25, name="<b>Lacquer"), name="Lid", scale=[0.3] * 3)
    editor = open_editor(frame(model.head_on().write(tmp_path / "a.gltf")), picture=SMALL)
    editor.settle()
    plain, middle = editor.picture.grab().toImage(), editor.picture.rect().center()
    QTest.mouseClick(editor.picture, LEFT, pos=middle)
    editor.settle()
    picked = editor.preview.found("pick")
    assert (picked.name, picked.material, dict(picked.properties)["roughness"]) == ("Lid", "<b>Lacquer", "0.25")
    assert editor.picture.grab().toImage() != plain
    QTest.mouseClick(editor.picture, LEFT, pos=middle + QPoint(editor.picture.height() // 3, 0))
    editor.settle()
    assert editor.preview.found("pick") is None
    assert not editor.session.modified


def test_a_load_shows_its_progress_while_the_window_answers(live, samples, qtbot):
    live.drop(samples / "gltf" / "FlightHelmet" / "FlightHelmet.gltf")
    qtbot.waitUntil(lambda: live.preview.progress is not None, timeout=60_000)
    assert live.preview.progress.done < live.preview.progress.total
    live.settle()
    assert (live.preview.progress, live.preview.faults) == (None, ())
