import shutil
from pathlib import Path

import numpy as np
import PyOpenColorIO as ocio  # noqa: N813
import pytest
from PIL import Image

import frameloom
from frameloom.graph.formats import presets
from frameloom.media.cdl import Correction, read_cdl
from frameloom.media.cube import format_cube
from support.graphs import chain_text, decode, difference, draw, feed
from support.replay import replay

RICH = chain_text(
    "auto_exposure",
    {"type": "mix", "mode": "screen", "inputs": {"other": "image.color"}},
    {"type": "shader", "path": "files/tint.wgsl", "parameters": {"amount": 0.5}, "amount": 0.25},
    "tone",
    {"type": "lut", "path": "files/swap.cube"},
    "dither",
) + '[nodes.image]\ntype = "image"\npath = "files/top.png"\n'  # fmt: skip


@pytest.fixture
def rich(run, photo):
    Path("files").mkdir()
    Path("files/tint.wgsl").write_text(
        "fn shade(c: vec3f, p: Pixel, q: Params) -> vec3f {\n    return c + q.amount * p.uv.xyx;\n}\n"
    )
    Path("files/swap.cube").write_text(format_cube(np.indices((2, 2, 2)).transpose(1, 2, 3, 0), "swap", []))
    Image.fromarray(photo[::-1, :20]).save("files/top.png")
    Path("rich.toml").write_text(RICH)
    return "rich.toml"


@pytest.fixture
def light(photo):
    return np.float16(np.dstack([3 * decode(photo[..., :3]), photo[..., 3] / 255]))


@pytest.mark.parametrize("name", ["desk", "film", "crt", "tape_rewind", "pixel", "watercolor", "rich.toml"])
def test_the_folder_replayed_with_raw_wgpu_matches_our_render(run, rich, light, name):
    assert run(f"export {name} -o out --size 64x36")[0] == 0
    expected = frameloom.render(name, plate=light, time=2, seed=5)
    assert difference(replay(Path("out"), {"color": light}, frame=120, seed=5), expected).max() <= 1


def test_the_folder_can_take_depth_and_normals(run, light):
    depth = np.float32(1 + (np.indices((36, 64))[1] > 30))
    normal = np.zeros((36, 64, 4), np.float16)
    run("export comic -o out --size 64x36 --geometry")
    expected = draw(presets.load("comic"), light, feeds=feed("depth", depth) | feed("normal", normal))
    assert difference(replay(Path("out"), {"color": light, "depth": depth, "normal": normal}), expected).max() <= 1


def test_a_folder_is_replaced_whole_but_never_one_that_holds_other_files(run):
    run("export crt -o out")
    run("export bw -o out")
    assert sorted(path.name for path in Path("out").iterdir()) == ["manifest.json", "pass_00.bin", "pass_00.wgsl"]
    status, _, errors = run("export bw -o .")
    assert (status, Path("photo.png").exists()) == (2, True)
    assert "not part of an export" in errors


def test_exporting_again_says_what_it_removes_and_why_it_cannot_replace_a_damaged_export(run):
    assert "index.html cannot" in run("export bw -o out --web --geometry")[2]
    assert "frameloom.js, index.html were removed" in run("export bw -o out")[2]
    Path("out/manifest.json").write_text("{")
    assert "manifest.json is damaged" in run("export bw -o out")[2]


def test_a_self_contained_preset_needs_none_of_its_files(run, rich, light):
    expected = frameloom.render(rich, plate=light)
    assert run("export rich.toml -o alone.toml --plate photo.png")[0] == 0
    shutil.rmtree("files")
    Path("photo.png").unlink()
    assert np.array_equal(frameloom.render("alone.toml", plate=light), expected)
    assert run("check alone.toml")[0] == 0


def test_a_cube_holds_the_colour_nodes_and_names_the_others(run, photo):
    colour = (
        {"type": "warmth", "amount": -0.1},
        {"type": "saturation", "amount": 0.6},
        {"type": "exposure", "stops": -0.3},
    )
    masked = {"type": "mix", "mode": "add", "inputs": {"mask": "spot.mask"}}
    Path("a.toml").write_text(chain_text("bloom", *colour, masked, "vignette") + '[nodes.spot]\ntype = "radial_mask"')
    Path("colour.toml").write_text(chain_text(*colour))
    status, _, errors = run("export a.toml -o a.cube")
    assert status == 0
    assert {line.split()[3] for line in errors.splitlines() if "left out" in line} == {
        "bloom:",
        "spot:",
        "mix:",
        "vignette:",
    }
    applied = np.float32(photo[..., :3] / 255)
    transform = ocio.FileTransform(str(Path("a.cube").absolute()), interpolation=ocio.INTERP_TETRAHEDRAL)
    ocio.Config.CreateRaw().getProcessor(transform).getDefaultCPUProcessor().applyRGB(applied)
    assert difference(255 * applied, frameloom.render("colour.toml", plate=photo)[..., :3]).max() <= 1


