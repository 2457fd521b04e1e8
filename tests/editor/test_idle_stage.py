"""A plate hides the scene stage from the canvas, and leaves it in the document."""

from dataclasses import replace

import pytest
from PIL import Image

from frameloom.editor.layout.arrange import arranged
from frameloom.editor.layout.scope import Scope
from frameloom.editor.session import edits, groups
from frameloom.editor.session.library import tried_on
from frameloom.editor.session.session import Session
from frameloom.editor.session.splicing import inserted, with_scene_edit
from frameloom.errors import FrameloomError
from frameloom.graph.document.validate import find_faults
from frameloom.graph.formats import presets
from frameloom.graph.formats.frames import frame_ids
from frameloom.graph.nodes.ports import Socket
from frameloom.paths import WHOLE_FRAMES
from support.layouts import piled

FINISH = ["input", "exposure", "tone", "vignette", "output"]


@pytest.fixture
def plate(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "plate.png")
    return tmp_path / "plate.png"


def opened(plate, name="standard"):
    session = Session()
    session.adopt(presets.load(name), None)
    session.apply(presets.with_plate(session.document, plate))
    return session


@pytest.fixture
def session(plate):
    return opened(plate)


def stage_of(document):
    """The scene stage's entries, and its wires into the input node."""
    return {name: document.nodes[name] for name in frame_ids(document)}, document.nodes["input"].inputs


def edit(session, change):
    session.apply(session.scope.written(change(session.scope.view)))


def with_sepia(scope):
    document, node_id = edits.added(scope, "sepia", (1300, 300))
    scope = scope.at(document, scope.group_id)
    return scope.written(inserted(scope.view, node_id, Socket("exposure", "color")))


@pytest.mark.parametrize("name", [*WHOLE_FRAMES, "vhs"])
def test_only_the_finish_is_shown_and_it_stays_where_it_was(plate, name):
    session = opened(plate, name)
    view, whole = session.scope.view, Scope(session.document).view
    assert view.nodes.keys() == set(session.scope.members) == whole.nodes.keys() - frame_ids(session.document)
    assert view.nodes["input"].inputs == {}
    assert view.positions.items() <= whole.positions.items()
    session.undo()
    assert session.scope.view.nodes.keys() == whole.nodes.keys()


