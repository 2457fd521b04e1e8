"""Builds a plan's GPU objects once, so that each frame only has to replay its commands."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import product
from typing import Any, TypeVar, cast

import wgpu

from ..graph.compiler.plan import DebugPasses, FrameBytes, Pass, Plan
from ..graph.nodes.resources import (
    Buffer,
    DynamicBuffer,
    External,
    FrameData,
    Sampler,
    StaticBuffer,
    StaticTexture,
    Stored,
    Texture,
    UniformBlock,
)
from ..graph.nodes.sizes import Size
from ..graph.nodes.work import Groups, Raster
from ..progress import counted
from .backend import ComputeRecording, RasterRecording, Step, copy_bytes, write_bytes
from .device import explaining
from .pipelines import PendingPipelines, Pipelines
from .pool import Owned, Pool
from .products import readable_view

Externals = Mapping[str, wgpu.GPUTexture | wgpu.GPUTextureView]
Span = tuple[UniformBlock | DynamicBuffer, ...]  # per-frame data that is bound as one range of a buffer
Kind = TypeVar("Kind", Texture, Buffer)

_GROUPS_KEPT = 8  # bind groups cached for a pass, as an application may cycle through a few input textures


def resources_of(plan: Plan | DebugPasses) -> set[Owned]:
    """Returns the textures and buffers that the pool must hold for a plan."""
    bound = [binding.resource for step in plan.passes for binding in step.shader.bindings]
    indices = [draw.indices for step in plan.passes if isinstance(step.work, Raster) for draw in step.work.draws]
    return {
        *plan.aliases.values(),
        *(item for item in (*bound, *indices) if isinstance(item, StaticTexture | StaticBuffer)),
    }


class Commands:
    """The prebuilt commands of some passes, and the one buffer that holds all their per-frame data."""

    def __init__(self, plan: Plan | DebugPasses, device: wgpu.GPUDevice, pool: Pool, pipelines: Pipelines) -> None:
        self._queue = device.queue
        alignment = max(device.limits[f"min-{kind}-buffer-offset-alignment"] for kind in ("uniform", "storage"))
        spans: dict[Span, Mapping[str, Any]] = {}
        self._layout: list[FrameData | bytes] = []  # what the buffer holds, with its padding
        end = 0
        for span in dict.fromkeys(span for step in plan.passes for span in _spans_of(step).values()):
            size = sum(item.struct.size if isinstance(item, UniformBlock) else 16 * item.count for item in span)
            spans[span] = {"offset": end, "size": size}
            self._layout += [*span, bytes(-size % alignment)]
            end += size + -size % alignment
        usage = wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_DST
        self._buffer = device.create_buffer(label="uniforms", size=max(end, 16), usage=usage)
        self.commands, aliases, started = [], plan.aliases, []
        for step in counted("Checking shaders", plan.passes, len(plan.passes)):
            with explaining(f"build {step.name}"):
                started.append((step, pipelines.start(step)))
        for step, compiling in counted("Compiling shaders", started, len(started)):
            frame_ranges = {slot: {"buffer": self._buffer, **spans[span]} for slot, span in _spans_of(step).items()}
            with explaining(f"build {step.name}"):
                self.commands.append(Command(step, aliases, frame_ranges, device, pool, compiling))

    def upload(self, values: FrameBytes) -> None:
        """Writes a frame's uniforms and dynamic buffers to the GPU, in one upload."""
        if data := self.packed(values):
            write_bytes(self._queue, self._buffer, data)

    def packed(self, values: FrameBytes) -> bytes:
        """Returns a frame's uniforms and dynamic buffers as the GPU holds them."""
        return b"".join([item if isinstance(item, bytes) else values[item] for item in self._layout])

    def copy_from(self, encoder: wgpu.GPUCommandEncoder, staging: wgpu.GPUBuffer, size: int) -> None:
        """Has an encoder do what `upload` does, from the `packed` bytes at the start of a staging buffer."""
        copy_bytes(encoder, staging, 0, self._buffer, 0, size)


class Program(Commands):
    """The commands of a whole plan, with its result, its swapped history textures and its streams."""

    def __init__(self, plan: Plan, device: wgpu.GPUDevice, pool: Pool, pipelines: Pipelines) -> None:
        super().__init__(plan, device, pool, pipelines)
        self.plan = plan
        self.swaps = [[(item, plan.swaps[item]) for item in step.writes if item in plan.swaps] for step in plan.passes]
        self.result = pool.texture(plan.result)
        self.result_view = pool.view(plan.result)
        self.streamed = list(dict.fromkeys(texture for step in plan.passes for texture in step.streamed))
        self.streams = list(dict.fromkeys(texture.stream for texture in self.streamed if texture.stream))
        self._viewport = plan.size
        self._replaced: Mapping[int, Groups] = {}

    def set_dispatches(self, groups: Mapping[int, Groups]) -> None:
        """Replaces the dispatches of some compute passes, by index, until the next call. Set the viewport first."""
        for index in self._replaced.keys() | groups.keys():
            self.commands[index].set_dispatch(groups.get(index), self._viewport, self.plan.size)
        self._replaced = groups

    def set_viewport(self, viewport: Size) -> None:
        """Sets the part of the screen that the passes under dynamic resolution draw into."""
        if viewport != self._viewport:
            self._viewport = viewport
            for command in self.commands:
                command.set_viewport(viewport, self.plan.size)


