"""Groups only organise a graph: making and dissolving them changes neither the plan nor the picture."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import frameloom
from frameloom.editor.layout.scope import Scope
from frameloom.errors import FrameloomError
from frameloom.graph.document.group import MAX_DEPTH
from frameloom.graph.document.grouping import grouped, ungrouped, with_ports_declared
from frameloom.graph.document.hierarchy import inlined, through_ports
from frameloom.graph.document.validate import find_faults
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.ports import Socket
from support.graphs import chain, chain_text, changed, draw, flat, frame, names, parse, plan_of, plate_feed

PLATE = np.random.default_rng(0).random((36, 64, 3), np.float32) * 2


def outline(plan):
    """The passes in order, with their shaders and what they read and write, and the memory that each texture uses."""
    passes = [(step.name, step.nodes, step.shader.source.text, step.reads, step.writes) for step in plan.passes]
    return passes, plan.aliases


def wires(document):
    return {name: entry.inputs for name, entry in document.nodes.items() if not entry.group}


def shuffled(document, chance, steps):
    """Groups any selection, convex or not, ungroups, and declares ports, at random."""
    for _ in range(steps):
        groups = [name for name in document.groups if name != document.controls_id]
        level, move = chance.choice([None, *groups]), chance.random()
        members = Scope(document, level).members
        if move < 0.25 and groups:
            document, _ = ungrouped(document, chance.choice(groups))
        elif move < 0.4 and groups:
            document = with_ports_declared(document, [chance.choice(groups)])
        else:
            document = grouped(document, chance.sample(members, chance.randint(1, len(members))), document.free_id("g"))
    return document


@pytest.mark.parametrize("seed", range(12))
def test_grouping_and_ungrouping_any_selection_leaves_the_plan(seed, small_scene, tmp_path):
    start = frame(small_scene)
    document = shuffled(start, random.Random(seed), 8)
    reopened = presets.checked(parse(dumps(document, tmp_path), tmp_path))
    assert len(document.groups) > 1
    assert wires(document) == wires(reopened) == wires(start)
    assert reopened.parents == document.parents
    assert outline(plan_of(reopened)) == outline(plan_of(flat(start)))
    assert wires(inlined(through_ports(document))) == wires(start)


@pytest.mark.parametrize("seed", range(4))
def test_grouping_and_ungrouping_any_selection_leaves_the_pixels(seed, tmp_path):
    start = changed(presets.load("film"), controls__grain=0.6)
    expected = draw(flat(start), PLATE)
    document = shuffled(start, random.Random(seed), 8)
    assert np.array_equal(draw(parse(dumps(document, tmp_path), tmp_path), PLATE), expected)
    for group_id in [name for name in document.groups if name != document.controls_id]:
        document, _ = ungrouped(document, group_id)
    assert np.array_equal(draw(document, PLATE), expected)


@pytest.mark.parametrize("seed", range(12))
def test_through_its_ports_no_wire_crosses_a_groups_edge(seed):
    ported = through_ports(shuffled(frame(), random.Random(seed), 8))
    level = ported.parents.get
    assert all(level(name) == level(wire.node) for name, e in ported.nodes.items() for wire in e.inputs.values())
    for group_id, group in ported.groups.items():
        inner = [*(sink for sinks in group.inputs.values() for sink in sinks), *filter(None, group.outputs.values())]
        assert {level(socket.node) for socket in inner} <= {group_id}


def test_nodes_fuse_across_a_groups_edge():
    document = grouped(chain("exposure", "saturation", "vignette"), ["saturation"], "look")
    assert names(plan_of(document, feeds=plate_feed())) == ["exposure + saturation + vignette + output"]


def test_the_standard_frames_nodes_keep_their_ids_and_answer_to_their_paths():
    assert frame().parents["visibility"] == "geometry"
    assert changed(frame(), visibility__rasteriser="hardware") == presets.with_setting(
        frame(), "world/geometry/visibility.rasteriser", "hardware"
    )
    finish = parse(chain_text("bw") + '[frame.daylight]\nhour = 9\n[budget]\nnodes = { "lighting/lit" = 2 }')
    assert (finish.nodes["daylight"].node.hour, finish.budget.nodes, find_faults(finish)) == (9, {"lit": 2}, [])


def test_a_groups_port_can_be_shown():
    assert plan_of(frame(), port=Socket("geometry", "velocity")).result.name == "motion.velocity"
    with pytest.raises(frameloom.PresetError, match=r"Did you mean 'geometry\.velocity'"):
        plan_of(frame(), port=Socket("geometry", "velocty"))


def test_a_bypassed_group_passes_on_the_input_of_each_outputs_name():
    document = grouped(chain("exposure", "bloom", "sepia", "vignette"), ["bloom", "sepia"], "look")
    bypassed = changed(document, look__bypass=True)
    assert np.array_equal(draw(bypassed, PLATE), draw(chain("exposure", "vignette"), PLATE))
    assert not np.array_equal(draw(document, PLATE), draw(bypassed, PLATE))
    for members in (["look"], ["exposure", "look"], ["look", "vignette"]):
        nested = grouped(bypassed, members, "outer")
        assert np.array_equal(draw(nested, PLATE), draw(bypassed, PLATE))
    assert "needs a wire" in str(find_faults(changed(frame(), geometry__bypass=True))[0])
    with pytest.raises(FrameloomError, match="bypassed"):
        ungrouped(bypassed, "look")


def test_a_reroute_point_carries_any_kind_and_changes_nothing(small_scene):
    document = start = frame(small_scene)
    for sink in (Socket("cascades", "scene"), Socket("taa", "depth"), Socket("tone", "color"), Socket("tone", "color")):
        point, source = document.free_id("reroute"), document.nodes[sink.node].inputs[sink.port]
        document = document.with_node(point, "reroute").with_wire(source, Socket(point, "in"))
        document = document.with_wire(Socket(point, "out"), sink)
    assert outline(plan_of(document)) == outline(plan_of(start))
    (fault,) = find_faults(document.with_wire(Socket("visibility", "depth"), Socket("reroute_3", "in")))
    assert (
        str(fault)
        == "nodes.tone.inputs.color: visibility.depth carries depth, but tone.color takes scene-linear colour."
    )
    (fault,) = find_faults(document.with_wire(Socket("reroute_4", "out"), Socket("reroute_3", "in")))
    assert "cycle" in fault.message


def test_removing_a_groups_last_node_removes_the_group():
    document = grouped(grouped(chain("bw", "sepia"), ["bw"], "inner"), ["inner", "sepia"], "outer")
    assert document.without_nodes(["bw"]).groups["outer"].members == ("sepia",)
    assert document.without_nodes(["bw", "sepia"]).groups.keys() == frame().groups.keys()


def test_nesting_stops_at_its_limit():
    document, inner = chain("bw"), "bw"
    for depth in range(MAX_DEPTH):
        document, inner = grouped(document, [inner], f"g{depth}"), f"g{depth}"
    text = dumps(replace(document, text=""), Path())
    assert find_faults(parse(text)) == []
    with pytest.raises(FrameloomError, match="at most 16 deep"):
        grouped(document, [inner], "more")
    with pytest.raises(frameloom.PresetError, match="nested more than 16 deep"):
        parse(f'{text}\n[nodes.more]\ntype = "group"\nnodes = ["{inner}"]')


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ('a = { type = "group", nodes = ["a"] }', "a group contains itself: a → a."),
        ('a = { type = "group", nodes = ["b"] }\nb = { type = "group", nodes = ["a"] }', "contains itself: a → b → a"),
        ('a = { type = "group", nodes = ["bww"] }', "nodes.a.nodes: there is no node 'bww'. Did you mean 'bw'?"),
        ('a = { type = "group", nodes = "bw" }', "expected a list of ids"),
        ('a = { type = "group", nodes = ["bw"] }\nb = { type = "group", nodes = ["bw"] }', "in the group a already"),
        ('a = { type = "group" }', "a group needs a `source`"),
        ('a = { type = "group", nodes = ["bw"], ports.outputs.c = "output.c" }', "no node 'output' inside"),
        ('a = { type = "group", nodes = ["bw"], wear = 1 }', "nodes.a.wear: there is no such control."),
        ('a = { type = "group", nodes = ["bw"], inputs.c = "input.color" }', "the group has no such input"),
    ],
)
def test_a_faulty_group_is_named_with_the_cause(tables, cause):
    with pytest.raises(frameloom.PresetError) as refusal:
        frameloom.loads(f"{chain_text('bw')}\n[nodes]\n{tables}")
    assert cause in str(refusal.value)
