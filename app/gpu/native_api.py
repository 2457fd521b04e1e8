"""Records passes and waits for the GPU through wgpu-py's private parts, calling wgpu-native (webgpu.h) directly.

wgpu-py checks and rebuilds every descriptor on every call, which is a third of a frame's CPU time. Here descriptors are
built once. wgpu-native still validates them, and reports a fault when the encoder is finished.

No other module may use a private part, though header_cache.py speeds up their import. public_api.py defines the same
names without them, so a change here needs its counterpart there. Import the names from backend.py, which chooses.
"""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal

import wgpu
from wgpu.backends.wgpu_native._api import (
    GPUDevice,
    GPUShaderModule,
    PollThread,
    ffi,
    lib,
    libf,
    new_struct_p,
    to_c_string_view,
)

from ..graph.nodes.work import Draw
from ..interrupts import deferring_interrupts

HAS_TIMESTAMPS_INSIDE_PASSES = True  # given a device with that feature

Call = tuple[Callable[..., None], tuple[Any, ...]]  # a C function, and its arguments after the pass encoder

# Every function and constant of wgpu-native that this module uses.
C_NAMES = """
    wgpuCommandEncoderBeginComputePass wgpuCommandEncoderBeginRenderPass wgpuCommandEncoderCopyBufferToBuffer
    wgpuCommandEncoderResolveQuerySet wgpuComputePassEncoderDispatchWorkgroups wgpuComputePassEncoderEnd
    wgpuComputePassEncoderRelease wgpuComputePassEncoderSetBindGroup wgpuComputePassEncoderSetPipeline
    wgpuComputePassEncoderWriteTimestamp wgpuDeviceCreateShaderModuleTrusted wgpuQueueGetTimestampPeriod
    wgpuQueueWriteBuffer wgpuRenderPassEncoderDraw wgpuRenderPassEncoderDrawIndexed wgpuRenderPassEncoderDrawIndirect
    wgpuRenderPassEncoderEnd wgpuRenderPassEncoderRelease wgpuRenderPassEncoderSetBindGroup
    wgpuRenderPassEncoderSetIndexBuffer wgpuRenderPassEncoderSetPipeline wgpuRenderPassEncoderSetViewport
    WGPU_DEPTH_SLICE_UNDEFINED WGPU_QUERY_SET_INDEX_UNDEFINED WGPUIndexFormat_Uint32 WGPULoadOp_Clear WGPULoadOp_Load
    WGPUSType_ShaderSourceWGSL WGPUStoreOp_Store wgpuBufferGetMappedRange wgpuBufferMapAsync wgpuBufferUnmap
    wgpuDevicePoll wgpuQueueOnSubmittedWorkDone WGPUCallbackMode_AllowProcessEvents WGPUMapAsyncStatus_Success
    WGPUMapMode_Read WGPUQueueWorkDoneStatus_Success
""".split()

# The C types that wgpu-py uses besides pointers to wgpu's types. cffi caches by spelling, so every space matters.
_OTHER_TYPES = (
    "char [],intptr_t,void *,WGPUBufferMapCallback,WGPUQueueWorkDoneCallback,"
    "uint8_t [],uint8_t *,uintptr_t,WGPUAdapter[],WGPUBindGroupEntry[],WGPUBindGroupLayout[],"
    "WGPUBindGroupLayoutEntry[],WGPUChainedStruct * ,WGPUColorTargetState[],WGPUCommandBuffer[],WGPUFeatureName[]"
).split(",")
_BOUNDS_CHECKS = 1  # WGPUShaderRuntimeChecks_BoundsChecks
_UNTIMED_PASS = ffi.new("WGPUComputePassDescriptor *")


def check_private_parts() -> None:
    """Raises an exception if wgpu-py lacks a private part that this module uses. It needs no device."""
    for name in C_NAMES:
        getattr(lib, name)
    _ = GPUShaderModule("", None, None)._internal, PollThread(None).get_token().set_done
    if "_poller" not in GPUDevice.__init__.__code__.co_names:
        raise LookupError("a device has no _poller")


def parse_common_types() -> None:
    """Fills cffi's cache of parsed C types with those that a first frame uses, all in one parse.

    cffi otherwise parses each type at its first use, and reads every typedef of webgpu.h again each time, which adds
    about a second to a program's first frame. Does nothing if cffi keeps its cache in another form.
    """
    known = "WGPUComputePassDescriptor *"
    entry, parsed = (ffi.typeof(known), False), getattr(ffi, "_parsed_types", {})
    if parsed.get(known) == entry:
        names = [f"{name} *" for name in ffi.list_types()[0] if not name.startswith("WGPUProc")] + _OTHER_TYPES
        # Each is parsed as the target of a pointer, since C turns an array into a pointer when it is a parameter.
        pointers = (name.replace("[]", "(*)[]") if "[]" in name else f"{name} *" for name in names)
        for name, pointer in zip(names, ffi.typeof(f"void(*)({', '.join(pointers)})").args, strict=True):
            parsed.setdefault(name, (pointer.item, False))


