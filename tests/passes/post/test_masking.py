"""The mask input that every grade node shares, and how masks are fused."""

import numpy as np
import pytest
import tomlkit

from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from frameloom.inspection.frame_inspector import FrameInspector
from frameloom.sdk import Categories
from support.graphs import (
    decode,
    difference,
    draw,
    encode,
    names,
    parse,
    plan_of,
    plate_feed,
    shared_engine,
    smoothstep,
)

COLORS = np.random.default_rng(0).random((36, 64, 3)).astype(np.float32) ** 2
SKY = {"type": "shape_mask", "shape": "gradient", "y": 0.25, "feather": 0.5}
SKY_SHARE = smoothstep(27.5, 8.5, np.arange(36) + 0.5)[:, None, None]


def graph(**nodes):
    """Each node is a table, with its wires as `color="node"` and `mask="node"`. The last one feeds the output."""
    tables = {"input": {"type": "input"}}
    for name, table in (nodes | {"output": {"type": "output", "color": [*nodes][-1]}}).items():
        wires = {port: table[port] if "." in table[port] else f"{table[port]}.{port}" for port in WIRES & table.keys()}
        tables[name] = {key: value for key, value in table.items() if key not in wires} | {"inputs": wires}
    return presets.checked(parse(tomlkit.dumps({"format": 1, "nodes": tables})))


WIRES = {"color", "mask"}


def darker(color, **more):
    return {"type": "exposure", "stops": -1, "color": color, **more}


def passes_of(document):
    return names(plan_of(document, feeds=plate_feed()))


def test_every_grade_node_takes_a_mask():
    grades = [each for each in NODE_TYPES.values() if each.traits.category == Categories.GRADE]
    built_in = [each for each in grades if each.__module__.startswith("frameloom.")]
    assert [each.type_name for each in built_in if not (each.masked_by and each.masked_by.optional)] == []


@pytest.mark.parametrize("fuse", [True, False])
def test_a_mask_blends_a_nodes_result_with_its_source_and_keeps_alpha(fuse):
    plate = np.dstack([COLORS, COLORS[..., 0]])
    drawn = draw(graph(sky=SKY, grade=darker("input", mask="sky")), plate, linear=True, fuse=fuse)
    assert np.allclose(drawn, np.dstack([COLORS * (1 - SKY_SHARE / 2), plate[..., 3]]), atol=2e-3)


def test_a_bypassed_mask_passes_on_another_or_masks_nothing():
    document = graph(sky=SKY, spot={"type": "shape_mask", "mask": "sky"}, grade=darker("input", mask="spot"))
    drawn = draw(document.with_bypass("spot", True), COLORS, linear=True)[..., :3]
    assert np.allclose(drawn, COLORS * (1 - SKY_SHARE / 2), atol=2e-3)
    document = graph(sky=SKY, grade=darker("input", mask="sky")).with_bypass("sky", True)
    assert np.allclose(draw(document, COLORS, linear=True)[..., :3], COLORS / 2, atol=1e-3)


def test_any_picture_can_be_a_mask_by_its_luma():
    drawn = draw(graph(grade=darker("input", mask="input.color")), 2 * COLORS, linear=True)[..., :3]
    share = np.minimum(2 * COLORS @ (0.2126, 0.7152, 0.0722), 1)[..., None]
    assert np.allclose(drawn, 2 * COLORS * (1 - share / 2), atol=3e-3)


def test_masks_intersect_and_are_computed_inside_the_run_where_they_can_still_be_inspected():
    key = {"type": "luma_mask", "low": 0.4, "color": "first", "mask": "sky"}
    document = graph(
        sky=SKY, first=darker("input"), key=key, second=darker("first"), third=darker("second", mask="key")
    )
    assert passes_of(document) == ["first + second + sky + key + third + output"]
    alone = draw(document.without_wire(Socket("key", "mask")), COLORS, port="key.mask", linear=True)[..., :1]
    drawn = draw(document, COLORS, linear=True, share_textures=False)[..., :3]
    assert np.allclose(drawn, COLORS / 4 * (1 - alone * SKY_SHARE / 2), atol=1e-3)
    read = {str(each.port): each.values[0] for each in FrameInspector(shared_engine()).probe((20.5 / 64, 18.5 / 36))}
    assert read["sky.mask"] == pytest.approx(SKY_SHARE[18].item(), abs=1e-3)
    assert read["second.color"] == pytest.approx(COLORS[18, 20, 0] / 4, abs=1e-3)


def test_a_mask_whose_picture_lies_in_another_run_ends_that_run_there():
    document = graph(
        first=darker("input"),
        key={"type": "qualifier", "color": "first", "hue_width": 120},
        second=darker("first", mask="key"),
        moved={"type": "transform", "flip_x": True, "color": "second"},
        third=darker("moved", mask="key"),
    )
    assert passes_of(document) == ["first", "key + second", "moved + key + third + output"]
    assert difference(draw(document, COLORS), draw(document, COLORS, fuse=False)).max() <= 1


def test_a_mask_that_another_node_samples_is_written_once():
    mixed = {"type": "mix", "color": "grade", "mask": "sky"}
    document = graph(sky=SKY, grade=darker("input", mask="sky"), mixed=mixed)
    assert passes_of(document)[0] == "sky"
    assert sum("sky" in name for name in passes_of(document)) == 1


def test_a_mask_that_is_also_graded_as_a_picture_is_written():
    document = graph(sky=SKY, grade=darker("sky.mask", mask="sky"))
    assert np.allclose(draw(document, COLORS, linear=True)[..., :1], SKY_SHARE * (1 - SKY_SHARE / 2), atol=2e-3)


def test_a_long_chain_of_masks_stays_within_the_limits_of_a_shader():
    polygon = {"type": "shape_mask", "shape": "polygon"}  # each has a texture of its own
    masks = {f"m{n}": polygon | ({"mask": f"m{n - 1}"} if n else {}) for n in range(40)}
    plan = plan_of(graph(**masks, grade=darker("input", mask="m39")), feeds=plate_feed())
    assert max(len(step.reads) for step in plan.passes) <= 16
    assert sum(bool(step.run) for step in plan.passes) <= 4


def test_consecutive_nodes_that_work_in_srgb_share_one_conversion_and_their_ports_still_read_linear():
    wheels = {"type": "wheels", "gain_master": 0.5}
    document = graph(
        first=wheels | {"color": "input"},
        idle={"type": "wheels", "color": "first"},
        key={"type": "qualifier", "color": "idle", "hue_width": 120},
        lit={"type": "luma_mask", "color": "first", "low": 0.3, "mask": "key"},
        second=wheels | {"color": "idle", "mask": "lit"},
        third=darker("second"),
    )
    unfused = draw(document, COLORS, linear=True, fuse=False)
    assert np.allclose(draw(document, COLORS, linear=True, share_textures=False), unfused, atol=1e-3)
    (run,) = (step for step in shared_engine().plan.passes if step.run)
    assert run.shader.source.code.partition("fn main")[2].count("vec4f(encoding_begin") == 1
    read = {str(each.port): each.values[:3] for each in FrameInspector(shared_engine()).probe((20.5 / 64, 18.5 / 36))}
    assert read["first.color"] == read["idle.color"] == pytest.approx(decode(encode(COLORS[18, 20]) / 2), abs=1e-3)
