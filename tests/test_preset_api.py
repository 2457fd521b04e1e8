"""Python builds, reads, edits and saves presets, and lists node types."""

import json
import runpy
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.cli.main import main
from support.graphs import chain_text, decode, difference, encode

PLATE = np.random.default_rng(0).integers(0, 256, (36, 64, 3), np.uint8)
TEXT = "# Mine\n" + chain_text({"type": "tone", "hdr_only": True})


def test_a_preset_is_edited_saved_and_loaded_and_the_first_stays_as_it_was(tmp_path):
    first = frameloom.loads(TEXT)
    preset = first.add("glow", "bloom", strength=0.2).connect("tone.color", "glow.color")
    preset = preset.connect("glow.color", "output.color").set("glow.strength", np.float32(0.5))
    preset.save(tmp_path / "look.toml")
    assert (tmp_path / "look.toml").read_text().startswith("# Mine")
    assert tomllib.loads(preset.dumps())["nodes"]["glow"] == {
        "type": "bloom",
        "inputs": {"color": "tone.color"},
        "strength": 0.5,
    }
    assert frameloom.load(tmp_path / "look.toml") == preset != first == frameloom.loads(TEXT)
    assert (preset.get("glow.strength"), preset.get("glow.radius"), preset.get("glow.bypass")) == (0.5, 1, False)
    assert (preset.types["glow"], preset.wires["output.color"], "glow" in first.types) == ("bloom", "glow.color", False)
    assert preset.remove("glow").connect("tone.color", "output.color") == first


def test_a_preset_built_from_nothing_draws():
    preset = frameloom.Preset().add("input", "input").add("up", "exposure", stops=-1, inputs={"color": "input.color"})
    with pytest.raises(frameloom.PresetError, match="no output node"):
        frameloom.render(preset, plate=PLATE)
    preset = preset.add("output", "output", inputs={"color": "up.color"})
    assert difference(frameloom.render(preset, plate=PLATE)[..., :3], encode(decode(PLATE) / 2)).max() < 1
    assert frameloom.loads(preset.dumps()).get("up.stops") == -1


def test_groups_controls_and_keys_are_made_from_python():
    preset = frameloom.load("noir").group("look", ["noir", "vignette"]).publish("look.reach", "vignette.radius")
    preset = preset.publish("mood", {"look.reach": (0.1, 0.5), "noir.keep_range": (0, 1)}, default=0.5, doc="Mood.")
    preset = frameloom.loads(preset.animate("controls.mood", [(0, 0), (2, 1, "hold")]).dumps())
    assert (preset.get("vignette.radius", time=1), preset.get("look/noir.keep_range", time=2)) == (
        pytest.approx(0.3),
        1,
    )
    assert (preset.controls["mood"].doc, preset.controls["mood"].max) == ("Mood.", 1)
    look = preset.describe("look")
    assert (list(look.inputs), list(look.outputs), list(look.params)) == (["color"], ["color"], ["reach"])
    rewired = preset.disconnect("look.color").connect("input.color", "look.color")
    assert rewired.wires["noir.color"] == "input.color"
    assert preset.ungroup("look").wires == preset.wires
    assert not {"look", "noir", "vignette"} & preset.remove("look").types.keys()


