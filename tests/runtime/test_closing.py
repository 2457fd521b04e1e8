"""What a `Renderer` holds, over its life: closing frees it, and resizing builds no pipeline."""

import gc
import threading

import numpy as np
import psutil
import pytest
import wgpu
from PIL import Image

import frameloom
from frameloom.gpu.device import open_device
from support.graphs import chain
from support.textures import target_of, texture_of


def held():
    """The numbers of wgpu's objects, of threads and of open files."""
    counts = {name: row["count"] for name, row in wgpu.diagnostics.object_counts.get_dict().items()}
    return counts, set(threading.enumerate()), {file.path for file in psutil.Process().open_files()}


@pytest.mark.usefixtures("own_pipelines")
def test_closing_frees_everything_without_the_garbage_collector(tmp_path, photo):
    for number in range(3):
        Image.fromarray(photo).save(tmp_path / f"shot.{number:04}.png")
    device = open_device()
    target = target_of(device, (64, 36), "rgba8unorm")

    def used():
        options = {"plate": tmp_path / "shot.####.png", "statistics": tmp_path / "a.jsonl", "watch": True}
        with frameloom.Renderer(chain("exposure"), device=device, **options) as renderer:
            renderer.submit(0, target=target)
            encoder = device.create_command_encoder()
            renderer.submit(1 / 60, target=target, encoder=encoder)
            device.queue.submit([encoder.finish()])
            renderer.read()
        return renderer

    used()  # which fills what a process caches
    gc.collect()
    gc.disable()
    try:
        before, closed = held(), used()
        counts, threads, files = held()
    finally:
        gc.enable()
    assert counts == before[0]
    assert (threads - before[1], files - before[2]) == (set(), set())
    assert len((tmp_path / "a.jsonl").read_text().splitlines()) == 2
    closed.close()


@pytest.mark.parametrize("method", ["submit", "needs_frame", "read", "flush", "timings", "counters", "warm", "reload"])
def test_a_closed_renderer_says_so(method):
    with frameloom.Renderer(chain("exposure")) as renderer:
        pass
    uses = getattr(renderer, method), renderer.__enter__, lambda: renderer.set("exposure.stops", 1)
    for use in (*uses, lambda: renderer.resize((8, 8))):
        with pytest.raises(frameloom.FrameloomError, match="has been closed"):
            use()


@pytest.mark.usefixtures("own_pipelines")
def test_resizing_the_window_and_the_input_builds_no_pipeline(monkeypatch):
    device, renderer = open_device(), frameloom.Renderer(chain("bloom", "vignette"), input_alpha="opaque")

    def draw(size, window):
        color = texture_of(device, np.ones((size[1], size[0], 4), np.float16))
        renderer.submit(inputs={"color": color}, target=target_of(device, window, "bgra8unorm-srgb"))

    draw((64, 36), (64, 36))
    for name in ("create_shader_module", "create_compute_pipeline", "create_render_pipeline"):
        monkeypatch.setattr(type(device), name, lambda *_, **__: pytest.fail("a pipeline was built"))
    draw((64, 36), (90, 50))  # the window is a frame ahead of the product's own textures
    for size in ((90, 50), (33, 71)):
        draw(size, size)
        assert renderer.read().shape[1::-1] == size