def _spans_of(step: Pass) -> dict[int, Span]:
    """Returns the per-frame data that a pass binds, by binding number."""
    bound = enumerate((binding.resource for binding in step.shader.bindings), 1)
    spans: dict[int, Span] = {slot: (item,) for slot, item in bound if isinstance(item, DynamicBuffer)}
    return spans | ({0: step.shader.blocks} if step.shader.blocks else {})


class Command:
    """The pipelines, bind groups and recorded draws or dispatch of one pass."""

    def __init__(
        self,
        step: Pass,
        aliases: Mapping[Stored, Stored],
        frame_ranges: Mapping[int, Any],
        device: wgpu.GPUDevice,
        pool: Pool,
        compiling: PendingPipelines,
    ) -> None:
        def owner(item: Kind) -> Kind:
            return cast(Kind, aliases[item])

        self._device = device
        self._step = step
        self._group_layout = compiling.group_layout
        self._bound: dict[int, Any] = dict(frame_ranges)
        self._external: dict[int, str] = {}
        self._swapping: dict[int, Texture] = {}
        self._pool = pool
        for slot, binding in enumerate(step.shader.bindings, 1):
            match binding.resource:
                case External(name):
                    self._external[slot] = name
                case Sampler() as sampler:
                    self._bound[slot] = pool.sampler(sampler)
                case StaticBuffer() as static:
                    self._bound[slot] = pool.binding(static)
                case Buffer() as buffer:
                    self._bound[slot] = {"buffer": pool.scratch(owner(buffer)), "size": buffer.size}
                case Texture() as texture if owner(texture) in pool.partners:
                    self._swapping[slot] = owner(texture)
                case Texture() as texture:
                    levels = range(texture.level if binding.written else 0, texture.level + 1)
                    self._bound[slot] = pool.view(owner(texture), levels)
                case StaticTexture() as image:
                    self._bound[slot] = pool.view(image)
        self._groups: dict[tuple[object, ...], wgpu.GPUBindGroup] = {}
        self._recording: RasterRecording | ComputeRecording
        made = [pipeline.result() for pipeline in compiling.pipelines]
        if isinstance(work := step.work, Raster):
            color, depth = (target and pool.layer(owner(target), work.layer) for target in (work.color, work.depth))
            buffers = [
                pool.scratch(owner(draw.arguments[0])) if draw.arguments else draw.indices and pool.buffer(draw.indices)
                for draw in work.draws
            ]
            draws = list(zip(work.draws, made, buffers, strict=True))
            self._recording = RasterRecording(color, depth, draws, clears=work.depth.earlier is None)
        else:
            self._all_groups = groups = (
                work if isinstance(work, Groups) else Groups.over(work.size, each=step.shader.workgroup)
            )
            self._recording = ComputeRecording(made[0], (groups.x, groups.y, groups.z))
        self._fixed = None if self._external or self._swapping else (self._recording, self._bind(()))
        # Make the bind group for every state of the swapped textures now, so that no frame has to.
        pairs = {frozenset((texture, pool.partners[texture])) for texture in self._swapping.values()}
        for flips in product(*([(), pair] for pair in pairs)) if not self._external else ():
            flipped = {texture for pair in flips for texture in pair}
            owners = (pool.partners[each] if each in flipped else each for each in self._swapping.values())
            self._bind(tuple(pool.texture(cast(Texture, each)) for each in owners))

    def set_viewport(self, viewport: Size, whole: Size) -> None:
        """Shrinks a scaled pass's viewport or dispatch to cover only `viewport` of a picture of size `whole`."""
        if not self._step.scaled:
            return
        if isinstance(self._recording, RasterRecording):
            assert isinstance(self._step.work, Raster)
            self._recording.viewport = self._step.work.depth.extent.at(viewport)
        else:
            groups = self._all_groups
            x, y = (
                math.ceil(n * part / side) for n, part, side in zip((groups.x, groups.y), viewport, whole, strict=True)
            )
            self._recording.groups = x, y, groups.z

    def set_dispatch(self, groups: Groups | None, viewport: Size, whole: Size) -> None:
        """Gives a compute pass another dispatch or, for None, its own again."""
        assert isinstance(self._recording, ComputeRecording)
        chosen = groups or self._all_groups
        self._recording.groups = chosen.x, chosen.y, chosen.z
        if groups is None:
            self.set_viewport(viewport, whole)

    def _bind(self, given: tuple[wgpu.GPUTexture | wgpu.GPUTextureView, ...]) -> wgpu.GPUBindGroup:
        """Returns a cached bind group. `given` has the external textures, followed by the swapped ones."""
        if given not in self._groups:
            views = [readable_view(item) for item in given]
            bound = self._bound | dict(zip((*self._external, *self._swapping), views, strict=True))
            entries: list[Any] = [{"binding": slot, "resource": resource} for slot, resource in bound.items()]
            with explaining("read this input"):
                self._groups[given] = self._device.create_bind_group(layout=self._group_layout, entries=entries)
            if len(self._groups) > _GROUPS_KEPT:
                del self._groups[next(iter(self._groups))]
        return self._groups[given]

    def step(self, externals: Externals) -> Step:
        """Returns the recording and the bind group with which to replay the pass in this frame."""
        if self._fixed:
            return self._fixed
        given = (
            *(externals[name] for name in self._external.values()),
            *map(self._pool.texture, self._swapping.values()),
        )
        return self._recording, self._bind(given)