def test_a_path_is_taken_from_the_working_directory_and_saved_from_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("looks").mkdir()
    frameloom.load("bw").save("looks/grey.toml")
    preset = frameloom.loads(TEXT).add("look", "group", source=Path("looks/grey.toml"), amount=0.5)
    preset.save("looks/host.toml")
    assert tomllib.loads(Path("looks/host.toml").read_text())["nodes"]["look"]["source"] == "grey.toml"
    assert frameloom.loads(Path("looks/host.toml").read_text(), "looks").get("look/bw.amount") == 0.5


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda p: p.add("tone", "bw"), "'tone' is not a free id for a node. Try 'tone_2'."),
        (lambda p: p.add("x", "blom"), "unknown node type 'blom'."),
        (lambda p: p.add("x", "bloom", strenth=1), "nodes.x.strenth: bloom has no such parameter."),
        (lambda p: p.add("x", "bloom", strength=99), "99 is outside the range"),
        (lambda p: p.add("x", "group", source="gone.toml"), "there is no such file"),
        (lambda p: p.connect("ton.color", "output.color"), "Did you mean 'tone'?"),
        (lambda p: p.connect("input.depth", "output.color"), "input.depth carries depth"),
        (lambda p: p.connect("tone.color", "input.color"), "cycle"),
        (lambda p: p.connect("input.color", "look/bw.color"), "only their values can be set here"),
        (lambda p: p.connect("input.color", "look.colour"), "no such input. Did you mean 'color'?"),
        (lambda p: p.disconnect("look.color"), "has no wire"),
        (lambda p: p.remove("look/bw"), "Make it local first"),
        (lambda p: p.get("tone.gian"), "Did you mean 'gain'?"),
        (lambda p: p.animate("tone.curve", [(0, "agx")]), "can have keyframes"),
        (lambda p: p.group("g", ["tone", "lit"]), "side by side"),
        (lambda p: p.ungroup("tone"), "not a group"),
        (lambda p: p.publish("x", {"tone.gain": (0, 999)}), "999 is outside the range"),
        (lambda p: p.publish("x", "tone.gain").publish("x", "tone.start"), "a control called 'x' already"),
        (lambda p: p.publish("look.x", "look/bw.amount"), "come from its source"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(edit, cause):
    with pytest.raises(frameloom.PresetError) as refusal:
        edit(frameloom.loads(TEXT).add("look", "group", source="bw"))
    assert cause in str(refusal.value)


def test_node_types_agree_with_the_command(capsys):
    assert main(["nodes", "--json"]) == 0
    listed, types = json.loads(capsys.readouterr().out), frameloom.node_types()
    assert [(node["type"], node["inputs"], [p["name"] for p in node["params"]]) for node in listed] == [
        (name, list(each.inputs), list(each.params)) for name, each in types.items()
    ]
    assert (types["bloom"].params["strength"].max, types["tone"].params["curve"].choices[1]) == (8, "agx")


def test_the_command_describes_one_type(capsys):
    assert main(["nodes", "Bloom"]) == 0
    printed = capsys.readouterr().out
    assert ("strength = 0.12 (0 to 8)" in printed, "color (colour)" in printed, "halation" in printed) == (
        True,
        True,
        False,
    )
    assert main(["nodes", "bloom", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["type"] == "bloom"
    assert main(["nodes", "blom"]) == 2
    assert "Did you mean 'bloom'?" in capsys.readouterr().err


def test_measure_gives_the_summary_of_bench():
    summary = frameloom.measure(frameloom.load("bw").group("look", ["bw"]), plate=PLATE, frames=3)
    assert (summary["frames"], tuple(summary["size"]), list(summary["groups"])) == (3, (64, 36), ["look"])
    assert summary["groups"]["look"]["p50"] == summary["passes"][-1]["p50"] > 0


def test_the_example_sweeps_a_control_and_plots_it(tmp_path, capsys, qapp):
    Image.fromarray(PLATE).save(tmp_path / "plate.png")
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/sweep.py"))
    options = ["--plate", str(tmp_path / "plate.png"), "--size", "64", "36", "-o", str(tmp_path / "plot.png")]
    example["main"](["bw", "controls.amount", "0", "0.5", "1", *options])
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    grey = encode(decode(PLATE) @ [0.2126, 0.7152, 0.0722])[..., None]
    assert float(rows[0][3]) == pytest.approx(difference(PLATE, grey).mean(), abs=0.3)
    assert float(rows[0][3]) > float(rows[1][3]) > float(rows[2][3]) == 0
    plotted = np.asarray(Image.open(tmp_path / "plot.png").convert("RGB"))
    assert all((plotted == color).all(axis=2).sum() > 100 for color in ([0x2A, 0x6F, 0xB0], [0xC2, 0x41, 0x2D]))


def test_the_forms_that_people_try_first_work_or_are_refused_clearly(tmp_path):
    preset = frameloom.load("film")
    both = frameloom.load("standard").publish("both", ["vignette.strength", "exposure.stops"], default=0.25)
    assert (both.get("exposure.stops"), both.get("vignette.strength")) == pytest.approx((0.25, 0.25))
    assert preset.remove(["grain", "sepia"]) == preset.remove("grain", "sepia")
    assert preset.group("g", "sepia") == preset.group("g", ["sepia"])
    assert preset.animate("grain.size", {0: 1, 2: 3}).get("grain.size", 1) == 2
    assert repr(preset) == f"<Preset 'Film' of {len(preset.types)} nodes>"
    (photo := tmp_path / "photo.png").write_bytes(b"pixels")
    for mistake, cause in (
        (lambda: preset.save(photo), "is no .toml file"),
        (lambda: frameloom.Preset("film"), "call frameloom.load"),
        (lambda: frameloom.render(preset, size=160), "two whole numbers"),
        (lambda: preset.add("blend", "vignette"), "the scene stage of a finish has it"),
        (lambda: preset.group(["grain"], "g"), "the first argument is the new node's id"),
    ):
        with pytest.raises(frameloom.FrameloomError, match=cause):
            mistake()
    assert photo.read_bytes() == b"pixels"


def test_the_manuals_example_of_editing_works_as_it_is_printed(tmp_path, monkeypatch):
    page = (Path(__file__).resolve().parents[1] / "docs" / "python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    code = page.partition("## Building and editing presets")[2].split("```")[1].removeprefix("python")
    exec(code, {"frameloom": frameloom})
    saved = frameloom.load("look.toml")
    assert (saved.get("glow.strength"), saved.wires["output.color"]) == (pytest.approx(0.2), "glow.color")


def test_a_scene_edit_reaches_every_pass_of_a_finish_and_is_saved():
    preset = frameloom.load("sepia").edit_scene("gale", "wind", strength=2).edit_scene("old", "age")
    wires = frameloom.loads(preset.dumps()).wires
    assert {sink: source for sink, source in wires.items() if sink.endswith(".scene") and source != "old.scene"} == {
        "gale.scene": "scene.scene",
        "old.scene": "gale.scene",
    }
    with pytest.raises(frameloom.PresetError, match="does not take a scene"):
        preset.edit_scene("glow", "bloom")
