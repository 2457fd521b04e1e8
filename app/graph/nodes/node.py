"""The base classes of node types. An instance is an immutable set of valid parameter values."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar, Self, Unpack

from ...errors import FrameloomError
from ...media.coding import Coding
from ...media.footage import Timeline
from ...paths import SHADERS
from ...plugins.origins import origin_of, record_origin
from ...scene.model import Floats
from ...scene.shot import Shot
from ...wgsl.layout import Struct
from .builder import Builder
from .declarations import Argument
from .frame import Frame
from .keyframes import Track
from .labels import Section, title_of
from .mistakes import mistakes_in
from .params import Handle, Param
from .ports import COLOR, DEPTH, DISPLAY_COLOR, MATTE, NORMAL, Input, Output
from .registry import Registry
from .settings import Settings
from .side_picture import OwnPicture
from .sizes import Size
from .symbols import Constant, Symbols
from .traits import CATEGORY_ORDER, Role, TraitKeywords, Traits

REGISTRY: Registry[type[Node]] = Registry()  # filled as each node type is defined
NODE_TYPES = REGISTRY.node_types
PLUGINS = REGISTRY.plugins
for _folder in filter(lambda path: path.is_dir(), SHADERS.iterdir()):
    REGISTRY.add_shader_root(_folder.name, _folder)

_BUILT_IN_PACKAGE = f"{__name__.partition('.')[0]}.passes."  # shaders/ has the same folders as this package


def node_types() -> list[type[Node]]:
    """Every registered node type, in the order for listing them: by category, and then by name."""
    ranks = {category: rank for rank, category in enumerate(CATEGORY_ORDER)}

    def place(node_type: type[Node]) -> tuple[int, str, str]:
        category = node_type.traits.category
        return ranks.get(category, len(ranks)), category.name, node_type.type_name

    return sorted(NODE_TYPES.values(), key=place)


class Node:
    """The base of every node type. A subclass declares its ports and parameters as class attributes.

    The class keyword `type` registers the subclass under that name, and any further keywords are its `Traits`.
    Its docstring is its description in the editor and the manual.
    """

    type_name: ClassVar[str]
    traits: ClassVar[Traits] = Traits()
    params: ClassVar[dict[str, Param]]
    inputs: ClassVar[dict[str, Input]]
    outputs: ClassVar[dict[str, Output]]
    masked_by: ClassVar[Input | None]  # the input of the kind MATTE, which limits the node's effect
    struct: ClassVar[Struct]  # the parameters as uniforms: `<ClassName>Params` in WGSL

    derived: ClassVar[dict[str, str]] = {}  # further members of `struct`, by WGSL type; `uniforms` gives their values
    # Set on a node that costs a pass of its own: at its identity, a prebuilt plan without it runs instead.
    drops_at_identity: ClassVar[bool] = False
    animated: ClassVar[bool] = False  # adds `frame` and `seed` to `struct`, so that it is drawn again as they change
    color_only: ClassVar[bool] = False  # its result depends on a pixel's colour alone, so a LUT can hold it
    # What the editor gives a new node in place of its defaults, which cannot improve once they are released.
    initial_values: ClassVar[Mapping[str, Any]] = {}
    actions: ClassVar[Mapping[str, str]] = {}  # the name and hint of each command that the editor offers a button for
    eyedroppers: ClassVar[Mapping[str, str]] = {}  # the label and hint of each button that leads to `picked`
    sections: ClassVar[Sequence[Section]] = ()  # the inspector's headings; parameters that none lists come first
    # The parameters that count only where they are given. Otherwise they have what `inherited_values` returns.
    inheriting: ClassVar[frozenset[str]] = frozenset()

    keyframes: Mapping[str, Track] = {}  # by parameter

    _added_params: ClassVar[frozenset[str]] = frozenset()
    _values: dict[str, Any]
    _given: dict[str, Any]  # those of `_values` that are not there only as defaults

    def __init_subclass__(cls, type: str = "", **traits: Unpack[TraitKeywords]) -> None:
        members = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        members.pop("masked_by", None)  # a base's refers to one of its inputs, and declares none
        cls.params = {name: value for name, value in members.items() if isinstance(value, Param)}
        record_origin(cls)
        cls.inputs = {port.name: port for port in members.values() if isinstance(port, Input)}
        cls.outputs = {port.name: port for port in members.values() if isinstance(port, Output)}
        cls.masked_by = next((port for port in cls.inputs.values() if port.kind is MATTE), None)
        inherited = dataclasses.replace(cls.traits, title="", keywords=()) if type else cls.traits
        cls.traits = dataclasses.replace(inherited, **traits)
        if origin_of(cls) and (mistake := next(mistakes_in(cls, type, cls.params), None)):
            raise FrameloomError(f"{cls.__name__}: {mistake}")
        cls.struct = cls._struct_of(f"{cls.__name__}Params", cls.params)
        if type:
            cls.type_name = type
            REGISTRY.add_node_type(type, cls)

    def __init__(self, /, **values: Any) -> None:
        vars(self)["_given"] = values
        values = {name: spec.default for name, spec in self.params.items()} | values
        added = self._added_params
        vars(self).update({n: v for n, v in values.items() if n not in added} if added else values, _values=values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a node is immutable; use replace({name}=…)")

    def value_of(self, param: str) -> Any:
        """A parameter's value, by its name. Unlike an attribute, this also finds those that `with_params` added."""
        return self._values[param]

    def inherits(self, param: str) -> bool:
        """Whether a parameter is among `inheriting`, and has been given neither a value nor keyframes."""
        return param in self.inheriting and param not in self._given and param not in self.keyframes

    def stays_at(self, /, **values: object) -> bool:
        """Whether these parameters have these values at all times: as their own, and without keyframes."""
        is_fixed = not any(name in self.keyframes or self.inherits(name) for name in values)
        return is_fixed and all(self._values[name] == value for name, value in values.items())

    def inherited_values(self, info: Any, state: Any) -> Mapping[str, Any]:
        """What each of `inheriting` is where it is not given, from the `info` and `state` on the node's first input."""
        return {}

    def replace(self, /, **values: Any) -> Self:
        """A copy of the node with these values changed."""
        return type(self)(**(self._given | values))

    def at(self, time: float) -> Self:
        """The node with the values that its keyframes give at this time."""
        values = {name: track.value_at(time) for name, track in self.keyframes.items()}
        return self if all(self._values[name] == value for name, value in values.items()) else self.replace(**values)

    @classmethod
    def with_params(cls, added: Mapping[str, Param], struct_name: str) -> type[Self]:
        """A subtype with further parameters. They never become attributes, so their names cannot hide a method."""
        subtype: type[Self] = type(cls.__name__, (cls,), {"__doc__": cls.__doc__, "__module__": cls.__module__})
        subtype.params = {**cls.params, **added}
        subtype.struct = cls._struct_of(struct_name, subtype.params)
        subtype._added_params = frozenset(added)
        return subtype

    @classmethod
    def specialised(cls, values: Mapping[str, Any]) -> type[Node]:
        """Returns the type for a node with these values. Override it where a value declares further parameters.

        Raises `ValueError(key, cause)` if such a value is not valid. A third argument may give the type that the valid
        declarations make, which the node then has.
        """
        return cls

    @classmethod
    def type_title(cls) -> str:
        """What the editor calls the type."""
        return cls.traits.title or title_of(cls.type_name)

    @classmethod
    @cache
    def description(cls) -> str:
        """The type's docstring, as one line."""
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def param_with(cls, handle: Handle) -> str | None:
        """The name of the parameter that has a handle, if any has."""
        return next((name for name, spec in cls.params.items() if spec.handle == handle), None)

    @classmethod
    def setups(cls, shot: Shot) -> Mapping[str, Mapping[str, Any]]:
        """Sets of values that suit what a camera sees, by name. The editor gives a new node the first."""
        return {}

    @classmethod
    def can_bypass(cls) -> bool:
        """Whether the type has a stand-in for when it is bypassed, or outputs that pass on an input or may be empty."""
        has_stand_in = cls.bypassed is not Node.bypassed
        return has_stand_in or (bool(cls.outputs) and all(port.like or port.neutral for port in cls.outputs.values()))

    @classmethod
    def shader_name(cls) -> str:
        """The WGSL module that is named after the type.

        A plug-in's lies beside its Python module, and a built-in type's in the shader folder that mirrors its package.
        """
        if origin := origin_of(cls):
            return f"{REGISTRY.plugin_root(origin.folder)}/{cls.type_name}"
        package = cls.__module__.removeprefix(_BUILT_IN_PACKAGE).rpartition(".")[0]
        return f"{package.replace('.', '/')}/{cls.type_name}"

    @classmethod
    def wgsl_constants(cls) -> Symbols:
        """A WGSL constant for each word of each choice parameter, as in TONE_CURVE_ACES."""
        return {
            f"{cls.type_name}_{name}_{word}".upper(): Constant(index)
            for name, spec in cls.params.items()
            if spec.kind == "choice"
            for index, word in enumerate(spec.choices)
        }

    def build(self, passes: Builder) -> None:
        """Declares the node's passes and outputs.

        Only structural parameters may be read directly, as others change without a compile. `Builder.specialise_on`
        gives access to the rest.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method build(self, passes) that declares its passes.")

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        """The values of `struct` in one frame."""
        values = {name: spec.uniform(self._values[name]) for name, spec in self.params.items()}
        clock = {"frame": frame.number % 2**32, "seed": frame.seed} if self.is_animated() else {"frame": 0, "seed": 0}
        return {"enabled": self.applies(frame), **clock, **values}

    def jumps(self, before: Self, last: Frame, frame: Frame) -> bool:
        """Whether the change since the `last` frame, in which the node was `before`, is so large as to be a cut."""
        return False

    def bypassed(self) -> Self | None:
        """The neutral node that stands in for this one when it is bypassed, if its outputs cannot simply go."""
        return None

    def reads_inputs(self, settings: Settings) -> bool:
        """Whether the wires into the node count. If they do not, what feeds them is culled."""
        return True

    def own_picture(self, settings: Settings) -> OwnPicture | None:
        """For a node that loads a picture: its size and whether it is HDR, which a side picture takes from it."""
        return None

    def side_picture_size(self, source: Size) -> Size:
        """The size at which to draw the nodes before an input that is `apart`, given that of their source."""
        return source

    def warnings(self) -> list[str]:
        """Messages about values that are valid but unlikely to be meant."""
        return []

    def inactive(self) -> Mapping[str, str]:
        """The parameters and actions that have no effect at the present values, each with a sentence that says why.

        The sentence uses the editor's labels. Test a number with `stays_at`, as keyframes may change it.
        """
        return {}

    def outlines(self, aspect: float) -> Sequence[Sequence[tuple[float, float]]]:
        """Lines for the viewport to draw with the node's handles: its edge, and then any further guides.

        Their points are in picture heights from the node's position, right and down, before its rotation.
        """
        return ()

    def placement(self, aspect: float) -> Floats | None:
        """For a node that moves its picture: the 3x3 matrix from a place in its source to that place in its result.

        Places are (x, y, 1), in picture heights from the top left corner. Earlier nodes' handles follow it.
        """
        return None

    def picked(self, eyedropper: str, colors: Floats) -> Mapping[str, Any]:
        """The values that one of `eyedroppers` sets, given the linear RGB that arrives where the user picked.

        `colors` has a row for each place along the stroke. Raises ValueError, with a sentence for the user, to refuse.
        """
        raise NotImplementedError(f"{type(self).__name__} has `eyedroppers`, so it needs picked(self, name, colors).")

    def stage_of(self, port: Input) -> str | None:
        """The side of tone mapping, "scene" or "display", that an input's colour should come from, if it matters."""
        return port.kind.stage

    def coding_after(self, arriving: Coding | None) -> Coding | None:
        """The video signal whose code values the node's result holds, given its source's. None is linear light."""
        return arriving

    def is_color_only(self) -> bool:
        """Whether, at its present values, the node's result depends on nothing but a pixel's colour."""
        return self.color_only

    def is_animated(self) -> bool:
        """Whether, at its present values, the node's result changes with the frame number."""
        return self.animated and not self.is_identity()

    def is_identity(self) -> bool:
        """Whether, at its present values, the node changes nothing, so that its work can be skipped."""
        return False

    def needs_hdr_source(self) -> bool:
        """Whether the node works only on HDR input, and so leaves an already tone-mapped plate unchanged."""
        return False

    def replaces_tone_mapping(self) -> bool:
        """Whether the node tone maps in place of those that need an HDR source, which it turns off as it builds."""
        return False

    def applies(self, frame: Frame) -> bool:
        """Whether the node has any effect on this frame."""
        is_unmapped = frame.hdr_source and not frame.has_own_tone_mapping
        return not self.is_identity() and (is_unmapped or not self.needs_hdr_source())

    def embedded_values(self) -> Mapping[str, Any]:
        """The values that replace the node's files in an exported preset. A value of None removes its key.

        Raises FileError where a file cannot be read, and ValueError with the cause where it cannot be embedded.
        """
        for name, spec in self.params.items() if origin_of(type(self)) else ():
            if spec.is_file(self._values[name]):
                raise ValueError(f"names the file {self._values[name]}, which its plug-in cannot embed in a preset.")
        return {}

    @classmethod
    def _struct_of(cls, name: str, params: Mapping[str, Param]) -> Struct:
        fields = {name: spec.wgsl_type for name, spec in params.items() if spec.wgsl_type}
        clock = {"frame": "u32", "seed": "u32"} if cls.animated else {}
        return Struct(name, enabled="u32", **clock, **fields, **cls.derived)


