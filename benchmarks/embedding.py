"""Measures a finish in a product: the CPU time of a submit and of recording into an encoder, and the depth passes.

python benchmarks/embedding.py [--size 3840x2160] [--preset film] [--frames 600]
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from time import perf_counter

import numpy as np
import wgpu
from yardstick import copy_ms, median

import frameloom
from frameloom.gpu.device import describe, open_device
from frameloom.graph.formats.preset_file import parse_size
from frameloom.graph.nodes.sizes import Size

PROJECTION = np.array([[1, 0, 0, 0], [0, 16 / 9, 0, 0], [0, 0, 0, 0.1], [0, 0, -1, 0]])  # reversed-Z, infinite
# Waves that cover the screen, so that no pixel is background and the depth buffer does not compress.
_WAVES = """
@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * f32(index & 1u) - 1.0, 2.0 * f32(index & 2u) - 1.0, 0.0, 1.0);
}
@fragment fn waves(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    return 0.02 + 0.001 * sin(0.01 * at.x) * sin(0.013 * at.y);
}
"""


def color_texture(device: wgpu.GPUDevice, size: Size) -> wgpu.GPUTexture:
    texture = device.create_texture(size=(*size, 1), format="rgba16float", usage="TEXTURE_BINDING | COPY_DST")
    noise = np.random.default_rng(0).random((size[1], size[0], 4), np.float32).astype(np.float16)
    device.queue.write_texture({"texture": texture}, noise.view(np.uint8), {"bytes_per_row": 8 * size[0]}, texture.size)
    return texture


def depth_texture(device: wgpu.GPUDevice, size: Size) -> wgpu.GPUTexture:
    texture = device.create_texture(size=(*size, 1), format="depth32float", usage="TEXTURE_BINDING | RENDER_ATTACHMENT")
    module, encoder = device.create_shader_module(code=_WAVES), device.create_command_encoder()
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={"module": module},
        fragment={"module": module, "targets": []},
        depth_stencil={"format": "depth32float", "depth_write_enabled": True, "depth_compare": "always"},
    )
    clear = {"depth_clear_value": 0, "depth_load_op": "clear", "depth_store_op": "store"}
    render = encoder.begin_render_pass(
        color_attachments=[], depth_stencil_attachment={"view": texture.create_view(), **clear}
    )
    render.set_pipeline(pipeline)
    render.draw(3)
    render.end()
    device.queue.submit([encoder.finish()])
    return texture


def time_frames(label: str, renderer: frameloom.Renderer, draw: Callable[[float], float], frames: int) -> None:
    """Prints the medians of the milliseconds that `draw(time)` returns, of its whole call, and of the GPU's."""
    samples = []
    for number in range(frames):
        started = perf_counter()
        inside = draw(number / 60)
        whole = 1000 * (perf_counter() - started)
        renderer.flush()
        timings = renderer.timings()
        samples.append((inside, whole, timings and timings.gpu_ms))
    print(f"{label:30}" + "".join(f"{median(column):10.3f}" for column in zip(*samples, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--preset", default="film")
    parser.add_argument("--frames", type=int, default=600)
    arguments = parser.parse_args()
    device, size, frames = open_device(), arguments.size, arguments.frames
    inputs = {"color": color_texture(device, size)}
    print(f"{describe(device).name}, {size[0]}x{size[1]}: a copy takes {copy_ms(device, size, frames):.3f} ms")
    print(f"{arguments.preset + ', in ms':30}{'submit':>10}{'frame':>10}{'GPU':>10}")

    def drawing(renderer: frameloom.Renderer, records: bool) -> Callable[[float], float]:
        def draw(time: float) -> float:
            encoder, started = device.create_command_encoder(), perf_counter()  # the product's own work goes here
            renderer.submit(time, inputs, encoder=encoder if records else None)
            ms = 1000 * (perf_counter() - started)
            device.queue.submit([encoder.finish()])
            return ms

        return draw

    for label, records, options in (
        ("a submit of its own", False, {}),
        ("in the product's encoder", True, {}),
        ("and watching its files", True, {"watch": True}),
        ("and with opaque alpha", True, {"watch": True, "input_alpha": "opaque"}),
    ):
        with frameloom.Renderer(arguments.preset, device=device, **options) as renderer:
            time_frames(label, renderer, drawing(renderer, records), frames)

    with frameloom.Renderer("comic", device=device) as renderer:
        inputs["depth"], drawn = depth_texture(device, size), []
        for number in range(frames):
            renderer.submit(number / 60, inputs, projection=PROJECTION)
            renderer.flush()
            drawn.append(renderer.timings())
    for name in ("input linear depth", "input normals"):
        print(f"{name:50}{median(step.ms for frame in drawn for step in frame.passes if step.name == name):10.3f}")


if __name__ == "__main__":
    main()
