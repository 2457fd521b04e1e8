"""Reads textures and buffers back from the GPU, with any number of reads in flight."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray

from ..interrupts import deferring_interrupts
from ..threads import core_count
from . import backend
from .device import explaining

Window = tuple[int, int, int, int]  # a part of a texture: x, y, width and height

# The numpy type and the number of channels of each texture format that can be read back.
_TEXELS = {
    "r32float": ("f4", 1),
    "r32uint": ("u4", 1),
    "rgba8snorm": ("i1", 4),
    "rgba8unorm": ("u1", 4),
    "rgba16float": ("f2", 4),
    "rgba16uint": ("u2", 4),
    "rgba32float": ("f4", 4),
    "rgba32uint": ("u4", 4),
}
ROW_ALIGNMENT = 256  # bytes; WebGPU requires it of each row in a copy between a texture and a buffer
_BAND_BYTES = 2**27  # the most that one staging buffer holds: half of WebGPU's default limit on a buffer's size
_BUFFERS_KEPT = 4
_BYTES_A_THREAD = 2**22  # one core takes longer to copy a 4K picture than a GPU does to draw it
_COPY_THREADS = min(core_count(), 4)

_copiers = ThreadPoolExecutor(_COPY_THREADS, "readback")  # threads start on demand


class _Band(NamedTuple):
    """Consecutive rows on their way into one staging buffer."""

    buffer: wgpu.GPUBuffer
    rows: int
    stride: int  # bytes from one row to the next
    mapping: backend.Pending


class Readback:
    """An array that is on its way from the GPU. Take it once, with `result`, `copy_into` or `start_copying`."""

    def __init__(
        self, shape: tuple[int, ...], dtype: str, bands: Sequence[_Band], release: Callable[[wgpu.GPUBuffer], None]
    ) -> None:
        self.shape, self.dtype = shape, dtype
        self._bands, self._release = bands, release

    @property
    def ready(self) -> bool:
        """Whether the array can be taken without waiting."""
        return all(backend.has_resolved(band.mapping) for band in self._bands)

    def result(self) -> NDArray[Any]:
        """Waits for the GPU, and returns the array."""
        array = np.empty(self.shape, self.dtype)
        self.copy_into(array)
        return array

    def copy_into(self, array: NDArray[Any]) -> None:
        """Waits for the GPU, and copies straight from its mapped memory into a contiguous array of this shape."""
        for band in self._bands:
            band.mapping.sync_wait()
        with deferring_interrupts():  # the memory must stay mapped until every thread has done
            self.start_copying(array).finish()

    def start_copying(self, array: NDArray[Any]) -> Copying:
        """Does what `copy_into` does, but leaves a large copy to other threads."""
        assert self._bands, "a readback can be taken only once"
        bands, self._bands, copying = self._bands, (), Copying()
        rows = array.view(np.uint8).reshape(sum(band.rows for band in bands), -1)
        for band in bands:
            band.mapping.sync_wait()
            copying.cleanup.callback(self._release, band.buffer)  # only once unmapped, or submitting it would abort
            data = copying.cleanup.enter_context(backend.mapped(band.buffer, band.rows * band.stride))
            copying.add(rows[: band.rows], np.frombuffer(data, np.uint8).reshape(band.rows, -1)[:, : rows.shape[1]])
            rows = rows[band.rows :]
        return copying


class Copying:
    """Copies out of mapped buffers that may still be under way. Its owner must call `finish`."""

    def __init__(self) -> None:
        self.cleanup = ExitStack()
        self._parts: list[Future[None]] = []

    @property
    def ready(self) -> bool:
        return all(part.done() for part in self._parts)

    def add(self, target: NDArray[np.uint8], source: NDArray[np.uint8]) -> None:
        if parts := min(target.nbytes // _BYTES_A_THREAD, _COPY_THREADS):
            pairs = zip(np.array_split(target, parts), np.array_split(source, parts), strict=True)
            self._parts += [_copiers.submit(np.copyto, *pair) for pair in pairs]
        else:
            target[:] = source

    def finish(self) -> None:
        """Waits for the copies, and hands the buffers back."""
        wait(self._parts)
        with self.cleanup:
            for part in self._parts:
                part.result()


class Reader:
    """Starts readbacks through reused staging buffers, which is ten times quicker than `queue.read_texture`."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        self._device = device
        self._free: list[wgpu.GPUBuffer] = []

    def read(self, texture: wgpu.GPUTexture, window: Window | None = None) -> NDArray[Any]:
        """Waits for the GPU, and returns what `start` would. A huge texture goes through one buffer, band by band."""
        x, y, width, height = window or (0, 0, *texture.size[:2])
        dtype, channels = _TEXELS[texture.format]
        pixels, band = np.empty((height, width, channels), dtype), _BAND_BYTES // _stride_of(texture, width)
        for top in range(0, height, band):
            rows = pixels[top : top + band]
            self.start(texture, (x, y + top, width, len(rows))).copy_into(rows)
        return pixels

    def start(self, texture: wgpu.GPUTexture, window: Window | None = None) -> Readback:
        """Queues a copy of the texture's present contents, as height x width x channels in its own number type."""
        x, y, width, height = window or (0, 0, *texture.size[:2])
        (dtype, channels), stride, bands = _TEXELS[texture.format], _stride_of(texture, width), []
        for top in range(0, height, _BAND_BYTES // stride):
            rows = min(_BAND_BYTES // stride, height - top)
            buffer, encoder = self._staging(rows * stride), self._device.create_command_encoder()
            source = {"texture": texture, "origin": (x, y + top, 0)}
            encoder.copy_texture_to_buffer(source, {"buffer": buffer, "bytes_per_row": stride}, (width, rows, 1))
            bands.append(self._submit(encoder, buffer, rows, stride))
        return Readback((height, width, channels), dtype, bands, self._release)

    def start_buffer(self, source: wgpu.GPUBuffer) -> Readback:
        """Queues a copy of a buffer's present contents, as 32-bit unsigned integers."""
        buffer, encoder = self._staging(source.size), self._device.create_command_encoder()
        encoder.copy_buffer_to_buffer(source, 0, buffer, 0, source.size)
        return Readback((source.size // 4,), "u4", [self._submit(encoder, buffer, 1, source.size)], self._release)

    def _staging(self, size: int) -> wgpu.GPUBuffer:
        """Takes a free buffer that is large enough, or else drops the free ones and makes one."""
        self._free = [buffer for buffer in self._free if buffer.size >= size]
        if self._free:
            return self._free.pop()
        with explaining("read the image back"):
            return self._device.create_buffer(size=size, usage=wgpu.BufferUsage.MAP_READ | wgpu.BufferUsage.COPY_DST)

    def _submit(self, encoder: wgpu.GPUCommandEncoder, buffer: wgpu.GPUBuffer, rows: int, stride: int) -> _Band:
        backend.submit(self._device.queue, encoder)
        return _Band(buffer, rows, stride, backend.start_mapping(buffer, rows * stride))

    def _release(self, buffer: wgpu.GPUBuffer) -> None:
        self._free = [*self._free, buffer][-_BUFFERS_KEPT:]


def _stride_of(texture: wgpu.GPUTexture, width: int) -> int:
    dtype, channels = _TEXELS[texture.format]
    row = width * channels * np.dtype(dtype).itemsize
    return row + -row % ROW_ALIGNMENT
