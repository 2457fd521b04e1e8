"""Compiles a shader that has a plug-in's WGSL in it, and reports an error in terms of the plug-in's own file."""

from __future__ import annotations

import re

import wgpu

from ..graph.compiler.plan import Pass
from ..graph.compiler.plugin_faults import PluginShaderError

# A line that naga quotes, with carets under part of it. It also quotes the lines around, but without them.
_MARKED = re.compile(r"^ *(\d+) (│.*)\n *(│[ │]*)(\^+)", re.MULTILINE)
_QUOTED = re.compile(r"^ *(\d+) │", re.MULTILINE)
_HANDLE = re.compile(r" (?:Some\()?\[\d+\]\)?")  # naga's own number for an expression or a type


def plugin_shader_module(device: wgpu.GPUDevice, step: Pass, code: str) -> wgpu.GPUShaderModule | None:
    """Compiles with all of wgpu's guards, as a plug-in's loops may not end. Raises PluginShaderError if that fails.

    Returns None if the error is in the code of a shader node that was fused with the plug-in's.
    """
    try:
        return device.create_shader_module(label=step.name, code=code)
    except wgpu.GPUError as error:
        report, source = str(error).split("Caused by")[-1], step.shader.source
        marks = _MARKED.findall(report)
        lines = [mark[0] for mark in marks] or _QUOTED.findall(report)[:1]
        places = [source.locate(int(line)) for line in lines]
        if places and places[-1][0] in step.shader.authors:
            return None
        cause = _cause_in(report)
        for _, quoted, indent, carets in marks[-1:]:
            faulty = quoted[len(indent) :][: len(carets)]
            cause = cause if faulty in cause else f"in `{faulty}`: {cause}"
        raise PluginShaderError(step.nodes, source, places, cause) from error


def _cause_in(report: str) -> str:
    """The headline of naga's report, with its last note, which has the detail of a validation error."""
    headline = re.search(r"error: *(.+)", report)
    notes = re.findall(r"^ *= (.+)", report, re.MULTILINE)
    return _HANDLE.sub("", ": ".join([headline[1], *notes[-1:]]) if headline else " ".join(report.split()))[:400]
