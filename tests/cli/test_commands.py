import csv
import json
import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import wgpu
from PIL import Image

import frameloom
from frameloom.gpu.device import describe, open_device
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.media.plates import read_plate
from frameloom.runtime.engine import Engine
from support.graphs import chain_text, frame, luminance


def in_a_process(tmp_path, *arguments, **environment):
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "frameloom", *map(str, arguments)]
    return subprocess.run(command, cwd=tmp_path, env=kept | environment, capture_output=True, text=True, timeout=240)


def test_render_gives_the_apis_pixels(run, photo):
    status, _, _ = run(
        "render tape_rewind --plate photo.png -o out.png --time 2 --seed 3 --set tape.strength=.5",
        "--set=tape.direction=FORWARD",
    )
    expected = frameloom.render("tape_forward", plate=photo, time=2, seed=3, set={"tape.strength": 0.5})
    assert status == 0
    assert np.array_equal(Image.open("out.png"), expected)


def test_a_sequence_is_numbered_and_timed_by_its_rate(run, photo):
    run("render tape_rewind --plate photo.png -o shot.###.png --frames 9-10 --fps 20")
    assert np.array_equal(Image.open("shot.010.png"), frameloom.render("tape_rewind", plate=photo, time=0.5))
    assert not np.array_equal(Image.open("shot.009.png"), Image.open("shot.010.png"))


def test_lit_color_is_written_in_candela_whatever_the_exposure(run, tmp_path, small_scene):
    run("render standard --size 64x36 --port lit.color --set camera.ev100=11 -o a.exr --scene", small_scene)
    np.testing.assert_allclose(
        read_plate(tmp_path / "a.exr", 64).pixels[..., :3], luminance(frame(small_scene)), rtol=3e-3
    )


@pytest.mark.parametrize("port", ["visibility.ids", "visibility.depth", "materials.face_normal", "input.color"])
def test_any_image_port_can_be_looked_at(run, small_scene, port):
    assert run(f"render standard --size 32x18 --port {port} -o a.png --scene", small_scene)[0] == 0
    assert np.asarray(Image.open("a.png"))[..., :3].std(axis=(0, 1)).max() > 5


def test_bench_writes_its_three_formats(run, tmp_path):
    (tmp_path / "a.toml").write_text(chain_text({"type": "tone", "id": "=cmd()"}, "tape"))
    status, table, _ = run("bench a.toml --plate photo.png --frames 3 --json a.json --csv a.csv --trace t.json")
    summary = json.loads((tmp_path / "a.json").read_text())
    assert (status, summary["size"], summary["frames"]) == (0, [64, 36], 3)
    assert {"adapter", "memory_mb", "counters"} < summary.keys()
    assert [step["nodes"] for step in summary["passes"]] == [["=cmd()"], ["tape", "output"]]
    assert all(0 < times["p50"] <= times["p99"] for times in (summary["gpu_ms"], summary["cpu_ms"], *summary["passes"]))
    assert "tape + output" in table
    assert [row[0] for row in csv.reader((tmp_path / "a.csv").read_text().splitlines())] == [
        "name",
        "'=cmd()",
        "tape + output",
    ]
    events = [each for each in json.loads((tmp_path / "t.json").read_text())["traceEvents"] if each.get("cat") == "gpu"]
    assert [(event["ph"], event["name"]) for event in events] == [("X", "=cmd()"), ("X", "tape + output")] * 3
    assert all(one["ts"] + one["dur"] <= other["ts"] + 1e-3 for one, other in pairwise(events))


@pytest.mark.parametrize(("frame_ms", "status"), [(1e-5, 1), (1e5, 0)])
def test_check_holds_a_preset_to_its_budget(run, tmp_path, frame_ms, status):
    (tmp_path / "a.toml").write_text(chain_text("vignette") + f'[budget]\nsize = "32x18"\nframe_ms = {frame_ms:f}\n')
    assert run("check a.toml --plate photo.png")[0] == status


@pytest.mark.parametrize(("nodes", "status"), [("vignette = 1e-5", 1), ("vignette = 1e5", 0), ("vignete = 1", 2)])
def test_check_holds_a_node_to_its_budget(run, tmp_path, nodes, status):
    (tmp_path / "a.toml").write_text(chain_text("vignette") + f"[budget.nodes]\n{nodes}\n")
    result = run("check a.toml --plate photo.png")
    assert (result[0], "vignette" in result[1] + result[2]) == (status, True)


def test_check_goes_on_after_a_broken_preset(run):
    status, printed, errors = run("check missing.toml tape_rewind --plate photo.png")
    assert (status, printed) == (2, "tape_rewind: ok\n")
    assert "missing.toml" in errors


