"""Records passes and waits for the GPU through wgpu-py's public API alone.

This is the fallback for native_api.py, which defines the same names. Import them from backend.py, which chooses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import wgpu

from ..graph.nodes.work import Draw
from ..interrupts import deferring_interrupts

HAS_TIMESTAMPS_INSIDE_PASSES = False  # WebGPU writes timestamps only at the beginning and end of a pass

# Threads start on demand. The limit leaves room for every frame in flight, so that no wait queues behind another.
_waiters = futures.ThreadPoolExecutor(32, "gpu-wait")


class Pending:
    """GPU work that has not necessarily finished.

    Without an async loop, the only public way to learn a wgpu promise's state is to block on it, so a thread does that.
    """

    def __init__(self, wait: Callable[[], None]) -> None:
        self.future = _waiters.submit(wait)

    @property
    def is_done(self) -> bool:
        """Whether the work is known to have finished."""
        return self.future.done()

    def sync_wait(self) -> None:
        """Blocks until the work has finished, and raises its error if it failed."""
        self.future.result()


def start_mapping(buffer: wgpu.GPUBuffer, size: int) -> Pending:
    """Starts to map the first `size` bytes of a buffer for reading. Once that has finished, use `mapped`."""
    # `map_async` makes an empty submit, which wgpu may hold up until the GPU is idle, so it too runs on the thread.
    return Pending(lambda: buffer.map_async(wgpu.MapMode.READ, 0, size).sync_wait())


@contextmanager
def mapped(buffer: wgpu.GPUBuffer, size: int) -> Iterator[memoryview]:
    """Yields the bytes that `start_mapping` has mapped, and then unmaps them. They must not be used after the block."""
    try:
        yield memoryview(buffer.read_mapped(0, size, copy=False))
    finally:
        buffer.unmap()


def when_done(queue: wgpu.GPUQueue) -> Pending:
    """Returns a handle that resolves once everything submitted so far has finished."""
    with deferring_interrupts():  # wgpu runs callbacks of finished work in here, and a Ctrl+C inside one would be lost
        return Pending(queue.on_submitted_work_done_async().sync_wait)


def has_resolved(pending: Pending, within: float = 0) -> bool:
    """Returns whether the work has finished, after waiting at most `within` seconds for it."""
    return bool(futures.wait([pending.future], within).done) if within else pending.future.done()


def throttle(pending: Pending) -> None:
    """Does nothing, since wgpu-py's thread waits for every promise, and so holds up later submits already."""


def write_bytes(queue: wgpu.GPUQueue, buffer: wgpu.GPUBuffer, data: bytes) -> None:
    """Uploads `data` to the start of a buffer."""
    queue.write_buffer(buffer, 0, data)


def copy_bytes(
    encoder: wgpu.GPUCommandEncoder, source: wgpu.GPUBuffer, start: int, target: wgpu.GPUBuffer, offset: int, size: int
) -> None:
    """Encodes a copy from `start` in one buffer to `offset` in another. Raises an error if the encoder is finished."""
    encoder.copy_buffer_to_buffer(source, start, target, offset, size)


def own_shader_module(device: wgpu.GPUDevice, label: str, code: str) -> wgpu.GPUShaderModule:
    """Compiles one of Frameloom's own shaders. The public API cannot turn off wgpu's guards against endless loops."""
    return device.create_shader_module(label=label, code=code)


def timestamp_period(device: wgpu.GPUDevice) -> float | None:
    """Returns None, since the public API does not tell how many nanoseconds a timestamp's tick lasts."""
    return None


def timestamp_writes(queries: wgpu.GPUQuerySet, start: int, end: int | None) -> Any:
    """Returns the `timestamps` for a replay that writes query `start` as its pass begins, and any `end` as it ends."""
    writes = {"query_set": queries, "beginning_of_pass_write_index": start}
    return writes if end is None else {**writes, "end_of_pass_write_index": end}


