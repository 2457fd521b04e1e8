"""The contract of the images that a scene shows on its surfaces, which travel as a member of the scene port."""

from __future__ import annotations

from dataclasses import dataclass

from ....scene.model import Floats
from ....wgsl.layout import Struct
from ..contract import Contract, Member
from ..ports import COLOR
from ..resources import Image


@dataclass(frozen=True)
class AtlasImage:
    """A picture that needs a cell of the atlas."""

    node_id: str  # the node that first showed it
    source: Image
    reductions: tuple[Image, ...]  # its mip levels 4 and 8, premultiplied
    repeats: bool  # it is tiled, so each edge is filtered with the opposite one


@dataclass(frozen=True)
class ImagesInfo:
    """The pictures that a scene shows, and which of them each placement on a surface has."""

    pictures: tuple[AtlasImage, ...] = ()
    placed: tuple[int, ...] = ()  # for each placement, an index into `pictures`


@dataclass(frozen=True, eq=False)
class ImagesState:
    """How the images lie on their surfaces in one frame."""

    rows: tuple[Floats, ...] = ()  # each node's placements, as shaders/scene/surface_image/placed.wgsl reads them


IMAGES = Contract(
    "surface images",
    "images",
    "#62c48c",
    covers_screen=False,
    doc="The images that `surface_image` nodes have put on a scene's surfaces. No wire carries it alone: it is a "
    "member of the scene port.",
    members={
        "image_atlas": Member(COLOR, "Every picture with its mip levels, premultiplied."),
        "images": Member(Struct("Images"), "Where each picture lies on its surface, and in the atlas."),
    },
    interface="interfaces/surface_images",
    optional_interfaces=("interfaces/emission_peak", "interfaces/responsive"),
    info=ImagesInfo,
    state=ImagesState,
)