class SceneNode(Node, needs_scene=True, follows_viewport=True):
    """A node that takes part in drawing a 3D scene, and whose shaders keep to the viewport."""


class Scaler(SceneNode):
    """A node that turns dynamic resolution on for the nodes before it, and enlarges what they drew."""

    scale: float  # the fraction of each side that is drawn; with a budget, its upper limit
    least: float  # the smallest scale that the budget may force
    budget: float  # the GPU time allowed for a frame, in milliseconds; 0 is no budget

    def is_identity(self) -> bool:
        return self.scale == 1 and not self.budget


class PixelNode(Node):
    """A node that ends in one WGSL function, which the compiler can fuse with its neighbours.

    The function has the name of the type, is in the module that `shader_name` gives, and is
    `(color: vec3f, pixel: Pixel, params, …) -> vec3f`. One that `gathers` reads other pixels than its own, so it starts
    a fused run: `(source: texture_2d<f32>, pixel: Pixel, params, …) -> vec4f`. It reads them through
    shaders/post/reading.wgsl, which filters with premultiplied alpha.
    """

    gathers: ClassVar[bool] = False
    # The function takes and returns sRGB-encoded values. Neighbours that also do are spared the conversions between.
    works_in_srgb: ClassVar[bool] = False

    color = Input(COLOR)
    result = Output(COLOR, like=color, name="color")

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        """Gives the function's further arguments. Passes added to make them do not run at the node's identity."""
        return ()

    def gather_radius(self) -> float | None:
        """How far from a pixel a node that gathers reads its source, in pixels at 1080p, or None if it may be anywhere.

        Partial frames grow their rectangles by this, and at None redraw the whole picture from the node on.
        """
        return None

    def build(self, passes: Builder) -> None:
        shader, arguments = self.shader_name(), self.prepare(passes)
        passes.per_pixel(shader, self.color, self.result, arguments, gathers=self.gathers, srgb=self.works_in_srgb)


