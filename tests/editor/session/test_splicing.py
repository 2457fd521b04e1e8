from itertools import pairwise

import pytest

from frameloom.editor.layout.placement import WIDTH
from frameloom.editor.layout.scope import Scope
from frameloom.editor.session import edits
from frameloom.editor.session.splicing import following, inserted
from frameloom.graph.document.validate import find_faults
from frameloom.graph.formats import presets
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
    for row in ("scene wind roll liquid age", "glass haze", "taa petals motes steam label", "vignette text"):
        for before, type_name in pairwise(row.split()):
            document = with_added(document, type_name, before)
    assert wiring(document.renamed({"text": "timecode"})) == wiring(presets.load("showcase"))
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