def test_the_listings(run):
    nodes = {node["type"]: node for node in json.loads(run("nodes --json")[1])}
    assert nodes.keys() == NODE_TYPES.keys()
    assert nodes["tape"]["inputs"] == nodes["tape"]["outputs"] == ["color"]
    assert (
        nodes["tape"]["params"][0].items()
        >= {"name": "strength", "kind": "float", "default": 1, "min": 0, "max": 1}.items()
    )
    assert "tape_rewind" in run("presets")[1]
    assert "tape + output" in run("plan tape_rewind --plate photo.png")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("render standard -o out.png --plate gone.png", "gone.png: there is no such file"),
        ("render standard -o out.png --scene gone.glb", "gone.glb: there is no such file"),
        ("render standard -o out.png --scene photo.png", "a scene is a .gltf or a .glb"),
        ("render standard -o nowhere/out.png", "nowhere does not exist"),
        ("render standard -o out.pgn", "Did you mean '.png'"),
        ("render standard -o out.png --size 99999x2", "limit"),
        ("render standard -o out.png --size big", "as in 1920x1080"),
        ("render standard -o out.png --time nan", "outside the range"),
        ("render standard -o out.png --frames 1-3", "shot.####.png"),
        ("render standard -o out.png --set daylihgt.hour=3", "Did you mean 'daylight'"),
        ("render standard -o out.png --set daylight.hour", "NODE.PARAM=VALUE"),
        ("render standard -o out.png --adapter abacus", "no adapter matches 'abacus'"),
        ("render photo.png -o out.png", "UTF-8"),
        ("rendr standard", "Did you mean 'render'"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_writes_nothing(run, tmp_path, line, cause):
    status, _, errors = run(line)
    assert status == 2
    assert cause in errors
    assert [path.name for path in tmp_path.iterdir()] == ["photo.png"]


@pytest.mark.skipif(sys.platform != "linux", reason="drivers are hidden by Linux's environment variables")
@pytest.mark.parametrize("arguments", [("render", "standard", "-o", "a.png"), ("--screenshot", "a.png")])
def test_a_machine_with_no_adapter_gets_a_clear_error(tmp_path, arguments):
    hidden = dict.fromkeys(("VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"), "none.json")
    result = in_a_process(tmp_path, *arguments, **hidden)
    assert result.returncode == 2
    assert "no graphics adapter" in result.stderr
    assert "Traceback" not in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_without_a_display_the_editor_saves_pictures_and_says_where(tmp_path, small_scene):
    result = in_a_process(tmp_path, "--scene", small_scene, "--size", "96x54")
    assert result.returncode == 0
    assert str(tmp_path / "frameloom-output" / "editor.png") in result.stderr
    assert Image.open(tmp_path / "frameloom-output" / "editor.png").size == (1600, 940)
    expected = frameloom.render("standard", scene=small_scene, size=(96, 54))
    assert np.array_equal(Image.open(tmp_path / "frameloom-output" / "frame.png"), expected)


@pytest.mark.parametrize("path", [r"C:\Users\me\a.cube", r"luts\new\table.cube"])  # TOML takes the second for valid
@pytest.mark.parametrize("form", ['lut = "{}"', '[nodes.lut]\ntype = "lut"\npath = "{}"\n'])
def test_a_windows_path_in_double_quotes_gets_a_hint(run, tmp_path, path, form):
    (tmp_path / "a.toml").write_text(form.format(path))
    status, _, errors = run("plan a.toml --plate photo.png")
    assert (status, "backslash" in errors, "single quotes" in errors) == (2, True, True)


def test_on_the_command_line_such_a_path_is_taken_as_typed(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "photo.png").rename(tmp_path / "in" / "new.png")
    assert run("plan bw --set", r'input.plate="in\new.png"')[0] == 0


def test_plan_writes_each_passes_wgsl_and_replaces_only_its_own_files(run, tmp_path):
    (tmp_path / "a.toml").write_text(chain_text({"type": "blur", "id": "../up"}, "tone", "tape"))
    assert run("plan film --plate photo.png --wgsl code")[0] == 0
    (tmp_path / "code" / "mine.wgsl").write_text("// mine")
    assert run("plan a.toml --plate photo.png --wgsl code")[0] == 0
    *written, mine = sorted((tmp_path / "code").iterdir())
    assert [path.stem for path in written] == ["001_up_blur_x", "002_up_tone", "003_tape_output"]
    assert mine.read_text() == "// mine"
    for path in written:
        module = open_device().create_shader_module(code=path.read_text("utf-8"))
        open_device().create_compute_pipeline(layout="auto", compute={"module": module, "entry_point": "main"})


def test_doctor_reports_versions_and_adapters_and_tests_one(run, monkeypatch):
    status, report, _ = run("doctor")
    assert status == 0
    assert all(part in report for part in (f"wgpu {wgpu.__version__}", describe(open_device()).name, "scene: ok"))
    monkeypatch.setattr(Engine, "read", lambda _, read=Engine.read: np.zeros_like(read(_)))
    status, report, _ = run("doctor")
    assert (status, "finish: FAILED" in report, "scene: FAILED" in report) == (1, True, True)
    status, report, _ = run("doctor --adapter abacus")
    assert (status, "numpy" in report, "no adapter matches" in report) == (2, True, True)
