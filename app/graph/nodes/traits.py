"""Facts about a node type that the compiler, the editor and the exporters ask for, in place of its name or folder."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import TypedDict


@dataclass(frozen=True)
class Category:
    """A group of node types in listings. `frameloom nodes --json` prints its name as `family`."""

    name: str
    color: str  # of a node's title bar, as "#rrggbb"


class Categories:
    """The built-in categories. Their names are public, so some differ from the folders in app/passes/."""

    SCENE = Category("world", "#2f6150")
    RASTER = Category("geometry", "#34577c")
    LIGHTING = Category("light", "#7a6226")
    RESOLVE = Category("resolve", "#3d6a6a")
    EFFECTS = Category("effects", "#3f6480")
    IO = Category("io", "#4d525c")
    GRADE = Category("grade", "#70435f")
    LENS = Category("lens", "#7d4a35")
    SCREEN = Category("screen", "#2d626e")
    STYLIZE = Category("drawn", "#55497f")
    COMPOSE = Category("compose", "#566333")
    WIRING = Category("wiring", "#3f4a73")
    OTHER = Category("other", "#4d525c")


# The categories in the order in which a frame passes through them.
CATEGORY_ORDER = tuple(value for value in vars(Categories).values() if isinstance(value, Category))


class Role(Enum):
    """A part in a preset that commands and the editor look for, such as the node that `--scene` sets."""

    INPUT = "input"  # where a finish starts, with the parameter `plate`; a graph has at most one
    OUTPUT = "output"  # the final image; a graph has exactly one
    SCENE = "scene"  # loads a scene, with the parameters `source` and `animation`
    CAMERA = "camera"  # views a scene, with the parameters `view`, `name`, `position`, `target` and `fov`
    SUN = "sun"  # places the sun, with the parameters `hour` and `environment`
    TURNTABLE = "turntable"  # spins a scene, with the parameter `seconds`
    GROUND = "ground"  # catches a scene's shadows
    BACKDROP = "backdrop"  # fills in behind a scene, with the parameter `transparent`


@dataclass(frozen=True)
class Traits:
    """A node type's traits. They are given as class keywords.

    A subclass inherits those that it leaves out, but for the title and the keywords of another type.
    """

    title: str = ""  # what the editor calls the type, where its name would not read well
    keywords: tuple[str, ...] = ()  # other words that people search for it by, such as "glow" for bloom
    category: Category = Categories.OTHER
    role: Role | None = None
    needs_scene: bool = False  # it works on a 3D scene, so applying another finish leaves it in place
    follows_viewport: bool = False  # its shaders keep to the viewport, so dynamic resolution may shrink it
    draws_geometry: bool = False  # its passes read triangles, which makes a frame that runs them costly
    is_wiring: bool = False  # it only organises the graph, as a group does, and is gone before the compile
    has_feedback: bool = False  # it reads its own last result, so a clip's frames must be drawn in order
    is_optional: bool = False  # it only refines the picture, so `frameloom fit` may bypass it to save time
    is_technique: bool = False  # it is another way to do one of a frame's jobs, and is wired into the frame when added
    replaces: str = ""  # the type of the node whose readers such a node then takes over


class TraitKeywords(TypedDict, total=False):
    """The members of `Traits`, for type checkers to verify a node type's class keywords."""

    title: str
    keywords: tuple[str, ...]
    category: Category
    role: Role
    needs_scene: bool
    follows_viewport: bool
    draws_geometry: bool
    is_wiring: bool
    has_feedback: bool
    is_optional: bool
    is_technique: bool
    replaces: str
