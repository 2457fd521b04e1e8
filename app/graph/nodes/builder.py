"""The builder, through which a node declares its textures, passes and outputs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from ...media.alpha import Alpha
from ...media.timecode import Clock
from ...wgsl.layout import Struct
from ...wgsl.source import LinkError
from ..faults import Fault, PresetError
from .contract import Contract, PortValue
from .declarations import (
    Argument,
    Confinement,
    Declarations,
    History,
    HoldRequest,
    NameCounters,
    Offer,
    PassDeclaration,
    PixelStep,
    RecompileGuard,
)
from .frame import Frame, PerFrame
from .ports import MATTE, Input, Output, Socket
from .redrawing import Rect, redrawing
from .resources import Buffer, DynamicBuffer, Image, Stored, Texture, UniformBlock
from .settings import Settings
from .side_picture import SidePicture
from .sizes import FULL_SCREEN, Extent, Fixed, Screen, Size
from .symbols import Constant, Function, Module, Symbol, Symbols
from .uniforms import ALWAYS_OFFERED, FEEDBACK, FEEDBACK_SOURCE, OUTPUT_SIZE, VIEWPORT
from .work import Groups, Raster, Threads, Work

Value = TypeVar("Value")

# What a pass may read: all that arrives on an input, a port's value, symbols by name, or several of these.
Readable: TypeAlias = "Input | PortValue | Symbols | Sequence[Readable]"


@dataclass(frozen=True)
class NodeContext:
    """Everything that a builder knows of the graph: its own node, and what arrives on that node's inputs."""

    node_id: str
    type_name: str
    inputs: Mapping[str, Image | PortValue]  # by port name; an input on which nothing arrives is left out
    params: UniformBlock
    constants: Symbols  # a WGSL constant for each word of each choice parameter
    alpha: Alpha  # the kind of alpha that the node's first colour input has
    scaled: bool  # whether dynamic resolution shrinks the node's passes
    frame: Frame  # the frame that is compiled for, as this node sees it
    mask: Image | None = None  # what arrives on the input that the node is `masked_by`
    side: SidePicture | None = None  # the side picture that the node draws in, if any


