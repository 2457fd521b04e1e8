"""Three pieces of work from start to end, by mouse and keys."""

import json
from itertools import pairwise

import av
import numpy as np
from PIL import Image
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.graph.nodes.ports import Socket
from support.editor import CONTROL, LEFT, NONE, SHIFT, SMALL, answering, drag
from support.graphs import difference, frame
from support.rooms import QUICK_BAKE

Key = Qt.Key


def test_an_artist_glitches_a_photograph_and_exports_a_clip(open_editor, small_scene, tmp_path):
    photo = np.dstack(np.broadcast_arrays(np.linspace(0, 255, 160), np.linspace(30, 220, 90)[:, None], 90)).astype(
        np.uint8
    )
    Image.fromarray(photo).save(tmp_path / "photo.png")
    editor = open_editor(frame(small_scene))
    window = editor.window
    editor.drop(tmp_path / "photo.png")
    QTest.mouseClick(window.toolbar.workspaces["artist"], LEFT)
    QTest.keyClicks(window.browser.query, "film")
    grid, found = window.browser.grid, {p.stem: item for p, item in window.browser.items.items() if not item.isHidden()}
    film = found["film"]
    assert "sepia" not in found
    QTest.mouseClick(grid.viewport(), LEFT, NONE, grid.visualItemRect(film).center())
    filmed = editor.settle()
    assert np.array_equal(filmed, frameloom.render("film", plate=tmp_path / "photo.png"))

    editor.click_node("grain")
    editor.add("rewind")
    QTest.keyClick(window.inspector.fields["direction"].box, Key.Key_Down)
    editor.type_into("strength", "0")
    QTest.mouseClick(window.inspector.captions["strength"].key, LEFT)
    assert np.array_equal(editor.settle(), filmed)
    editor.scrub_to(1)
    editor.type_into("strength", "1")
    glitched = editor.settle()

    editor.press(Key.Key_O, CONTROL | SHIFT)
    editor.settle()
    middle = editor.picture.rect().center()
    drag(editor.picture, middle, middle + QPoint(60, 0))
    screen, place = editor.on_screen(), editor.picture.place_of(0)
    for across, expected in ((middle.x() + 40, photo), (middle.x() + 80, glitched)):
        column = int((across + 0.5 - place.left()) / place.width() * 160)
        assert np.array_equal(
            screen[int(place.top() + 0.45 / 0.9 * place.height()) + 2, across], expected[45, column, :3]
        )

    with answering(tmp_path / "mine.toml"):
        editor.press(Key.Key_S, CONTROL)
    saved = frameloom.load(tmp_path / "mine.toml")
    assert saved.nodes["tape"].values["keyframes"] == {"strength": [[0, 0], [1, 1]]}
    assert saved.nodes["tape"].node.direction == "rewind"
    assert np.array_equal(frameloom.render(saved), glitched)

    editor.activate()
    editor.press(Key.Key_E, CONTROL | SHIFT)
    with answering(tmp_path / "clip.mp4"):
        editor.fill(QApplication.activeModalWidget().fields["Frames a second"], "8")
    assert window.jobs.isVisible()
    editor.wait_for_job()
    with av.open(str(tmp_path / "clip.mp4")) as clip:
        frames = [each.to_ndarray(format="rgb24") for each in clip.decode(video=0)]
    assert len(frames) == 8
    last = frameloom.render(saved, time=7 / 8)[..., :3]
    assert difference(frames[0], filmed[..., :3]).mean() < 4 < difference(frames[7], filmed[..., :3]).mean()
    assert difference(frames[7], last).mean() < 4


def test_a_lighter_bakes_a_model_and_looks_into_its_frame(open_editor, small_scene, tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path / "cache"))
    editor = open_editor(frame(**QUICK_BAKE, cascades__size=512), picture=SMALL)
    editor.drop(small_scene)
    editor.window.resize(1300, 700)
    editor.preview.show(size=(160, 90))
    afternoon = editor.settle()
    editor.click_node("daylight")
    drag(editor.number("hour"), QPoint(90, 5), QPoint(40, 5))
    unbaked = editor.settle()
    assert editor.nodes["daylight"].node.hour < 13
    assert difference(unbaked, afternoon).mean() > 2

    editor.click_node("probes")
    QTest.mouseClick(editor.window.inspector.buttons["bake"], LEFT)
    editor.wait_for_job()
    baked = editor.settle()
    assert "current" in editor.window.inspector.state.text()
    assert not np.array_equal(baked, unbaked)

    def view(port):
        QTest.mouseClick(editor.canvas.viewport(), LEFT, CONTROL | SHIFT, editor.at_port(port, is_input=False))
        return editor.settle()

    assert view("cascades.shadow").shape == (53, 160, 4)  # three maps side by side
    assert editor.preview.showing.view.source == Socket("cascades", "maps")
    assert view("ssr.reflection").shape == (45, 80, 4)
    assert editor.canvas.diagram.nodes["ssr"].look.viewed == "reflection"
    assert np.array_equal(view("ssr.reflection"), baked)

    editor.click_node("ssr")
    editor.press(Key.Key_M)
    editor.settle()
    assert not [row for row in editor.window.timings.table.rows if "ssr" in row.key]
    assert editor.canvas.diagram.nodes["ssr"].look.footer == "bypassed"


def test_an_engineer_finds_the_costliest_pass_and_proves_a_saving(open_editor, small_scene, tmp_path):
    editor = open_editor(frame(small_scene, cascades__size=4096, cascades__count=1), picture=SMALL)
    window, table = editor.window, editor.window.timings.table
    editor.preview.show(size=(64, 36))
    editor.settle()
    header = table.header()
    QTest.mouseClick(header.viewport(), LEFT, NONE, QPoint(header.sectionViewportPosition(1) + 15, 8))
    assert table.rows[0].cells[0] == "cascades 1"
    editor.click_row(table, "cascades 1")
    assert editor.session.selection == ("cascades",)

    editor.press(Key.Key_P, CONTROL)
    editor.type_into("size", "256")
    editor.settle()
    assert [row.cells for row in window.compare.changes.rows] == [["cascades.size", "4096 → 256"]]
    costs = {row.cells[0]: row.cells[3] for row in window.compare.costs.rows}
    assert costs["cascades 1"].startswith("−")
    assert "within noise" in costs.values()

    editor.press(Key.Key_B, CONTROL | SHIFT)
    dialog = QApplication.activeModalWidget()
    QTest.keyClicks(dialog.frame, "100000")
    editor.fill(dialog.nodes["cascades"], "0,00001")
    editor.activate()
    editor.command("show timings")
    editor.settle()
    assert window.timings.history.budget.value() == 100_000
    assert "Over budget: cascades." in window.timings.caption.text()
    assert editor.canvas.diagram.nodes["cascades"].look.footer.startswith("over")

    with answering(tmp_path / "run.json"):
        editor.command("chrome trace")
    events = json.loads((tmp_path / "run.json").read_text())["traceEvents"]
    assert "triangles_drawn" in {event["name"] for event in events if event["ph"] == "C"}
    events = [event for event in events if event.get("cat") == "gpu"]
    assert {event["ph"] for event in events} == {"X"}
    assert {event["name"] for event in events} == {row.cells[0].removesuffix(" (over)") for row in table.rows}
    assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-3 for a, b in pairwise(events))
