"""A shader node's history: it steps with the time, and with nothing else."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import frameloom
from frameloom.cli.main import main
from frameloom.export.farm import write_on_cluster
from frameloom.export.pictures import Export
from frameloom.gpu.device import open_device
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.resources import StaticTexture
from frameloom.runtime.engine import Engine
from frameloom.runtime.temporal import AccumulationMode
from support.graphs import chain_text, changed, difference, encode, feed, frame, parse, seen_from, shared_engine
from support.replay import replay
from support.shaders import EXAMPLES, gather, main_image, per_pixel

COUNTING = per_pixel("return read_at(previous, pixel.uv).rgb + vec3f(params.gain, pixel.uv.x, 0.0);")
COUNTER = {"type": "shader", "code": COUNTING, "history": True, "parameters": {"gain": {"default": 1, "max": 99}}}
TRAIL = EXAMPLES / "feedback_trail.toml"


class Player:
    """Draws a counter on an engine of its own, and reads the count."""

    def __init__(self, document, **settings):
        self.engine = Engine(open_device(), beside=shared_engine())
        self.settings = self.engine.settings(size=(16, 8), output_format="rgba32float", **settings)
        self.engine.load(document, self.settings)

    def at(self, time, **options):
        self.engine.draw(time, 0, **options)
        return self.engine.read()[0, 0, 0]


def counter(node=COUNTER):
    return parse(chain_text(node)).without_nodes(["input"])


@pytest.mark.parametrize("is_edited", [True, False], ids=["swapped", "copied"])
def test_history_steps_once_for_each_later_time_and_is_black_after_a_cut(is_edited):
    player = Player(counter(), is_edited=is_edited)
    assert [player.at(time) for time in (0, 0.1, 0.1, 0.2)] == [1, 2, 2, 3]
    assert not player.engine.would_draw(0.2, 0)
    assert [player.at(0.2, everything=True, mode=mode) for mode in AccumulationMode] == [3, 3, 3]
    assert [player.at(time) for time in (0.3, 0.25, 0.3, 5, 5, 5.1)] == [4, 1, 2, 1, 1, 2]
    player.engine.settle(5.2, 0)
    assert player.engine.read()[0, 0, 0] == 1


def test_an_edit_while_paused_draws_again_from_the_same_history():
    player = Player(document := counter())
    assert [player.at(time) for time in (0, 0.1, 0.2)] == [1, 2, 3]
    for gain in (10, 20, 5):
        player.engine.load(changed(document, shader__gain=gain), player.settings)
        assert player.at(0.2, mode=AccumulationMode.HOLD) == 2 + gain
    assert player.at(0.3) == 12


def test_a_nan_does_not_stay_in_the_loop():
    code = per_pixel(
        "return read_at(previous, pixel.uv).rgb + bitcast<f32>(select(0x3f800000u, 0x7fc00000u, params.frame == 0u));"
    )
    player = Player(counter(COUNTER | {"code": code}))
    assert [player.at(time) for time in (0, 0.1, 0.2)][1:] == [1, 2]


@pytest.mark.parametrize(
    "code",
    [COUNTING, main_image("c = texture(previous, p / iResolution.xy) + p.x / iResolution.x;")],
    ids=["WGSL", "GLSL"],
)
def test_history_at_half_scale_follows_the_viewport_of_dynamic_resolution(code):
    document = parse(chain_text(COUNTER | {"code": code, "scale": 0.5}, {"type": "upscale", "scale": 0.5}))
    player = Player(document := document.without_nodes(["input"]))
    player.settings = player.engine.settings(size=(64, 8), output_format="rgba32float")
    for time, scale in ((0, 0.5), (0.1, 0.75), (0.1, 0.5), (0.2, 0.99)):
        player.engine.load(changed(document, upscale__scale=scale), player.settings)
        player.at(time)
    assert player.engine.plan.scaler == "upscale"
    ramp = player.engine.read()[4, 8:-8, 1]
    ramp = ramp if code == COUNTING else 1.055 * ramp ** (1 / 2.4) - 0.055
    assert ramp == pytest.approx(3 * (np.arange(8, 56) + 0.5) / 64, abs=0.02)


def test_taa_samples_do_not_step_the_history_and_a_jump_of_the_camera_cuts_it(small_scene):
    document = frame(small_scene, **seen_from((0, 2, 4)))
    document = document.with_entry("counter", counter().nodes["shader"])
    for source, sink in (("counter.color", "taa.color"), ("taa.color", "output.color")):
        document = document.with_wire(Socket.parse(source), Socket.parse(sink))
    document = document.without_wire(Socket("taa", "reactive"))
    player = Player(document)
    for time in (0, 0.1, 0.2):
        player.engine.settle(time, 0, follows=time > 0)
    assert player.engine.read()[4, 8, 0] == pytest.approx(3, rel=0.01)
    player.engine.load(changed(document, **seen_from((4, 2, 0))), player.settings)
    assert player.at(0.3) == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize("fps", [24, 2])
def test_the_trail_example_decays_by_its_half_life_in_a_rendered_clip(tmp_path, fps):
    for number in range(5):
        Image.new("L", (8, 4), 255 * (number == 1)).save(tmp_path / f"in.{number:04}.png")
    half_life = 2 / fps
    line = f"render {TRAIL} --fps {fps} --frames 0-4 --set trail.half_life={half_life}".split()
    assert main([*line, "--plate", str(tmp_path / "in.####.png"), "-o", str(tmp_path / "out.####.png")]) == 0
    found = [np.array(Image.open(path))[0, 0, 0] for path in sorted(tmp_path.glob("out.*"))]
    assert found == pytest.approx([0, *encode(0.5 ** (np.arange(4) / fps / half_life))], abs=1)


def test_a_resumed_sequence_continues_its_trail(tmp_path, capsys):
    for number in range(4):
        Image.new("L", (8, 4), 255 * (number == 0)).save(tmp_path / f"in.{number:04}.png")
    line = [*f"render {TRAIL} --resume --plate".split(), str(tmp_path / "in.####.png"), "-o", str(tmp_path / "#.png")]
    assert main(line) == 0
    whole = np.array(Image.open(tmp_path / "2.png"))
    (tmp_path / "2.png").unlink()
    assert main(line) == 0
    assert "each frame of trail needs the one before it" in capsys.readouterr().err
    assert whole[..., :3].min() > 100
    assert np.array_equal(Image.open(tmp_path / "2.png"), whole)


def test_a_cluster_draws_a_clip_with_history_in_one_part(tmp_path):
    document = counter(COUNTER | {"gain": 0.125})
    cluster = SimpleNamespace(adapter=None, split=lambda numbers, _: [[each] for each in numbers])
    cluster.map = lambda work, parts: map(work, parts)
    export = Export(tmp_path / "out.####.png", (8, 4), Fraction(24))
    with pytest.warns(frameloom.FrameloomWarning, match="one worker draws them all"):
        write_on_cluster(document, export, range(3), cluster, list)
    found = [np.array(Image.open(path))[0, 0, 0] for path in sorted(tmp_path.glob("out.*"))]
    assert found == pytest.approx(encode(np.array([1, 2, 3]) / 8), abs=1)


def test_the_trail_example_drifts_and_a_still_has_none():
    dot = np.zeros((4, 16, 3), np.float32)
    dot[1, 2] = 1
    values = {"trail.drift": [0.625, 0], "trail.half_life": 0.1, "tone.bypass": True}
    renderer = frameloom.Renderer(TRAIL, plate=dot)
    for name, value in values.items():
        renderer.set(name, value)
    for time in (0, 0.1, 0.2, 0.2):
        renderer.submit(time)
    assert renderer.read()[1, 1:6, 0] == pytest.approx(encode(np.array([0, 1, 0.5, 0.25, 0])), abs=1)
    assert frameloom.render(TRAIL, plate=dot, time=0.2, set=values)[1, 1:6, 0].tolist() == [0, 255, 0, 0, 0]


def test_an_export_with_ports_history_and_scale_replays_frame_after_frame(tmp_path, photo):
    code = gather(
        "let moved = read_at(previous, pixel.uv - params.shift).rgb * f32(params.taps) / 4.0;"
        "return vec4f(moved + 0.3 * read_at(source, pixel.uv).rgb / read_at(far, pixel.uv).r, 1.0);"
    )
    node = {"type": "shader", "code": code, "history": True, "scale": 0.5, "ports": {"far": "depth"}}
    node |= {"inputs": {"far": "input.depth"}, "parameters": {"shift": [0.1, 0], "taps": {"type": "int", "default": 3}}}
    (path := tmp_path / "a.toml").write_text(chain_text(node, "vignette"))
    assert main(["export", str(path), "-o", str(tmp_path / "out"), "--size", "64x36", "--geometry"]) == 0
    light, depth = np.float16(photo / 255), np.float32(1 + (np.indices((36, 64))[1] > 30))
    light[..., 3] = 1
    engine = Engine(open_device(), beside=shared_engine())
    feeds = {"color": StaticTexture("color", "rgba16float", (light[None],)), **feed("depth", depth)}
    engine.load(presets.load(path), engine.settings(size=(64, 36), feeds=feeds))
    pictures = []
    for number in range(3):
        engine.draw(number / 60, 0)
        pictures.append(engine.read())
    assert difference(replay(tmp_path / "out", {"color": light, "depth": depth}, frames=3), pictures[2]).max() <= 1
    assert difference(pictures[1], pictures[2]).max() > 10