class DisplayNode(PixelNode):
    """A PixelNode that belongs after tone mapping."""

    color = Input(DISPLAY_COLOR)
    result = Output(DISPLAY_COLOR, like=color, name="color")


class Maskable(PixelNode):
    """A PixelNode with an optional `mask` input. The compiler blends its result with its source by that mask.

    Its WGSL function knows nothing of this. For a node that belongs after tone mapping, derive from DisplayNode too.
    """

    mask = Input(MATTE, "Where the node applies: fully where this is white, and not at all where black.", optional=True)


class InputNode(Node, role=Role.INPUT):
    """The node at which a finish starts. Commands and the editor ask it about the plate or texture that feeds it."""

    color = Input(COLOR, optional=True)
    depth = Input(DEPTH, optional=True)
    normal = Input(NORMAL, optional=True)
    color_out = Output(COLOR, "The picture in linear Rec. 709, exposed so that 1 is white.", like=color, name="color")
    depth_out = Output(DEPTH, "The linear depth, where the source has one.", like=depth, name="depth")
    normal_out = Output(NORMAL, "The view-space normals, where the source has them.", like=normal, name="normal")

    def source_size(self, settings: Settings) -> Size | None:
        """The size of the plate or the texture that takes the place of the node's wires, if one does."""
        raise NotImplementedError

    def source_space(self) -> str:
        """The name of the colour space that the plate's or the texture's values are said to be in, or ""."""
        raise NotImplementedError

    def plate_is_hdr(self, settings: Settings) -> bool:
        """False for a plate that has been tone mapped already, as an 8-bit photograph has."""
        raise NotImplementedError

    def rate(self, settings: Settings) -> Fraction:
        """The frame rate that the settings or the node ask for, or else a video's own, or else 60."""
        raise NotImplementedError

    def timeline(self, settings: Settings) -> Timeline | None:
        """The timeline of the video or image sequence that feeds the graph, or None if neither does."""
        raise NotImplementedError

    def sequence_rate(self) -> float | None:
        """The frames a second of an image sequence, or None while the node plays none.

        The editor keeps keys on their frames when this rate changes.
        """
        raise NotImplementedError
