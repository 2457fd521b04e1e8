import random

import pytest

import frameloom
from frameloom.editor.layout.placement import WIDTH, positions_of
from frameloom.editor.layout.routing import Box, Router
from frameloom.editor.layout.scope import Scope
from frameloom.editor.session.autosave import read_copy, write_copy
from frameloom.editor.session.session import UNDO_STEPS, Session
from frameloom.graph.document.group import CONTROLS
from frameloom.graph.document.validate import why_refused
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from frameloom.paths import shipped_presets
from support.graphs import chain, changed, parse
from support.layouts import levels_of, piled


@pytest.fixture
def session():
    session = Session()
    session.adopt(presets.load("tape_rewind"), shipped_presets()["tape_rewind"])
    return session


def random_edit(document, chance):
    node_id = chance.choice(list(document.nodes))
    entry, other = document.nodes[node_id], chance.choice(list(document.nodes))
    numbers = [name for name, spec in entry.node_type.params.items() if spec.kind == "float"]
    sinks, sources = list(entry.node_type.inputs), list(document.nodes[other].node_type.outputs)
    match chance.randrange(7):
        case 0 if len(document.nodes) > 6:
            return document.without_nodes([node_id])
        case 1 if numbers:
            name = chance.choice(numbers)
            return document.with_values(node_id, **{name: chance.uniform(*entry.node_type.params[name].range)})
        case 2 if sinks and sources:
            return document.with_wire(Socket(other, chance.choice(sources)), Socket(node_id, chance.choice(sinks)))
        case 3 if entry.inputs:
            return document.without_wire(Socket(node_id, chance.choice(list(entry.inputs))))
        case 4 if node_id != CONTROLS:  # which the editor does not show as a node
            return document.with_bypass(node_id, not entry.bypass)
        case 5:
            return Scope(document).pinned().with_positions({node_id: (chance.randrange(999), chance.randrange(999))})
    type_name = chance.choice(list(NODE_TYPES))
    return document.with_node(document.free_id(type_name), type_name)


def test_200_random_edits_undone_restore_the_document_and_redone_return(session):
    chance, start = random.Random(0), session.document
    for _ in range(200):
        session.apply(random_edit(session.document, chance))
    end = session.document
    while session.can_undo:
        session.undo()
    assert (session.document, session.modified) == (start, False)
    while session.can_redo:
        session.redo()
    assert session.document == end != start


@pytest.mark.parametrize("seed", range(4))
def test_saving_after_every_few_random_edits_never_loses_one(session, tmp_path, seed):
    chance = random.Random(seed)
    for _ in range(12):
        for _ in range(3):
            session.apply(random_edit(session.document, chance))
        session.save(tmp_path / "a.toml")
        reopened = presets.open_preset(tmp_path / "a.toml")
        assert {name: reopened.nodes[name].values for name in session.document.nodes} == {
            name: entry.values for name, entry in session.document.nodes.items()
        }
        assert reopened.nodes == session.document.nodes or reopened.borrowed
        assert reopened.positions == session.document.positions


def test_undoing_a_delete_restores_one_output_wired_to_two_inputs(session):
    session.apply(session.document.with_wire(Socket("materials", "normal"), Socket("lit", "face_normal")))
    before = session.document
    session.apply(before.without_nodes(["materials"]))
    assert not {"normal", "face_normal"} & session.document.nodes["lit"].inputs.keys()
    session.undo()
    assert session.document == before


def test_a_wire_that_closes_a_cycle_is_refused_by_name(session):
    refusal = why_refused(session.document, Socket("tape", "color"), Socket("tone", "color"))
    assert "tone → tape" in refusal or "tape → tone" in refusal


def test_a_shipped_preset_is_never_the_place_to_save_to(session, tmp_path):
    assert session.path is None
    session.seek(1.5)
    session.save(tmp_path / "a.toml")
    assert (session.path, frameloom.load(session.path).time) == (tmp_path / "a.toml", 1.5)


def test_a_copy_of_unsaved_work_keeps_comments_and_paths(session, tmp_path, small_scene):
    session.show_file(small_scene)
    session.apply(changed(session.document, tape__strength=0.25))
    write_copy(tmp_path / "copy.json", session.as_saved(), tmp_path / "looks" / "mine.toml")
    found = read_copy(tmp_path / "copy.json")
    assert (found.document, found.path) == (session.document, tmp_path / "looks" / "mine.toml")
    assert dumps(found.document, tmp_path).startswith("# A VHS tape")


@pytest.mark.parametrize("name", [*shipped_presets(), None])
def test_graphs_open_with_no_overlap_and_every_wire_running_forward(name):
    document = presets.load(name) if name else parse(shipped_presets()["standard"].read_text().split("[editor")[0])
    for view in levels_of(document):
        assert piled(view) == []
        wires = [(source.node, node_id) for node_id, entry in view.nodes.items() for source in entry.inputs.values()]
        assert [(a, b) for a, b in wires if view.positions[a][0] + WIDTH >= view.positions[b][0]] == []


def test_the_largest_preset_is_laid_out():
    document = chain(*({"type": "tone", "id": f"t{n}"} for n in range(1998)))
    assert len(set(positions_of(document).values())) == len(document.nodes) > 2000


def test_a_wire_goes_around_a_node_in_its_way():
    router = Router([Box(100, -20, 200, 50)])
    assert router.route(Socket("a", "x"), (0, 0), (300, 0)) == [(0, 0), (100, -28), (200, -28), (300, 0)]
    assert router.route(Socket("a", "x"), (0, 90), (300, 90)) == [(0, 90), (300, 90)]


def test_undo_keeps_only_the_latest_steps():
    session = Session()
    session.open(shipped_presets()["standard"])
    for step in range(1, UNDO_STEPS + 51):
        session.apply(session.document.with_values("vignette", strength=step / 1000))
    while session.can_undo:
        session.undo()
    assert session.document.nodes["vignette"].node.strength == 0.05
