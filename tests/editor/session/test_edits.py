from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from frameloom.editor.layout.arrange import arranged
from frameloom.editor.layout.placement import WIDTH, shapes_of
from frameloom.editor.layout.scope import Scope
from frameloom.editor.render_process.deltas import DeltaCodec
from frameloom.editor.session import edits
from frameloom.editor.session.library import tried_on
from frameloom.errors import FrameloomError
from frameloom.graph.document.changes import only_values_differ
from frameloom.graph.document.model import Budget
from frameloom.graph.document.validate import find_faults
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.ports import Socket
from frameloom.paths import shipped_finishes, shipped_presets
from support.graphs import chain, chain_text, changed, frame, names, parse, plan_of, plate_feed


def test_dissolving_rejoins_across_several_nodes():
    document = edits.dissolved(frame(), ["exposure", "tone", "ssr", "cascades"])
    assert document.nodes["vignette"].inputs["color"] == Socket("input", "color")
    assert document.nodes["blend"].inputs["color"] == Socket("lit", "color")
    assert find_faults(document) == []


def test_copied_nodes_paste_with_their_values_wires_and_files(tmp_path):
    lut = {"type": "lut", "path": "my look.cube"}
    document = parse(chain_text({"type": "tape", "keyframes": {"echo": [[0, 1]]}}, lut), tmp_path)
    result, new = edits.pasted(
        Scope(document), edits.copied(Scope(document), ["tape", "lut"]), (7, 9), Path("/elsewhere")
    )
    assert new == ["tape_2", "lut_2"]
    assert [result.nodes[name].values for name in new] == [document.nodes[name].values for name in ("tape", "lut")]
    assert [result.nodes[name].inputs for name in new] == [{}, {"color": Socket("tape_2", "color")}]
    assert result.positions["tape_2"] == (7, 9)


def test_a_whole_preset_pastes_onto_the_input_that_is_there():
    result, new = edits.pasted(Scope(frame()), "\ufeff" + shipped_presets()["tape_rewind"].read_text(), (0, 0), Path())
    assert new == ["tone_2", "tape"]
    assert result.nodes["tone_2"].inputs["color"] == Socket("input", "color")
    assert find_faults(result) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello there", "not valid TOML"),
        ("", "holds no nodes"),
        ('[nodes.a]\ntype="bw"\ninputs={color="b.color"}\n[nodes.b]\ntype="bw"\ninputs={color="a.color"}', "a → b → a"),
        ("".join(f'[nodes.n{n}]\ntype="bw"\n' for n in range(1990)), "at most 2,000"),
    ],
    ids=["words", "nothing", "cycle", "too many"],
)
def test_what_cannot_be_pasted_says_why(text, cause):
    with pytest.raises(FrameloomError, match=cause):
        edits.pasted(Scope(frame()), text, (0, 0), Path())


def test_a_name_stays_text_in_the_file_and_out_of_the_shader(tmp_path):
    typed = '<b>"x".y */ fn main() {} ü'
    document = replace(parse(chain_text("bw", "tape")), budget=Budget(None, None, {"bw": 2.0}))
    document, name = edits.renamed(Scope(document), "bw", f"  {typed} ")
    document, label = edits.with_backdrop(document, (0, 0, 9, 9))
    reopened = presets.checked(parse(dumps(edits.relabelled(document, label, typed), tmp_path)))
    assert reopened.nodes["tape"].inputs["color"] == Socket(typed, "color")
    assert (reopened.budget.nodes, list(reopened.backdrops)) == ({typed: 2}, [typed])
    assert not any("<b>" in step.shader.source.text for step in plan_of(reopened, feeds=plate_feed()).passes)
    for bad in ("tape", " ", "a\0", "x" * 81):
        with pytest.raises(FrameloomError):
            edits.renamed(Scope(document), name, bad)


