"""The Fit panel, and the Compare panel's FLIP error."""

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import Qt
from qtpy.QtTest import QTest

from frameloom.gpu.device import open_device
from frameloom.graph.document.model import Budget
from frameloom.graph.formats import presets
from frameloom.profiling.budgets import Limit
from frameloom.profiling.fitting import fitter
from frameloom.profiling.fitting.options import Change
from frameloom.profiling.fitting.outcome import Outcome, Point
from support.editor import CONTROL, LEFT, NONE, SHIFT, move
from support.graphs import chain, changed

flip_evaluator = pytest.importorskip("flip_evaluator")

SMALLER, NO_SSR = Change("cascades", "size", 2048, 1024), Change("ssr", "bypass", False, True)
POINTS = Point((), 10, 0, True), Point((SMALLER,), 9, 0.01, False), Point((NO_SSR,), 8, 0.03, False)
BOTH = Point((SMALLER, NO_SSR), 7, 0.04, True)


@pytest.fixture
def graded(open_editor, tmp_path, photo):
    Image.fromarray(np.tile(photo[..., :3], (3, 2, 1))).save(tmp_path / "plate.png")
    editor = open_editor(presets.with_plate(chain("exposure"), tmp_path / "plate.png"))
    editor.window.resize(1300, 800)
    editor.settle()
    return editor


@pytest.fixture
def fitted(editor, monkeypatch):
    """The standard frame, after a fit to 7.5 ms with a made-up outcome. `started` lists each fit's document."""
    editor.started = []

    def fit(document, budget_ms, size, on_done, on_stopped, is_share):
        editor.started.append(document)
        limits = (Limit("", budget_ms, BOTH.ms, None, ""),)
        on_done(Outcome(document, Budget(size, budget_ms), size, "", 10, BOTH, (*POINTS, BOTH), limits))
        return True

    monkeypatch.setattr(editor.window.jobs, "fit", fit)
    editor.command("fit to budget")
    editor.fill(editor.window.fit.budget, "7.5")
    editor.qtbot.wait(20)
    return editor


def click(editor, point):
    plot = editor.window.fit.plot
    QTest.mouseClick(plot.viewport(), LEFT, NONE, plot.place_of(point))


def values_in(editor):
    return editor.nodes["cascades"].node.size, editor.nodes["ssr"].bypass


def test_the_result_and_each_clicked_point_are_one_undo_step(fitted):
    panel = fitted.window.fit
    assert (values_in(fitted), fitted.session.document.budget.frame_ms) == ((1024, True), 7.5)
    move(panel.plot.viewport(), panel.plot.place_of(POINTS[1]))
    assert [row.cells for row in panel.changes.rows] == [["cascades.size 2048 → 1024", "1.00", "0.0100"]]
    click(fitted, POINTS[2])
    assert values_in(fitted) == (2048, True)
    fitted.press(Qt.Key.Key_Z, CONTROL)
    assert values_in(fitted) == (1024, True)
    fitted.session.undo()
    assert (fitted.session.document, fitted.session.can_undo) == (fitted.started[0], False)


def test_later_edits_are_kept_and_another_fit_starts_from_the_former_values(fitted):
    fitted.session.apply(changed(fitted.session.document, vignette__strength=0.9))
    fitted.fill(fitted.window.fit.budget, "9")
    assert fitted.started[1].nodes == changed(fitted.started[0], vignette__strength=0.9).nodes
    fitted.session.apply(changed(fitted.session.document, cascades__size=300))
    click(fitted, POINTS[1])
    assert values_in(fitted) == (300, True)
    assert "cascades.size has been edited" in fitted.window.fit.report.toPlainText()


def test_the_button_refuses_bad_input_and_fits_in_the_background(graded):
    panel = graded.window.fit
    graded.command("fit to budget")
    for text, cause in (("", "Type a budget"), ("-1", "range")):
        graded.fill(panel.budget, text)
        assert (graded.window.jobs.job, cause in panel.report.toPlainText()) == (None, True)
    graded.fill(panel.budget, "0.001")
    graded.wait_for_job()
    assert "No option reduces" in panel.report.toPlainText()
    assert graded.session.document.budget == Budget((128, 108), 0.001)


def test_a_budget_can_be_a_share_of_the_time_that_the_frame_takes(editor, monkeypatch):
    def run_here(name, on_done, work, *args, document):
        on_done(work(document, open_device(None), *args))

    monkeypatch.setattr(editor.window.jobs, "_start", run_here)
    monkeypatch.setattr(fitter, "measure_limits", lambda *args: [Limit("", args[3].frame_ms, 8.0, None, "")])
    editor.command("fit to budget")
    editor.fill(editor.window.fit.budget, "150 %")
    assert editor.session.document.budget.frame_ms == 12


def test_a_long_job_says_how_much_longer_it_will_take(editor, monkeypatch):
    def left_at(seconds, activity, done):
        monkeypatch.setattr("frameloom.panels.background_jobs.monotonic", lambda: seconds)
        return editor.window.jobs._time_left(activity, done, 23)

    steps = (100, "Trying", 1), (160, "Trying", 3), (175, "Trying", 3), (180, "Verifying", 3)
    assert [left_at(*step) for step in steps] == ["", ", about 10 min left", ", about 10 min left", ""]


def test_a_comparison_shows_flip_and_its_map(graded):
    meter = graded.window.compare.flip
    graded.press(Qt.Key.Key_P, CONTROL)
    graded.session.apply(changed(graded.session.document, exposure__stops=-1))
    graded.settle()
    graded.qtbot.waitUntil(lambda: bool(meter.mean), timeout=60_000)
    b, a = (np.ascontiguousarray(each[..., :3] / 255, np.float32) for each in graded.preview.pictures)
    colors, mean, _ = flip_evaluator.evaluate(a, b, "LDR")
    assert meter.mean == pytest.approx(mean, rel=1e-4)

    graded.press(Qt.Key.Key_F9, CONTROL)
    graded.qtbot.waitUntil(lambda: len(graded.picture.images) == 1, timeout=60_000)
    shown = np.array(graded.picture.images[0].constBits()).reshape(108, 128, 4)
    assert np.abs(shown[..., :3] - 255 * colors).max() < 5
    graded.press(Qt.Key.Key_X, CONTROL | SHIFT)
    pixels = graded.settle()
    assert np.array_equal(np.array(graded.picture.images[0].constBits()).reshape(pixels.shape), pixels)
