from itertools import combinations, pairwise

import pytest

import frameloom
from frameloom.editor.layout.placement import WIDTH, shapes_of
from frameloom.editor.layout.scope import Scope
from frameloom.editor.session import edits
from frameloom.editor.session.splicing import following, inserted, with_scene_edit
from frameloom.errors import FrameloomError
from frameloom.graph.document.grouping import with_ports_declared
from frameloom.graph.document.techniques import with_technique_wired
from frameloom.graph.document.validate import find_faults
from frameloom.graph.formats import presets, saving
from frameloom.graph.nodes.ports import Socket
from support.graphs import flat, frame, plan_of
from support.layouts import levels_of


def wiring(document):
    return {node_id: entry.inputs for node_id, entry in document.nodes.items() if entry.inputs}


def with_added(document, type_name, before):
    """Adds a node after another, at that one's level or at the top."""
    scope, node_id = with_loose(document, type_name, document.parents.get(before))
    view = following(scope.view, node_id, before)
    return view and scope.written(view)


def with_loose(document, type_name, level=None):
    document, node_id = edits.added(Scope(document, level), type_name, (0, 0))
    return Scope(document, level), node_id


def dropped(document, type_name, sink):
    scope, node_id = with_loose(document, type_name)
    return scope.written(inserted(scope.view, node_id, sink))


def test_adding_each_effect_after_its_neighbour_gives_the_showcase():
    document = frame()
    rows = "scene wind roll liquid detail age", "detail detail", "glass haze"
    for row in (*rows, "taa petals motes steam label", "vignette text"):
        for before, type_name in pairwise(row.split()):
            document = with_added(document, type_name, before)
    renamed = with_technique_wired(with_loose(document, "caustics")[0].document, "caustics").renamed(
        {"text": "timecode", "detail": "plaster", "detail_2": "glaze"}
    )
    assert wiring(renamed) == wiring(presets.load("showcase"))
    for view in levels_of(document):
        at = view.positions
        assert all(
            at[wire.node][0] + WIDTH < at[node][0] for node, wires in wiring(view).items() for wire in wires.values()
        )


def test_dropped_on_one_wire_of_the_scene_a_node_is_in_all_of_them():
    document = dropped(flat(frame()), "wind", Socket("motion", "scene"))
    assert wiring(document) == wiring(with_added(frame(), "wind", "scene"))


def test_dropped_on_one_wire_of_a_picture_it_leaves_the_others():
    document = frame().with_node("mix", "mix").with_wire(Socket("tone", "color"), Socket("mix", "color"))
    document = dropped(document, "grain", Socket("mix", "color"))
    assert (document.nodes["mix"].inputs["color"].node, document.nodes["vignette"].inputs["color"].node) == (
        "grain",
        "tone",
    )


def test_a_node_that_does_not_fit_stays_loose():
    assert with_added(frame(), "wind", "tone") is None


@pytest.mark.parametrize("type_name", ["haze", "motes", "petals"])
def test_what_fills_the_air_fills_the_room_at_first(type_name):
    document = with_added(frame(), type_name, "taa")
    assert find_faults(document) == []
    assert (
        plan_of(document).hints.reports[type_name]
        == plan_of(document.with_values(type_name, within="room")).hints.reports[type_name]
    )


def test_ids_from_another_scene_are_warned_of():
    swaying = with_added(frame(), "wind", "scene")
    assert not plan_of(swaying).hints.warnings
    (warning,) = plan_of(swaying.with_wire(Socket("scene", "scene"), Socket("materials", "scene"))).hints.warnings
    assert warning.startswith("materials: its ids were drawn from another scene")


def scene_readers(document):
    return {name: entry.inputs["scene"].node for name, entry in document.nodes.items() if "scene" in entry.inputs}


@pytest.mark.parametrize("name", ["standard", "minimal", "showcase", "sepia"])
def test_scene_edits_join_the_end_of_the_chain_for_every_reader_and_leave_it_whole(name, tmp_path):
    before = presets.load(name)
    last = scene_readers(before)["camera"]
    document, first = with_scene_edit(before, "wind", "gale", strength=2)
    document, second = with_scene_edit(document, "wind", "gale")
    readers = {node: second if source == last else source for node, source in scene_readers(before).items()}
    assert scene_readers(document) == readers | {first: last, second: first}
    assert document.parents.get(second) == document.parents.get(last)
    scope = Scope(document, document.parents.get(second))
    at, shapes = scope.view.positions, shapes_of(scope.view)
    assert at[last][0] + WIDTH < at[first][0] < at[second][0] - WIDTH < at["camera"][0] - 2 * WIDTH
    for upper, lower in (sorted(pair, key=lambda n: at[n][1]) for pair in combinations(at, 2)):
        assert abs(at[upper][0] - at[lower][0]) >= WIDTH or at[upper][1] + shapes[upper].height <= at[lower][1]
    saving.save(document, tmp_path / "saved.toml")
    saved = presets.load(tmp_path / "saved.toml")
    assert wiring(saved) == wiring(document)
    assert saved.nodes[first].node.strength == 2
    assert wiring(scope.written(edits.deleted(scope.view, [first, second]))) == wiring(before)


def test_a_scene_edit_takes_over_a_declared_port_and_follows_reroute_points():
    document = with_ports_declared(frame(), ["world"])
    edited, node_id = with_scene_edit(document, "wind")
    assert edited.groups["world"].outputs == {**document.groups["world"].outputs, "scene": Socket(node_id, "scene")}
    bent = flat(edited).with_node("bend", "reroute").with_wire(Socket("scene", "scene"), Socket("bend", "in"))
    edited, last = with_scene_edit(bent.with_wire(Socket("bend", "out"), Socket(node_id, "scene")), "age")
    assert scene_readers(edited)[last] == node_id


def test_a_scene_edit_is_refused_without_a_scene_of_the_presets_own():
    with pytest.raises(FrameloomError, match="draws no scene"):
        with_scene_edit(frameloom.Preset(), "wind")
    with pytest.raises(FrameloomError, match="Make it local"):
        with_scene_edit(frameloom.Preset().add("all", "group", source="minimal"), "wind")