def copy_timestamps(
    encoder: wgpu.GPUCommandEncoder, queries: wgpu.GPUQuerySet, span: range, via: wgpu.GPUBuffer, to: wgpu.GPUBuffer
) -> None:
    """Resolves the queries in `span` into the buffer `via`, and copies them to the start of the mappable one `to`."""
    encoder.resolve_query_set(queries, span.start, len(span), via, 0)
    encoder.copy_buffer_to_buffer(via, 0, to, 0, 8 * len(span))


class ComputeRecording:
    """One compute dispatch, which can be encoded again in every frame."""

    def __init__(self, pipeline: wgpu.GPUComputePipeline, groups: tuple[int, int, int]) -> None:
        self.groups = groups  # workgroup counts in x, y and z
        self._pipeline = pipeline

    def replay(self, encoder: wgpu.GPUCommandEncoder, group: wgpu.GPUBindGroup, timestamps: Any) -> None:
        """Encodes the dispatch in a compute pass of its own. `timestamps` is from `timestamp_writes`, or None."""
        compute = encoder.begin_compute_pass(timestamp_writes=timestamps)
        self.dispatch(compute, group)
        compute.end()

    def dispatch(self, compute: Any, group: wgpu.GPUBindGroup) -> None:
        """Encodes the dispatch in a compute pass that is already open."""
        compute.set_pipeline(self._pipeline)
        compute.set_bind_group(0, group)
        compute.dispatch_workgroups(*self.groups)


class RasterRecording:
    """One render pass, which can be encoded again in every frame.

    Each draw comes with its pipeline and with its buffer of indices or of indirect arguments, if it needs one. The
    attachments are cleared to zero, or keep their contents if `clears` is false.
    """

    def __init__(
        self,
        color: wgpu.GPUTextureView | None,
        depth: wgpu.GPUTextureView | None,
        draws: Sequence[tuple[Draw, wgpu.GPURenderPipeline, wgpu.GPUBuffer | None]],
        clears: bool = True,
    ) -> None:
        self.viewport: tuple[int, int] | None = None  # width and height from the top left; None is the whole target
        self._draws = draws
        load = "clear" if clears else "load"
        self._colors: list[Any] = [{"view": color, "load_op": load, "store_op": "store"}] if color else []
        self._depth: Any = (
            {"view": depth, "depth_clear_value": 0, "depth_load_op": load, "depth_store_op": "store"} if depth else None
        )

    def replay(self, encoder: wgpu.GPUCommandEncoder, group: wgpu.GPUBindGroup | None, timestamps: Any) -> None:
        """Encodes the render pass. `timestamps` is from `timestamp_writes`, or None."""
        render = encoder.begin_render_pass(
            color_attachments=self._colors, depth_stencil_attachment=self._depth, timestamp_writes=timestamps
        )
        if group:
            render.set_bind_group(0, group)
        if self.viewport:
            render.set_viewport(0, 0, *self.viewport, 0, 1)
        for draw, pipeline, buffer in self._draws:
            render.set_pipeline(pipeline)
            counts = len(draw.vertices), len(draw.instances), draw.vertices.start
            if buffer is None:
                render.draw(*counts, draw.instances.start)
            elif draw.arguments:
                render.draw_indirect(buffer, 16 * draw.arguments[1])
            else:
                render.set_index_buffer(buffer, "uint32")
                render.draw_indexed(*counts, 0, draw.instances.start)
        render.end()


Step = tuple[ComputeRecording | RasterRecording, wgpu.GPUBindGroup]  # a recording, and the bind group to replay it with


def replay_joined(
    encoder: wgpu.GPUCommandEncoder, steps: Sequence[Step], queries: wgpu.GPUQuerySet | None, first_query: int = 0
) -> list[int]:
    """Encodes the steps, with consecutive dispatches in one compute pass, since a pass costs far more than a dispatch.

    Timing joined steps needs timestamps inside passes, so `queries` must be None, and no query indices are returned.
    """
    assert queries is None
    for computes, run in groupby(steps, lambda step: isinstance(step[0], ComputeRecording)):
        compute = encoder.begin_compute_pass() if computes else None
        for recording, group in run:
            if isinstance(recording, RasterRecording):
                recording.replay(encoder, group, None)
            else:
                recording.dispatch(compute, group)
        if compute:
            compute.end()
    return []
