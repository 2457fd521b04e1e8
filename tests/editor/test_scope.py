"""The canvas edits one level of a grouped document at a time."""

import random
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest

from frameloom.editor.layout.arrange import arranged
from frameloom.editor.layout.backdrops import nodes_on
from frameloom.editor.layout.placement import shapes_of
from frameloom.editor.layout.scope import SPARE, Scope
from frameloom.editor.session import edits, groups
from frameloom.editor.session.library import tried_on
from frameloom.editor.session.splicing import inserted
from frameloom.errors import FrameloomError
from frameloom.graph.document.grouping import with_ports_declared
from frameloom.graph.document.validate import find_faults
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.ports import Socket
from support.graphs import chain, frame, parse
from support.layouts import levels_of, piled


@pytest.fixture
def look():
    """bw → [sepia → grain] → output."""
    return groups.grouped(Scope(chain("bw", "sepia", "grain")), ["sepia", "grain"])[0]


def edited(document, level, edit):
    scope = Scope(document, level)
    return scope.written(edit(scope.view, scope))


def source_of(document, name):
    node_id, port = Socket.parse(name)
    return str(document.nodes[node_id].inputs.get(port))


def reopened(document):
    return parse(dumps(document, Path()))


def test_an_input_node_that_is_wired_through_a_groups_ports_gets_no_second_scene_stage():
    document = with_ports_declared(groups.grouped(Scope(frame()), ["input", "exposure"])[0], ["group"])
    assert reopened(document).nodes.keys() == document.nodes.keys()


def test_a_port_stays_when_its_wire_is_cut_and_takes_a_new_one(look):
    cut = reopened(edited(look, None, lambda view, _: view.without_wire(Socket("group", "color"))))
    assert (source_of(cut, "sepia.color"), shapes_of(Scope(cut).view)["group"].inputs) == ("None", ("color",))
    wired = edited(cut, None, lambda view, _: view.with_wire(Socket("input", "color"), Socket("group", "color")))
    assert source_of(wired, "sepia.color") == "input.color"


def test_a_wire_that_only_moves_declares_no_port(look):
    moved = edited(look, None, lambda view, _: view.with_wire(Socket("input", "color"), Socket("group", "color")))
    assert "ports" not in dumps(moved, Path())


def test_the_wires_outside_outlive_the_nodes_inside(look):
    document, _ = edits.added(Scope(look, "group"), "blur", (0, 0))
    emptied = reopened(edited(document, "group", lambda view, _: view.without_nodes(["sepia", "grain"])))
    assert "nothing inside group is wired to its output 'color'" in str(find_faults(emptied)[0])

    def wired(view, scope):
        view = view.with_wire(Socket(scope.entrance, "color"), Socket("blur", "color"))
        return view.with_wire(Socket("blur", "color"), Socket(scope.exit, "color"))

    again = edited(emptied, "group", wired)
    assert (source_of(again, "blur.color"), source_of(again, "output.color")) == ("bw.color", "blur.color")
    through = edited(again, "group", lambda v, s: v.with_wire(Socket(s.entrance, "color"), Socket(s.exit, "color")))
    assert Scope(through).real_source(Socket("group", "color")) == ("bw", "color")
    assert find_faults(reopened(through)) == []


def test_the_spare_ports_make_new_ones_which_can_be_renamed_and_removed(look):
    document, _ = edits.added(Scope(look, "group"), "depth_mask", (0, 0))

    def wired(view, scope):
        view = view.with_wire(Socket(scope.entrance, SPARE), Socket("depth_mask", "depth"))
        return view.with_wire(Socket("depth_mask", "mask"), Socket(scope.exit, SPARE))

    document = groups.with_port_renamed(
        edited(document, "group", wired), Socket("group", "depth"), "far", is_input=True
    )
    shape = shapes_of(Scope(reopened(document)).view)["group"]
    assert (shape.inputs, shape.outputs) == (("color", "far"), ("color", "mask"))
    assert "takes depth" in Scope(document).why_refused(
        Scope(document).view, Socket("bw", "color"), Socket("group", "far")
    )
    document = edited(document, None, lambda view, _: view.with_wire(Socket("input", "depth"), Socket("group", "far")))
    assert Scope(document, "group").real_source(Socket("group/(in)", "far")) == ("input", "depth")
    document = edited(document, "group", lambda view, _: view.without_nodes(["depth_mask"]))
    shape = shapes_of(Scope(groups.without_unused_ports(document, "group")).view)["group"]
    assert (shape.inputs, shape.outputs) == (("color",), ("color",))


