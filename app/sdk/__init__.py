"""The API that node types are written against, by plug-ins and by Frameloom's own nodes alike.

Defining a class with a `type` registers it. Its WGSL is the file of that name beside its module:

    class Invert(PixelNode, type="invert"):
        '''Turns the picture toward its negative.'''

        amount: float = param(1.0, range=(0, 1), doc="1 is the full negative.")

`frameloom.sdk.shadows` draws a scene's geometry into shadow maps, and `frameloom.sdk.testing` checks a node type.
The manual's page sdk.md describes every name. Only those in `__all__` are public.
"""

from ..errors import FileError
from ..graph.nodes.builder import Builder
from ..graph.nodes.contracts.lighting import (
    GBUFFER,
    LAYERS,
    LIGHT,
    LIGHTS,
    PROBES,
    SHADING,
    SHADOW,
    SUN,
    LightInfo,
    LightState,
    ProbesInfo,
)
from ..graph.nodes.contracts.scene import CAMERA, CULLING, SCENE, CameraState, RasterView, SceneAssets
from ..graph.nodes.contracts.studio import BACKDROP, GROUND
from ..graph.nodes.declarations import Argument
from ..graph.nodes.frame import Frame
from ..graph.nodes.labels import section
from ..graph.nodes.node import DisplayNode, Maskable, Node, PixelNode, SceneNode
from ..graph.nodes.params import choice, color, file, line, param, switch, text, vector
from ..graph.nodes.ports import (
    COARSE_NORMAL,
    COLOR,
    DEPTH,
    DISPLAY_COLOR,
    LUMINANCE,
    MASK,
    NORMAL,
    SCENE_COLOR,
    SURFACE,
    TRIANGLE_IDS,
    VELOCITY,
    Input,
    Output,
)
from ..graph.nodes.resources import Image, Sampler, StaticTexture, Texture
from ..graph.nodes.sizes import Fixed, Rows, Screen
from ..graph.nodes.symbols import Function, Module, constants
from ..graph.nodes.traits import Categories
from ..graph.nodes.work import Groups
from ..scene.transforms import view_basis
from ..wgsl.layout import Struct

__all__ = [
    "BACKDROP",
    "CAMERA",
    "COARSE_NORMAL",
    "COLOR",
    "CULLING",
    "DEPTH",
    "DISPLAY_COLOR",
    "GBUFFER",
    "GROUND",
    "LAYERS",
    "LIGHT",
    "LIGHTS",
    "LUMINANCE",
    "MASK",
    "NORMAL",
    "PROBES",
    "SCENE",
    "SCENE_COLOR",
    "SHADING",
    "SHADOW",
    "SUN",
    "SURFACE",
    "TRIANGLE_IDS",
    "VELOCITY",
    "Argument",
    "Builder",
    "CameraState",
    "Categories",
    "DisplayNode",
    "FileError",
    "Fixed",
    "Frame",
    "Function",
    "Groups",
    "Image",
    "Input",
    "LightInfo",
    "LightState",
    "Maskable",
    "Module",
    "Node",
    "Output",
    "PixelNode",
    "ProbesInfo",
    "RasterView",
    "Rows",
    "Sampler",
    "SceneAssets",
    "SceneNode",
    "Screen",
    "StaticTexture",
    "Struct",
    "Texture",
    "choice",
    "color",
    "constants",
    "file",
    "line",
    "param",
    "section",
    "switch",
    "text",
    "vector",
    "view_basis",
]
