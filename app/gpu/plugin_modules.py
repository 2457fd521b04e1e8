"""Compiles a shader that has a plug-in's WGSL in it, and reports an error in terms of the plug-in's own file."""

from __future__ import annotations

import re

import wgpu

from ..graph.compiler.plan import Pass
from ..graph.compiler.plugin_faults import PluginShaderError
from ..wgsl.diagnostics import Authorship, Finding, explain, marks_in

_PLUGIN = Authorship("", lines=range(0), names=(), params=())  # a plug-in may use any name in its shader


def plugin_shader_module(device: wgpu.GPUDevice, step: Pass, code: str) -> wgpu.GPUShaderModule | None:
    """Compiles with all of wgpu's guards, as a plug-in's loops may not end. Raises PluginShaderError if that fails.

    Returns None if the error is in the code of a shader node that was fused with the plug-in's.
    """
    try:
        return device.create_shader_module(label=step.name, code=code)
    except wgpu.GPUError as error:
        source, marks = step.shader.source, marks_in(str(error), code)
        places = [source.locate(mark.line) for mark in marks]
        if places and places[-1][0] in step.shader.authors:
            return None
        own = re.sub("//.*", "", dict(source.modules).get(places[-1][0], "")) if places else ""
        line, cause = explain(Finding(str(error), marks[-1] if marks else None, code, own, _PLUGIN, is_glsl=False))
        places[-1:] = [source.locate(line)] if line else []
        raise PluginShaderError(step.nodes, source, places, cause) from error
