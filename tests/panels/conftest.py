import sys

import pytest

from frameloom.editor.session import edits
from frameloom.panels import style
from support.editor import SMALL, Editor
from support.graphs import frame


@pytest.fixture
def display_scale():
    """The scale of the screen on which editors open. A test parametrises it to try others."""
    return 1


@pytest.fixture
def open_editor(qtbot, qapp, tmp_path, monkeypatch, display_scale):
    if sys.platform == "linux":  # tests/cli spawns a render process, and test_baking.py a job, as users' editors do
        from support import forking, render_hosts

        monkeypatch.setattr("frameloom.editor.preview.link.multiprocessing", render_hosts)
        monkeypatch.setattr("frameloom.editor.preview.background_job.multiprocessing", forking)
    style.apply(qapp)
    editors, screens = [], [screen for screen in qapp.screens() if screen.devicePixelRatio() == display_scale]
    if not screens and qapp.platformName() != "offscreen":
        pytest.skip(f"no screen has a scale of {display_scale}")

    def open_editor(document, path=None, **options):
        editors.append(Editor(qtbot, tmp_path / "home", document, path, screen=screens[0], **options))
        return editors[-1]

    yield open_editor
    for editor in editors:
        editor.close()


@pytest.fixture
def editor(open_editor):
    """On the standard frame, with no render process."""
    editor = open_editor(frame(), rendering=False)
    editor.window.resize(1500, 900)
    editor.qtbot.wait(20)
    return editor


@pytest.fixture
def live(open_editor, small_scene):
    """With a picture, of a frame without the passes that take longest to compile and settle."""
    editor = open_editor(edits.dissolved(frame(small_scene), ["taa", "ssr", "occlusion", "cascades"]), picture=SMALL)
    editor.settle()
    return editor


@pytest.fixture
def standard(open_editor, small_scene):
    """With a picture of the whole standard frame."""
    editor = open_editor(frame(small_scene, cascades__size=256), picture=SMALL)
    editor.settle()
    return editor
