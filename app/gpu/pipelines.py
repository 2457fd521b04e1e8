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
from ..graph.compiler.fuse import RUN_ENTRY
from ..graph.compiler.plan import Pass
from ..graph.nodes.depth_buffer import DepthBuffer
from ..graph.nodes.resources import Buffer, DynamicBuffer, Sampler, StaticBuffer, Texture, is_array, is_filterable
from ..graph.nodes.work import Draw, Raster
from .backend import own_shader_module
from .device import is_lavapipe, is_opengl, max_buffer_bytes
from .large_buffers import reading_from_texture
from .plugin_modules import plugin_shader_module
from .user_shaders import COVERING_TRIANGLE, user_shader_module

_SHADERS_CACHED = 256  # enough to undo and redo without compiling
_SHADERS_WARMED = 256  # kept besides those, so that a guess never evicts a shader that was used
_UNIFORMS = "var<uniform> u: Uniforms;"
_ENTRY = re.compile(r"fn main\([^{]*\{")
_NOT_SPECIALISED = "// lavapipe: do not specialise."  # a shader's request to have its uniforms bound as storage

_Buffers = StaticBuffer | DynamicBuffer | Buffer
_Key = tuple[str, str]  # a shader's text and its bind group layout


@dataclass
class CompiledShader:
    """A shader module, its layouts, and the pipelines that have been made from it."""

    module: Future[wgpu.GPUShaderModule]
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
        self._max_buffer_bytes = max_buffer_bytes(device)
        self._max_storage_buffers = device.limits["max-storage-buffers-per-shader-stage"]
        self._compiled: OrderedDict[_Key, CompiledShader] = OrderedDict()
        self._warmed: OrderedDict[_Key, CompiledShader] = OrderedDict()  # built in advance, and not yet used
        self._workers = self._new_workers()

    def end_threads(self) -> None:
        """Waits for the pipelines that are being built, and ends the threads. Building another starts new ones."""
        workers, self._workers = self._workers, self._new_workers()
        workers.shutdown()

    def start(self, step: Pass) -> PendingPipelines:
        """Starts to build a pass's pipelines, without waiting for the driver.

        The driver's compiling takes most of a first frame's time, and is quicker in parallel.
        """
        entries = self._layout_entries(step)
        key = step.shader.source.text, repr(entries)
        known = self._compiled.get(key) or self._warmed.pop(key, None)
        compiled = known if known and not _has_failed(known.module) else self._compile(step, entries)
        _keep(self._compiled, key, compiled, _SHADERS_CACHED)
        return PendingPipelines(compiled.group_layout, self._pipelines_of(compiled, step))

    def warm(self, step: Pass) -> list[Future[Any]]:
        """Starts to build the pipelines of a pass that may be needed later, and returns them."""
        entries = self._layout_entries(step)
        key = step.shader.source.text, repr(entries)
        if (compiled := self._compiled.get(key)) is None:
            compiled = self._warmed.get(key) or self._compile(step, entries)
            _keep(self._warmed, key, compiled, _SHADERS_WARMED)
        return self._pipelines_of(compiled, step)

    def _new_workers(self) -> ThreadPoolExecutor:
        is_serial = is_opengl(self._device.adapter)  # OpenGL's threads share one context
        return ThreadPoolExecutor(1 if is_serial else None, "pipelines")

    def _compile(self, step: Pass, entries: list[Any]) -> CompiledShader:
        group_layout = self._device.create_bind_group_layout(entries=entries)
        layout = self._device.create_pipeline_layout(bind_group_layouts=[group_layout])
        vertex = own_shader_module(self._device, "cover", COVERING_TRIANGLE) if step.shader.is_glsl else None
        if step.shader.authors or step.shader.source.has_plugin_code:
            module = Future[wgpu.GPUShaderModule]()
            module.set_result(self._module(step))  # here, as finding the line of a user's error is not thread-safe
        else:
            module = self._workers.submit(self._module, step)
        return CompiledShader(module, group_layout, layout, vertex)

    def _pipelines_of(self, compiled: CompiledShader, step: Pass) -> list[Future[Any]]:
        if isinstance(work := step.work, Raster):
            targets = work.color and work.color.format, work.depth.format, work.depth.samples
            keys = [(draw.vertex, draw.fragment, draw.cull, *targets) for draw in work.draws]
            return [
                self._once(compiled, key, self._render_pipeline, work, draw)
                for key, draw in zip(keys, work.draws, strict=True)
            ]
        return [self._once(compiled, "main", self._compute_pipeline)]

    def _once(self, compiled: CompiledShader, key: object, make: Callable[..., Any], *arguments: Any) -> Future[Any]:
        known = compiled.pipelines.get(key)
        if known is None or _has_failed(known):  # retry, as memory may have been freed since
            compiled.pipelines[key] = self._workers.submit(make, compiled, *arguments)
        return compiled.pipelines[key]

    def _compute_pipeline(self, compiled: CompiledShader) -> wgpu.GPUComputePipeline:
        stage: Any = {"module": compiled.module.result(), "entry_point": "main"}
        return self._device.create_compute_pipeline(layout=compiled.layout, compute=stage)

    def _render_pipeline(self, compiled: CompiledShader, raster: Raster, draw: Draw) -> wgpu.GPURenderPipeline:
        module, targets = compiled.module.result(), [{"format": raster.color.format}] if raster.color else []
        fragment: Any = {"module": module, "entry_point": draw.fragment, "targets": targets}
        return self._device.create_render_pipeline(
            layout=compiled.layout,
            vertex={"module": compiled.vertex_module or module, "entry_point": draw.vertex},
            primitive={"cull_mode": draw.cull},
            depth_stencil={"format": raster.depth.format, "depth_write_enabled": True, "depth_compare": "greater"},
            multisample={"count": raster.depth.samples},
            fragment=fragment if draw.fragment else None,
        )

    def _binds_uniforms_as_storage(self, step: Pass) -> bool:
        """Whether to bind a pass's uniforms as a storage buffer, to work around a bug in lavapipe 22.3.

        Where branches on uniforms skip most of a shader, lavapipe compiles it again at every dispatch, and leaks some
        200 KB each time. It does not specialise on the values in a storage buffer. Other shaders have to ask, as most
        of them compile far more slowly this way.
        """
        if not self._is_lavapipe:
            return False
        if _NOT_SPECIALISED in step.shader.source.text:
            buffers = sum(isinstance(each.resource, _Buffers) for each in step.shader.bindings)
            if buffers < self._max_storage_buffers:
                return True
        return bool(step.run) or not step.nodes

    def _is_in_texture(self, binding: Binding) -> bool:
        """Whether a binding is a static buffer that is too large to bind, which the pool holds in a texture."""
        return isinstance(binding.resource, StaticBuffer) and binding.resource.rows.nbytes > self._max_buffer_bytes

    def _module(self, step: Pass) -> wgpu.GPUShaderModule:
        source = step.shader.source
        code = _with_uniforms_in_storage(source.text, step) if self._binds_uniforms_as_storage(step) else source.text
        for binding in filter(self._is_in_texture, step.shader.bindings):
            code = reading_from_texture(code, binding.name)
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
        if self._is_in_texture(binding):
            return {"texture": {"sample_type": "uint", "view_dimension": "2d-array"}}
        if isinstance(resource, _Buffers):
            return {"buffer": {"type": "storage" if binding.written else "read-only-storage"}}
        if isinstance(resource, Sampler):
            return {"sampler": {"type": "comparison" if resource.compare else "filtering"}}
        dimension = "2d-array" if is_array(resource) else "2d"
        if binding.written:
            return {"storage_texture": {"access": "write-only", "format": resource.format, "view_dimension": dimension}}
        multisampled = isinstance(resource, Texture | DepthBuffer) and resource.samples > 1
        if isinstance(resource, DepthBuffer):
            sample_type = "unfilterable-float"
        elif resource.format.startswith("depth"):
            sample_type = "depth"
        elif resource.format.endswith("uint"):
            sample_type = "uint"
        else:
            filters = is_filterable(resource.format, self._filters_float32) and not multisampled
            sample_type = "float" if filters else "unfilterable-float"
        return {"texture": {"sample_type": sample_type, "view_dimension": dimension, "multisampled": multisampled}}


