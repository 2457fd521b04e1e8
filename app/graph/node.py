"""The base classes of node types. An instance is an immutable set of valid parameter values."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..wgsl.layout import Struct
from .keyframes import Track
from .params import Param
from .ports import COLOR, DISPLAY_COLOR, Input, Output

if TYPE_CHECKING:
    from .builder import Argument, Builder
    from .frame import Frame
    from .plan import Settings

NODE_TYPES: dict[str, type[Node]] = {}  # filled as each type is defined


_FAMILIES = (
    "world",
    "geometry",
    "light",
    "resolve",
    "effects",
    "io",
    "grade",
    "lens",
    "screen",
    "drawn",
    "compose",
)  # in the order in which a frame uses them


def node_types() -> list[type[Node]]:
    """In the order for listing them."""
    ranks = {family: rank for rank, family in enumerate(_FAMILIES)}
    return sorted(NODE_TYPES.values(), key=lambda node_type: (ranks.get(node_type.family, 99), node_type.type_name))


class Node:
    type_name: ClassVar[str]
    family: ClassVar[str]  # the folder of its file
    params: ClassVar[dict[str, Param]]
    inputs: ClassVar[dict[str, Input]]
    outputs: ClassVar[dict[str, Output]]
    struct: ClassVar[Struct]  # `<ClassName>Params` in WGSL

    derived: ClassVar[dict[str, str]] = {}  # further members of the struct, by WGSL type; `uniforms` gives their values

    # Set on a node that costs a pass of its own: at its identity, a prebuilt plan without it runs instead.
    drops_at_identity: ClassVar[bool] = False
    animated: ClassVar[bool] = False  # adds `frame` and `seed` to its struct, so that it is drawn again as they change
    color_only: ClassVar[bool] = (
        False  # its result depends on nothing but the colour that arrives, so a LUT can hold it
    )

    actions: ClassVar[tuple[str, ...]] = ()  # long work that the editor offers a button for

    keyframes: Mapping[str, Track] = {}  # by parameter

    def __init_subclass__(cls, type: str = "") -> None:
        members = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        cls.params = {name: value for name, value in members.items() if isinstance(value, Param)}
        cls.inputs = {port.name: port for port in members.values() if isinstance(port, Input)}
        cls.outputs = {port.name: port for port in members.values() if isinstance(port, Output)}
        cls.struct = cls.struct_of(f"{cls.__name__}Params", cls.params)
        if type:
            cls.type_name = type
            cls.family = cls.__module__.split(".")[-2:][0]
            NODE_TYPES[type] = cls

    def __init__(self, /, **values: Any) -> None:
        vars(self).update({name: spec.default for name, spec in self.params.items()}, **values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a node is immutable; use replace({name}=…)")

    def replace(self, **values: Any) -> Self:
        return type(self)(**{**vars(self), **values})

    def at(self, time: float) -> Self:
        """With the values that its keyframes give then."""
        values = {name: track.value_at(time) for name, track in self.keyframes.items()}
        return self if all(getattr(self, name) == value for name, value in values.items()) else self.replace(**values)

    @classmethod
    def struct_of(cls, name: str, params: Mapping[str, Param]) -> Struct:
        fields = {name: spec.wgsl_type for name, spec in params.items() if spec.wgsl_type}
        clock = {"frame": "u32", "seed": "u32"} if cls.animated else {}
        return Struct(name, enabled="u32", **clock, **fields, **cls.derived)

    @classmethod
    def specialised(cls, values: Mapping[str, Any]) -> type[Node]:
        """The type that a node's own values make of it. Raises ValueError with the key at fault and the cause."""
        return cls

    @classmethod
    @cache
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def can_bypass(cls) -> bool:
        has_stand_in = cls.bypassed is not Node.bypassed
        return has_stand_in or (bool(cls.outputs) and all(port.like or port.neutral for port in cls.outputs.values()))

    @classmethod
    def wgsl_constants(cls) -> str:
        """A constant for each word of each choice, as in TONE_CURVE_ACES."""
        return "".join(
            f"const {f'{cls.type_name}_{name}_{word}'.upper()} = {index}u;\n"
            for name, spec in cls.params.items()
            if spec.kind == "choice"
            for index, word in enumerate(spec.choices)
        )

    def build(self, passes: Builder) -> None:
        """Describes the node's passes and outputs. It may depend on structural parameters only."""
        raise NotImplementedError

    def evaluate(self, frame: Frame) -> object:
        """What nodes downstream get from `Frame.read`, such as a camera's pose at this time."""
        raise NotImplementedError

    def jumps(self, last: Frame, frame: Frame, node_id: str) -> bool:
        """Whether it has changed so much between two frames that history should be dropped."""
        return False

    def bypassed(self) -> Self | None:
        """The neutral node that stands in for this one when it is bypassed, if its outputs cannot simply go."""
        return None

    def reads_inputs(self, settings: Settings) -> bool:
        """False if the wires into this node are to be ignored."""
        return True

    def doubts(self) -> list[str]:
        """Warnings about values that are valid but unlikely to be meant."""
        return []

    def stage_of(self, port: Input) -> str | None:
        """The side of the tone curve that the colour at an input should come from, if it matters."""
        return port.kind.stage

    def is_color_only(self) -> bool:
        return self.color_only

    def is_animated(self) -> bool:
        return self.animated and not self.is_identity()

    def is_identity(self) -> bool:
        return False

    def applies(self, frame: Frame) -> bool:
        return not self.is_identity()

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        values = {name: spec.uniform(getattr(self, name)) for name, spec in self.params.items()}
        clock = {"frame": frame.number % 2**32, "seed": frame.seed} if self.is_animated() else {"frame": 0, "seed": 0}
        return {"enabled": self.applies(frame), **clock, **values}


class PixelNode(Node):
    """A node that ends in one WGSL function, which the compiler can fuse with its neighbours.

    The function has the name of the type, is in shaders/FAMILY/TYPE.wgsl, and is
    `(color: vec3f, pixel: Pixel, params, …) -> vec3f`. One that `gathers` reads other pixels than its own, so it starts
    a fused run: `(source: texture_2d<f32>, pixel: Pixel, params, …) -> vec4f`. It reads them through
    shaders/lib/reading.wgsl, which filters with premultiplied alpha.
    """

    gathers: ClassVar[bool] = False

    color = Input(COLOR)
    result = Output(COLOR, like=color, name="color")

    @classmethod
    def shader_name(cls) -> str:
        return f"{cls.family}/{cls.type_name}"

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        """The function's further arguments. Passes that it adds to make them do not run at the node's identity."""
        return ()

    def build(self, passes: Builder) -> None:
        passes.per_pixel(self.shader_name(), self.color, self.result, self.prepare(passes), gathers=self.gathers)


class DisplayNode(PixelNode):
    """A PixelNode that belongs after the tone curve."""

    color = Input(DISPLAY_COLOR)
    result = Output(DISPLAY_COLOR, like=color, name="color")


class SequencePlayer(Node):
    """A node that can play numbered images. The editor keeps keys on those frames when their rate changes."""

    def sequence_rate(self) -> float | None:
        """The frames a second, or None while the node plays no sequence."""
        raise NotImplementedError