def test_a_budget_is_saved_into_a_table_and_out_of_it(tmp_path):
    text = dumps(replace(parse('style = "bw"\n'), budget=Budget((8, 4), 2.5, {"bw": 1.0})), tmp_path)
    assert text.startswith('style = "bw"')
    assert parse(text).budget == Budget((8, 4), 2.5, {"bw": 1.0})
    assert parse(dumps(replace(parse(text), budget=None), tmp_path)).budget is None


@pytest.mark.parametrize("name", ["standard", "cel", "film"])
def test_an_arranged_graph_runs_left_to_right_without_overlaps(name):
    document = Scope(presets.load(name)).view
    document = arranged(document.with_positions(dict.fromkeys(document.nodes, (5, 5))), document.nodes)
    at, shapes = document.positions, shapes_of(document)
    assert all(
        at[wire.node][0] + WIDTH < at[node][0] for node, e in document.nodes.items() for wire in e.inputs.values()
    )
    for upper, lower in (sorted(pair, key=lambda node: at[node][1]) for pair in combinations(at, 2)):
        assert at[upper][0] != at[lower][0] or at[upper][1] + shapes[upper].room < at[lower][1]


def values_in(document):
    nodes = {key: entry.node for key, entry in document.nodes.items()}
    return {(key, name): node.value_of(name) for key, node in nodes.items() for name in node.params}


@pytest.mark.parametrize("name", ["standard", *shipped_finishes()])
def test_a_preset_tried_on_a_frame_is_that_preset_in_that_light(name):
    mine = tried_on(frame(daylight__hour=9), presets.load("crt"))
    tried, preset = tried_on(mine, presets.load(name)), changed(presets.load(name), daylight__hour=9)
    # The frame keeps its own quality values, where a finish that is loaded alone has the defaults.
    tuned = changed(preset, cascades__taps=5, occlusion__steps=5, probes__lookup_rows=1080, ssr__steps=48)
    assert values_in(tried) == values_in(tuned)
    assert {key: entry.inputs for key, entry in tried.nodes.items()} == {
        key: e.inputs for key, e in preset.nodes.items()
    }


@pytest.mark.parametrize("name", ["showcase", "minimal"])
def test_a_shipped_frame_tried_on_another_replaces_it(name):
    assert tried_on(frame(daylight__hour=9), presets.load(name)).nodes == presets.load(name).nodes


def test_a_finish_without_positions_lies_in_one_row():
    for document in (presets.load("film"), tried_on(frame(), presets.load("film"))):
        assert len({Scope(document).view.positions[name][1] for name in ("input", "halation", "output")}) == 1


def test_a_whole_frame_keeps_the_scene_and_a_clashing_name_gives_way(small_scene):
    tried = tried_on(frame(small_scene), frame(ssr__bypass=True))
    assert (tried.nodes["scene"].node.source, tried.nodes["ssr"].bypass) == (str(small_scene), True)
    assert "lit_2 + output" in names(plan_of(tried_on(frame(small_scene), chain({"type": "bw", "id": "lit"}))))


def test_only_plain_values_count_as_a_retuning():
    document = frame()
    assert only_values_differ(document, changed(document, vignette__strength=0.9))
    for other in (
        changed(document, camera__fov=9),
        changed(document, tone__bypass=True),
        document.with_values("tone", gain=-1),
    ):
        assert not only_values_differ(document, other)


def test_a_delta_holds_only_what_changed():
    sender, receiver, first = DeltaCodec(), DeltaCodec(), frame()
    receiver.decode(sender.encode(first))
    second = changed(first, tone__gain=2).without_nodes(["output"])
    delta = sender.encode(second)
    assert [name for name, entry in delta[1].items() if entry] == ["tone"]
    assert receiver.decode(delta) == second


@pytest.mark.parametrize(("type_name", "method"), [("cel", "flow"), ("kuwahara", "anisotropic"), ("neon", "tubes")])
def test_a_new_node_starts_with_its_initial_values_which_are_not_its_defaults(type_name, method):
    document, node_id = edits.added(Scope(frame()), type_name, (0, 0))
    node = document.nodes[node_id].node
    assert node.method == method != node.params["method"].default
