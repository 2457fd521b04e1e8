"""The timeline on a clip, the rows and curves of keys, and the export dialog."""

from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from frameloom.editor.session import playhead as playhead_module
from frameloom.graph.formats.presets import with_plate
from frameloom.graph.nodes.ports import Socket
from support.clips import NTSC, clicks_at, frames_of, heard_in, number_in, write_clip
from support.editor import CONTROL, LEFT, NONE, SHIFT, answering, drag
from support.graphs import chain

Key = Qt.Key


def test_an_artist_steps_through_a_clip_keys_one_frame_and_exports_a_part(open_editor, tmp_path, monkeypatch):
    tags = {"timecode": "01:00:00;00"}
    clip = write_clip(tmp_path / "phone.mp4", 40, rate=NTSC, sound=clicks_at([31 / NTSC], 1.4), metadata=tags)
    editor = open_editor(with_plate(chain("exposure"), clip))
    transport, playhead = editor.window.viewport.transport, editor.preview.playhead

    def shown():
        return number_in(editor.settle()), transport.frame.value, transport.timecode.text()

    assert shown() == (0, 0, "01:00:00;00")
    editor.canvas.setFocus()
    for key, modifiers in ((Key.Key_Right, SHIFT), (Key.Key_Right, NONE), (Key.Key_Right, NONE), (Key.Key_Left, NONE)):
        editor.press(key, modifiers)
    assert shown() == (11, 11, "01:00:00;11")
    editor.scrub_to(100)
    editor.press(Key.Key_Right)
    assert shown() == (39, 39, "01:00:01;09")
    editor.fill(transport.timecode, "01:00:00;27")
    editor.press(Key.Key_I)
    playhead.go_to(33)
    editor.press(Key.Key_O)

    now, seen = 0.0, []
    with monkeypatch.context() as patched:
        patched.setattr(playhead_module, "monotonic", lambda: now)
        for looping in (False, True):
            transport.loop.setChecked(looping)
            playhead.play(True)
            for _ in range(8):
                now += float(1 / NTSC)
                playhead.advance()
                seen.append(playhead.frame)
            assert playhead.playing == looping
        playhead.play(False)
    assert seen == [28, 29, 30, 31, 32, 33, 33, 33, 28, 29, 30, 31, 32, 33, 27, 28]

    editor.session.apply(editor.session.document.with_values("exposure", keyframes={"stops": [[0, 0, "hold"]]}))
    editor.session.select(["exposure"])
    playhead.go_to(31)  # whose time, in microseconds, is rounded up
    editor.type_into("stops", "-10")
    editor.activate()
    editor.press(Key.Key_E, CONTROL | SHIFT)
    dialog = QApplication.activeModalWidget()
    assert dialog.losses.text() == ""
    dialog.format.setCurrentText("GIF")
    assert "will not hold the clip's sound or timecode" in dialog.losses.text()
    dialog.format.setCurrentText("ProRes 422")
    assert dialog.profile.currentText() == "HQ"
    for typed, cause in (("40", "0 to 39"), ("26", "before the first")):
        dialog.fields["Last frame"].setText(typed)
        assert cause in dialog.refusal.text()
    with answering(tmp_path / "out.mov"):
        editor.fill(dialog.fields["Last frame"], "01:00:01;02")
    editor.wait_for_job()
    pictures = [frame.to_ndarray(format="rgb24") for frame in frames_of(tmp_path / "out.mov")]
    assert [number_in(picture) for picture in pictures] == [27, 28, 29, 30, 0, 0]
    assert heard_in(tmp_path / "out.mov") == pytest.approx((4 / NTSC, 6 / NTSC), abs=1e-4)
    with av.open(str(tmp_path / "out.mov")) as container:
        assert container.streams.video[0].metadata["timecode"] == "01:00:00;27"
    editor.activate()
    editor.press(Key.Key_E, CONTROL | SHIFT)
    assert QApplication.activeModalWidget().format.currentText() == "ProRes 422"
    QApplication.activeModalWidget().reject()


def test_a_sequence_is_opened_by_its_frames_and_keeps_its_keys_at_another_rate(open_editor, tmp_path):
    frames = [tmp_path / f"shot.{number}.png" for number in range(1001, 1006)]
    for index, path in enumerate(frames):
        Image.new("RGB", (16, 8), (50 + 10 * index, 0, 0)).save(path)
    editor = open_editor(with_plate(chain("exposure"), frames[0]))
    session, playhead, status = editor.session, editor.preview.playhead, editor.window.statusBar().currentMessage

    def plate():
        return Path(editor.nodes["input"].values["plate"]).name

    def reds():
        return [playhead.go_to(number) or int(editor.settle()[0, 0, 0]) for number in range(1001, 1006)]

    editor.drop(*frames[1:])
    assert plate() == "shot.####.png"
    editor.drop(frames[0], frames[2])
    assert (plate(), "Only shot.1003.png" in status()) == ("shot.1003.png", True)
    editor.drop(frames[1])
    assert (plate(), "Open a Sequence" in status()) == ("shot.1002.png", True)
    with answering(tmp_path / "alone.png", "Ok") as said:
        Image.new("RGB", (16, 8)).save(tmp_path / "alone.png")
        editor.window.files.choose_and_open_sequence()
    assert "not one of several numbered images" in said[0]
    with answering(frames[3]):
        editor.window.files.choose_and_open_sequence()
    editor.settle()

    keys = [[0, 0, "hold"], [round(1003 / 60, 6), -16, "hold"], [round(1004 / 60, 6), 0]]
    session.apply(session.document.with_values("exposure", keyframes={"stops": keys}))
    session.select(["input"])
    for rate in ("12", "23.976", "0"):
        editor.type_into("fps", rate)
        editor.settle()
        assert reds() == pytest.approx([50, 60, 0, 80, 90], abs=1)
    assert editor.nodes["exposure"].values["keyframes"] == {"stops": keys}


def test_each_parameter_has_a_row_and_a_curve_whose_keys_move_alone(editor):
    rows, session = editor.window.viewport.transport.keys, editor.session
    assert not rows.isVisible()
    keys = {"strength": [[0, 0.2], [2, 0.6]], "radius": [[2, 0.5]]}
    session.apply(session.document.with_values("vignette", keyframes=keys))
    editor.qtbot.wait(5)

    def at(name, time):
        (handle,) = (each for each in rows.handles() if (each.params, each.time) == ((Socket("vignette", name),), time))
        return handle.at.toPoint()

    def keyframes():
        return editor.nodes["vignette"].values["keyframes"]

    assert at("strength", 2).y() != at("radius", 2).y()
    drag(rows, at("radius", 2), QPoint(round(rows.x_of(5)), at("radius", 2).y()))
    QTest.mouseDClick(rows, LEFT, NONE, QPoint(round(rows.x_of(1)), at("strength", 0).y()))
    assert keyframes() == {"strength": [[0, 0.2], [1, pytest.approx(0.4)], [2, 0.6]], "radius": [[5, 0.5]]}

    editor.press(Key.Key_C)
    editor.qtbot.wait(5)
    heights = [at("strength", time).y() for time in (0, 1, 2)]
    assert np.diff(heights) == pytest.approx([-rows.height() / 3] * 2, abs=1)
    drag(rows, at("strength", 1), QPoint(at("strength", 1).x(), heights[2]))
    assert keyframes()["strength"][1] == [1, pytest.approx(0.6, abs=0.01)]
    editor.press(Key.Key_Delete)
    assert keyframes()["strength"] == [[0, 0.2], [2, 0.6]]
    assert not rows.grab().isNull()
