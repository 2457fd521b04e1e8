"""What a manifest says, against what Python itself computes at other values and sizes."""

import json
import random
import warnings
from dataclasses import replace

import numpy as np
import pytest

import frameloom
from frameloom.export.shaders import export_settings, export_shaders
from frameloom.graph.compiler.resolve import resolve
from frameloom.graph.compiler.stages import compile_graph
from frameloom.graph.formats import presets
from frameloom.graph.nodes.node import NODE_TYPES, PixelNode
from frameloom.graph.nodes.resources import Texture
from frameloom.graph.nodes.work import Groups
from frameloom.sdk.testing.drawing import finish_of
from support.clips import write_clip
from support.graphs import chain, chain_text, parse
from support.host import HostFrame, scalar_type

LOGO = "png:iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/iZk9HQAAAABJRU5ErkJggg=="
FINISH_TYPES = [
    name
    for name, node in NODE_TYPES.items()
    if (issubclass(node, PixelNode) or name.endswith("_mask") or name == "qualifier") and not node.traits.needs_scene
]
VALUES = {
    "outline": {"method": "flow"},
    "overlay": {"data": LOGO},
    "shape_mask": {"shape": "polygon"},
    "text": {"text": "At {timecode}\n{value} {time}"},
}
NEED_OTHER_SHADERS = {"cdl.space", "film_stock.source"}  # of the parameters that are not structural


def exported(document, size=(96, 54), **choices):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        files = export_shaders(document, export_settings(document, size, **choices))
    manifest = json.loads(files["manifest.json"])
    assert set(manifest["left_out"]) <= {str(each.message) for each in caught}
    return manifest, files


def any_value(parameter, chance):
    if "range" not in parameter:
        return chance.choice(parameter.get("choices", [False, True]))
    low, high = parameter.get("slider", parameter["range"])

    def number():
        return chance.randint(low, high) if parameter["kind"] == "int" else chance.uniform(low, high)

    picked = [number() for _ in parameter["value"]] if isinstance(parameter["value"], list) else number()
    return chance.choice([picked, picked, parameter["value"]])


def assert_describes(document, manifest, files, size, values, *, time=0.0, hdr=True, elapsed=None):
    """Compares the manifest's frame with that of a new compile, at this size and with these values."""
    for name, value in values.items():
        document = presets.with_setting(document, name, value)
    settings = export_settings(document, size, geometry=True)
    graph = resolve(document, settings)
    plan = compile_graph(graph, settings)
    frame = replace(plan.frame(graph.nodes, time, seed=7, elapsed=elapsed), hdr_source=hdr)
    clock = {"time": time, "seed": 7, "hdr": hdr, "cut": elapsed is None, "elapsed": elapsed or 0}
    feedback = {"step": 1, "step_seconds": 1 / 60}
    host = HostFrame(manifest, width=size[0], height=size[1], **clock, **feedback, **values)
    sizes = {each["name"]: host.value(each.get("size_rule", each["size"])) for each in manifest["textures"]}
    for index, (step, entry) in enumerate(zip(plan.passes, manifest["passes"], strict=True)):
        assert files[entry["shader"]].decode() == step.shader.source.text
        groups = Groups.over(step.work.size, each=step.shader.workgroup)
        assert host.value(entry.get("workgroups_rule", entry["workgroups"])) == [groups.x, groups.y, 1]
        assert bool(host.value(entry.get("condition", 1))) == (index not in plan.idle_passes(frame))
        for binding in entry["bindings"]:
            if "texture" in binding and isinstance(
                image := step.shader.bindings[binding["binding"] - 1].resource, Texture
            ):
                assert sizes[binding["texture"]] == [*image.size]
            elif "fields" in binding:
                found, expected = (
                    host.uniforms(binding, files[binding["file"]]),
                    b"".join(map(frame.pack, step.shader.blocks)),
                )
                ends = [field["offset"] for field in binding["fields"][1:]] + [len(found)]
                for field, end in zip(binding["fields"], ends, strict=True):
                    ours, theirs = (
                        np.frombuffer(data[field["offset"] : end], scalar_type(field)) for data in (found, expected)
                    )
                    tabled = manifest["formulas"].get(str(field.get("value")), [""])[0] == "interpolate"
                    np.testing.assert_allclose(ours, theirs, 1e-6, 3e-4 if tabled else 1e-7, err_msg=field["name"])