class Pending:
    """GPU work that has not necessarily finished.

    A promise of wgpu-py's makes its polling thread wait for the GPU, and wgpu holds up every submit until that wait
    ends. This leaves the thread alone until someone blocks on the work, so several frames can be in flight.
    """

    def __init__(self, device: wgpu.GPUDevice) -> None:
        self.device = weakref.proxy(device)  # or work that nobody asks about again would keep the device alive
        self.is_done = False  # as of the last poll or submit
        self._finished: threading.Event | None = None  # made only for a wait, as that takes time
        self._error = ""
        self._token: Any = None  # the polling thread waits for the GPU for as long as this is not done
        _unfinished[id(self)] = self

    def sync_wait(self) -> None:
        """Blocks until the work has finished, and raises its error if it failed."""
        if not self.is_done:
            self.wait(None)
        if self._error:
            raise RuntimeError(self._error)

    def wait(self, seconds: float | None) -> bool:
        """Blocks until the work has finished or the time is up, and returns whether it has finished."""
        self._finished = self._finished or threading.Event()
        throttle(self)
        return self.is_done or self._finished.wait(seconds)


_unfinished: dict[int, Pending] = {}  # by id, which is what wgpu passes to the callback


def _callback(c_type: str, success: int) -> Any:
    """Returns a C function that marks a `Pending` as finished. wgpu calls it within a poll or a submit."""
    take, cast = _unfinished.pop, ffi.cast

    def finish(status: int, _message: Any, key: Any, _unused: Any) -> None:
        pending = take(int(cast("uintptr_t", key)))
        pending._error = "" if status == success else f"waiting for the GPU failed with the status {status}"
        pending.is_done = True
        if pending._finished:
            pending._finished.set()
        if pending._token:
            pending._token.set_done()

    function = ffi.callback(c_type, finish)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(function))  # a device that is freed at exit may call it last of all
    return function


@cache
def _callback_info(event: Literal["BufferMap", "QueueWorkDone"]) -> dict[str, Any]:
    success = lib.WGPUMapAsyncStatus_Success if event == "BufferMap" else lib.WGPUQueueWorkDoneStatus_Success
    return {"mode": lib.WGPUCallbackMode_AllowProcessEvents, "callback": _callback(f"WGPU{event}Callback", success)}


def start_mapping(buffer: wgpu.GPUBuffer, size: int) -> Pending:
    """Starts to map the first `size` bytes of a buffer for reading. Once that has finished, use `mapped`."""
    pending = Pending(buffer._device)
    info = {**_callback_info("BufferMap"), "userdata1": ffi.cast("void *", id(pending))}
    with deferring_interrupts():  # wgpu runs callbacks of finished work in here, and a Ctrl+C inside one would be lost
        libf.wgpuBufferMapAsync(buffer._internal, lib.WGPUMapMode_Read, 0, size, info)
    return pending


@contextmanager
def mapped(buffer: wgpu.GPUBuffer, size: int) -> Iterator[memoryview]:
    """Yields the bytes that `start_mapping` has mapped, and then unmaps them. They must not be used after the block."""
    try:
        yield memoryview(ffi.buffer(libf.wgpuBufferGetMappedRange(buffer._internal, 0, size), size))
    finally:
        lib.wgpuBufferUnmap(buffer._internal)


def when_done(queue: wgpu.GPUQueue) -> Pending:
    """Returns a handle that resolves once everything submitted so far has finished."""
    pending = Pending(queue._device)
    info = {**_callback_info("QueueWorkDone"), "userdata1": ffi.cast("void *", id(pending))}
    with deferring_interrupts():  # this call runs callbacks too
        libf.wgpuQueueOnSubmittedWorkDone(queue._internal, info)
    return pending


def has_resolved(pending: Pending, within: float = 0) -> bool:
    """Returns whether the work has finished, after waiting at most `within` seconds for it."""
    if within:
        return pending.wait(within)
    if not pending.is_done:
        with deferring_interrupts():
            libf.wgpuDevicePoll(pending.device._internal, False, ffi.NULL)
    return pending.is_done


