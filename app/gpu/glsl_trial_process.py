"""The script that glsl_trial.py runs. It imports nothing of Frameloom's, so that it starts quickly."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import wgpu

_MOST_BYTES = 2**31  # of memory beyond what the driver starts with; a runaway macro would take all that there is


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):
            limit = int(Path("/proc/self/statm").read_text("ascii").split()[5]) * resource.getpagesize() + _MOST_BYTES
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _report(device: wgpu.GPUDevice, fragment: str, vertex: str) -> str:
    try:
        module = device.create_shader_module(label="fragment", code=fragment)
        if vertex:
            stage: Any = {"module": module, "targets": [{"format": "rgba16float"}]}
            corners: Any = {"module": device.create_shader_module(code=vertex)}
            device.create_render_pipeline(layout="auto", vertex=corners, fragment=stage)
    except (wgpu.GPUError, wgpu.GPUPipelineError) as error:
        return str(error)
    return ""


def serve(adapter_summary: str, prefix: str) -> None:
    """Answers each line of stdin, a fragment and a vertex shader in JSON, with a line that has the report."""
    adapters = wgpu.gpu.enumerate_adapters_sync()
    device = next((each for each in adapters if each.summary == adapter_summary), adapters[0]).request_device_sync()
    _limit_memory()
    print(f'\n{prefix}""', flush=True)
    for line in sys.stdin:
        print(f"\n{prefix}{json.dumps(_report(device, *json.loads(line)))}", flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
