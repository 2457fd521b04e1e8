"""A small wgpu program that post-processes its own image with a Frameloom preset.

python examples/seek_glitch.py FOLDER

It simulates rewinding a video, and fades the `tape` effect in and out around the seek. It draws off screen and saves
each frame as a PNG. In a windowed program, `target` would be a view of the swapchain's texture.
"""

import sys
from pathlib import Path

import numpy as np
import wgpu
from PIL import Image

import frameloom

SIZE = 480, 270
FPS = 12
SEEK_STARTS, SEEK_ENDS, RAMP = 0.5, 1.25, 0.25  # seconds

# The program's own picture, in linear light: colour bars, and a bright ball that shows where the playhead is.
SCENE = """
@group(0) @binding(0) var<uniform> playhead: f32;
@group(0) @binding(1) var picture: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(picture));
    let bar = 7u - u32(8.0 * f32(id.x) / size.x);
    let bars = 0.3 * vec3f((vec3u(bar) >> vec3u(1u, 2u, 0u)) & vec3u(1u));
    let ball = saturate(0.1 * size.y - distance(vec2f(id.xy), size * vec2f(fract(0.5 + 0.3 * playhead), 0.5)));
    textureStore(picture, id.xy, vec4f(mix(bars, vec3f(4.0), ball), 1.0));
}
"""


def tape_strength(now: float) -> float:
    """Returns the effect's strength, which ramps up to 1 before the seek and back to 0 after it."""
    return float(np.interp(now, [SEEK_STARTS - RAMP, SEEK_STARTS, SEEK_ENDS, SEEK_ENDS + RAMP], [0, 1, 1, 0]))


def playhead_at(now: float) -> float:
    """Returns the position in the video, which runs backwards at double speed during the seek."""
    return now - 3 * (min(max(now, SEEK_STARTS), SEEK_ENDS) - SEEK_STARTS)


def main(folder: Path) -> None:
    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    usage = wgpu.TextureUsage
    picture = device.create_texture(
        size=(*SIZE, 1), format="rgba16float", usage=usage.STORAGE_BINDING | usage.TEXTURE_BINDING
    )
    screen = device.create_texture(
        size=(*SIZE, 1), format="rgba8unorm-srgb", usage=usage.RENDER_ATTACHMENT | usage.COPY_SRC
    )
    playhead = device.create_buffer(size=4, usage=wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_DST)
    pipeline = device.create_compute_pipeline(
        layout="auto", compute={"module": device.create_shader_module(code=SCENE)}
    )
    entries = [{"binding": 0, "resource": {"buffer": playhead}}, {"binding": 1, "resource": picture.create_view()}]
    group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    target = screen.create_view()

    finish = frameloom.Renderer(frameloom.load("tape_rewind"), size=SIZE, device=device)

    for number in range(2 * FPS):
        now = number / FPS
        device.queue.write_buffer(playhead, 0, np.float32([playhead_at(now)]))
        encoder = device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(pipeline)
        compute.set_bind_group(0, group)
        compute.dispatch_workgroups(-(-SIZE[0] // 8), -(-SIZE[1] // 8))
        compute.end()
        device.queue.submit([encoder.finish()])

        finish.set("tape.strength", tape_strength(now))
        finish.submit(time=now, inputs={"color": picture}, target=target)

        pixels = device.queue.read_texture({"texture": screen}, {"bytes_per_row": 4 * SIZE[0]}, screen.size)
        Image.frombytes("RGBA", SIZE, bytes(pixels)).save(folder / f"seek.{number:02}.png")


if __name__ == "__main__":
    destination = Path(sys.argv[1] if len(sys.argv) > 1 else "frameloom-output")
    destination.mkdir(parents=True, exist_ok=True)
    main(destination)
    print(f"saved {2 * FPS} frames in {destination}")
