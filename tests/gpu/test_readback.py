import numpy as np
import pytest
import wgpu

from frameloom.gpu import readback
from frameloom.gpu.device import open_device


def texture_of(device, pixels):
    usage = wgpu.TextureUsage.COPY_SRC | wgpu.TextureUsage.COPY_DST
    texture = device.create_texture(size=(*pixels.shape[1::-1], 1), format="rgba8unorm", usage=usage)
    device.queue.write_texture({"texture": texture}, pixels, {"bytes_per_row": pixels[0].nbytes}, texture.size)
    return texture


@pytest.mark.parametrize("limits", [{}, {"_BAND_BYTES": 2048}, {"_BYTES_A_THREAD": 256, "_COPY_THREADS": 3}])
def test_reads_in_flight_can_be_taken_in_any_order(monkeypatch, limits):
    for name, value in limits.items():
        monkeypatch.setattr(readback, name, value)
    images = np.random.default_rng(0).integers(0, 256, (3, 19, 33, 4), np.uint8)
    reader = readback.Reader(open_device())
    for _ in range(2):  # the second time, through the same buffers
        started = [reader.start(texture_of(open_device(), image)) for image in images]
        for index in (2, 0, 1):
            assert np.array_equal(started[index].result(), images[index])
        images = images[::-1].copy()
