"""A program written against a release keeps working: its commands, flags, functions, node types and parameters stay."""

import json
from pathlib import Path

import numpy as np
import pytest

import frameloom
from frameloom.cli.main import main
from frameloom.graph.node import NODE_TYPES
from support.graphs import chain
from support.public import python_api, usage_of_commands

RELEASE = Path(__file__).parent / "0.1"
SURFACE = json.loads((RELEASE / "surface.json").read_text())


def test_commands_and_flags_stay_and_none_becomes_required():
    now = usage_of_commands()
    for command, released in SURFACE["commands"].items():
        for flag, was in released.items():
            present = now[command][flag]
            assert (present["nargs"], present["default"]) == (was["nargs"], was["default"]), (command, flag)
            assert present["required"] <= was["required"], (command, flag)
            assert not present["choices"] or set(was["choices"]) <= set(present["choices"]), (command, flag)
        assert [flag for flag in now[command].keys() - released.keys() if now[command][flag]["required"]] == []


def test_every_call_that_the_release_accepted_is_still_accepted():
    now = python_api()
    for name, released in SURFACE["python"]["calls"].items():
        present = now["calls"][name]
        by_position = [each for each in released if each[1] != "KEYWORD_ONLY"]
        assert present[: len(by_position)] == by_position, name
        assert all(each in present for each in released), name
        assert all(each in released or each[2] is not None for each in present), name
    for name, members in SURFACE["python"]["members"].items():
        assert set(members) <= set(now["members"][name]), name


def test_node_types_keep_their_ports_and_accept_their_values(capsys):
    main(["nodes", "--json"])
    now = {node["type"]: node for node in json.loads(capsys.readouterr().out)}
    for released in json.loads((RELEASE / "nodes.json").read_text()):
        name, present = released["type"], now[released["type"]]
        assert released.keys() <= present.keys()
        assert all(set(released[side]) <= set(present[side]) for side in ("inputs", "outputs")), name
        assert all(port.optional for key, port in NODE_TYPES[name].inputs.items() if key not in released["inputs"])
        params = {each["name"]: each for each in present["params"]}
        for was in released["params"]:
            spec, place = params[was["name"]], f"{name}.{was['name']}"
            assert was.keys() <= spec.keys(), place
            assert (spec["kind"], spec["default"]) == (was["kind"], was["default"]), place
            assert spec["structural"] <= was["structural"], place  # or its keyframes would be refused
            assert "min" not in was or (spec["min"] <= was["min"] and was["max"] <= spec["max"]), place
            # An exported shader takes a choice by its index.
            assert spec.get("choices", [])[: len(was.get("choices", []))] == was.get("choices", []), place


@pytest.mark.parametrize("name", SURFACE["presets"])
def test_a_shipped_preset_keeps_its_name(name):
    assert isinstance(frameloom.load(name), frameloom.Preset)


def test_a_shader_can_still_give_a_parameter_any_name_that_it_could():
    """Such names share a namespace with the node's own attributes, so each new attribute could take one."""
    shader = NODE_TYPES["shader"]
    new = {name for name in (*dir(shader), *shader.struct.fields) if name[0] != "_"}
    names = sorted(new - set(SURFACE["names_refused_to_shaders"]) | {"alpha", "layer", "mask"})
    mean = f"({' + '.join(f'q.{name}' for name in names)}) / {len(names)}.0"
    code = f"fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f {{ return vec3f({mean}); }}"
    preset = chain({"type": "shader", "code": code, "parameters": dict.fromkeys(names, 0.5)})
    assert frameloom.render(preset, plate=np.zeros((1, 1), np.uint8)).tolist() == [[[188, 188, 188, 255]]]


def test_a_program_written_from_the_releases_manual_runs(tmp_path):
    preset = frameloom.load(RELEASE / "keyframes.toml")
    still = frameloom.render(preset, time=2.0, seed=1, set={"tape.strength": 0.5})
    renderer = frameloom.Renderer(preset, seed=1, statistics=tmp_path / "frames.jsonl")
    renderer.set("tape.strength", 0.5)
    assert renderer.needs_frame(2.0)
    renderer.submit(time=2.0)
    assert np.array_equal(renderer.read(), still)
    assert (still.shape, still.dtype, renderer.needs_frame(2.0)) == ((128, 96, 4), np.uint8, False)
    renderer.flush()
    timings = renderer.timings()
    assert (timings.frame, "tape" in timings.passes[0].nodes, timings.gpu_ms > 0) == (0, True, True)
    line = json.loads((tmp_path / "frames.jsonl").read_text())
    assert line.keys() >= {"frame", "time", "cpu_ms", "gpu_ms", "ran", "of", "passes"}
    assert renderer.counters()["passes"] == line["of"]
    with pytest.raises(frameloom.PresetError) as refusal:
        renderer.set("tape.strength", 2)
    assert len(refusal.value.faults) == 1
