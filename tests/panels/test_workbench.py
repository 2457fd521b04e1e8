"""The viewport's instruments, the comparison, the browser and the timing panel, with the real render process."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import QPoint, QPointF, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.cli.main import main
from frameloom.editor.session import catalog, edits
from frameloom.graph.formats import presets
from frameloom.offline.tracing import with_reference
from frameloom.paths import shipped_presets
from support.editor import CONTROL, LEFT, SHIFT, SMALL, answering, drag, move, scroll
from support.graphs import chain, chain_text, decode, difference, frame, plan_of
from support.models import Model, surface

Key = Qt.Key
PIXELS = np.random.default_rng(4).integers(0, 256, (36, 64, 3), np.uint8)


@pytest.fixture
def plate(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "plate.png")
    return tmp_path / "plate.png"


@pytest.fixture
def graded(open_editor, plate):
    editor = open_editor(presets.with_plate(chain({"type": "exposure", "stops": -1}, "bw"), plate))
    editor.window.resize(1300, 800)
    editor.settle()
    return editor


def on_pixel(editor, x, y):
    place = editor.picture.place_of(0)
    return (place.topLeft() + QPointF(x + 0.5, y + 0.5) * place.width() / editor.preview.pixels.shape[1]).toPoint()


def test_thumbnails_runs_histories_and_tints_are_drawn(standard):
    diagram = standard.canvas.diagram
    assert {"lighting", "tone", "output"} <= {name for name, item in diagram.nodes.items() if item.look.has_thumbnail}
    plan = plan_of(standard.session.document)
    assert diagram.runs == (plan.passes[-1].nodes,)
    assert {"exposure", "tone", "vignette", "output"} <= set(diagram.runs[0])
    with_history = {step.nodes[0] for step in plan.passes if plan.histories.keys() & step.reads}
    assert diagram.histories == with_history >= {"ssr", "taa"}
    before = diagram.nodes["tone"].thumbnail.toImage()
    standard.session.apply(standard.session.document.with_values("exposure", stops=-2))
    standard.settle()
    assert diagram.nodes["tone"].thumbnail.toImage() != before
    standard.press(Key.Key_T, CONTROL | SHIFT)
    assert max(diagram.nodes.values(), key=lambda item: item.look.time.ms if item.look.time else 0).look.heat == 1
    standard.press(Key.Key_T, CONTROL)
    standard.settle()
    assert not any(item.look.has_thumbnail for item in diagram.nodes.values())


@pytest.mark.parametrize("display_scale", [1, 1.5, 2])
def test_one_to_one_and_magnified_pixels_are_the_plates_own(open_editor, tmp_path, display_scale):
    large = np.random.default_rng(5).integers(0, 256, (900, 1400, 3), np.uint8)
    Image.fromarray(large).save(tmp_path / "large.png", compress_level=0)
    editor = open_editor(presets.with_plate(chain(), tmp_path / "large.png"))
    assert editor.settle().shape[1] < 1400
    assert editor.picture.devicePixelRatioF() == display_scale

    def is_exact(zoom):
        editor.settle()
        screen, corner = editor.on_screen(), -editor.picture.place_of(0).topLeft() * editor.picture.devicePixelRatioF()
        x, y = round(corner.x()), round(corner.y())
        return np.array_equal(screen[:50, :50], large.repeat(zoom, 0).repeat(zoom, 1)[y : y + 50, x : x + 50])

    editor.press(Key.Key_1, CONTROL)
    assert is_exact(1)
    before = editor.picture.place_of(0).topLeft()
    drag(editor.picture, QPoint(40, 40), QPoint(70, 60))
    assert (editor.picture.place_of(0).topLeft() - before - QPointF(30, 20)).manhattanLength() < 1.5  # whole pixels
    scroll(editor.picture, QPoint(40, 40), angle=(0, 120))
    assert is_exact(2)


def test_a_render_size_is_independent_of_the_window(open_editor, small_scene):
    editor = open_editor(edits.dissolved(frame(small_scene), ["taa", "ssr", "occlusion", "cascades"]))
    editor.command("preview size 960")
    assert editor.settle().shape == (540, 960, 4)
    editor.window.resize(900, 600)
    assert editor.settle().shape == (540, 960, 4)


def test_the_probe_lists_the_pixel_under_the_mouse_until_a_click_holds_it(graded):
    graded.command("show probe")
    graded.settle()
    move(graded.picture, on_pixel(graded, 10, 20))
    QTest.mouseClick(graded.picture, LEFT, pos=on_pixel(graded, 10, 20))
    move(graded.picture, on_pixel(graded, 30, 5))
    shown = graded.settle()
    rows = {row.cells[0]: [float(cell) for cell in row.cells[1:]] for row in graded.window.probe.table.rows}
    assert rows["exposure.color"] == pytest.approx(decode(PIXELS[20, 10]) / 2, abs=0.001)
    assert rows["output"] == shown[20, 10, :3].tolist()


def test_scopes_resources_and_wgsl_follow_the_frame(graded):
    window = graded.window
    graded.command("show scopes")
    graded.command("show resources")
    shown = graded.settle()
    assert np.array_equal(window.scopes.scopes.histogram[:, 0], np.bincount(shown[..., 0].ravel(), minlength=256))
    assert [row.cells[3:5] for row in window.resources.table.rows] == [["rgba8unorm", "64 × 36"]]
    graded.command("show wgsl")
    graded.press(Key.Key_U, CONTROL)
    graded.settle()
    graded.session.select(["bw"])
    assert "fn bw(" in window.source.text.toPlainText()
    assert "fn exposure(" not in window.source.text.toPlainText()
    assert not window.timings.node_times["bw"].shared


def test_a_key_isolates_a_channel_and_the_range_is_typed_or_fitted(graded):
    QTest.mouseClick(graded.canvas.viewport(), LEFT, CONTROL | SHIFT, graded.at_node("exposure"))
    graded.press(Key.Key_G)
    high = graded.window.viewport.range[1]
    QTest.mouseClick(high, LEFT)
    graded.fill(high.editor, "0,5")
    assert difference(graded.settle()[..., :3], PIXELS[..., 1:2]).max() <= 1
    QTest.mouseClick(high, LEFT)
    graded.fill(high.editor, "9")
    graded.command("fit the range")
    graded.settle()
    assert high.value == pytest.approx(0.5, abs=0.01)
    graded.press(Key.Key_0, CONTROL)
    assert np.array_equal(graded.settle(), frameloom.render(graded.session.document))


def test_the_nan_overlay_names_its_maker(open_editor, plate):
    body = "return select(color, vec3f(bitcast<f32>(0x7fc00000u + pixel.texel.x)), pixel.texel.y == 3u);"
    shader = {
        "type": "shader",
        "id": "mine",
        "code": f"fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {{ {body} }}",
    }
    editor = open_editor(presets.with_plate(chain(shader, "bw"), plate))
    editor.press(Key.Key_F8)
    assert editor.settle()[3, 0].tolist() == [255, 0, 255, 255]
    assert editor.preview.last_frame.findings == ("NaN or infinity first made by mine.color, in 64 pixels.",)


def test_a_preset_is_compared_side_by_side_and_by_difference_at_one_time_and_seed(graded, plate):
    graded.scrub_to(2)
    graded.command("compare preset tape_rewind")
    b = graded.settle()
    a = frameloom.render("tape_rewind", plate=plate, time=2)
    assert np.array_equal(graded.preview.pictures[1], a)
    assert {"tape", "bw"} <= {row.cells[0] for row in graded.window.compare.changes.rows}
    graded.press(Key.Key_F10)
    assert graded.picture.place_of(1).right() <= graded.picture.place_of(0).left()
    graded.press(Key.Key_F9, SHIFT)
    assert np.array_equal(graded.settle()[..., :3], difference(a, b)[..., :3])
    graded.press(Key.Key_X, CONTROL | SHIFT)
    assert np.array_equal(graded.settle(), b)


def test_both_sides_of_a_scene_settle_and_orbit_together(standard):
    standard.preview.show(size=(96, 54))
    standard.press(Key.Key_P, CONTROL)
    drag(standard.picture, QPoint(20, 20), QPoint(50, 24))
    assert np.array_equal(standard.settle(), standard.preview.pictures[1])
    assert np.array_equal(standard.preview.pixels, frameloom.render(standard.session.document, size=(96, 54)))
    assert standard.window.compare.changes.rows == []


def test_the_browser_draws_prices_previews_and_applies(graded, plate, monkeypatch):
    monkeypatch.setattr(catalog, "_shipped_paths", lambda: [shipped_presets()["sepia"]])
    panel, start = graded.window.browser, graded.preview.pixels
    panel.folder.mkdir(parents=True)
    (panel.folder / "mine.toml").write_text(chain_text({"type": "exposure", "stops": -9}))
    (panel.folder / "broken.toml").write_text("[[")
    graded.command("show presets")
    graded.qtbot.waitUntil(lambda: len(panel.thumbnails) == 3, timeout=120_000)
    broken, mine, sepia = (panel.thumbnails[path] for path in panel.items)
    assert "not valid TOML" in broken.fault
    assert mine.pixels[..., :3].max() < 10
    assert sepia.ms > 0
    assert panel.items[sepia.path].text().endswith(" ms")

    at, expected = panel.grid.visualItemRect(panel.items[sepia.path]).center(), frameloom.render("sepia", plate=plate)
    move(panel.grid.viewport(), at)
    graded.qtbot.waitUntil(lambda: np.array_equal(graded.preview.pixels, expected), timeout=60_000)
    assert not graded.session.modified
    QTest.mouseClick(panel.grid.viewport(), LEFT, pos=at)
    assert "sepia" in graded.nodes
    graded.press(Key.Key_Z, CONTROL)
    assert np.array_equal(graded.settle(), start)


def test_a_camera_an_animation_and_an_adapter_are_chosen(open_editor, tmp_path):
    model = Model().square(surface([1, 0, 0]), name="Lid", scale=[0.3] * 3).head_on()
    path = model.write(tmp_path / "a.gltf")
    gltf = json.loads(path.read_text())
    gltf["cameras"].append(gltf["cameras"][0])
    gltf["nodes"].append({"name": "Away & back", "camera": 1, "translation": [50, 0, 3]})
    gltf["scenes"][0]["nodes"].append(len(gltf["nodes"]) - 1)
    gltf["animations"] = [{"name": "Wave", "channels": [], "samplers": []}]
    path.write_text(json.dumps(gltf))
    editor = open_editor(frame(path, cascades__size=256), picture=SMALL)
    editor.preview.show(size=(64, 36))
    first = editor.settle()
    editor.command("camera away &")
    editor.command("animation wave")
    other = editor.settle()
    assert (editor.nodes["camera"].node.name, editor.nodes["scene"].node.animation) == ("Away & back", "Wave")
    assert difference(first, other)[18, 32].max() > 30
    pid = editor.preview.link.pid
    editor.command(f"adapter {editor.preview.adapter.name}")
    assert np.array_equal(editor.settle(), other)
    assert editor.preview.link.pid != pid
    with pytest.raises(frameloom.PresetError, match="Away & back"):
        frameloom.render("standard", scene=path, set={"camera.name": "Away"}, size=(8, 8))


def test_a_still_is_exported_and_a_cancelled_clip_leaves_nothing(graded, tmp_path):
    (tmp_path / "out").mkdir()
    graded.press(Key.Key_E, CONTROL)
    dialog = QApplication.activeModalWidget()
    graded.fill(dialog.fields["Size"], "huge")
    assert "1920x1080" in dialog.refusal.text()
    with answering(tmp_path / "still.png"):
        graded.fill(dialog.fields["Size"], "64x36")
    graded.wait_for_job()
    assert np.array_equal(Image.open(tmp_path / "still.png"), graded.preview.pixels)

    graded.activate()
    graded.press(Key.Key_E, CONTROL | SHIFT)
    with answering(tmp_path / "out" / "long.mp4"):
        graded.fill(QApplication.activeModalWidget().fields["To, s"], "100000")
    graded.qtbot.waitUntil(lambda: graded.window.jobs.bar.value() > 1, timeout=60_000)
    QTest.mouseClick(graded.window.jobs.cancel_button, LEFT)
    graded.qtbot.waitUntil(lambda: not list((tmp_path / "out").iterdir()), timeout=20_000)


def test_the_history_measures_pauses_zooms_and_tells(graded):
    panel, log = graded.window.timings, graded.preview.stopwatch.log
    graded.press(Key.Key_M, CONTROL | SHIFT)
    graded.qtbot.waitUntil(lambda: len(log) > 40, timeout=60_000)
    assert graded.preview.found("thumbnails") is None
    graded.press(Key.Key_P, SHIFT)
    count, picture = len(log), graded.preview.pixels
    graded.qtbot.waitUntil(lambda: graded.preview.pixels is not picture)
    graded.press(Key.Key_M, CONTROL | SHIFT)
    graded.settle()
    assert len(log) == count
    assert "bw" in graded.preview.found("thumbnails")

    history, view = panel.history, panel.history.getViewBox()
    at = history.mapFromScene(view.mapViewToScene(QPointF(count - 5, log[-5].passes[0].ms / 2)))
    move(history.viewport(), at)
    assert panel.readout.text().startswith(f"Frame {log[-5].frame}:")
    assert panel.strip.frame is log[-5]
    span = np.ptp(history.viewRange()[0])
    scroll(history.viewport(), at, angle=(0, 360))
    panel.refresh()
    assert np.ptp(history.viewRange()[0]) < 0.7 * span


def test_timings_are_exported_as_plain_text_and_an_earlier_run_is_compared(graded, tmp_path, plate):
    graded.session.apply(edits.renamed(graded.session.scope, "exposure", "=1+1")[0])
    graded.settle()
    panel = graded.window.timings
    graded.session.select(["bw"])
    assert [item.text(0) for item in panel.table.selectedItems()] == ["=1+1 + bw + output"]
    with answering(tmp_path / "a.csv", tmp_path / "a.json"):
        graded.command("export csv")
        graded.command("export json")
    assert list(csv.reader((tmp_path / "a.csv").open()))[1][:2] == ["'=1+1 + bw + output", "'=1+1 bw output"]
    assert main(["bench", "bw", "--plate", str(plate), "--frames", "1", "--json", str(tmp_path / "b.json")]) == 0
    summary = json.loads((tmp_path / "a.json").read_text())
    assert summary.keys() == json.loads((tmp_path / "b.json").read_text()).keys()

    summary["at_full_speed"]["passes"][0]["p50"] += 500
    (tmp_path / "a.json").write_text(json.dumps(summary), encoding="utf-8-sig")
    (tmp_path / "b.json").write_text('{"passes": 3}')
    with answering(tmp_path / "b.json", "Ok", tmp_path / "a.json") as said:
        graded.command("compare earlier run")
        graded.command("compare earlier run")
    assert "not a JSON summary" in said[0]
    assert panel.table.rows[0].cells[-1] == "−500"


def test_scopes_follow_a_playing_picture_around_a_loop(graded):
    graded.session.apply(graded.session.document.with_values("exposure", keyframes={"stops": [[0, -3], [0.5, 2]]}))
    graded.window.viewport.transport.timeline.span = 0.5
    graded.press(Key.Key_L, CONTROL)
    graded.press(Key.Key_Space)
    graded.command("show scopes")
    seen = set()

    def has_seen_many():
        scopes = graded.window.scopes.scopes
        seen.update([scopes.histogram.tobytes()] if scopes else [])
        return len(seen) > 8

    graded.qtbot.waitUntil(has_seen_many, timeout=60_000)
    assert graded.session.time < 0.5


def test_timing_an_edit_to_the_finish_keeps_the_traces_samples(open_editor, small_scene):
    editor = open_editor(with_reference(frame(small_scene), 16)[0], picture=SMALL)
    editor.preview.show(size=(32, 18))
    editor.settle()
    log, count = editor.preview.stopwatch.log, len(editor.preview.stopwatch.log)
    editor.preview.stopwatch._is_cpu = False  # a GPU times more, and more often
    editor.session.apply(editor.session.document.with_values("exposure", stops=1))
    editor.settle()
    assert {step.name for frame in list(log)[count:] for step in frame.passes} == {
        "exposure + tone + vignette + output"
    }
    assert len(log) > count + 30


def test_a_slow_gpu_is_named_and_both_times_are_shown(graded):
    panel, log = graded.window.timings, graded.preview.stopwatch.log
    graded.window.show_panel("Timings")
    graded.settle()
    assert panel.table.isColumnHidden(4)
    log.note_edit()
    passes = (replace(log[-1].passes[0], start_ms=0, ms=9),)
    log.add(log.workload, replace(log[-1], gpu_ms=9, passes=passes, slowdown=3))
    panel.refresh()
    assert not panel.table.isColumnHidden(4)
    assert (panel.table.rows[0].cells[1], panel.table.rows[0].cells[4]) == ("3.00", "9.00")
    assert "3.0 times as long as at full speed" in panel.caption.text()
    assert panel.node_times["bw"].ms == 3