EDITS = {
    "add": with_sepia,
    "move": lambda scope: scope.written(scope.view.with_positions({"input": (900, 400)}), dragged=True),
    "cut": lambda scope: scope.written(scope.view.without_wire(Socket("exposure", "color"))),
    "wire": lambda scope: scope.written(scope.view.with_wire(Socket("input", "color"), Socket("output", "color"))),
    "delete": lambda scope: scope.written(edits.deleted(scope.view, FINISH[1:4])),
    "dissolve": lambda scope: scope.written(edits.dissolved(scope.view, FINISH[1:4])),
    "arrange": lambda scope: scope.written(arranged(scope.view, scope.members)),
    "duplicate": lambda scope: edits.duplicated(scope, scope.members)[0],
    "rename": lambda scope: edits.renamed(scope, "tone", "curve")[0],
    "group": lambda scope: groups.grouped(scope, FINISH[:3])[0],
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_keeps_the_stage_its_wires_and_its_place(session, name):
    before, hidden = session.document, session.scope.hidden
    session.apply(EDITS[name](session.scope))
    after = session.document
    assert after != before
    assert (stage_of(after), session.scope.hidden) == (stage_of(before), hidden)
    assert {name: after.positions[name] for name in hidden} == {name: before.positions[name] for name in hidden}
    session.undo()
    assert session.document == before


@pytest.mark.parametrize("name", ["standard", "studio"])
def test_a_photograph_that_is_opened_shows_no_scene_node(plate, name):
    session = Session()
    session.adopt(presets.load(name), None)
    session.show_file(plate)
    assert list(session.scope.view.nodes) == ["input", "exposure", "tone", "output"]


def test_clearing_the_plate_or_opening_a_model_brings_the_stage_back(session, small_scene):
    session.apply(with_sepia(session.scope))
    session.apply(session.document.with_values("input", plate=""))
    assert {"world", "sepia"} <= session.scope.view.nodes.keys()
    assert (piled(session.scope.view), list(find_faults(session.document))) == ([], [])
    session.undo()
    assert "world" not in session.scope.view.nodes
    session.show_file(small_scene)
    assert session.scope.hidden == set()


def test_the_input_node_takes_no_wire(session):
    session.apply(edits.added(session.scope, "image", (0, 0))[0])
    wire, before = (Socket("image", "color"), Socket("input", "color")), stage_of(session.document)
    assert "plate" in session.scope.why_refused(session.scope.view, *wire)
    edit(session, lambda view: view.with_wire(*wire))
    assert stage_of(session.document) == before


def test_a_scene_node_that_is_added_is_shown(session):
    session.apply(edits.added(session.scope, "camera", (0, 0))[0])
    assert session.scope.members == [*FINISH, "camera_2"]


def test_what_still_feeds_the_finish_is_shown_and_the_rest_of_its_group_is_not(session):
    wired = session.document.with_node("blur", "motion_blur")
    session.apply(wired.with_wire(Socket("motion", "velocity"), Socket("blur", "velocity")))
    assert set(session.scope.members) == {*FINISH, "blur", "world"}
    session.enter("geometry")
    assert set(session.scope.members) == {"culling", "visibility", "motion"}
    before = session.document.nodes
    edit(session, lambda view: view.without_wire(Socket("visibility", "culling")))
    assert [name for name in before if session.document.nodes[name].inputs != before[name].inputs] == ["visibility"]
    hidden = session.scope.hidden
    session.enter(None)
    edit(session, lambda view: edits.deleted(view, ["world"]))
    assert "lights" in hidden <= session.document.nodes.keys()


def test_deleting_a_shown_edit_of_the_scene_rejoins_the_hidden_nodes(session):
    start = session.document
    ungrouped = groups.ungrouped(session.scope, "world")[0]
    lit, light = with_scene_edit(ungrouped, "light")
    session.apply(lit.with_node("point", "reroute").with_wire(Socket(light, "scene"), Socket("point", "in")))
    edit(session, lambda view: edits.deleted(view, [light]))
    assert session.document.nodes["cascades"].inputs == start.nodes["cascades"].inputs


def test_a_group_around_the_input_node_keeps_its_hidden_wires(session):
    before = stage_of(session.document)
    session.apply(groups.grouped(session.scope, FINISH[:3])[0])
    assert session.scope.view.nodes["group"].inputs == {}
    edit(session, lambda view: edits.dissolved(view, ["vignette"]))
    session.enter("group")
    assert session.scope.view.nodes["input"].inputs == {}
    session.apply(with_sepia(session.scope))
    assert stage_of(session.document) == before
    session.enter(None)
    session.apply(groups.ungrouped(session.scope, "group")[0])
    assert stage_of(session.document) == before
    assert piled(Scope(session.document).view) == []


def test_a_hidden_group_is_left_and_cannot_be_entered(session, plate):
    session.undo()
    session.select(["motion"])
    session.redo()
    assert (session.scope.group_id, session.selection) == (None, ())
    session.enter("world")
    session.select(["motion"])
    assert session.scope.group_id is None


def test_a_backdrop_of_only_hidden_nodes_is_hidden_and_kept(session):
    backdrops = {"3D": (-20, -120, 1100, 500), "Look": (1090, -30, 800, 300)}
    session.apply(replace(session.document, backdrops=backdrops))
    assert list(session.scope.view.backdrops) == ["Look"]
    session.apply(with_sepia(session.scope))
    assert session.document.backdrops["3D"] == backdrops["3D"]
    assert session.document.backdrops["Look"][2] > 800
    with pytest.raises(FrameloomError, match="taken"):
        edit(session, lambda view: edits.relabelled(view, "Look", "3D"))


def test_another_finish_goes_on_the_hidden_stage(session):
    before, hidden = stage_of(session.document), session.scope.hidden
    session.apply(tried_on(session.document, presets.load("crt")))
    assert (stage_of(session.document), session.scope.hidden) == (before, hidden)
    assert piled(Scope(session.document).view) == []


@pytest.mark.parametrize("name", ["standard", "vignette"])
def test_an_edited_graph_is_saved_in_its_own_form_and_reopens_alike(plate, tmp_path, name):
    session = opened(plate, name)
    edit(session, lambda view: edits.dissolved(view, ["vignette"]).with_positions({"output": (2000, 50)}))
    before = session.scope
    assert session.save(tmp_path / "a.toml") is None
    session.open(tmp_path / "a.toml")
    assert (session.scope.hidden, session.scope.view.positions) == (before.hidden, before.view.positions)
    assert session.document.nodes["input"].inputs == before.document.nodes["input"].inputs != {}