@pytest.mark.parametrize("type_name", FINISH_TYPES)
def test_every_finish_node_is_described_at_any_values_size_and_time(type_name):
    document, chance = finish_of(NODE_TYPES[type_name], VALUES.get(type_name, {})), random.Random(1)
    manifest, files = exported(document, geometry=True)
    assert (manifest["left_out"], manifest["resizable"]) == ([], True)
    uniforms = {f"{type_name}.{key}" for key, spec in NODE_TYPES[type_name].params.items() if spec.wgsl_type}
    assert manifest["parameters"].keys() == uniforms - NEED_OTHER_SHADERS
    for size, time, hdr, elapsed in (
        ((333, 1001), 4321.5, True, None),
        ((3840, 2160), -0.125, False, 0.02),
        ((7, 5), 1, True, 0),
    ):
        values = {name: any_value(parameter, chance) for name, parameter in manifest["parameters"].items()}
        assert_describes(document, manifest, files, size, values, time=time, hdr=hdr, elapsed=elapsed)


def test_textures_of_one_size_by_chance_do_not_share_memory():
    document = chain("blur", "halation", "kuwahara", "bloom")  # all at full size, in a picture this small
    manifest, files = exported(document, (32, 18), geometry=True)
    assert_describes(document, manifest, files, (1920, 1080), {})


def test_a_plug_ins_arithmetic_is_described_and_the_rest_is_named(plugins):
    body = """
    turn: float = param(1.0, range=(0, 6), doc="An angle.")
    derived = {"half": "f32", "sine": "f32"}
    def uniforms(self, frame):
        import math
        half, sine = self.amount / 2 + frame.aspect, math.sin(self.turn + frame.time)
        return super().uniforms(frame) | {"half": half, "sine": sine}
    """
    plugins.add("look", body)
    plugins.load()
    document = chain({"type": "look", "keyframes": {"turn": [[0, 1], [1, 2]]}})
    manifest, files = exported(document, geometry=True)
    assert [*manifest["parameters"]] == ["look.amount"]
    keys, time = manifest["left_out"]
    assert keys.startswith("the keyframes of look.turn are left out")
    assert time.startswith("look uses the time")
    assert_describes(document, manifest, files, (50, 70), {"look.amount": 0.3})


def test_controls_list_what_they_drive_and_those_that_cannot_work_are_named():
    controls = """
    [controls.wear]
    drives = { "look.strength" = [0, 1], "daylight.hour" = [9, 12] }
    [controls.hour]
    drives = { "daylight.heading" = [0, 90] }
    [controls.words]
    drives = ["text.text"]
    [frame]
    source = "standard"
    """
    text = chain_text({"type": "group", "id": "look", "source": "tape_rewind"}, "text") + controls
    manifest, _ = exported(frameloom.loads(text))
    assert manifest["parameters"]["controls.wear"]["drives"] == {"look.strength": [0, 1]}
    assert manifest["parameters"]["look.strength"]["drives"] == {"look/tape.strength": [0, 1]}
    assert [sentence.split(",")[0] for sentence in manifest["left_out"]] == [
        "controls.wear also drives daylight.hour",
        "controls.hour is fixed in the export",
        "controls.words is fixed in the export",
    ]
    assert {"controls.hour", "controls.words", "text.text", "text.bypass"} <= manifest["fixed"].keys()


def test_what_a_finish_gets_from_its_scene_is_named():
    assert "depth and normals do not reach comic" in exported(presets.load("comic"))[0]["left_out"][0]
    assert exported(presets.load("comic"), geometry=True)[0]["left_out"] == []
    wires = {"velocity": "motion.velocity", "depth": "input.depth"}
    blurred = frameloom.loads(chain_text({"type": "motion_blur", "inputs": wires}))
    with pytest.raises(frameloom.FrameloomError, match=r"motion_blur\.velocity comes from motion\.velocity, in the 3D"):
        exported(blurred, geometry=True)


def test_a_timecode_that_follows_the_plate_is_named(tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", 2)
    texts = {"id": "clock", "text": "{timecode}"}, {"id": "seconds", "text": "{time}"}
    document = chain(*({"type": "text", **each} for each in texts), "grain")
    (loss,) = exported(presets.with_plate(document, clip))[0]["left_out"]
    assert loss.startswith("clock counts frames from 0")


def test_an_export_is_the_same_every_time():
    document = presets.checked(parse(chain_text("white_balance", "bloom")))
    assert exported(document)[1] == exported(document)[1]