def _with_uniforms_in_storage(code: str, step: Pass) -> str:
    """Rewrites a shader to read its uniforms from a storage buffer. Each line keeps its number.

    Inside a branch, lavapipe loads from a buffer once for each SIMD lane. A fused run, or a shader that has asked for
    this, therefore copies its uniforms into a private variable before it branches.
    """
    own = _ENTRY.search(code) if _NOT_SPECIALISED in code else None
    entry = RUN_ENTRY if step.run else own[0] if own else ""
    if not (entry and _UNIFORMS in code and entry in code):
        return code.replace(_UNIFORMS, "var<storage> u: Uniforms;", 1)
    code = code.replace(_UNIFORMS, "var<storage> frameloom_uniforms: Uniforms; var<private> u: Uniforms;", 1)
    return code.replace(entry, f"{entry} u = frameloom_uniforms;")


def _has_failed(future: Future[Any]) -> bool:
    return future.done() and future.exception() is not None


def _keep(cache: OrderedDict[_Key, CompiledShader], key: _Key, compiled: CompiledShader, most: int) -> None:
    """Makes a shader the newest of a cache, which drops its oldest if it then holds more than `most`."""
    cache[key] = compiled
    cache.move_to_end(key)
    if len(cache) > most:
        cache.popitem(last=False)
