"""Frames that are recorded into a product's own command encoder, against the same frames submitted one by one."""

import json

import numpy as np
import pytest
import wgpu
from PIL import Image

import frameloom
from frameloom.gpu import backend
from frameloom.gpu.device import open_device
from support.graphs import chain, difference, encode, frame
from support.textures import read, target_of, texture_of

SIZE = 64, 36
TRAIL = {
    "type": "shader",
    "history": True,
    "code": """fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
        return vec4f(read_at(source, pixel.uv).rgb + 0.5 * read_at(previous, pixel.uv).rgb, 1.0);
    }""",
}


@pytest.fixture
def device():
    return open_device()


def grey(device, level):
    return {"color": texture_of(device, np.full((36, 64, 4), (level, level, level, 1), np.float16))}


def record(renderer, *arguments, **options):
    encoder = open_device().create_command_encoder()
    renderer.submit(*arguments, **options, encoder=encoder)
    return encoder


def run(renderer, *arguments, **options):
    open_device().queue.submit([record(renderer, *arguments, **options).finish()])


def test_two_eyes_in_one_encoder_get_their_own_values_and_nothing_is_drawn_before_the_product_submits(device):
    renderer, encoder = frameloom.Renderer(chain("exposure"), device=device), device.create_command_encoder()
    eyes = [target_of(device, SIZE, "rgba8unorm") for _ in range(2)]
    for stops, eye in zip((1, -1), eyes, strict=True):
        renderer.set("exposure.stops", stops)
        renderer.submit(inputs=grey(device, 0.25), target=eye, encoder=encoder)
    renderer.flush()
    assert not read(device, eyes[0]).any()
    for wait in (renderer.read, renderer.counters):
        with pytest.raises(frameloom.FrameloomError, match="submit that to the queue first"):
            wait()
    device.queue.submit([encoder.finish()])
    assert [read(device, eye)[0, 0, 0] for eye in eyes] == pytest.approx(encode(np.array([0.5, 0.125])), abs=1)
    assert np.array_equal(renderer.read(), read(device, eyes[1]))


def test_a_steady_finish_makes_no_submit_of_its_own(device, monkeypatch):
    renderer, inputs, submits = frameloom.Renderer(chain("exposure"), device=device), grey(device, 0.25), []
    monkeypatch.setattr(backend, "submit", lambda *arguments: submits.append(arguments))
    for number in range(300):  # more than there are receipts, or timestamp buffers
        run(renderer, number / 60, inputs)
    assert submits == []
    monkeypatch.undo()
    renderer.flush()
    assert renderer.timings().frame == 299


def test_history_goes_on_from_the_last_frame_that_ran(device):
    renderer = frameloom.Renderer(chain(TRAIL), device=device)
    run(renderer, 0, grey(device, 0.5))
    record(renderer, 0.01, grey(device, 100))
    run(renderer, 0.02, grey(device, 0.125))
    renderer.submit(0.03, grey(device, 0.0625))
    run(renderer, 0.04, grey(device, 0))
    assert renderer.read()[0, 0, 0] == pytest.approx(encode(np.array(0.125)), abs=1)  # 0.5, 0.375, 0.25, 0.125


@pytest.mark.parametrize("then", [run, frameloom.Renderer.submit])
def test_what_a_dropped_frame_would_have_drawn_is_not_skipped(device, photo, then):
    renderer = frameloom.Renderer(chain("exposure"), device=device, plate=photo)
    for stops in (1, -1):
        renderer.set("exposure.stops", stops)
        record(renderer).finish()
        then(renderer)
        expected = frameloom.render(chain("exposure"), plate=photo, set={"exposure.stops": stops})
        assert np.array_equal(renderer.read(), expected)


