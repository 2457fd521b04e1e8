"""Ports, and the kinds of image that flow between them. contracts/ has the kinds that carry more than an image."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Kind:
    """The type of a port."""

    name: str
    family: str  # ports of one family can be wired together
    color: str  # of its sockets and wires on the canvas, as "#rrggbb"
    format: str | None = None  # of the texture that an output writes; None for a Contract
    doc: str = ""
    stage: Literal["scene", "display"] | None = None  # whether a colour is before or after tone mapping, if known
    exposed: bool = False  # holds cd/m² times the camera's exposure, which keeps sunlight within half floats
    covers_screen: bool = True  # what it carries depends on the viewport's size, so dynamic resolution shrinks it

    def fits(self, other: Kind) -> bool:
        """Whether ports of these two kinds can be wired together."""
        return self.family == other.family or ANY in (self, other)


ANY = Kind("anything", "any", "#8a909a", doc="Whatever is wired to it, as for a reroute point.")
TRIANGLE_IDS = Kind(
    "triangle ids", "ids", "#ef86b8", "r32uint", "A visibility buffer: the number of the triangle seen; 0 for none."
)
DEPTH = Kind("depth", "depth", "#c3c8d0", "r32float", "Metres along the view axis; 1e9 where nothing is drawn.")
NORMAL = Kind(
    "normal", "normal", "#5cc8e8", "rgba16float", "A normal in view space: x right, y up and z toward the viewer."
)
COARSE_NORMAL = Kind("normal", "normal", "#5cc8e8", "rgba8snorm", "A normal in view space, at 8 bits.")
SURFACE = Kind(
    "surface",
    "surface",
    "#c08b6b",
    "rgba16float",
    "The G-buffer's occlusion, roughness and metallic; alpha 0 if unlit.",
)
VELOCITY = Kind(
    "velocity",
    "velocity",
    "#e86a6a",
    "rgba16float",
    "Motion vectors: pixels moved since the last frame, right and down; the share by which the surface was further "
    "away; and a tag for its object, with a half added where TAA should keep little history.",
)
MASK = Kind("colour", "color", "#5b9dff", "rgba8unorm", "A grey mask from 0 to 1, at 8 bits.")
MATTE = Kind("colour", "color", MASK.color, "rgba16float", "A grey mask from 0 to 1, which selects part of a picture.")
COLOR = Kind("colour", "color", "#f0a04b", "rgba16float", "Linear Rec. 709 colour, with straight alpha.")
SCENE_COLOR = Kind("scene-linear colour", "color", COLOR.color, "rgba16float", "Colour before tone mapping.", "scene")
DISPLAY_COLOR = Kind(
    "display-linear colour", "color", COLOR.color, "rgba16float", "Colour after tone mapping, from 0 to 1.", "display"
)
LUMINANCE = Kind(
    "scene-linear colour",
    "color",
    COLOR.color,
    "rgba16float",
    "Luminance in cd/m², times the camera's exposure.",
    "scene",
    exposed=True,
)


class Port:
    """An input or an output of a node type. Its name is that of its class attribute, unless one is given."""

    def __init__(self, kind: Kind, doc: str, name: str) -> None:
        self.kind = kind
        self.doc = doc
        self.name = name

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.name = self.name or attribute


class Input(Port):
    """An input port. One that is not `optional` must be wired for the node to be drawn.

    If it lies `within` another input, such as a G-buffer, then while it is unwired it gets that input's member of its
    own name. The nodes that reach the result only through inputs that are `apart` draw a side picture, at a size of
    its own.
    """

    def __init__(
        self,
        kind: Kind,
        doc: str = "",
        *,
        optional: bool = False,
        within: Input | None = None,
        name: str = "",
        apart: bool = False,
    ) -> None:
        super().__init__(kind, doc, name)
        self.optional = optional
        self.within = within
        self.apart = apart


class Output(Port):
    """An output port.

    While its node is bypassed, it passes on the input that it is `like`. If it is `neutral` instead, it carries
    nothing.
    """

    def __init__(
        self, kind: Kind, doc: str = "", *, like: Input | None = None, neutral: bool = False, name: str = ""
    ) -> None:
        super().__init__(kind, doc, name)
        self.like = like
        self.neutral = neutral


class Socket(NamedTuple):
    """One port of one node in a document, written as `node.port`."""

    node: str
    port: str

    @staticmethod
    def parse(text: str) -> Socket:
        node, dot, port = text.rpartition(".")
        return Socket(node, port) if dot else Socket(text, "")

    def __str__(self) -> str:
        return f"{self.node}.{self.port}" if self.port else self.node