def test_a_cube_holds_a_grade_that_is_masked_by_colour_but_not_one_masked_by_position(run, photo):
    def graded(name, mask):
        return {"type": "cdl", "id": name, "slope": [0.7, 0.9, 1], "inputs": {"mask": mask}}

    masks = """[nodes]
    key = { type = "qualifier", inputs = { color = "input.color" } }
    bright = { type = "luma_mask", softness = 0.5, inputs = { color = "input.color" } }
    shape = { type = "shape_mask" }
    soft = { type = "blur", inputs = { color = "shape.mask" } }
    both = { type = "luma_mask", inputs = { color = "input.color", mask = "shape.mask" } }
    """
    held = graded("keyed", "key.mask"), graded("highlights", "bright.mask")
    placed = graded("window", "shape.mask"), graded("blurred", "soft.color"), graded("limited", "both.mask")
    Path("a.toml").write_text(chain_text(*placed, *held) + masks)
    Path("held.toml").write_text(chain_text(*held) + masks)
    errors = run("export a.toml -o a.cube")[2]
    named = {line.split()[3].rstrip(":") for line in errors.splitlines() if "left out" in line}
    assert named == {"shape", "soft", "both", "window", "blurred", "limited"}
    assert "window: its mask input comes from shape" in errors
    Path("applied.toml").write_text(chain_text({"type": "lut", "path": "a.cube"}))
    applied, wanted = (frameloom.render(name, plate=photo) for name in ("applied.toml", "held.toml"))
    assert difference(wanted, photo).mean() > 4
    assert difference(applied, wanted).mean() < 0.2


def test_a_log_cube_holds_the_tone_curve(run, light):
    assert "tone" not in run("export bw -o a.cube --space log --lut-size 65")[2]
    Path("a.toml").write_text(chain_text({"type": "lut", "path": "a.cube", "space": "log"}))
    assert difference(frameloom.render("a.toml", plate=light), frameloom.render("bw", plate=light)).max() <= 2


def test_keyframes_that_an_export_cannot_hold_are_named(run):
    Path("a.toml").write_text(chain_text({"type": "exposure", "keyframes": {"stops": [[0, 0], [1, 1]]}}))
    assert "keyframes of exposure.stops are left out" in run("export a.toml -o out.cube --lut-size 2")[2]
    assert "keyframes" not in run("export a.toml -o out")[2]


def test_a_self_contained_preset_holds_the_values_of_a_cdl_file(run):
    Path("a.edl").write_text("*ASC_SOP (1.2 1 0.8)(0 0.05 0)(1 1 1.1)\n*ASC_SAT 0.5\n")
    Path("a.toml").write_text(chain_text({"type": "cdl", "path": "a.edl"}))
    assert run("export a.toml -o alone.toml")[0] == 0
    Path("a.edl").unlink()
    node = presets.load("alone.toml").nodes["cdl"].node
    assert (node.path, node.correction()) == ("", ((1.2, 1, 0.8), (0, 0.05, 0), (1, 1, 1.1), 0.5))


def test_cdl_nodes_are_written_in_each_format_and_the_rest_is_named(run):
    keyed = {"type": "cdl", "id": "look", "space": "log", "keyframes": {"saturation": [[0, 1], [2, 0.5]]}}
    Path("a.toml").write_text(chain_text({"type": "cdl", "slope": [1.2, 1, 0.8]}, "vignette", keyed))
    first, second = Correction(slope=(1.2, 1, 0.8)), Correction(saturation=0.5)
    for name in ("a.ccc", "a.CDL"):
        status, _, errors = run(f"export a.toml --time 2 -o {name}")
        assert (status, read_cdl(Path(name)).corrections) == (0, {"cdl": first, "look": second})
        assert ["leaves out vignette" in errors, "keyframes of look.saturation" in errors] == [True, True]
        assert "ACEScct" in Path(name).read_text()
    for name, correction_id in {"a.cc": "cdl", "a.edl": "001 photo.png"}.items():
        assert "holds one correction. Choose a node of cdl, look" in run(f"export a.toml -o {name}")[2]
        assert run(f"export a.toml -o {name} --node cdl --plate photo.png")[0] == 0
        assert read_cdl(Path(name)).corrections == {correction_id: first}
    assert "Did you mean 'look'" in run("export a.toml -o b.cc --node lok")[2]
    assert "no cdl node" in run("export bw -o b.cc")[2]
    assert not Path("b.cc").exists()
