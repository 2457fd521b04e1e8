"""No command destroys an input or a stranger's file, and one that is stopped leaves nothing behind."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from frameloom.media.cube import format_cube
from frameloom.runtime.engine import Engine
from support.graphs import chain_text
from support.models import Model

on_posix = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


def contents(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.fixture
def job(run, photo):
    Path("a.cube").write_text(format_cube(np.indices((2, 2, 2)).transpose(1, 2, 3, 0), "swap", []))
    Path("a.toml").write_text("# Mine.\n" + chain_text({"type": "lut", "path": "a.cube"}))
    Image.fromarray(photo).save("wood.png")
    model = Model()
    model.square({"pbrMetallicRoughness": {"baseColorTexture": model.texture(photo)}})
    model.json["images"] = [{"uri": "wood.png"}]
    model.write(Path("a.gltf"))


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("render a.toml --plate photo.png -o photo.png", "photo.png"),
        ("render a.toml --plate photo.png -o sub/../photo.png", "photo.png"),
        ("export a.toml -o a.toml", "a.toml"),
        ("export a.toml -o a.cube --lut-size 2", "a.cube"),
        ("bench a.toml --plate photo.png --frames 1 --csv a.toml", "a.toml"),
        ("render a.toml --scene a.gltf --size 8x8 --port materials.albedo -o wood.png", "wood.png"),
        ("bench a.toml --set scene.source=a.gltf --plate photo.png --frames 1 --json a.gltf", "a.gltf"),
    ],
)
def test_an_output_that_is_also_an_input_is_written_and_its_original_kept(run, job, line, name):
    Path("sub").mkdir()
    before, kept = contents(), name.replace(".", ".original.")
    status, _, errors = run(line)
    after = contents()
    assert (status, kept in errors) == (0, True)
    assert after.pop(name) != before[name]
    assert after == {kept if each == name else each: data for each, data in before.items()}


def test_working_in_place_twice_keeps_both_originals_and_any_other_output_keeps_none(run, job):
    first = Path("photo.png").read_bytes()
    for output in ("photo.png", "photo.png", "wood.png"):
        run(f"render a.toml --plate photo.png -o {output}")
    assert sorted(path.name for path in Path().glob("*original*")) == ["photo.original-2.png", "photo.original.png"]
    assert Path("photo.original.png").read_bytes() == first


def test_a_sequence_rendered_over_itself_keeps_each_frame(run, job):
    for number in (1, 2):
        Image.new("RGB", (4, 4), (100 * number, 0, 0)).save(f"s.{number:02}.png")
    assert run("render a.toml --plate s.##.png -o s.##.png")[0] == 0
    colors = {path.name: Image.open(path).getpixel((0, 0))[:3] for path in Path().glob("s.*")}
    assert colors == {
        "s.01.png": (0, 0, 100),
        "s.02.png": (0, 0, 200),
        "s.01.original.png": (100, 0, 0),
        "s.02.original.png": (200, 0, 0),
    }


def test_exporting_into_the_working_folder_leaves_that_folder_in_place(run):
    Path("here").mkdir()
    with contextlib.chdir("here"):
        for name in ("crt", "bw"):
            assert run(f"export {name} -o .")[0] == 0
        assert sorted(contents()) == ["manifest.json", "pass_00.bin", "pass_00.wgsl"]


@pytest.mark.parametrize(
    ("command", "name"),
    [("export bw", "manifest.json"), ("export bw", "pass_00.wgsl"), ("bake --scene a.gltf", "manifest.json")],
)
def test_a_strangers_file_is_not_replaced_for_having_one_of_our_names(run, job, command, name):
    Path("site").mkdir()
    Path("site", name).write_text(json.dumps({"name": "A web app", "format": 1}))
    before = contents("site")
    status, _, errors = run(f"{command} -o site")
    assert (status, name in errors, contents("site")) == (2, True, before)


def test_an_export_that_fails_half_way_leaves_the_earlier_one_whole(run, monkeypatch):
    run("export crt -o out")
    before, move = contents("out"), Path.replace

    def refuse_the_new_manifest(source, destination):
        if source.name == "manifest.json" and source.parent.name != "out":
            raise PermissionError(13, "in use")
        return move(source, destination)

    monkeypatch.setattr(Path, "replace", refuse_the_new_manifest)
    assert run("export bw -o out")[0] == 2
    assert (contents("out"), len(list(Path("out").iterdir()))) == (before, len(before))


@on_posix
@pytest.mark.parametrize("call", ["wgpuQueueSubmit", "wgpuBufferMapAsync", "wgpuQueueOnSubmittedWorkDone"])
def test_ctrl_c_within_one_of_wgpus_callbacks_still_stops_a_program(photo, monkeypatch, call):
    """What a signal's handler raises in a callback from C is discarded."""
    import cffi

    import frameloom
    from frameloom.gpu.native_api import libf

    renderer = frameloom.Renderer("bw", plate=photo)
    real, interrupt = getattr(libf, call), cffi.FFI().callback("void()", lambda: signal.raise_signal(signal.SIGINT))
    with monkeypatch.context() as patched:
        patched.setattr(libf, call, lambda *arguments: (real(*arguments), interrupt())[0])
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            renderer.submit()
            renderer.read()
    renderer.submit()
    assert np.array_equal(renderer.read(), frameloom.render("bw", plate=photo))


@on_posix
def test_ctrl_c_within_a_finaliser_still_stops_a_command(run, monkeypatch):
    class Doomed:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    def settle_slowly(*arguments, settle=Engine.settle, **options):
        Doomed()
        for _ in range(200):
            time.sleep(0.01)
        settle(*arguments, **options)

    monkeypatch.setattr(Engine, "settle", settle_slowly)
    assert (run("render bw --plate photo.png -o a.png")[0], Path("a.png").exists()) == (130, False)


@on_posix
def test_sigterm_leaves_no_scratch_file(run):
    command = [sys.executable, "-m", "frameloom", *"render bw --plate photo.png -o a.mp4 --frames 0-999999".split()]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not any(path.stat().st_size for path in Path().glob(".frameloom-*")):
                time.sleep(0.02)
            process.terminate()
            assert process.wait(60) == 128 + signal.SIGTERM
        finally:
            process.kill()
    assert list(contents()) == ["photo.png"]
