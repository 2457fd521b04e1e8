"""Builds pipelines, and caches them by shader source so that compiling a graph again builds only what is new."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import wgpu

from ..errors import GpuError
from ..graph.compiler.bindings import Binding
from ..graph.compiler.plan import Pass
from ..graph.nodes.resources import Buffer, DynamicBuffer, Sampler, StaticBuffer, Texture, is_array, is_filterable
from ..graph.nodes.work import Draw, Raster
from .backend import own_shader_module
from .device import is_lavapipe
from .plugin_modules import plugin_shader_module
from .user_shaders import COVERING_TRIANGLE, user_shader_module

_SHADERS_CACHED = 256  # enough to undo and redo without compiling


@dataclass
class CompiledShader:
    """A shader module, its layouts, and the pipelines that have been made from it."""

    module: wgpu.GPUShaderModule
    group_layout: wgpu.GPUBindGroupLayout
    layout: wgpu.GPUPipelineLayout
    vertex_module: wgpu.GPUShaderModule | None  # for GLSL, in which a module has only one stage
    pipelines: dict[object, Future[Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class PendingPipelines:
    """The bind group layout of a pass, and its pipelines, which the driver may still be compiling."""

    group_layout: wgpu.GPUBindGroupLayout
    pipelines: list[Future[Any]]  # one for a compute pass; one for each draw of a render pass


class Pipelines:
    """An LRU cache of shaders and their pipelines, which are built on worker threads."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        self._device = device
        self._filters_float32 = "float32-filterable" in device.features
        self._is_lavapipe = is_lavapipe(device.adapter)
        self._compiled: OrderedDict[tuple[str, str], CompiledShader] = OrderedDict()
        is_opengl = device.adapter.info["backend_type"].startswith("OpenGL")  # OpenGL's threads share one context
        self._workers = ThreadPoolExecutor(1 if is_opengl else None, "pipelines")

    def start(self, step: Pass) -> PendingPipelines:
        """Starts to build a pass's pipelines, without waiting for the driver.

        The driver's compiling takes most of a first frame's time, and is quicker in parallel.
        """
        compiled, work = self._compile(step), step.work
        if isinstance(work, Raster):
            return PendingPipelines(compiled.group_layout, [self._raster(compiled, work, draw) for draw in work.draws])
        stage = {"module": compiled.module, "entry_point": "main"}
        pipeline = self._once(compiled, "main", self._device.create_compute_pipeline, compute=stage)
        return PendingPipelines(compiled.group_layout, [pipeline])

    def _compile(self, step: Pass) -> CompiledShader:
        entries = self._layout_entries(step)
        key = step.shader.source.text, repr(entries)
        if key not in self._compiled:
            group_layout = self._device.create_bind_group_layout(entries=entries)
            layout = self._device.create_pipeline_layout(bind_group_layouts=[group_layout])
            vertex = own_shader_module(self._device, "cover", COVERING_TRIANGLE) if step.shader.is_glsl else None
            self._compiled[key] = CompiledShader(self._module(step), group_layout, layout, vertex)
            if len(self._compiled) > _SHADERS_CACHED:
                self._compiled.popitem(last=False)
        self._compiled.move_to_end(key)
        return self._compiled[key]

    def _raster(self, compiled: CompiledShader, raster: Raster, draw: Draw) -> Future[Any]:
        targets = [{"format": raster.color.format}] if raster.color else []
        fragment = {"module": compiled.module, "entry_point": draw.fragment, "targets": targets}
        vertex_module = compiled.vertex_module or compiled.module
        return self._once(
            compiled,
            (draw.vertex, draw.fragment, draw.cull, raster.depth.format, raster.depth.samples, repr(targets)),
            self._device.create_render_pipeline,
            vertex={"module": vertex_module, "entry_point": draw.vertex},
            primitive={"cull_mode": draw.cull},
            depth_stencil={"format": raster.depth.format, "depth_write_enabled": True, "depth_compare": "greater"},
            multisample={"count": raster.depth.samples},
            fragment=fragment if draw.fragment else None,
        )

    def _once(self, compiled: CompiledShader, key: object, make: Callable[..., Any], **described: Any) -> Future[Any]:
        known = compiled.pipelines.get(key)
        if known is None or (known.done() and known.exception()):  # retry, as memory may have been freed since
            compiled.pipelines[key] = self._workers.submit(make, layout=compiled.layout, **described)
        return compiled.pipelines[key]

    def _binds_uniforms_as_storage(self, step: Pass) -> bool:
        """Whether to bind a pass's uniforms as a storage buffer, to work around a bug in lavapipe 22.3.

        Where branches on uniforms skip most of a shader, lavapipe compiles it again at every dispatch, and leaks some
        200 KB each time. It does not specialise on the values in a storage buffer.
        """
        return self._is_lavapipe and (bool(step.run) or not step.nodes)

    def _module(self, step: Pass) -> wgpu.GPUShaderModule:
        source = step.shader.source
        code = source.text.replace("var<uniform> u:", "var<storage> u:", self._binds_uniforms_as_storage(step))
        if source.has_plugin_code and (compiled := plugin_shader_module(self._device, step, code)):
            return compiled
        if step.shader.authors:
            return user_shader_module(self._device, step, code)
        try:
            return own_shader_module(self._device, step.name, code)
        except wgpu.GPUError as error:
            # Only the error's text gives line numbers. It quotes the enclosing lines first and the faulty one last.
            cause = re.search(r"error: *(.+)", str(error).split("Caused by")[-1])
            message = cause[1] if cause else " ".join(str(error).split())[:300]
            lines = [int(line) for line in re.findall(r"^ *(\d+) │", str(error), re.MULTILINE)]
            module, line = source.locate(lines[-1]) if lines else ("a generated shader", 0)
            place = module if " " in module else f"{module}.wgsl"  # a file, unless a node supplied the text
            raise GpuError(f"the adapter cannot compile {step.name}: {place}, line {line}: {message}") from error

    def _layout_entries(self, step: Pass) -> list[Any]:
        stage = wgpu.ShaderStage
        visibility = stage.VERTEX | stage.FRAGMENT if isinstance(step.work, Raster) else stage.COMPUTE
        buffer_type = "read-only-storage" if self._binds_uniforms_as_storage(step) else "uniform"
        kinds = {0: {"buffer": {"type": buffer_type}}} if step.shader.blocks else {}
        kinds |= {slot: self._kind_of(binding) for slot, binding in enumerate(step.shader.bindings, 1)}
        return [{"binding": slot, "visibility": visibility, **kind} for slot, kind in kinds.items()]

    def _kind_of(self, binding: Binding) -> dict[str, dict[str, Any]]:
        resource = binding.resource
        if isinstance(resource, StaticBuffer | DynamicBuffer | Buffer):
            return {"buffer": {"type": "storage" if binding.written else "read-only-storage"}}
        if isinstance(resource, Sampler):
            return {"sampler": {"type": "comparison" if resource.compare else "filtering"}}
        dimension = "2d-array" if is_array(resource) else "2d"
        if binding.written:
            return {"storage_texture": {"access": "write-only", "format": resource.format, "view_dimension": dimension}}
        multisampled = isinstance(resource, Texture) and resource.samples > 1
        if resource.format.startswith("depth"):
            sample_type = "depth"
        elif resource.format.endswith("uint"):
            sample_type = "uint"
        else:
            filters = is_filterable(resource.format, self._filters_float32) and not multisampled
            sample_type = "float" if filters else "unfilterable-float"
        return {"texture": {"sample_type": sample_type, "view_dimension": dimension, "multisampled": multisampled}}
