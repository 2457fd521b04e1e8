"""Block-compressed textures read the same on a device that samples blocks as on one that gets them decoded."""

from functools import cache

import numpy as np
import pytest

from frameloom.gpu.device import BLOCK_COMPRESSION, describe, open_device
from frameloom.gpu.pool import Pool
from frameloom.media import blocks
from frameloom.sdk import StaticTexture

SIZE, LAYERS, LEVELS = (40, 24), 2, 6  # from the third level on, blocks reach past the texels
_FETCH = """
@group(0) @binding(0) var image: texture_2d_array<f32>;
@group(0) @binding(1) var<storage, read_write> texels: array<vec4f>;
@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image, id.z / 2u);
    if all(id.xy < size) {
        texels[(id.z * 24u + id.y) * 40u + id.x] = textureLoad(image, id.xy, id.z % 2u, id.z / 2u);
    }
}
"""


@cache
def reader(samples_blocks):
    device = open_device() if samples_blocks else open_device().adapter.request_device_sync()
    if samples_blocks and BLOCK_COMPRESSION not in device.features:
        pytest.skip("the adapter lacks block compression")
    assert describe(device).samples_blocks == samples_blocks
    return device, device.create_compute_pipeline(
        layout="auto", compute={"module": device.create_shader_module(code=_FETCH)}
    )


def fetched(texture, samples_blocks):
    """Every texel as a shader reads it, the format on the device, and the memory that the pool counts."""
    device, pipeline = reader(samples_blocks)
    pool, encoder = Pool(device), device.create_command_encoder()
    buffer = device.create_buffer(size=16 * SIZE[0] * SIZE[1] * LAYERS * LEVELS, usage="STORAGE|COPY_SRC")
    entries = [{"binding": 0, "resource": pool.view(texture)}, {"binding": 1, "resource": {"buffer": buffer}}]
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
    compute.dispatch_workgroups(*SIZE, LAYERS * LEVELS)
    compute.end()
    device.queue.submit([encoder.finish()])
    return np.frombuffer(device.queue.read_buffer(buffer), np.float32), pool.texture(texture).format, pool.bytes


def random_blocks(format, level):
    """Random bits, which reach every mode of a format but the reserved ones."""
    random = np.random.default_rng(level)
    bits = random.integers(0, 256, blocks.level_shape(format, SIZE, LAYERS, level), np.uint8)
    if format == blocks.BC6H:
        bits[(bits[..., 0] & 19) == 19, 0] -= 16
    elif format.startswith("bc7"):
        bits[..., 0] = (bits[..., 0] | 1) << random.integers(0, 8, bits.shape[:3], np.uint8)
    return bits


@pytest.mark.parametrize(
    ("format", "texel_bytes", "tolerance"),
    # Drivers may interpolate BC4 and BC5, and convert sRGB, in more or fewer than 8 bits.
    [
        (blocks.BC4, 1, 0.008),
        (blocks.BC5, 2, 0.008),
        (blocks.BC6H, 8, 0),
        (blocks.BC7, 4, 0),
        (blocks.BC7_SRGB, 4, 0.004),
    ],
)
def test_the_decoded_texture_reads_as_the_gpu_decodes_it(format, texel_bytes, tolerance):
    texture = StaticTexture("test", format, tuple(random_blocks(format, n) for n in range(LEVELS)), is_array=True)
    native, native_format, native_bytes = fetched(texture, True)
    decoded, decoded_format, decoded_bytes = fetched(texture, False)
    assert texture.size == SIZE
    assert native.std() > 0.1
    np.testing.assert_allclose(decoded, native, atol=tolerance + 1e-6, rtol=1e-3)
    assert (native_format, decoded_format[:2] == "bc") == (format, False)
    assert native_bytes == LAYERS * (60 + 15 + 6 + 2 + 1 + 1) * (8 if format == blocks.BC4 else 16)
    assert decoded_bytes == LAYERS * (960 + 240 + 60 + 15 + 2 + 1) * texel_bytes