def throttle(pending: Pending) -> None:
    """Has wgpu-py's thread wait for the work, which holds up later submits until the GPU has caught up."""
    if pending._token is None and not pending.is_done:
        pending._token = pending.device._poller.get_token()
        if pending.is_done:  # the callback came in between, and saw no token
            pending._token.set_done()


def write_bytes(queue: wgpu.GPUQueue, buffer: wgpu.GPUBuffer, data: bytes) -> None:
    """Uploads `data` to the start of a buffer. It skips wgpu-py's checks, so the data must be known to fit."""
    lib.wgpuQueueWriteBuffer(queue._internal, buffer._internal, 0, ffi.from_buffer(data), len(data))


def copy_bytes(
    encoder: wgpu.GPUCommandEncoder, source: wgpu.GPUBuffer, start: int, target: wgpu.GPUBuffer, offset: int, size: int
) -> None:
    """Encodes a copy from `start` in one buffer to `offset` in another. Raises an error if the encoder is finished."""
    libf.wgpuCommandEncoderCopyBufferToBuffer(
        encoder._internal, source._internal, start, target._internal, offset, size
    )


def own_shader_module(device: wgpu.GPUDevice, label: str, code: str) -> wgpu.GPUShaderModule:
    """Compiles one of Frameloom's own shaders, whose loops are known to end, with bounds checks only.

    wgpu otherwise guards each loop with a counter, which stops the driver from unrolling it.
    """
    source = new_struct_p("WGPUShaderSourceWGSL *", code=to_c_string_view(code))
    source.chain.sType = lib.WGPUSType_ShaderSourceWGSL
    chained = ffi.cast("WGPUChainedStruct *", source)
    descriptor = new_struct_p("WGPUShaderModuleDescriptor *", nextInChain=chained, label=to_c_string_view(label))
    handle = libf.wgpuDeviceCreateShaderModuleTrusted(device._internal, descriptor, _BOUNDS_CHECKS)
    return GPUShaderModule(label, handle, device)


def timestamp_period(device: wgpu.GPUDevice) -> float | None:
    """Returns the nanoseconds in one tick of the device's timestamps."""
    return float(lib.wgpuQueueGetTimestampPeriod(device.queue._internal))


def timestamp_writes(queries: wgpu.GPUQuerySet, start: int, end: int | None) -> Any:
    """Returns the `timestamps` for a replay that writes query `start` as its pass begins, and any `end` as it ends.

    The result is a C struct, valid only for as long as the caller keeps `queries` alive.
    """
    last = lib.WGPU_QUERY_SET_INDEX_UNDEFINED if end is None else end
    fields = {"querySet": queries._internal, "beginningOfPassWriteIndex": start, "endOfPassWriteIndex": last}
    return ffi.new("WGPUPassTimestampWrites *", fields)


def copy_timestamps(
    encoder: wgpu.GPUCommandEncoder, queries: wgpu.GPUQuerySet, span: range, via: wgpu.GPUBuffer, to: wgpu.GPUBuffer
) -> None:
    """Resolves the queries in `span` into the buffer `via`, and copies them to the start of the mappable one `to`."""
    lib.wgpuCommandEncoderResolveQuerySet(encoder._internal, queries._internal, span.start, len(span), via._internal, 0)
    lib.wgpuCommandEncoderCopyBufferToBuffer(encoder._internal, via._internal, 0, to._internal, 0, 8 * len(span))