class Builder:
    """One node's view of the compile. In WGSL an input has its port's name, and an output that name plus `_out`.

    >>> passes.compute("post/lens/blur", reads=[self.color], writes=[self.result])
    """

    def __init__(self, context: NodeContext, settings: Settings, declared: Declarations) -> None:
        self.settings = replace(settings, size=context.side.size) if context.side else settings
        self.node_id = context.node_id
        self.alpha = context.alpha  # the kind of alpha that new textures have
        self._context = context
        self._declared = declared
        self._picture = context.side or declared
        self._prefix = ""
        self._extent: Extent = FULL_SCREEN

    def with_alpha(self, alpha: Alpha) -> Builder:
        """Returns a builder whose images have this kind of alpha, which decides how post/alpha.wgsl filters them."""
        other = copy(self)
        other.alpha = alpha
        return other

    def sized(self, extent: Extent) -> Builder:
        """Returns a builder whose textures have this extent unless given another, for a second, smaller picture."""
        other = copy(self)
        other._extent = extent
        return other

    def part(self, name: str) -> Builder:
        """Returns a builder that prefixes `name` to every name and label, for work that a node repeats."""
        part = copy(self)
        part._prefix = f"{self._prefix}{name} "
        return part

    @property
    def is_scaled(self) -> bool:
        """Whether dynamic resolution shrinks the node's passes, so that they use only a part of each image."""
        return self._context.scaled

    @property
    def is_apart(self) -> bool:
        """Whether the node draws in a side picture, whose size stands for the output's and does not follow it."""
        return self._context.side is not None

    # Inputs

    def optional(self, port: Input) -> Image | PortValue | None:
        """What arrives on an input, or None if nothing does."""
        return self._context.inputs.get(port.name)

    def image(self, port: Input) -> Image:
        """The image that arrives on an input. Raises PresetError if none does."""
        value = self._required(port)
        assert not isinstance(value, PortValue)
        return value

    def optional_image(self, port: Input) -> Image | None:
        """The image that arrives on an input, or None if none does."""
        return self.image(port) if self.optional(port) else None

    def value(self, port: Input) -> PortValue:
        """The value that arrives on an input whose kind is a Contract. Raises PresetError if none does."""
        value = self._required(port)
        assert isinstance(value, PortValue)
        return value

    def info(self, port: Input, expected: type[Value]) -> Value:
        """The compile-time information that arrives on an input, as the type that its contract declares."""
        return self.value(port).info_as(expected)

    def reader(self, port: Input) -> Symbols:
        """Lets a shader read an optional image through `NAME_at(texel)`, which gives 0 if nothing arrives."""
        name, image = port.name, self.optional_image(port)
        value = f"textureLoad({name}, texel, 0)" if image else "vec4f()"
        return {
            **({name: image} if image else {}),
            f"{name}_at": Function("(texel: vec2u) -> vec4f", f"return {value};"),
        }

    # Outputs

    def output(self, port: Output) -> Texture:
        """Makes the full-screen texture of an output."""
        assert port.kind.format is not None
        texture = self.texture(port.name, port.kind.format)
        self.provide(port, texture)
        return texture

    def provide(self, port: Output | None, value: Image | PortValue) -> None:
        """Sets the image that an output carries, or passes an input's value on. A port of None is the final image."""
        self._declared.values[Socket(self.node_id, port.name if port else "")] = value

    def provide_value(
        self,
        port: Output,
        members: Mapping[str, Symbol | PortValue] | None = None,
        *,
        shader: str | Module | None = None,
        info: object = None,
        state: PerFrame[object] | None = None,
    ) -> None:
        """Sets the value of an output whose kind is a Contract. The compiler checks it against that contract.

        `members` has the members that the contract declares, and any that the provider's own WGSL uses. `shader` is the
        module that implements the contract's interface. `info` is the compile-time information, and `state(node,
        frame)` gives each frame's state.
        """
        contract, given = port.kind, dict(members or {})
        assert isinstance(contract, Contract)
        if reserved := given.keys() & {*ALWAYS_OFFERED, "params"}:
            raise LinkError(
                f"its {port.name} output cannot have a member `{min(reserved)}`, as every shader has its own."
            )
        if isinstance(shader, str) and len(shader.split()) > 1:
            raise LinkError(f"the `shader` of its {port.name} output is a module's name, or else text in a `Module`.")
        if shader:
            given[contract.interface] = Module.at(shader) if isinstance(shader, str) else shader
        self.provide(port, PortValue(contract, self.node_id, given, info, state))

    # Resources

    def texture(
        self,
        name: str,
        format: str,
        extent: Extent | None = None,
        *,
        layers: int | None = None,
        render_target: bool = False,
        mip_levels: int = 1,
        samples: int = 1,
    ) -> Texture:
        """Describes a texture for the node's passes to write. It has no more mip levels than its size allows.

        Dynamic resolution uses only a part of a `Screen` texture. In WGSL, `size_of_NAME()` is the size of that part.
        """
        extent = extent or self._extent
        size, shrinks = extent.at(self.settings.size), self._context.scaled and mip_levels == 1
        return Texture(
            self._named(name),
            format,
            size,
            layers,
            render_target,
            min(mip_levels, max(size).bit_length()),
            samples,
            rule=Fixed(*size) if self.is_apart else extent,
            viewport_divisor=extent.divisor if shrinks and isinstance(extent, Screen) and extent.block == (1, 1) else 0,
            alpha=self.alpha,
        )

    def buffer(self, name: str, element: str, size: int) -> Buffer:
        """Describes a storage buffer of `size` bytes for the node's passes to write. It is not cleared."""
        return Buffer(self._named(name), size + -size % 16, element)

    def previous(self, of: Output | Texture, settles_in: int = 0, *, swapped: bool = False) -> Texture:
        """Returns a history texture, which holds what `of` held in the previous frame.

        A pass that counts samples by `u.temporal` has converged once they are all drawn. Any other pass that reads
        history checks `u.history.valid`, and gives as `settles_in` the further frames that a still picture needs.

        The history is a copy, with NaN taken out. With `swapped`, the two textures trade memory instead, which suits a
        finite result of one compute pass that runs whenever the reader does.
        """
        current = self.output(of) if isinstance(of, Output) else of
        history = replace(current, name=f"{current.name} (previous)", is_history=True, render_target=False)
        self._declared.histories[history] = History(self.node_id, current, settles_in, swapped)
        return history

    def feedback(self, of: Texture) -> Texture:
        """Returns a texture that holds what `of` held at the last earlier time that was drawn, and black after a cut.

        Unlike `previous`, it stays the same however often one time is drawn, and it always fills the present viewport.
        """
        held = replace(of, name=f"{of.name} feedback", render_target=False)
        swapped = self.settings.is_edited  # an exported manifest can describe a copy, but not a swap
        divisor = Fraction(of.viewport_divisor)
        reads: Symbols = {
            "last_result": self.previous(of, swapped=swapped and not of.render_target),
            "last_held": self.previous(held, swapped=swapped),
            "feedback": FEEDBACK,
            "feedback_source": FEEDBACK_SOURCE,
            "DIVISOR": Constant(f"vec2u({divisor.numerator}, {divisor.denominator})"),
        }
        self.compute("temporal/feedback", reads=[reads], writes={"result": held}, label="feedback")
        return held

    def keep(self, resource: Image | Buffer) -> None:
        """Exempts a resource from aliasing, so that edits downstream never have to draw it again."""
        if isinstance(resource, Stored):
            self._declared.kept.add(resource)

    def params(self) -> UniformBlock:
        """The uniform block of the node's parameters. The node's own passes always have it as `u.params`."""
        return self._context.params

    def uniform(self, struct: Struct, fill: PerFrame[Mapping[str, Any]], *, steady: bool = False) -> UniformBlock:
        """A uniform block whose fields `fill(node, frame)` gives in each frame. Pass an unbound method.

        A `steady` block depends on nothing but the node and the output's size, so only an edit fills it again.
        """
        return UniformBlock(struct.name, self.node_id, fill, struct, steady=steady)

    def dynamic_buffer(self, name: str, count: int, fill: PerFrame[object]) -> DynamicBuffer:
        """A storage buffer of `count` vec4f, whose numbers `fill(node, frame)` gives in each frame."""
        return DynamicBuffer(name, self.node_id, fill, count)

    def size_block(self, extent: Extent = FULL_SCREEN) -> UniformBlock:
        """A uniform block whose `size` is the extent in pixels. For the full screen, it is the viewport's size."""
        if extent == FULL_SCREEN and self._context.scaled:
            return VIEWPORT
        return self.uniform(VIEWPORT.struct, lambda _, frame: {"size": extent.at(frame.size)}, steady=True)

    # Passes

    def compute(
        self,
        shader: str,
        *,
        reads: Iterable[Readable],
        writes: Iterable[Output] | Mapping[str, Stored],
        label: str = "",
        threads: Extent | Groups | None = None,
        on_screen: bool = False,
    ) -> None:
        """Adds a pass that runs the shader's `main` once for each of `threads`: by default, each texel written.

        Set `on_screen` if the given `threads` cover the screen, so that dynamic resolution shrinks them too.
        """
        targets = writes if isinstance(writes, Mapping) else {f"{port.name}_out": self.output(port) for port in writes}
        work: Work
        if threads is None:
            first = next(iter(targets.values()))
            assert isinstance(first, Texture)
            work = Threads(first.size_of_level(first.level), first.extent, first.level)
            on_screen = first.viewport_divisor > 0
        else:
            work = threads if isinstance(threads, Groups) else Threads(threads.at(self.settings.size), threads)
        self._add(self._label(label), shader, reads, targets, work, scaled=on_screen and self._context.scaled)

    def raster(self, shader: str, raster: Raster, *, reads: Iterable[Readable], label: str = "") -> None:
        """Adds a render pass."""
        self._add(self._label(label), shader, reads, {}, raster, scaled=raster.depth.viewport_divisor > 0)

    def count(self, shader: str, groups: Groups, named: NameCounters, *, reads: Iterable[Readable]) -> None:
        """Adds an untimed pass that runs only when counters are asked for, and adds to the four atomic `counters`.

        `named` turns the four totals into counters by name.
        """
        result = self.buffer(f"{shader} counters", "atomic<u32>", 16)
        self._add(result.name, shader, reads, {"counters": result}, groups, counters=named)

    def per_pixel(
        self,
        shader: str,
        source: Input | Image | None,
        target: Output | Texture,
        arguments: Iterable[Argument] = (),
        *,
        gathers: bool = False,
        function: str = "",
        symbols: Symbols | None = None,
        srgb: bool = False,
    ) -> None:
        """Adds a step that can fuse with its neighbours; see PixelNode.

        `symbols` may supply the module `shader` as text, and what it reads by name. A fused run shares those names.
        The step that makes an output is limited to the node's mask, if it has one. With `srgb`, the function is given
        sRGB-encoded values, and returns such values if `target` is a colour output.
        """
        step = PixelStep(
            node_id=self.node_id,
            shader=shader,
            function=function or self._context.type_name,
            source=self.image(source) if isinstance(source, Input) else source,
            target=self.output(target) if isinstance(target, Output) else target,
            params=self.params(),
            gathers=gathers,
            arguments=tuple(arguments),
            symbols={**self._context.constants, **(symbols or {})},
            mask=self._context.mask if isinstance(target, Output) else None,
            is_mask=isinstance(target, Output) and target.kind is MATTE,
            takes_srgb=srgb and not gathers,
            gives_srgb=srgb and not gathers and isinstance(target, Output) and target.kind is not MATTE,
        )
        self._declared.steps.append(step)

    # Time and specialisation

    def specialise_on(self, find: PerFrame[Value]) -> Value:
        """Returns `find(node, frame)`, to build passes around. An edit that changes the result compiles again."""
        return self._guarded(find, every_frame=False)

    def time(self) -> float:
        """Returns the time, for CPU work that holds for one time only. Drawing any other time compiles again."""
        return self._guarded(lambda _, frame: frame.time, every_frame=True)

    def pixels(self, extent: Extent = FULL_SCREEN) -> Size:
        """Returns an extent in pixels, for sizing a buffer or CPU work. The plan then holds for that size only."""
        return self.specialise_on(lambda _, frame: extent.at(frame.size))

    def likely_pixels(self, extent: Extent = FULL_SCREEN) -> Size:
        """Returns an extent in pixels as a hint, such as for a bitmap's detail. The plan must work at any size."""
        return extent.at(self.settings.size)

    def compute_is_faster(self) -> bool:
        """Whether autotuning found the compute rasteriser faster. Asking makes the engine autotune if it has not."""
        self._declared.wants_autotune |= self.settings.compute_is_faster is None
        return bool(self.settings.compute_is_faster)

    def ask_for_jitter(self) -> None:
        """Makes `u.jitter` move within the pixel from frame to frame, as temporal anti-aliasing needs."""
        self._declared.jittered = True

    def ask_for_frames(self, count: int) -> None:
        """Asks for a still picture to be drawn `count` times before it has settled. `u.temporal.index` counts them."""
        self._declared.frames[self.node_id] = count

    def ask_for_samples(self, count: int) -> None:
        """Asks for a still picture of a real-time frame to be the mean of `count` frames, where eight leave noise."""
        self._declared.samples[self.node_id] = count

    def hold(self, drifting: Input, allows: PerFrame[bool]) -> None:
        """Lets a frame skip all the passes before the node, whose images then hold what the last full frame drew.

        Such a frame is *held*. Nothing before the node may have changed but the state on the input `drifting`, and
        `allows(node, frame)` must be true. In it, `Frame.held_state` gives the state that the images were drawn with.
        """
        value = self.value(drifting)
        if value.state is None:
            raise LinkError(f"its {drifting.name} input has no state that could change, so there is nothing to hold.")
        for image in self._context.inputs.values():
            if not isinstance(image, PortValue):
                self.keep(image)
        self._declared.holds.append(HoldRequest(self.node_id, value, allows))

    def confine(self, source: Input, bounds: PerFrame[Rect | None]) -> None:
        """Promises that the node changes the image on `source` only within `bounds(node, frame)`, pixel by pixel.

        The bounds are the left, top, right and bottom, as fractions of the picture, or None for nowhere. A frame in
        which only such nodes have changed is *partial*: it redraws just those rectangles.
        """
        if self.settings.is_edited and not self.is_apart:  # an export draws each frame from a cut
            self._declared.confined[self.node_id] = Confinement(self.node_id, self.image(source), bounds)

    def redrawing(self) -> Symbols:
        """Lets a compute pass of a confined node be redrawn in part, if it works on the texel `redrawn_texel(id.xy)`.

        What the pass writes outside the node's bounds must either never change or never be read.
        """
        return redrawing(self.node_id in self._declared.confined)

    def mark_source_as_display(self) -> None:
        """Says that the picture entering the finish has been tone mapped already."""
        self._picture.hdr_source = self._context.frame.hdr_source = False

    def take_over_tone_mapping(self) -> None:
        """Turns off the nodes that need an HDR source, for a node that `replaces_tone_mapping`."""
        self._picture.has_own_tone_mapping = self._context.frame.has_own_tone_mapping = True

    @property
    def clock(self) -> Clock | None:
        """The frame rate and the timecode of the plate, if an earlier node has given them to `count_frames_by`."""
        return self._picture.clock

    def count_frames_by(self, clock: Clock) -> None:
        """Gives every node the frame rate and the timecode of the picture's source, as `Frame.clock`."""
        self._picture.clock = self._context.frame.clock = clock

    # Hints for the editor

    def warn(self, message: str) -> None:
        """Warns the user, once, in the status bar or on stderr."""
        self._declared.warnings.append(message)

    def report(self, line: str) -> None:
        """Shows a line about the node's state in the inspector."""
        self._declared.reports[self.node_id] = line

    def offer(self, param: str, names: Iterable[str]) -> None:
        """Gives the editor the names to list for a text parameter, such as a scene's cameras."""
        self._declared.options[Socket(self.node_id, param)] = tuple(names)

    def offer_for_picking(self, ids: Texture, scene: PortValue) -> None:
        """Lets a click in the viewport find an object of the scene through this visibility buffer."""
        self._declared.pickable.append((ids, scene.info))

    def expect_same_scene(self, ids: Input, scene: Input) -> None:
        """Warns if a visibility buffer was drawn from another scene, in which its triangle ids mean nothing."""
        image, info = self.image(ids), self.value(scene).info
        if any(offered is image and source is not info for offered, source in self._declared.pickable):
            self.warn(
                f"{self.node_id}: its ids were drawn from another scene than it reads. Wire the same one to both."
            )

    def _required(self, port: Input) -> Image | PortValue:
        value = self.optional(port)
        if value is None:
            raise PresetError([Fault(f"no {port.kind.name} arrives here.", self.node_id, f"inputs.{port.name}")])
        return value

    def _named(self, name: str) -> str:
        return f"{self.node_id}.{self._prefix}{name}"

    def _label(self, label: str) -> str:
        return f"{self.node_id} {self._prefix}{label}".rstrip(" ") if label or self._prefix else self.node_id

    def _guarded(self, find: PerFrame[Value], every_frame: bool) -> Value:
        found = self._context.frame.once(find)
        self._declared.guards.append(RecompileGuard(self.node_id, find, found, every_frame))
        return found

    def _add(
        self, name: str, shader: str, reads: Iterable[Readable], writes: Mapping[str, Stored], work: Work, **more: Any
    ) -> None:
        offers: dict[str, Offer] = {}
        own: dict[str, Symbol] = {}
        for key, symbol, origin in self._symbols_of(list(reads)):
            if isinstance(symbol, UniformBlock) and symbol.is_fallback:
                own[key] = symbol
                continue
            earlier = offers.setdefault(key, Offer(symbol, origin))
            if earlier.symbol is not symbol and earlier.symbol != symbol:
                raise LinkError(f"`{key}` is offered to {shader} both by {earlier.origin} and by {origin}. Rename one.")
        own |= {"params": self.params(), "ALPHA": Constant(self.alpha.value), **self._context.constants}
        # lavapipe would compile a shader again for each value of the uniform, and an export's host sizes its textures.
        if self.settings.is_edited and not self.settings.is_cpu and "counters" not in more:
            own = {**own, "output_size": OUTPUT_SIZE}
        offers = {key: Offer(symbol, self.node_id) for key, symbol in own.items()} | offers
        self._declared.steps.append(PassDeclaration(name, shader, offers, writes, work, **more))

    def _symbols_of(self, item: Readable) -> Iterator[tuple[str, Symbol, str]]:
        if isinstance(item, Input):
            value = self.optional(item) if item.optional else self._required(item)
            if isinstance(value, PortValue):
                yield from value.symbols()
            elif value:
                yield item.name, value, f"the {item.name} input of {self.node_id}"
        elif isinstance(item, PortValue):
            yield from item.symbols()
        elif isinstance(item, Mapping):
            yield from ((key, symbol, self.node_id) for key, symbol in item.items())
        else:
            for each in item:
                yield from self._symbols_of(each)
