"""What the viewport says during a slow load."""

from frameloom.editor.preview.link import Drawn
from frameloom.editor.preview.loading import Loading, LoadWatcher
from frameloom.editor.render_process.messages import Progress, Request
from frameloom.progress import begin, counted, listening
from support.graphs import frame


def test_a_prompt_listener_hears_of_every_activity_but_not_of_every_step():
    heard = []
    with listening(lambda *report: heard.append(report), 1000, promptly=True):
        list(counted("Reading", "abc", 3))
        begin("Packing")
    assert heard == [("Reading", 0, 3), ("Packing", 0, 1)]


def test_a_slow_load_names_its_scene_and_a_quick_one_shows_nothing():
    room, town = (Request(frame(scene), 0, (64, 36)) for scene in ("room", "town"))
    watcher = LoadWatcher(0)
    assert watcher.shown([], 1) == Loading("Starting the renderer", 0, 1, "", False, 1)
    watcher.note(Drawn(room, None, []), 2)
    assert watcher.shown([room], 9) is None  # a slow frame is no load

    watcher.note(Progress("Building the town", 0, 6), 10)
    assert watcher.shown([town], 10.1) is None
    watcher.note(Progress("Packing", 1, 4), 10.2)
    assert watcher.shown([town], 10.5) == Loading("Packing", 1, 4, "town", True, 0.5)
    watcher.note(Drawn(town, None, []), 11)

    watcher.note(Progress("Compiling", 0, 9), 20)
    assert watcher.shown([town], 20.5) is None
    assert watcher.shown([town], 22) == Loading("Compiling", 0, 9, "", True, 2)