class ComputeRecording:
    """One compute dispatch, which can be encoded again in every frame."""

    def __init__(self, pipeline: wgpu.GPUComputePipeline, groups: tuple[int, int, int]) -> None:
        self.groups = groups  # workgroup counts in x, y and z
        self._pipeline = pipeline
        self._descriptor = ffi.new("WGPUComputePassDescriptor *")

    def replay(self, encoder: wgpu.GPUCommandEncoder, group: wgpu.GPUBindGroup, timestamps: Any) -> None:
        """Encodes the dispatch in a compute pass of its own. `timestamps` is from `timestamp_writes`, or None."""
        self._descriptor.timestampWrites = timestamps or ffi.NULL
        compute = lib.wgpuCommandEncoderBeginComputePass(encoder._internal, self._descriptor)
        self.dispatch(compute, group)
        _end(compute)

    def dispatch(self, compute: Any, group: wgpu.GPUBindGroup) -> None:
        """Encodes the dispatch in a compute pass that is already open."""
        lib.wgpuComputePassEncoderSetPipeline(compute, self._pipeline._internal)
        lib.wgpuComputePassEncoderSetBindGroup(compute, 0, group._internal, 0, ffi.NULL)
        lib.wgpuComputePassEncoderDispatchWorkgroups(compute, *self.groups)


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
        self._descriptor = ffi.new("WGPURenderPassDescriptor *")
        self._kept: list[Any] = [color, depth, draws]  # C structs do not keep alive what they point to
        clear, store = lib.WGPULoadOp_Clear if clears else lib.WGPULoadOp_Load, lib.WGPUStoreOp_Store
        if color:
            fields = {"view": color._internal, "loadOp": clear, "storeOp": store}
            self._kept.append(ffi.new("WGPURenderPassColorAttachment *", fields))
            self._kept[-1].depthSlice = lib.WGPU_DEPTH_SLICE_UNDEFINED
            self._descriptor.colorAttachments, self._descriptor.colorAttachmentCount = self._kept[-1], 1
        if depth:
            fields = {"view": depth._internal, "depthLoadOp": clear, "depthStoreOp": store}
            self._kept.append(ffi.new("WGPURenderPassDepthStencilAttachment *", fields))
            self._descriptor.depthStencilAttachment = self._kept[-1]
        self._calls = [call for draw in draws for call in _calls_of(*draw)]

    def replay(self, encoder: wgpu.GPUCommandEncoder, group: wgpu.GPUBindGroup | None, timestamps: Any) -> None:
        """Encodes the render pass. `timestamps` is from `timestamp_writes`, or None."""
        self._descriptor.timestampWrites = timestamps or ffi.NULL
        render = lib.wgpuCommandEncoderBeginRenderPass(encoder._internal, self._descriptor)
        if group:
            lib.wgpuRenderPassEncoderSetBindGroup(render, 0, group._internal, 0, ffi.NULL)
        if self.viewport:
            lib.wgpuRenderPassEncoderSetViewport(render, 0, 0, *self.viewport, 0, 1)
        for function, arguments in self._calls:
            function(render, *arguments)
        lib.wgpuRenderPassEncoderEnd(render)
        lib.wgpuRenderPassEncoderRelease(render)


Step = tuple[ComputeRecording | RasterRecording, wgpu.GPUBindGroup]  # a recording, and the bind group to replay it with


def replay_joined(
    encoder: wgpu.GPUCommandEncoder, steps: Sequence[Step], queries: wgpu.GPUQuerySet | None, first_query: int = 0
) -> list[int]:
    """Encodes the steps, with consecutive dispatches in one compute pass, since a pass costs far more than a dispatch.

    With `queries`, the steps are timed, which needs timestamps inside passes. The result is the index of the query
    written as each step starts; the query after it is written as the step ends.
    """
    starts: list[int] = []
    query, query_set, compute = first_query, queries and queries._internal, None
    write_timestamp = lib.wgpuComputePassEncoderWriteTimestamp
    for recording, group in steps:
        if isinstance(recording, RasterRecording):
            if compute:
                _end(compute)
                query, compute = query + 1, None
            starts.append(query)
            recording.replay(encoder, group, queries and timestamp_writes(queries, query, query + 1))
            query += 2
            continue
        if not compute:
            compute = lib.wgpuCommandEncoderBeginComputePass(encoder._internal, _UNTIMED_PASS)
            if query_set:
                write_timestamp(compute, query_set, query)
        starts.append(query)
        recording.dispatch(compute, group)
        query += 1
        if query_set:
            write_timestamp(compute, query_set, query)
    if compute:
        _end(compute)
    return starts


def _end(compute: Any) -> None:
    lib.wgpuComputePassEncoderEnd(compute)
    lib.wgpuComputePassEncoderRelease(compute)


def _calls_of(draw: Draw, pipeline: wgpu.GPURenderPipeline, buffer: wgpu.GPUBuffer | None) -> list[Call]:
    """Returns the C calls that encode one direct, indirect or indexed draw."""
    calls: list[Call] = [(lib.wgpuRenderPassEncoderSetPipeline, (pipeline._internal,))]
    counts = len(draw.vertices), len(draw.instances), draw.vertices.start
    if buffer is None:
        return [*calls, (lib.wgpuRenderPassEncoderDraw, (*counts, draw.instances.start))]
    if draw.arguments:
        return [*calls, (lib.wgpuRenderPassEncoderDrawIndirect, (buffer._internal, 16 * draw.arguments[1]))]
    calls.append(
        (lib.wgpuRenderPassEncoderSetIndexBuffer, (buffer._internal, lib.WGPUIndexFormat_Uint32, 0, buffer.size))
    )
    return [*calls, (lib.wgpuRenderPassEncoderDrawIndexed, (*counts, 0, draw.instances.start))]
