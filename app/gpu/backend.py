"""What we need of wgpu-py beyond the WebGPU standard, with recording.py; checked against its 0.33 source."""

from __future__ import annotations

from typing import Any

import wgpu
from wgpu.backends.wgpu_native import _api

_BOUNDS_CHECKS = 1  # WGPUShaderRuntimeChecks_BoundsChecks


def nanoseconds_per_tick(device: wgpu.GPUDevice) -> float:
    return float(_api.lib.wgpuQueueGetTimestampPeriod(device.queue._internal))


def start_mapping(buffer: wgpu.GPUBuffer) -> wgpu.GPUPromise[None]:
    """Maps for reading, without the empty submit that wgpu-py otherwise adds."""
    return buffer.map_async("READ_NOSYNC")


def has_resolved(promise: wgpu.GPUPromise[None]) -> bool:
    """Never waits. Without an async loop, wgpu-py has no public way to ask."""
    return bool(promise._thread_event.is_set())


def wait_until_idle(device: Any) -> None:
    device._poll_wait()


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
