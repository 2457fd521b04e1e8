"""None of these touches a GPU."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frameloom import PresetError
from frameloom.graph.document.validate import find_warnings
from frameloom.graph.nodes.ports import Socket
from frameloom.runtime.schedule import Schedule
from support.graphs import chain, changed, frame, names, plan_of, plate_feed

SHADOW_PASSES = [f"cascades {name}" for name in ("cull", "list", "1", "2", "3")]


def test_the_standard_frame_orders_its_passes_and_fuses_its_finish(small_scene):
    order = names(plan_of(frame(small_scene)))
    landmarks = ["visibility", "materials", "lit", "ssr apply", "taa", "exposure + tone + vignette + output"]
    assert [name for name in order if name in landmarks] == landmarks
    assert len(set(order)) == len(order)  # the timing panel tells passes apart by name
    assert set(SHADOW_PASSES) < set(order)


def test_cutting_or_bypassing_the_cascades_removes_their_passes(small_scene):
    document = frame(small_scene)
    expected = [name for name in names(plan_of(document)) if name not in SHADOW_PASSES]
    assert names(plan_of(document.without_wire(Socket("lit", "shadow")))) == expected
    assert names(plan_of(changed(document, cascades__bypass=True))) == expected


def test_a_plate_culls_the_whole_frame():
    assert names(plan_of(chain("tone"), feeds=plate_feed())) == ["tone + output"]


def test_a_bypassed_node_passes_its_input_through():
    document = chain({"type": "exposure", "bypass": True}, {"type": "tone", "bypass": True}, "vignette")
    assert names(plan_of(document, feeds=plate_feed())) == ["vignette + output"]


def test_a_node_that_gathers_starts_a_run():
    plan = plan_of(chain("tone", "tape", "vignette"), feeds=plate_feed())
    assert names(plan) == ["tone", "tape + vignette + output"]


def test_without_fusion_each_node_has_a_pass():
    assert names(plan_of(chain("tone", "vignette"), feeds=plate_feed(), fuse=False)) == ["tone", "vignette", "output"]


def test_a_run_ends_where_its_result_is_read_twice(test_nodes):
    document = chain("exposure", "tone", {"type": "add", "inputs": {"other": "exposure.color"}})
    assert names(plan_of(document, feeds=plate_feed())) == ["exposure", "tone", "add", "output"]


def test_a_viewed_port_ends_the_plan(small_scene):
    plan = plan_of(frame(small_scene), port=Socket("visibility", "ids"))
    assert {step.nodes for step in plan.passes} == {("visibility",)}
    assert (names(plan)[-1], plan.result.name) == ("visibility", "visibility.ids")


@pytest.mark.parametrize(
    ("port", "cause"), [("camera.camera", "no image"), ("lit.colour", "lit.color"), ("x.y", "no node")]
)
def test_a_port_that_cannot_be_viewed_says_why(small_scene, port, cause):
    with pytest.raises(PresetError, match=cause):
        plan_of(frame(small_scene), port=Socket.parse(port))


def test_a_long_unfused_chain_takes_turns_between_two_textures():
    document = chain(*({"type": "exposure", "id": f"e{index}"} for index in range(9)))
    assert len(set(plan_of(document, feeds=plate_feed(), fuse=False).aliases.values())) == 3  # and the output
    assert len(set(plan_of(document, feeds=plate_feed(), fuse=False, share_textures=False).aliases.values())) == 10


def test_the_room_at_4k_reuses_buffers_histories_and_the_g_buffer():
    able = {"rasterises_in_compute": True, "compute_is_faster": True, "max_storage_textures": 8}
    plan = plan_of(frame(), size=(3840, 2160), **able)
    owners = {item.name: owner for item, owner in plan.aliases.items()}
    assert owners["cascades.z_buffer"] == owners["visibility.z_buffer"] == owners["lit.ambient"]
    assert owners["visibility.ids"].name == "taa.seen"
    assert owners["motion.velocity"].name.startswith("materials.")
    assert all(item.bytes <= owner.bytes for item, owner in plan.aliases.items())
    assert sum(owner.bytes for owner in set(plan.aliases.values())) < 830e6


def test_a_finish_is_drawn_at_the_quality_that_it_was_saved_with():
    assert frame().nodes["ssr"].node.steps < 80
    for node_id in ("cascades", "occlusion", "probes", "ssr"):
        node = chain().nodes[node_id].node
        assert all(node.value_of(name) == spec.default for name, spec in node.params.items())


def test_the_largest_preset_compiles_into_short_runs():
    plan = plan_of(chain(*({"type": "exposure", "id": f"e{index}"} for index in range(1998))), feeds=plate_feed())
    assert sum(len(step.nodes) for step in plan.passes) == 1999
    assert max(len(step.nodes) for step in plan.passes) == 32


def test_history_is_never_shared(test_nodes):
    plan = plan_of(chain("exposure", "trail", "tone", "vignette"), feeds=plate_feed(), fuse=False)
    (history,) = plan.histories
    tenants = [texture.name for texture, home in plan.aliases.items() if home == history or home.name == "trail.color"]
    assert sorted(tenants) == ["trail.color", "trail.color (previous)"]


def test_node_ids_never_reach_a_shader():
    plan = plan_of(chain({"type": "exposure", "id": "x; } fn evil() {"}), feeds=plate_feed())
    assert "evil" not in plan.passes[0].shader.source.text


def test_a_doubtful_order_warns():
    assert [doubt.node for doubt in find_warnings(chain("tape", "tone"))] == ["tape", "tone"]
    assert find_warnings(chain("tone", "tape")) == []


@st.composite
def branching_graphs(draw):
    nodes = [{"type": "exposure", "id": "n0"}]
    for index in range(1, draw(st.integers(2, 9))):
        other = draw(st.none() | st.integers(0, index - 1))
        node = {"type": "exposure"} if other is None else {"type": "add", "inputs": {"other": f"n{other}.color"}}
        nodes.append({**node, "id": f"n{index}"})
    return nodes


@given(branching_graphs(), st.booleans(), st.lists(st.tuples(st.integers(0, 20), st.integers(0, 2)), max_size=12))
def test_skipping_passes_over_shared_memory_never_changes_the_result(test_nodes, nodes, fuse, edits):
    """Passes are simulated as building nested tuples, in the memory that the plan gives them."""
    plan = plan_of(chain(*nodes), feeds=plate_feed(), fuse=fuse)
    schedule, contents, memory = Schedule(plan), {}, {}
    values = {item: b"" for step in plan.passes for item in step.frame_data}
    for serial, (index, value) in enumerate([(0, 0), *edits]):
        values[list(values)[index % len(values)]] = bytes([value])
        uniforms = [tuple(values[item] for item in step.frame_data) for step in plan.passes]
        for running in schedule.advance(values, contents, serial, everything=False):
            step = plan.passes[running]
            inputs = (memory[plan.aliases[texture]] for texture in step.reads)
            memory[plan.aliases[step.writes[0]]] = running, uniforms[running], *inputs
        expected = {}
        for number, step in enumerate(plan.passes):
            expected[step.writes[0]] = number, uniforms[number], *(expected[texture] for texture in step.reads)
        assert memory[plan.result] == expected[plan.result]
        assert schedule.advance(values, contents, serial, everything=False) == []