def test_passes_are_skipped_again_once_their_frame_is_known_to_have_run(device, photo):
    renderer, target = frameloom.Renderer(chain("exposure"), plate=photo), target_of(device, SIZE, "rgba8unorm")
    ran = []
    for _ in range(6):
        run(renderer, target=target)
        ran.append(len(renderer._engine.executor.last_run))
        assert not renderer.needs_frame()
        read(device, target)  # which waits for the GPU
    assert (ran[:2], ran[-1]) == ([1, 1], 0)


def test_each_frame_of_a_clip_in_one_encoder_gets_its_own_picture(device, photo, tmp_path):
    pictures = photo[:, :50, :3], photo[::-1, :50, :3]  # whose rows need padding
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(tmp_path / f"shot.{number:04}.png")
    targets, encoder = [target_of(device, (50, 36), "rgba8unorm") for _ in pictures], device.create_command_encoder()
    with frameloom.Renderer(chain(), plate=tmp_path / "shot.####.png") as renderer:
        for number, target in enumerate(targets):
            renderer.submit(number / 60, target=target, encoder=encoder)
    device.queue.submit([encoder.finish()])
    for target, picture in zip(targets, pictures, strict=True):
        assert np.array_equal(read(device, target)[..., :3], picture)


@pytest.mark.parametrize("drops_first", [False, True])
def test_a_scene_settles_to_the_picture_that_render_gives(device, small_scene, drops_first):
    preset = frame(small_scene, cascades__size=256)
    renderer, target = frameloom.Renderer(preset, SIZE), target_of(device, SIZE, "rgba8unorm")
    if drops_first:
        record(renderer, 1, target=target)
    for _ in range(20 if drops_first else 10):
        run(renderer, 1, target=target)
        pixels = read(device, target)
    assert not renderer.needs_frame(1)
    assert difference(pixels, frameloom.render(preset, size=SIZE, time=1)).max() == 0


def test_a_recorded_frame_outlives_a_recompile_a_resize_and_closing(device):
    renderer, target = frameloom.Renderer(chain("exposure"), device=device), target_of(device, SIZE, "rgba8unorm")
    renderer.set("exposure.stops", 1)
    encoder = record(renderer, inputs=grey(device, 0.25), target=target)
    renderer.set("exposure.bypass", True)
    renderer.resize((7, 5))
    renderer.submit(inputs=grey(device, 1))
    renderer.close()
    del renderer
    device.queue.submit([encoder.finish()])
    assert read(device, target)[0, 0, 0] == pytest.approx(encode(np.array(0.5)), abs=1)


def test_timings_and_statistics_are_those_of_the_frames_that_ran(device, tmp_path):
    inputs = grey(device, 0.25)
    with frameloom.Renderer(chain("exposure"), device=device, statistics=tmp_path / "a.jsonl") as renderer:
        encoder = record(renderer, inputs=inputs)
        renderer.flush()
        assert renderer.timings() is None
        device.queue.submit([encoder.finish()])
        renderer.flush()
        assert renderer.timings().gpu_ms > 0
        for submit in (record, run, record, frameloom.Renderer.submit, run, record):
            submit(renderer, inputs=inputs)
        renderer.flush()
        assert renderer.timings().frame == 5
    lines = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    assert [line["frame"] for line in lines] == list(range(7))
    assert [line["frame"] for line in lines if line["gpu_ms"]] == [0, 2, 4, 5]
    assert [line["frame"] for line in lines if "not submitted" in line.get("why_missing", "")] == [1, 3, 6]


def test_an_unusable_encoder_is_a_clear_error_and_the_renderer_goes_on(device):
    renderer, inputs = frameloom.Renderer(chain("exposure"), device=device), grey(device, 0.25)
    finished = device.create_command_encoder()
    finished.finish()
    for encoder, cause in ((wgpu, "should be a wgpu command encoder"), (finished, "record into this encoder")):
        with pytest.raises(frameloom.FrameloomError, match=cause):
            renderer.submit(inputs=inputs, encoder=encoder)
    run(renderer, inputs=inputs)
    assert renderer.read()[0, 0, 0] == pytest.approx(encode(np.array(0.25)), abs=1)
