"""Baking and comparing from the window."""

import multiprocessing

import numpy as np
import pytest
from qtpy.QtTest import QTest

from support.editor import LEFT, SMALL
from support.graphs import frame
from support.models import Model
from support.rooms import ROUGH_BAKE, add_box, matt


@pytest.fixture
def editor(open_editor, tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("frameloom.panels.background_jobs._COMPARISON_ON_CPU", ((64, 40), 16))
    scene = add_box(Model(), (-1, 0, -1), (1, 2, 4), matt(0.5, (100,) * 3), inward=True).write(tmp_path / "a.gltf")
    editor = open_editor(frame(scene, camera__view="free", camera__ev100=8, **ROUGH_BAKE), picture=SMALL)
    editor.session.select(["probes"])
    return editor


def test_a_bake_is_cancelled_and_then_made_and_judged_while_the_editor_carries_on(editor, qtbot, tmp_path):
    inspector, jobs = editor.window.inspector, editor.window.jobs
    unbaked = editor.settle()
    passes_before = editor.preview.stopwatch.log.by_pass().keys()
    assert "missing" in inspector.state.text()
    QTest.mouseClick(inspector.buttons["bake"], LEFT)
    assert jobs.isVisible()
    QTest.mouseClick(jobs.cancel_button, LEFT)
    assert not jobs.isVisible()
    assert not list(tmp_path.glob("cache/bakes/*"))

    QTest.mouseClick(inspector.buttons["bake"], LEFT)
    editor.session.apply(editor.session.document.with_values("probes", bias=0.25))
    qtbot.waitUntil(lambda: jobs.job is None, timeout=120_000)
    assert not np.array_equal(editor.settle(), unbaked)
    assert "current" in inspector.state.text()
    times = editor.preview.stopwatch.log.by_pass()
    assert times.keys() > passes_before
    assert [name for name in times if times[name]["p50"] is None] == []

    jobs.compare()
    qtbot.waitUntil(lambda: jobs.job is None, timeout=180_000)
    assert jobs.view.isVisible()
    assert jobs.view.parts.topLevelItemCount() == 5
    assert "By cell" in jobs.view.summary.text()


def test_a_bake_that_fails_says_why(open_editor, small_scene, qtbot, monkeypatch):
    monkeypatch.setattr("frameloom.editor.preview.background_job.multiprocessing", multiprocessing)  # spawned
    editor = open_editor(frame(small_scene, probes__spacing=0.001), rendering=False)
    editor.window.jobs.bake()
    qtbot.waitUntil(lambda: editor.window.jobs.job is None, timeout=120_000)
    assert "over the limit" in editor.window.statusBar().currentMessage()
