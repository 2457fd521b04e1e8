"""Chooses an adapter, opens a device on it, and describes what both can do."""

from __future__ import annotations

import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import wgpu

from ..errors import GpuError, warn

# The wgpu types that a product passes in, named here because modules outside this package may not import wgpu.
Device: TypeAlias = wgpu.GPUDevice
GpuEncoder: TypeAlias = wgpu.GPUCommandEncoder
GpuTexture: TypeAlias = wgpu.GPUTexture
GpuView: TypeAlias = wgpu.GPUTextureView

TIMESTAMPS = "timestamp-query"
TIMESTAMPS_INSIDE_PASSES = "timestamp-query-inside-passes"  # Apple's GPUs lack this feature
BLOCK_COMPRESSION = "texture-compression-bc"

# The features that the compute rasteriser needs. It needs float32-filterable for its shadow maps.
RASTERISER_FEATURES = ("shader-int64", "shader-int64-atomic-min-max", "float32-filterable")
_RASTERISER_BUFFERS = 13  # the storage buffers per shader stage that the compute rasteriser needs

_WANTED_FEATURES = (TIMESTAMPS, TIMESTAMPS_INSIDE_PASSES, BLOCK_COMPRESSION, *RASTERISER_FEATURES)
_REPORTED_LIMITS = (
    "max-texture-dimension-2d",
    "max-storage-buffer-binding-size",
    "max-storage-buffers-per-shader-stage",
)
_TYPE_ORDER = ("DiscreteGPU", "IntegratedGPU", "VirtualGPU", "Unknown", "CPU")
_DRIVER_ADVICE = {
    "linux": "Install your GPU's Vulkan driver, or the package mesa-vulkan-drivers, which also renders on the CPU.",
    "win32": "Update your GPU's driver: Direct3D 12 or Vulkan is needed.",
    "darwin": "Metal is needed.",
}

_opening = threading.Lock()  # held while a shared device is opened


@dataclass(frozen=True)
class AdapterInfo:
    """The name and capabilities of an open device, as plain data that can be sent to another process."""

    name: str
    is_cpu: bool
    has_timestamps: bool
    max_texture_side: int
    max_storage_textures: int  # that one shader may write
    filters_float32: bool
    max_buffer_bytes: int  # the size of the largest storage buffer that can be bound whole
    rasterises_in_compute: bool  # whether the device has the features and limits for the compute rasteriser
    driver: str
    is_vulkan: bool = False
    samples_blocks: bool = False  # whether BC textures stay compressed

    @property
    def identity(self) -> str:
        """The adapter's name and driver, which is the key under which measurements of the adapter are cached."""
        return f"{self.name}, {self.driver}"


def describe(device: Device) -> AdapterInfo:
    """Returns what a device can do, which may be less than its adapter offers."""
    return AdapterInfo(
        name=name_of(device.adapter),
        is_cpu=device.adapter.info["adapter_type"] == "CPU",
        has_timestamps=TIMESTAMPS in device.features,
        max_texture_side=device.limits["max-texture-dimension-2d"],
        max_storage_textures=device.limits["max-storage-textures-per-shader-stage"],
        filters_float32="float32-filterable" in device.features,
        max_buffer_bytes=max_buffer_bytes(device),
        rasterises_in_compute=all(feature in device.features for feature in RASTERISER_FEATURES)
        and device.limits["max-storage-buffers-per-shader-stage"] >= _RASTERISER_BUFFERS,
        driver=device.adapter.info["description"],
        is_vulkan=device.adapter.info["backend_type"] == "Vulkan",
        samples_blocks=BLOCK_COMPRESSION in device.features,
    )


def max_buffer_bytes(device: Device) -> int:
    """Returns the size of the largest storage buffer that a device can bind whole."""
    return int(min(device.limits["max-storage-buffer-binding-size"], device.limits["max-buffer-size"]))


def open_device(name: str | None = None) -> Device:
    """Returns a device on the best adapter that opens, among the adapters whose name or type contains `name`.

    Calls with the same `name` share one device. Each better adapter that failed to open gives a warning.
    """
    with _opening:
        device, refusals = _shared_device(name or "")
    for refusal in refusals:
        warn(f"{name_of(device.adapter)} stands in, as Frameloom {refusal}")
    return device


def start_opening(name: str | None = None) -> None:
    """Starts to open a device on another thread, as a driver is slow to start. `open_device` then waits for it.

    Call it only at the start of one of Frameloom's own processes: see `header_cache.import_backend`.
    """
    from .header_cache import import_backend

    def open_quietly() -> None:
        with suppress(GpuError), _opening:  # `open_device` tries again, and reports it
            _shared_device(name or "")

    import_backend()
    threading.Thread(target=open_quietly, name="device").start()