def test_a_wire_may_leave_a_group_and_come_back_unless_it_is_a_real_cycle():
    scope = Scope(groups.grouped(Scope(chain("bw", "sepia", "grain")), ["bw", "grain"])[0])
    view = scope.view.without_wire(Socket("group", "color_2"))
    assert scope.why_refused(view, Socket("sepia", "color"), Socket("group", "color_2")) is None
    assert "cycle" in scope.why_refused(scope.view, Socket("sepia", "color"), Socket("group", "color"))
    assert piled(arranged(scope.view, scope.members)) == []


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_at_any_level_are_saved_as_they_are_shown(seed):
    chance, document = random.Random(seed), chain("bw", {"type": "group", "id": "look", "source": "noir"}, "sepia")
    for _ in range(25):
        levels = [name for name in document.groups if name != document.controls_id]
        scope = Scope(document, chance.choice([None, *levels]))
        view, shapes = scope.view, shapes_of(scope.view)
        picked = chance.sample(scope.members, min(len(scope.members), chance.randint(1, 3)))
        sinks = [Socket(name, port) for name, shape in shapes.items() for port in shape.inputs]
        sources = [Socket(name, port) for name, shape in shapes.items() for port in shape.outputs]
        try:
            match chance.randrange(7):
                case 0:
                    document = groups.grouped(scope, picked)[0]
                case 1 if picked[0] in document.groups:
                    document = groups.ungrouped(scope, picked[0])[0]
                case 2:
                    document = edits.duplicated(scope, picked)[0]
                case 3:
                    document = edits.pasted(scope, edits.copied(scope, picked), (0, 0), Path())[0]
                case 4:
                    document = scope.written(view.without_wire(chance.choice(sinks)))
                case 5 if len(scope.members) > 3:
                    document = scope.written(edits.dissolved(view, picked[:1]))
                case _:
                    wires = [(chance.choice(sources), chance.choice(sinks)) for _ in range(9)]
                    for source, sink in [wire for wire in wires if not scope.why_refused(view, *wire)][:1]:
                        document = scope.written(view.with_wire(source, sink))
        except FrameloomError as refusal:
            assert "Make it local" in str(refusal) or "only one input" in str(refusal)  # noqa: PT017
    again = reopened(document)
    assert {name: e.inputs for name, e in again.nodes.items()} == {name: e.inputs for name, e in document.nodes.items()}
    for level in (None, *document.groups.keys() - {document.controls_id}):
        views = [Scope(each, level).view for each in (again, document)]
        assert views[0].nodes.keys() == views[1].nodes.keys()
        assert len({sum(len(entry.inputs) for entry in view.nodes.values()) for view in views}) == 1


def test_a_linked_groups_wires_are_fixed_but_it_can_be_renamed_and_copied():
    document = chain({"type": "group", "id": "look", "source": "noir", "grain": 0.1})
    with pytest.raises(FrameloomError, match="Make it local"):
        edited(document, "look", lambda view, _: view.without_nodes(["look/grain"]))
    document, _ = edits.renamed(Scope(presets.with_setting(document, "look/grain.size", 3)), "look", "mood")
    document, (copy,) = edits.duplicated(Scope(document), ["mood"])
    for name in ("mood", copy):
        grain = presets.checked(reopened(document)).nodes[f"{name}/grain"].node
        assert (grain.strength, grain.size, source_of(document, f"{name}/tone.color")) == (0.1, 3, "input.color")


def test_ungrouping_puts_the_nodes_back_or_makes_room_for_them():
    start = frame()
    document, group_id = groups.grouped(Scope(start), ["exposure", "tone"])
    assert groups.ungrouped(Scope(document), group_id)[0] == start
    for group_id in start.groups:
        start = groups.ungrouped(Scope(start), group_id)[0]
        assert piled(Scope(start).view) == []


def with_backdrop(document, *node_ids):
    view = Scope(document).view
    (left, top), (right, _) = (view.positions[name] for name in (node_ids[0], node_ids[-1]))
    return edited(document, None, lambda view, _: edits.with_backdrop(view, (left, top, right + 124 - left, 130))[0])


def on_backdrop(document):
    view = Scope(document).view
    return nodes_on(view, view.backdrops["Backdrop"], shapes_of(view))


def test_a_backdrop_follows_its_nodes():
    start = with_backdrop(frame(), "tone", "vignette")
    assert on_backdrop(start) == {"tone", "vignette"}
    for sink, held in (("exposure", set()), ("vignette", {"grain"})):
        document, _ = edits.added(Scope(start), "grain", (0, -900))
        document = edited(document, None, lambda view, _, sink=sink: inserted(view, "grain", Socket(sink, "color")))
        assert on_backdrop(document) == {"tone", "vignette", *held}
    assert on_backdrop(edited(start, None, lambda view, scope: arranged(view, scope.members))) == {"tone", "vignette"}

    def dragged(names, down):
        scope = Scope(start)
        places = {name: (scope.view.positions[name][0], scope.view.positions[name][1] + down) for name in names}
        return on_backdrop(scope.written(scope.view.with_positions(places), dragged=True))

    assert dragged(["tone", "vignette"], 900) == dragged(["tone"], 180) == {"tone", "vignette"}
    assert dragged(["tone"], 900) == {"vignette"}


def test_a_backdrop_around_the_finish_holds_the_next_one():
    tried = tried_on(with_backdrop(frame(), "exposure", "vignette"), presets.load("film"))
    assert on_backdrop(tried) >= {"distortion", "tone", "grain"}
    assert tried_on(with_backdrop(frame(), "vignette", "vignette"), presets.load("film")).backdrops == {}


def test_applying_a_preset_never_piles_nodes():
    mine = presets.load("noir").with_positions({"input": (0, 0), "tone": (-300, 0), "noir": (150, 20), "bw": (150, 0)})
    crowded = frame().with_positions({"world": (1600, 20), "ssr": (1800, 60), "tone": (0, 0), "sepia": (980, 20)})
    library = [presets.load(name) for name in ("standard", "showcase", "rubber_hose", "cel")] + [mine]
    for start in (crowded.without_nodes(["exposure", "vignette", "output"]), presets.load("film")):
        for first, second in permutations(library, 2):
            document = tried_on(Scope(tried_on(start, first)).pinned(), second)
            assert [pair for view in levels_of(document) for pair in piled(view)] == []


def test_a_finish_saved_with_the_ungrouped_frames_positions_opens_without_a_pile():
    document = replace(presets.load("film"), positions={"input": (2060, 20)})
    places = {"lit": (1140, -10), "motion": (810, 156), "probes": (810, -30), "lights": (470, 106), "ssr": (1310, 20)}
    assert piled(Scope(document.with_positions({**places, "cascades": (470, -30), "glass": (1610, 20)})).view) == []
