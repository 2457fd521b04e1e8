"""What we need of wgpu-py beyond the WebGPU standard, with recording.py; checked against its 0.33 source."""

from __future__ import annotations

import wgpu
from wgpu.backends.wgpu_native import _api

from ..interrupts import deferring_interrupts

_BOUNDS_CHECKS = 1  # WGPUShaderRuntimeChecks_BoundsChecks


def nanoseconds_per_tick(device: wgpu.GPUDevice) -> float:
    return float(_api.lib.wgpuQueueGetTimestampPeriod(device.queue._internal))


# wgpu runs the callbacks of finished work from within the next three calls, and so could lose a Ctrl+C there.


def submit(queue: wgpu.GPUQueue, encoder: wgpu.GPUCommandEncoder) -> None:
    commands = encoder.finish()
    with deferring_interrupts():
        queue.submit([commands])


def start_mapping(buffer: wgpu.GPUBuffer) -> wgpu.GPUPromise[None]:
    """Maps for reading, without the empty submit that wgpu-py otherwise adds."""
    with deferring_interrupts():
        return buffer.map_async("READ_NOSYNC")


def when_done(queue: wgpu.GPUQueue) -> wgpu.GPUPromise[None]:
    """Resolves once all that has been submitted so far has finished."""
    with deferring_interrupts():
        return queue.on_submitted_work_done_async()


def has_resolved(promise: wgpu.GPUPromise[None], within: float = 0) -> bool:
    """Waits for at most `within` seconds. Without an async loop, wgpu-py has no public way to ask."""
    return bool(promise._thread_event.wait(within) if within else promise._thread_event.is_set())


def wait_until_idle(device: wgpu.GPUDevice) -> None:
    when_done(device.queue).sync_wait()


def write_bytes(queue: wgpu.GPUQueue, buffer: wgpu.GPUBuffer, data: bytes) -> None:
    """`write_buffer` without its checks, for data that is known to fit."""
    _api.lib.wgpuQueueWriteBuffer(queue._internal, buffer._internal, 0, _api.ffi.from_buffer(data), len(data))


def own_shader_module(device: wgpu.GPUDevice, label: str, code: str) -> wgpu.GPUShaderModule:
    """For code whose loops are known to end. wgpu otherwise puts a counter in each, which stops it being unrolled."""
    source = _api.new_struct_p("WGPUShaderSourceWGSL *", code=_api.to_c_string_view(code))
    source.chain.sType = _api.lib.WGPUSType_ShaderSourceWGSL
    chained = _api.ffi.cast("WGPUChainedStruct *", source)
    described = _api.new_struct_p(
        "WGPUShaderModuleDescriptor *", nextInChain=chained, label=_api.to_c_string_view(label)
    )
    made = _api.libf.wgpuDeviceCreateShaderModuleTrusted(device._internal, described, _BOUNDS_CHECKS)
    return _api.GPUShaderModule(label, made, device)