def request_device(adapter: wgpu.GPUAdapter) -> Device:
    """Opens a new, unshared device with every optional feature that Frameloom can use and the adapter has."""
    try:
        return adapter.request_device_sync(required_features=[f for f in _WANTED_FEATURES if f in adapter.features])
    except (RuntimeError, wgpu.GPUError) as error:
        raise GpuError(f"cannot open the adapter {name_of(adapter)}: {' '.join(str(error).split())[:300]}") from error


def is_lavapipe(adapter: wgpu.GPUAdapter) -> bool:
    """Returns whether the adapter is Mesa's Vulkan driver for the CPU. Mesa's OpenGL one has the same device name."""
    return "llvmpipe" in adapter.info["device"] and adapter.info["backend_type"] == "Vulkan"


def is_opengl(adapter: wgpu.GPUAdapter) -> bool:
    """Returns whether the adapter is driven through OpenGL."""
    return bool(adapter.info["backend_type"].startswith("OpenGL"))


def adapter_names() -> tuple[str, ...]:
    """Returns the name of every adapter, the best first."""
    return tuple(map(name_of, adapters()))


def adapter_report() -> list[str]:
    """Returns lines of text with each adapter's driver, and the features and limits that decide how Frameloom draws."""
    lines = []
    for adapter in adapters():
        info, lacking = adapter.info, [name for name in _WANTED_FEATURES if name not in adapter.features]
        lines += [
            f"{name_of(adapter)} ({info['adapter_type']})",
            f"  driver: {info['vendor']} {info['description']}".rstrip(),
            f"  has: {', '.join(name for name in _WANTED_FEATURES if name not in lacking) or 'no optional feature'}",
            f"  lacks: {', '.join(lacking) or 'nothing'}",
            f"  limits: {', '.join(f'{name} {adapter.limits[name]}' for name in _REPORTED_LIMITS)}",
        ]
    return lines


@cache
def adapters() -> list[wgpu.GPUAdapter]:
    """Returns every adapter, the best first: discrete GPUs before integrated ones and the CPU, and OpenGL last."""
    from . import backend  # noqa: F401 (importing it makes wgpu's first calls faster, and loads the native library)

    if sys.platform == "linux":
        os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())  # else Mesa prints an error of its own
    return sorted(wgpu.gpu.enumerate_adapters_sync(), key=_rank)


@cache
def _shared_device(name: str) -> tuple[Device, tuple[str, ...]]:
    """Opens the device for `open_device`, and returns it with the errors of the better adapters that failed to open."""
    if not adapters():
        raise GpuError(f"no graphics adapter was found. {_DRIVER_ADVICE.get(sys.platform, '')}".strip())
    matching = [adapter for adapter in adapters() if name.lower() in _searchable(adapter)]
    if not matching:
        raise GpuError(f"no adapter matches '{name}'. Choose from: {'; '.join(adapter_names())}.")
    refusals: list[str] = []
    for adapter in matching:
        try:
            return request_device(adapter), tuple(refusals)
        except GpuError as error:
            refusals.append(str(error))
    raise GpuError("\n".join(refusals))


@contextmanager
def explaining(action: str) -> Iterator[None]:
    """Turns a wgpu error inside the block into a `GpuError` that reads "the adapter cannot <action>: <cause>"."""
    try:
        yield
    except (wgpu.GPUError, wgpu.GPUPipelineError) as error:
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        causes = [line for line in lines if not re.match(r"Validation Error|Caused by|In wgpu", line)]
        raise GpuError(f"the adapter cannot {action}: {' '.join(causes)[:600]}") from error


def _rank(adapter: wgpu.GPUAdapter) -> tuple[bool, int]:
    kind = adapter.info["adapter_type"]
    return is_opengl(adapter), _TYPE_ORDER.index(kind if kind in _TYPE_ORDER else "Unknown")


def name_of(adapter: wgpu.GPUAdapter) -> str:
    """Returns the name that users see for an adapter: its device and its graphics API."""
    return f"{adapter.info['device']}, {adapter.info['backend_type']}"


def _searchable(adapter: wgpu.GPUAdapter) -> str:
    alias = "lavapipe" if is_lavapipe(adapter) else ""
    return f"{name_of(adapter)} {adapter.info['adapter_type']} {alias}".lower()
