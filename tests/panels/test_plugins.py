"""Editing plug-ins while the editor runs."""

import numpy as np
import pytest
from PIL import Image

from frameloom.editor.preview.background_job import BackgroundJob
from frameloom.editor.session.library import render_thumbnails
from frameloom.graph.formats import presets
from support.graphs import chain_text, decode, encode
from support.plugins import pixel_class, pixel_function

GREY = 100
LIGHT = decode(GREY)


@pytest.fixture
def preset(tmp_path, monkeypatch):
    """The path of a finish of the node `look`, on a grey plate."""
    monkeypatch.setattr("frameloom.editor.preview.plugin_watcher.POLL_SECONDS", 0)
    monkeypatch.setattr("frameloom.editor.preview.preview._IDLE_TICK_MS", 10)
    Image.new("RGB", (64, 36), (GREY,) * 3).save(tmp_path / "grey.png")
    path = tmp_path / "a.toml"
    path.write_text(chain_text("look").replace('type = "input"', 'type = "input"\nplate = "grey.png"'))
    return path


def shows(editor, light):
    pixels = editor.preview.pixels
    return pixels is not None and not editor.preview.faults and np.abs(pixels[..., :3] - encode(light)).max() < 1


def wait_for(editor, condition):
    editor.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


def test_edits_of_wgsl_and_python_show_and_broken_ones_keep_the_picture(open_editor, plugins, preset):
    python, wgsl = plugins.add("look"), plugins.path / "look.wgsl"
    plugins.load()
    editor = open_editor(presets.load(preset), preset)
    session, preview, remarks = editor.session, editor.preview, editor.window.remarks
    session.select(["look"])
    wait_for(editor, lambda: shows(editor, 1 - LIGHT))
    pid, good = preview.link.pid, editor.settle()

    plugins.write("look.wgsl", pixel_function("look", "colour"))
    wait_for(editor, lambda: f"nodes.look: {wgsl}, line 2: unknown name" in remarks.text())
    session.apply(session.document.with_values("look", amount=0.5))
    assert (editor.settle() is good, len(preview.faults)) == (True, 1)
    plugins.write("look.wgsl", "#import gain\n" + pixel_function("look", "GAIN * color * params.amount"))
    wait_for(editor, lambda: "gain.wgsl is missing" in str(preview.faults))
    plugins.write("gain.wgsl", "const GAIN = 1.0;")
    wait_for(editor, lambda: shows(editor, LIGHT / 2))
    editor.settle()
    timed = preview.stopwatch.log.count
    plugins.write("gain.wgsl", "const GAIN = 2.0 / 2.0;")
    wait_for(editor, lambda: preview.stopwatch.log.count >= timed + 2)  # new code is timed afresh

    plugins.write("look.py", pixel_class("look", "def ("))
    wait_for(editor, lambda: f"keeps its last good version: {python}, line 5: SyntaxError" in remarks.text())
    editor.settle()
    assert shows(editor, LIGHT / 2)
    plugins.write("look.py", pixel_class("look", "def uniforms(self, frame): return 1 / 0"))
    wait_for(editor, lambda: f"{python}, line 5: ZeroDivisionError" in remarks.text())
    plugins.write("look.py", pixel_class("look", "def prepare(self, passes): passes.warn([]); return ()"))
    wait_for(editor, lambda: "unhashable type: 'list'. A plug-in may be at fault: look." in remarks.text())

    more = "lift = param(0.25, range=(0, 1), doc='Added.')\ndepth = Input(DEPTH, optional=True)"
    plugins.add("look", more, result="color * params.amount + params.lift")
    wait_for(editor, lambda: shows(editor, LIGHT / 2 + 0.25))
    assert list(editor.window.inspector.fields) == ["amount", "lift"]
    assert "depth" in editor.canvas.diagram.nodes["look"].look.shape.inputs
    session.undo()
    assert (session.modified, session.can_undo, editor.nodes["look"].node.lift) == (False, False, 0.25)
    assert (preview.link.pid, remarks.text()) == (pid, "")


def test_a_new_file_mends_an_open_preset_and_joins_the_search(open_editor, plugins, preset):
    text = preset.read_text().replace('type = "look"', 'type = "look"\ntable = "luts/a.csv"')
    preset.write_text(text)
    editor = open_editor(presets.open_preset(preset), preset)
    wait_for(editor, lambda: editor.preview.faults)
    assert "A plug-in may provide it" in editor.window.remarks.text()
    plugins.add("look", "table = file(suffixes=('.csv',), doc='A table.')")
    wait_for(editor, lambda: shows(editor, 1 - LIGHT))
    assert editor.nodes["look"].node.table == str(preset.parent / "luts" / "a.csv")
    assert not editor.session.modified
    editor.session.save(preset)
    assert preset.read_text() == text
    editor.add("look")
    assert [entry.type for entry in editor.nodes.values()].count("look") == 2

    job = BackgroundJob(render_thumbnails, presets.load(preset), None, [preset])
    wait_for(editor, lambda: job.poll() or not job.running)
    assert (job.failure, job.results[0].fault) == ("", "")
