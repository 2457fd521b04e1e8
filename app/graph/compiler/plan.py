"""The result of a compile: the passes to run and the memory that they use, with no GPU object among them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...media.timecode import Clock
from ..nodes.contract import Contract, PortValue
from ..nodes.declarations import Confinement, HoldRequest, NameCounters, PixelStep, RecompileGuard
from ..nodes.node import Node
from ..nodes.ports import Socket
from ..nodes.resources import DynamicBuffer, FrameData, Image, StaticTexture, Stored, Texture, UniformBlock
from ..nodes.side_picture import SidePicture
from ..nodes.sizes import Size
from ..nodes.uniforms import VIEWPORT
from ..nodes.work import Raster, Work
from .bindings import Shader
from .evaluation import Arrivals, GraphFrame

FrameBytes = Mapping[FrameData, bytes]  # the packed uniforms and dynamic buffers of one frame


@dataclass(frozen=True)
class Pass:
    """One compute or render pass, with its shader complete."""

    name: str
    nodes: tuple[str, ...]  # the node that declared it, or each node of a fused run
    shader: Shader
    work: Work
    idles: bool = False  # it need not run while its node is at its identity
    run: tuple[PixelStep, ...] = field(default=(), compare=False)  # the per-pixel steps that were fused into it
    scaled: bool = False  # its work shrinks with the viewport

    @property
    def frame_data(self) -> list[FrameData]:
        """All the per-frame data that the pass's result depends on."""
        buffers = (b.resource for b in self.shader.bindings if isinstance(b.resource, DynamicBuffer))
        streams = dict.fromkeys(texture.stream for texture in self.streamed if texture.stream)
        return [*self.shader.blocks, *buffers, *streams, *[VIEWPORT][: self.scaled]]

    @property
    def streamed(self) -> list[StaticTexture]:
        """The textures that it reads whose texels a stream replaces."""
        return [b.resource for b in self.shader.bindings if isinstance(b.resource, StaticTexture) and b.resource.stream]

    @property
    def reads(self) -> list[Stored]:
        """What other passes must have written first: bindings, indirect arguments, and versions that it adds to."""
        bound = [b.resource for b in self.shader.bindings if isinstance(b.resource, Stored) and not b.written]
        draws = self.work.draws if isinstance(self.work, Raster) else ()
        earlier = [target.earlier for target in self.writes if target.earlier]
        return [*bound, *dict.fromkeys(draw.arguments[0] for draw in draws if draw.arguments), *earlier]

    @property
    def writes(self) -> list[Stored]:
        if isinstance(self.work, Raster):
            return [target for target in (self.work.depth, self.work.color) if target]
        return [b.resource for b in self.shader.bindings if isinstance(b.resource, Stored) and b.written]


@dataclass(frozen=True, eq=False)
class DebugPasses:
    """Untimed passes that look at a frame once it is drawn, such as a scope's. They write only their own textures."""

    topic: str  # the executor's cache key: new passes replace the last ones that had the same topic
    passes: tuple[Pass, ...]
    result: Stored  # the resource that is read back; a buffer is cleared to 0 first

    @property
    def aliases(self) -> Mapping[Stored, Stored]:
        """The owner of each resource's memory, as in `Plan.aliases`. What these passes read must not be aliased."""
        return {item: item.first for step in self.passes for item in (*step.reads, *step.writes)}


@dataclass(frozen=True, eq=False)
class CounterPass:
    """A pass that counts something in a drawn frame, such as the triangles that survived culling."""

    debug: DebugPasses
    named: NameCounters


@dataclass(frozen=True)
class Hold:
    """The part of a plan that a held frame skips."""

    request: HoldRequest
    nodes: frozenset[str]  # all those before the node that asked
    passes: frozenset[int]  # the indices of their passes


@dataclass(frozen=True)
class PartialPass:
    """A compute pass that can redraw some rectangles of its one texture, and how its inputs' changes reach that."""

    index: int
    block: UniformBlock  # tells its shader the rectangles
    target: Texture
    source: Texture | None  # the image of which each pixel reads only the same pixel, or those that `gatherer` does
    gatherer: str | None
    confined: Mapping[str, Confinement]  # its nodes that are confined
    internal: Mapping[Stored, Confinement]  # what it reads from their other passes


@dataclass(frozen=True)
class Hints:
    """What a compile tells the editor and the commands about a plan. Drawing a frame needs none of it."""

    warnings: tuple[str, ...]
    reports: Mapping[str, str]  # a line for the inspector, by node
    options: Mapping[Socket, tuple[str, ...]]  # the names to list for a text parameter, by node and parameter
    images: Mapping[Socket, Image]  # what each image output carries, whether or not a pass writes it
    values: Mapping[Socket, PortValue]  # what each other output carries
    pickable: tuple[tuple[Texture, object], ...]  # visibility buffers, the frontmost last, each with its scene's info
    counters: tuple[CounterPass, ...]

    def values_of(self, contract: Contract) -> list[PortValue]:
        """The values of all the outputs of one kind, in the graph's order."""
        return [value for value in self.values.values() if value.contract is contract]


@dataclass(frozen=True)
class Plan:
    """The GPU work of a graph, and what the runtime needs to give it each frame's data."""

    passes: tuple[Pass, ...]
    result: Texture
    size: Size  # of the output; a viewed port may have another

    # Memory
    aliases: Mapping[Stored, Stored]  # for each resource, the one whose memory it uses; often itself
    kept: Collection[Stored]  # they outlast the frame
    reusing: Collection[Stored]  # those of them whose memory transient resources use earlier in the frame
    wanted: tuple[Stored, ...]  # kept up to date besides the result: for `Settings.also`, or all if none is aliased

    # From one frame to the next
    histories: Mapping[Stored, int]  # history textures, with the number of frames that each takes to settle
    swaps: Mapping[Stored, Stored]  # textures and their histories, which trade memory before each write
    jittered: bool
    frames: int  # how many frames a still picture needs, if a node has asked for a number; else 0
    samples: int  # the same, for nodes that also draw in real time
    scaler: str | None  # the node that sets the viewport, if one does
    hold: Hold | None
    partial: tuple[PartialPass, ...]

    # For evaluating nodes on the CPU
    arrivals: Arrivals
    sides: Mapping[str, SidePicture]  # for each node that draws in a side picture
    hdr_source: bool
    has_own_tone_mapping: bool
    clock: Clock | None
    guards: tuple[RecompileGuard, ...]  # the plan is good for a frame that passes them all
    wants_autotune: bool  # it should be compiled again once `Settings.compute_is_faster` is known

    hints: Hints

    def frame(self, nodes: Mapping[str, Node], time: float, **more: Any) -> GraphFrame:
        """A frame of this plan, in which its nodes have these values. `more` has further fields of `Frame`."""
        return GraphFrame(
            self.size,
            time,
            hdr_source=self.hdr_source,
            has_own_tone_mapping=self.has_own_tone_mapping,
            clock=self.clock,
            nodes=nodes,
            arrivals=self.arrivals,
            sides=self.sides,
            **more,
        )

    def idle_passes(self, frame: GraphFrame) -> set[int]:
        """The indices of the passes that need not run, as their node has no effect on this frame."""
        idling = ((index, step.nodes[0]) for index, step in enumerate(self.passes) if step.idles)
        return {index for index, name in idling if not frame.nodes[name].applies(frame.seen_by(name))}
