"""The one place that chooses between wgpu-py's private parts and its public API.

`native_api` and `public_api` define the same names and render the same pixels, and the first takes less CPU time. The
choice is made once, at import, and the chosen names are bound directly, so a frame pays nothing for it.
"""

from __future__ import annotations

import re
from importlib import import_module
from typing import TYPE_CHECKING

import wgpu

from ..interrupts import deferring_interrupts

__all__ = [
    "HAS_TIMESTAMPS_INSIDE_PASSES",
    "SUMMARY",
    "ComputeRecording",
    "Pending",
    "RasterRecording",
    "Step",
    "copy_bytes",
    "copy_timestamps",
    "has_resolved",
    "mapped",
    "own_shader_module",
    "replay_joined",
    "start_mapping",
    "submit",
    "throttle",
    "timestamp_period",
    "timestamp_writes",
    "wait_until_idle",
    "when_done",
    "why_not_native",
    "write_bytes",
]

# The releases whose source native_api.py has been checked against. Before adding a series, read its `_api.py`,
# `_poller.py`, `webgpu.h` and `wgpu.h` for each part that native_api.py uses.
_CHECKED_RELEASES = re.compile(r"0\.33\.\d+")


def why_not_native() -> str:
    """Returns the reason that wgpu-py's private parts cannot be used, or an empty string if they can.

    Finding the parts is not enough: in an unchecked release they may keep their names and change their meaning, and a
    wrong call into C aborts the process.
    """
    if not _CHECKED_RELEASES.fullmatch(wgpu.__version__):
        return f"the private parts of wgpu {wgpu.__version__} have not been checked"
    try:
        import_module(".native_api", __package__).check_private_parts()
    except Exception as error:  # whatever has changed in there, the public API remains
        return f"a private part is missing ({type(error).__name__}: {error})"
    return ""


_WHY_PUBLIC = why_not_native()

# Which implementation is in use, as a line for `frameloom doctor`.
SUMMARY = (
    f"wgpu is called through its public API, as {_WHY_PUBLIC}" if _WHY_PUBLIC else "wgpu-native is called directly"
)

if TYPE_CHECKING or _WHY_PUBLIC:
    from .public_api import (
        HAS_TIMESTAMPS_INSIDE_PASSES,
        ComputeRecording,
        Pending,
        RasterRecording,
        Step,
        copy_bytes,
        copy_timestamps,
        has_resolved,
        mapped,
        own_shader_module,
        replay_joined,
        start_mapping,
        throttle,
        timestamp_period,
        timestamp_writes,
        when_done,
        write_bytes,
    )
else:
    from .native_api import (
        HAS_TIMESTAMPS_INSIDE_PASSES,
        ComputeRecording,
        Pending,
        RasterRecording,
        Step,
        copy_bytes,
        copy_timestamps,
        has_resolved,
        mapped,
        own_shader_module,
        parse_common_types,
        replay_joined,
        start_mapping,
        throttle,
        timestamp_period,
        timestamp_writes,
        when_done,
        write_bytes,
    )

    parse_common_types()


def submit(queue: wgpu.GPUQueue, encoder: wgpu.GPUCommandEncoder) -> None:
    """Finishes the encoder and submits its commands."""
    commands = encoder.finish()
    with deferring_interrupts():  # wgpu runs callbacks of finished work in here, and a Ctrl+C inside one would be lost
        queue.submit([commands])


def wait_until_idle(device: wgpu.GPUDevice) -> None:
    """Blocks until the GPU has finished everything submitted so far."""
    when_done(device.queue).sync_wait()
