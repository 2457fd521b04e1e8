"""What nodes declare through their builders, before the compiler links any shader or drops any pass."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...media.timecode import Clock
from .contract import PortValue
from .frame import PerFrame
from .ports import Socket
from .redrawing import Rect
from .resources import Image, Stored, Texture, UniformBlock
from .symbols import Symbol, Symbols
from .work import Work

Argument = Image | UniformBlock | str  # an argument of a per-pixel function; a str is a WGSL expression
NameCounters = Callable[[int, int, int, int], Mapping[str, float]]  # names a counter pass's four totals


class Offer(NamedTuple):
    """A symbol that is offered to a shader, and who offers it, for the message about a name clash."""

    symbol: Symbol
    origin: str


@dataclass(frozen=True)
class PassDeclaration:
    """A compute or render pass, with its shader still only a name."""

    name: str
    shader: str
    reads: Mapping[str, Offer]
    writes: Mapping[str, Stored]
    work: Work
    scaled: bool = False  # its work shrinks with the viewport
    counters: NameCounters | None = None  # if set, it runs only when counters are asked for


@dataclass(frozen=True)
class PixelStep:
    """A call of one WGSL function for each pixel, which the compiler fuses with its neighbours into a pass."""

    node_id: str
    shader: str
    function: str
    source: Image | None  # None only for a mask that depends on no colour
    target: Texture
    params: UniformBlock
    gathers: bool  # the function reads other pixels than its own
    arguments: tuple[Argument, ...]
    symbols: Symbols  # the constants for the node's choices, and any module of a user's own code with all that it reads
    specialised: Mapping[str, int] = field(default_factory=dict)  # members of `params` that are compiled in
    in_part: bool = False  # a partial frame may redraw only some rectangles of it
    mask: Image | None = None  # the step applies only as far as this image's luma says
    is_mask: bool = False  # the function gives one number, so it can be computed inside each run that it masks
    takes_srgb: bool = False  # the function is given sRGB-encoded values in place of linear light
    gives_srgb: bool = False  # it returns such values too, which the compiler decodes

    @property
    def reads(self) -> list[Image]:
        return [self.source, *self.further_images] if self.source else self.further_images

    @property
    def further_images(self) -> list[Image]:
        """The images that the step reads besides its source."""
        return [each for each in (*self.arguments, *self.symbols.values(), self.mask) if isinstance(each, Image)]

    @property
    def writes(self) -> list[Texture]:
        return [self.target]


@dataclass(frozen=True)
class History:
    """A history texture's source, and how its value is carried over to the next frame."""

    node_id: str
    current: Texture
    settles_in: int  # further frames that a still picture needs
    swapped: bool  # the two textures may trade memory, in place of a copy


@dataclass(frozen=True)
class RecompileGuard:
    """Something that a plan was specialised on. The plan is good for a frame while `find` still gives `found`."""

    node_id: str
    find: PerFrame[object]
    found: object
    every_frame: bool = False  # if False, it is checked only after an edit, and while keyframes play


@dataclass(frozen=True)
class HoldRequest:
    """A node's offer to stand in for the passes before it. See `Builder.hold`."""

    node_id: str
    drifting: PortValue  # the value whose state may change while those passes are held
    allows: PerFrame[bool]


@dataclass(frozen=True)
class Confinement:
    """A node's promise to change its source only within some bounds. See `Builder.confine`."""

    node_id: str
    source: Image
    bounds: PerFrame[Rect | None]


@dataclass
class Declarations:
    """Everything that the nodes of one graph have declared so far."""

    steps: list[PassDeclaration | PixelStep] = field(default_factory=list)  # only the current node's
    values: dict[Socket, Image | PortValue] = field(default_factory=dict)  # by output
    histories: dict[Texture, History] = field(default_factory=dict)  # by the texture that holds the previous frame
    kept: set[Stored] = field(default_factory=set)  # never aliased
    guards: list[RecompileGuard] = field(default_factory=list)
    frames: dict[str, int] = field(default_factory=dict)  # how many a still picture needs, by the node that asks
    samples: dict[str, int] = field(default_factory=dict)  # the same, for a node that also draws in real time
    holds: list[HoldRequest] = field(default_factory=list)
    confined: dict[str, Confinement] = field(default_factory=dict)  # by node
    jittered: bool = False
    hdr_source: bool = True
    has_own_tone_mapping: bool = False
    clock: Clock | None = None
    wants_autotune: bool = False  # a node would choose by `Settings.compute_is_faster`, which is not known yet
    warnings: list[str] = field(default_factory=list)
    reports: dict[str, str] = field(default_factory=dict)  # a line for the inspector, by node
    options: dict[Socket, tuple[str, ...]] = field(default_factory=dict)  # names to list, by node and text parameter
    pickable: list[tuple[Texture, object]] = field(default_factory=list)  # visibility buffers, with their scenes' info
