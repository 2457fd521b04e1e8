"""A plan with its GPU objects made, ready to be replayed each frame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import wgpu

from ..graph.frame import Frame
from ..graph.plan import WORKGROUP, Pass, Plan, Raster
from ..graph.resources import Block, External, Picture, Sampler, Table, Texture
from ..graph.schedule import Schedule
from .device import explaining
from .pipelines import Pipelines
from .pool import Owned, Pool
from .recording import ComputeRecording, RasterRecording

Externals = Mapping[str, wgpu.GPUTexture | wgpu.GPUTextureView]

_GROUPS_KEPT = 8  # a product may take turns between a few input textures


def resources_of(plan: Plan) -> set[Owned]:
    bound = [binding.resource for step in plan.passes for binding in step.shader.bindings]
    indices = [draw.indices for step in plan.passes if isinstance(step.work, Raster) for draw in step.work.draws]
    return {*plan.homes.values(), *(item for item in (*bound, *indices) if isinstance(item, Picture | Table))}


class Program:
    def __init__(self, plan: Plan, device: wgpu.GPUDevice, pool: Pool, pipelines: Pipelines) -> None:
        self.plan = plan
        self.schedule = Schedule(plan)
        self._queue = device.queue
        alignment = device.limits["min-uniform-buffer-offset-alignment"]
        sizes = [sum(block.struct.size for block in step.shader.blocks) for step in plan.passes]
        self._spans = [size + -size % alignment for size in sizes]
        usage = wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_DST
        self._uniforms = device.create_buffer(label="uniforms", size=max(sum(self._spans), 16), usage=usage)
        self.commands = []
        offset = 0
        for step, size, span in zip(plan.passes, sizes, self._spans, strict=True):
            uniforms = {"buffer": self._uniforms, "offset": offset, "size": size}
            with explaining(f"build {step.name}"):
                self.commands.append(Command(step, plan.homes, uniforms, device, pool, pipelines))
            offset += span
        self.result = pool.texture(plan.result)
        self.result_view = pool.view(plan.result)

    def pack(self, frame: Frame) -> list[bytes]:
        """Each pass's uniform bytes. A block that several passes use is computed once."""
        blocks: dict[Block, bytes] = {}
        for step in self.plan.passes:
            for block in step.shader.blocks:
                if block not in blocks:
                    blocks[block] = frame.pack(block)
        return [b"".join(blocks[block] for block in step.shader.blocks) for step in self.plan.passes]

    def upload(self, uniforms: Sequence[bytes]) -> None:
        if data := b"".join(part.ljust(span, b"\0") for part, span in zip(uniforms, self._spans, strict=True)):
            self._queue.write_buffer(self._uniforms, 0, data)


class Command:
    """One pass."""

    def __init__(
        self,
        step: Pass,
        homes: Mapping[Texture, Texture],
        uniforms: Mapping[str, Any],
        device: wgpu.GPUDevice,
        pool: Pool,
        pipelines: Pipelines,
    ) -> None:
        self._device = device
        compiled = pipelines.compiled(step)
        self._group_layout = compiled.group_layout
        self._bound: dict[int, Any] = {0: uniforms} if step.shader.blocks else {}
        self._external: dict[int, str] = {}
        for slot, binding in enumerate(step.shader.bindings, 1):
            match binding.resource:
                case External(name):
                    self._external[slot] = name
                case Sampler() as sampler:
                    self._bound[slot] = pool.sampler(sampler)
                case Table() as table:
                    self._bound[slot] = {"buffer": pool.buffer(table)}
                case Texture() | Picture() as image:
                    self._bound[slot] = pool.view(homes[image] if isinstance(image, Texture) else image)
        self._groups: dict[tuple[object, ...], wgpu.GPUBindGroup] = {}
        if not self._external:
            self.bind({})
        self._recording: RasterRecording | ComputeRecording
        if isinstance(work := step.work, Raster):
            color, depth = (target and pool.layer(homes[target], work.layer) for target in (work.color, work.depth))
            draws = [
                (draw, pipelines.raster(compiled, work, draw), draw.indices and pool.buffer(draw.indices))
                for draw in work.draws
            ]
            self._recording = RasterRecording(color, depth, draws)
        else:
            groups = -(-work[0] // WORKGROUP), -(-work[1] // WORKGROUP)
            self._recording = ComputeRecording(pipelines.compute(compiled), groups)

    def bind(self, externals: Externals) -> wgpu.GPUBindGroup:
        given = tuple(externals[name] for name in self._external.values())
        if given not in self._groups:
            views = [item.create_view() if isinstance(item, wgpu.GPUTexture) else item for item in given]
            bound = self._bound | dict(zip(self._external, views, strict=True))
            entries: list[Any] = [{"binding": slot, "resource": resource} for slot, resource in bound.items()]
            with explaining("read this input"):
                self._groups[given] = self._device.create_bind_group(layout=self._group_layout, entries=entries)
            if len(self._groups) > _GROUPS_KEPT:
                del self._groups[next(iter(self._groups))]
        return self._groups[given]

    def encode(self, encoder: wgpu.GPUCommandEncoder, externals: Externals, timestamps: Any) -> None:
        self._recording.replay(encoder, self.bind(externals), timestamps)
