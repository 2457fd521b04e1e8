"""A product's own textures."""

import numpy as np
import wgpu


def texture_of(device, pixels):
    height, width, _ = pixels.shape
    usage = wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST
    texture = device.create_texture(size=(width, height, 1), format=f"rgba{8 * pixels.itemsize}float", usage=usage)
    device.queue.write_texture(
        {"texture": texture}, pixels.view(np.uint8), {"bytes_per_row": pixels[0].nbytes}, texture.size
    )
    return texture


def target_of(device, size, format):
    usage = wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.COPY_SRC
    return device.create_texture(size=(*size, 1), format=format, usage=usage)


def read(device, texture):
    dtype = {"rgba16float": np.float16, "rgba32float": np.float32}.get(texture.format, np.uint8)
    width, height, _ = texture.size
    data = device.queue.read_texture(
        {"texture": texture}, {"bytes_per_row": 4 * width * dtype().itemsize}, texture.size
    )
    pixels = np.frombuffer(data, dtype).reshape(height, width, 4)
    return pixels[..., [2, 1, 0, 3]] if texture.format.startswith("bgra") else pixels
