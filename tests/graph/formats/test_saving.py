import difflib
import subprocess
import sys
import tomllib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.errors import FileError
from frameloom.graph.formats import presets
from frameloom.graph.formats.finish import as_finish, as_frame
from frameloom.graph.formats.saving import dumps, save
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.graph.nodes.ports import Socket
from support.graphs import changed, draw, frame, parse
from support.models import floor_and_roof

HANDWRITTEN = """\
# Our house look.
format = 1

[nodes.output]  # listed first on purpose
type = 'output'
inputs = {color="tape.color"}

[nodes.tape]
type   = "tape"
inputs.color = "input.color"
strength = 0.80   # ask before changing
direction = "REWIND"
wash = 1

# Where it all starts.
[nodes.input]
type = "input"
"""


def edited_lines(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]


@pytest.mark.parametrize("text", [HANDWRITTEN, "\ufeff" + HANDWRITTEN.replace("\n", "\r\n")])
def test_an_untouched_file_is_saved_byte_for_byte(tmp_path, text):
    save(parse(text), tmp_path / "a.toml")
    assert (tmp_path / "a.toml").read_bytes() == text.encode()


def test_one_slider_changes_or_adds_one_line(tmp_path):
    moved = dumps(changed(parse(HANDWRITTEN), tape__strength=0.5), tmp_path)
    assert edited_lines(HANDWRITTEN, moved) == [
        "- strength = 0.80   # ask before changing",
        "+ strength = 0.5   # ask before changing",
    ]
    added = dumps(changed(parse(HANDWRITTEN), tape__echo=0.25), tmp_path)
    assert edited_lines(HANDWRITTEN, added) == ["+ echo = 0.25"]
    assert "wash = 1\necho = 0.25\n" in added


def test_deleting_a_node_keeps_the_comment_on_the_next(tmp_path):
    document = parse(HANDWRITTEN).without_nodes(["tape"]).with_wire(Socket("input", "color"), Socket("output", "color"))
    assert dumps(document, tmp_path).endswith('color"}\n\n# Where it all starts.\n[nodes.input]\ntype = "input"\n')


def test_unknown_nodes_and_keys_survive(tmp_path):
    text = (
        "later = 1\n"
        + HANDWRITTEN.replace("wash", "wobble")
        + '\n[nodes.x]\ntype = "hologram"\ndepth = [1, 2]  # mine\n'
    )
    assert len(edited_lines(text, dumps(changed(parse(text), tape__strength=0.5), tmp_path))) == 2


def test_a_finish_keeps_its_scene_camera_and_time_without_becoming_a_frame(tmp_path, small_scene):
    document = presets.with_scene(parse(HANDWRITTEN), small_scene)
    document = replace(
        changed(document, camera__view="free", camera__position=[1, 2, 3], cascades__bypass=True), time=2.5
    )
    save(document, tmp_path / "a.toml")
    assert list(tomllib.loads((tmp_path / "a.toml").read_text())["nodes"]) == ["output", "tape", "input"]
    assert presets.load(tmp_path / "a.toml") == document


def test_a_finish_whose_frame_was_rewired_is_saved_whole(tmp_path):
    document = changed(parse(HANDWRITTEN + "[frame.daylight]\nhour = 9\n").without_wire(Socket("lit", "shadow")))
    save(document, tmp_path / "a.toml")
    assert presets.load(tmp_path / "a.toml") == as_frame(document)


def test_a_frame_can_be_saved_as_its_finish_alone(tmp_path):
    save(as_finish(frame(daylight__hour=9)), tmp_path / "a.toml")
    table = tomllib.loads((tmp_path / "a.toml").read_text())
    assert list(table["nodes"]) == ["input", "exposure", "tone", "vignette", "output"]
    assert table["frame"] == {"source": "standard", "daylight": {"hour": 9}}
    assert frameloom.load(tmp_path / "a.toml").nodes == frame(daylight__hour=9).nodes


BESIDES_COLOR = {"scene": "scene", "camera": "camera", "shading": "lit", "depth": "input", "velocity": "motion"}


@pytest.mark.parametrize("folder", ["", "größe 影, with spaces"])
def test_every_node_type_survives_add_save_load_save(tmp_path, folder):
    home = tmp_path / folder
    (home / "looks").mkdir(parents=True)
    document = frame(floor_and_roof(home / f"{folder}.model.gltf"))
    for type_name, node_type in NODE_TYPES.items():
        node_id = type_name if type_name in document.nodes else f"new {type_name}"
        before = document.nodes.get(node_id)
        document = document.with_node(node_id, type_name)
        if type_name == "group":
            document = presets.with_setting(document, f"{node_id}.source", "film")
        if before:
            document = document.with_entry(
                node_id, replace(before, values={**document.nodes[node_id].values, **before.values})
            )
        elif "color" in node_type.inputs and "color" in node_type.outputs:
            document = document.with_wire(document.nodes["output"].inputs["color"], Socket(node_id, "color"))
            document = document.with_wire(Socket(node_id, "color"), Socket("output", "color"))
            for port in node_type.inputs.keys() & BESIDES_COLOR.keys():
                document = document.with_wire(Socket(BESIDES_COLOR[port], port), Socket(node_id, port))
    save(document, home / "looks" / "a.toml")
    loaded = presets.load(home / "looks" / "a.toml")
    save(loaded, home / "looks" / "b.toml")
    assert (home / "looks" / "a.toml").read_bytes() == (home / "looks" / "b.toml").read_bytes()
    assert loaded == document
    assert np.array_equal(draw(loaded), draw(document))


def test_paths_follow_the_file_to_another_folder(tmp_path):
    (tmp_path / "sub").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "a.png")
    document = parse(HANDWRITTEN + 'plate = "./a.png"\n', tmp_path)
    assert 'plate = "./a.png"' in dumps(document, tmp_path)
    assert 'plate = "../a.png"' in dumps(document, tmp_path / "sub")


def test_a_rich_preset_leaves_nothing_behind_for_a_sparse_one(small_scene):
    sparse = frame(small_scene)
    fresh = draw(sparse, share_textures=False)
    draw(changed(sparse, daylight__hour=7, tone__curve="agx", exposure__stops=2, cascades__bypass=True))
    assert np.array_equal(draw(sparse), fresh)


def test_a_process_ended_during_a_save_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text(HANDWRITTEN)
    script = (
        "import os, sys, pathlib, frameloom; from frameloom.graph.formats.saving import save\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "save(frameloom.load('standard'), pathlib.Path(sys.argv[1]))"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_text() == HANDWRITTEN


def test_an_unwritable_place_is_a_clear_error(tmp_path):
    with pytest.raises(FileError, match="does not exist"):
        save(parse(HANDWRITTEN), tmp_path / "nowhere" / "a.toml")
