from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ....graph.nodes.contract import PortValue
from ....graph.nodes.contracts.images import IMAGES, AtlasImage, ImagesInfo, ImagesState
from ....graph.nodes.contracts.scene import EXPOSURE
from ....graph.nodes.resources import UniformBlock
from ....graph.nodes.sizes import Size
from ....graph.nodes.symbols import Symbols
from ....graph.nodes.textures import fit, size_within
from ....scene.image_surfaces import PLANAR, SIDES, Marked, Projection, Surface, first_tag_of, marked
from ....scene.model import Floats, Scene
from ....scene.naming import complaints_about, matching, quoted_name
from ....scene.objects import objects_of, owners_of, with_descendants
from ....sdk import (
    COLOR,
    Builder,
    Categories,
    FileError,
    Fixed,
    Frame,
    Image,
    Input,
    Module,
    SceneAssets,
    Struct,
    Texture,
    choice,
    constants,
    line,
    param,
    section,
    switch,
)
from ...io.footage import CLIP_PARAMS, FootageFile
from ..posing import SceneEdit
from .atlas import Cell, reduced, write_atlas
from .placing import Fitting, placed

MAX_PICTURES = 64
_AUTO_SIDES = 1280, 2048  # the least longer side of a side picture, and the greatest of any, at Auto resolution
_MOST_OFFERED = 500
_ROWS = 7  # the vec4f of one placement; the last is its cell
# For a pass that evaluates materials with no camera, as a shadow map's does.
_NO_EXPOSURE = UniformBlock("NoExposure", "", lambda *_: {"scale": 1}, EXPOSURE, steady=True, is_fallback=True)
_SHARED: Symbols = {
    "exposure": _NO_EXPOSURE,
    IMAGES.interface: Module.at("scene/surface_image/showing"),
    "interfaces/emission_peak": Module.at("scene/surface_image/emission_peak"),
}
_RESPONSIVE = "interfaces/responsive"


class SurfaceImage(
    FootageFile,
    SceneEdit,
    type="surface_image",
    category=Categories.SCENE,
    title="Image on Surface",
    keywords=("screen", "monitor", "television", "decal", "poster", "video texture", "billboard", "render to texture"),
):
    """Shows an image, a clip or any colour port on named surfaces: as a print, as a stain, or glowing as a screen.

    The nodes that feed only its colour input are drawn at that picture's own size, so any finish can play on a screen.
    """

    color = Input(COLOR, "The picture to show, in place of a file. 1 is white.", optional=True, apart=True)

    materials: str = line(
        doc="The names of the materials to show it on, separated by commas; * stands for anything. If empty, it is "
        "on all the materials of the objects."
    )
    objects: str = line(
        doc="The names of the objects to show it on, with those beneath them. If empty, it is on all that have the "
        "materials."
    )
    mode: str = choice(
        "over",
        "multiply",
        "emit",
        structural=True,
        labels=("Lay over", "Multiply", "Emit"),
        doc="How the picture meets the surface: over its base colour, as a print; multiplied with that, as a stain; "
        "or as emitted light, as on a screen.",
    )
    opacity: float = param(1.0, range=(0, 1), doc="Multiplies the picture's alpha.")
    luminance: float = param(
        0.0,
        range=(0, 60_000),
        slider=(0, 10_000),
        unit="cd/m²",
        at_zero="Auto",
        doc="The luminance of the picture's white. 0 is whatever the camera exposes as white, so that it reads "
        "alike by day and at night.",
    )
    darkening: float = param(
        1.0,
        range=(0, 1),
        doc="How black the surface is beneath an emitting picture: 1 for a screen, and 0 for a projection.",
    )

    fit: str = choice(
        "fill",
        "fit",
        "stretch",
        "uvs",
        structural=True,
        labels=("Fill", "Fit inside", "Stretch", "Whole UV square"),
        doc="How the picture's shape meets each object's: cropped to fill it, whole inside it, or stretched to it. "
        "uvs spans the UVs from 0 to 1, as a texture that was painted for the model does.",
    )
    outside: str = choice(
        "surface",
        "black",
        "repeat",
        structural=True,
        label="Beyond edges",
        doc="What lies beyond the picture's edges: the surface as it was, black bars, or further copies.",
    )
    x: float = param(
        0.0, range=(-100, 100), slider=(-1, 1), label="Offset X", doc="Moves it right, by a share of the surface."
    )
    y: float = param(
        0.0, range=(-100, 100), slider=(-1, 1), label="Offset Y", doc="Moves it down, by a share of the surface."
    )
    scale: float = param(
        1.0, range=(0.001, 1000), slider=(0.1, 4), logarithmic=True, doc="Multiplies its fitted size, about its centre."
    )
    rotation: float = param(
        0.0, range=(-3600, 3600), slider=(-180, 180), unit="°", doc="Turns it clockwise, after it has been fitted."
    )

    projection: str = choice(
        "auto",
        "uv0",
        "uv1",
        "planar",
        structural=True,
        labels=("Auto", "First UV set", "Second UV set", "Planar"),
        doc="The coordinates that place the picture: a UV set, or a plane. auto is the first UV set, or a plane on an "
        "object that has no useful UVs.",
    )
    side: str = choice(
        "auto",
        *SIDES,
        structural=True,
        label="Project from",
        doc="The side that a planar projection comes from: front is +Z, right +X and top +Y. auto is each object's "
        "broadest side.",
    )
    quarter_turns: int = param(
        0, range=(0, 3), doc="Turns the picture clockwise before it is fitted, for UVs that lie on their side."
    )
    mirror: bool = switch(False, doc="Swaps the picture's left and right, for UVs that are mirrored.")
    backs: bool = switch(True, label="On backs too", doc="Shows it on the back of a double-sided surface too.")

    resolution: int = param(
        0,
        range=(0, 4096),
        structural=True,
        unit="px",
        at_zero="Auto",
        doc="The picture's longer side. 0 is its source's, up to 2048, and at least 1280 for nodes that are drawn "
        "for it. A file is never enlarged.",
    )
    responsive: bool = switch(
        True,
        structural=True,
        label="Responsive AA",
        doc="Has TAA keep little history of a clip or a colour port, which would otherwise leave ghosts.",
    )

    sections = (
        section("Placement", "fit", "outside", "x", "y", "scale", "rotation"),
        section("Projection", "projection", "side", "quarter_turns", "mirror", "backs", folded=True),
        section("Clip", *CLIP_PARAMS, folded=True),
        section("Advanced", "color_space", "resolution", "responsive", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        unused = super().inactive()
        if self.mode != "emit":
            unused |= dict.fromkeys(("luminance", "darkening"), "It applies only while Mode is Emit.")
        if self.projection.startswith("uv"):
            unused["side"] = "It applies only to a planar projection."
        if self.path and not self.may_move():
            unused["responsive"] = "It applies only to a clip or a colour port."
        return unused

    def warnings(self) -> list[str]:
        is_named = self.materials.strip() or self.objects.strip()
        return [] if is_named else ["no material or object is named, so it shows nothing."]

    def side_picture_size(self, source: Size) -> Size:
        least, most = _AUTO_SIDES
        scale = (self.resolution or min(max(*source, least), most)) / max(source)
        return max(round(scale * source[0]), 1), max(round(scale * source[1]), 1)

    def build(self, passes: Builder) -> None:
        scene = passes.value(self.scene)
        earlier = scene.members.get("images")
        earlier = earlier if isinstance(earlier, PortValue) else None
        info = earlier.info_as(ImagesInfo) if earlier else ImagesInfo()
        key, found = self._marked(passes, len(info.placed))
        self._tell_of_names(passes, scene.info_as(SceneAssets).scene, found)
        source = self._source(passes) if found.surfaces else None
        if source is None:
            passes.provide(self.result, scene)
            return

        info = self._with_picture(passes, info, source, len(found.surfaces))
        atlas, cells = write_atlas(passes, info.pictures)
        moves = self.responsive and (passes.optional(self.color) is not None or self.may_move())
        state = self._state(found.surfaces, source.size[0] / source.size[1], moves, has_earlier=earlier is not None)
        table = passes.uniform(*_table(state, [cells[index] for index in info.placed]))
        members = {
            "image_atlas": atlas,
            "images": table,
            **_SHARED,
            **constants(FIRST_IMAGE_TAG=first_tag_of(found.scene)),
        }
        if moves or (earlier and _RESPONSIVE in earlier.members):
            members[_RESPONSIVE] = Module.at("scene/surface_image/responsive")
        images = PortValue(IMAGES, passes.node_id, members, info, state)
        self.provide_edited(passes, key, lambda _: (found.scene, None), images=images)
        self._report(passes, found.surfaces, source)

    def _marked(self, passes: Builder, first: int) -> tuple[tuple[object, ...], Marked]:
        """Finds the surfaces, or takes them from the scene's cache. Also returns all that they depend on."""
        assets = passes.info(self.scene, SceneAssets)
        scene, how = assets.scene, Projection(self.projection, self.side, self.fit == "uvs")
        key, name = (self.materials, self.objects, how, first, self.mode == "emit"), f"{passes.node_id} surfaces"
        if assets.edits.get(name, (None,))[0] != key:
            every = objects_of(scene)
            named = matching(self.objects, [each.name for each in every])
            objects = with_descendants(every, named) if self.objects.strip() else None
            materials = matching(self.materials, _material_names(scene))
            is_any = objects is not None and not self.materials.strip()
            assets.edits[name] = key, marked(scene, None if is_any else materials, objects, how, first, key[-1])
        found: Marked = assets.edits[name][1]
        if lacking := found.without_uvs:
            more = f" and {len(lacking) - 1} more" * (len(lacking) > 1)
            passes.warn(f"{passes.node_id}: {self.projection} is of no use on {lacking[0]}{more}, so a plane is used.")
        return key, found

    def _tell_of_names(self, passes: Builder, scene: Scene, found: Marked) -> None:
        materials, objects = _material_names(scene), [each.name for each in objects_of(scene)]
        chosen = matching(self.materials, materials)
        owners = [name for part in scene.parts if part.material.name in chosen for name, _ in owners_of(part)]
        passes.offer("materials", map(quoted_name, materials))
        passes.offer("objects", map(quoted_name, list(dict.fromkeys(owners or objects))[:_MOST_OFFERED]))
        complaints = [*complaints_about(self.materials, materials, "material")]
        complaints += complaints_about(self.objects, objects, "object")
        is_named = self.materials.strip() or self.objects.strip()
        if is_named and not complaints and not found.surfaces:
            complaints.append("it shows nothing, as those objects have no surface of such a material.")
        for complaint in complaints:
            passes.warn(f"{passes.node_id}: {complaint}")

    def _source(self, passes: Builder) -> Image | None:
        """The picture, at no more than the node's resolution, or None if it has none."""
        side = self.resolution or _AUTO_SIDES[1]
        image = passes.optional_image(self.color)
        if image and self.path:
            passes.warn(f"{passes.node_id}: its colour input is wired, so its file is ignored.")
        elif self.path:
            image, is_hdr = self.picture(passes, side)
            if is_hdr and self.mode != "emit":
                passes.warn(f"{passes.node_id}: its file is HDR, and only the mode emit shows values above 1.")
        if image is None:
            passes.warn(f"{passes.node_id}: no file is chosen and no colour arrives, so it shows nothing.")
            return None
        if isinstance(image, Texture) and image.viewport_divisor:
            raise FileError("its colour input is drawn under dynamic resolution, which it cannot follow.")
        if (size := size_within(image.size, side)) == image.size:
            return image
        passes = passes.with_alpha(image.alpha)
        smaller = passes.texture("resized", "rgba16float", Fixed(*size))
        fit(passes, image, smaller, "resize")
        return smaller

    def _with_picture(self, passes: Builder, info: ImagesInfo, source: Image, placements: int) -> ImagesInfo:
        """Adds the node's placements, and its picture unless an earlier node shows the same."""
        repeats = self.outside == "repeat"
        pictures: tuple[AtlasImage, ...] = info.pictures
        index = next(
            (at for at, each in enumerate(pictures) if each.source is source and each.repeats == repeats), None
        )
        if index is None:
            if len(pictures) == MAX_PICTURES:
                raise FileError(f"a scene shows at most {MAX_PICTURES} different pictures, and this is one more.")
            index, pictures = len(pictures), (*pictures, reduced(passes, source, repeats))
        return ImagesInfo(pictures, (*info.placed, *[index] * placements))

    def _state(
        self, surfaces: Sequence[Surface], aspect: float, moves: bool, *, has_earlier: bool
    ) -> Callable[[SurfaceImage, Frame], ImagesState]:
        @lru_cache(maxsize=1)  # a node is immutable, so only an edit or a key works this out again
        def rows_of(node: SurfaceImage) -> Floats:
            return np.array([node._placement(each, aspect, moves) for each in surfaces])

        def state(node: SurfaceImage, frame: Frame) -> ImagesState:
            earlier = frame.state(node.scene, ImagesState, "images").rows if has_earlier else ()
            return ImagesState((*earlier, rows_of(node)))

        return state

    def _placement(self, surface: Surface, aspect: float, moves: bool) -> Floats:
        """One placement's rows but for its cell, as shaders/scene/surface_image/placed.wgsl reads them."""
        fitting = Fitting(self.fit, self.quarter_turns, self.mirror, (self.x, self.y), self.scale, self.rotation)
        to_picture, bounds = placed(surface, aspect, fitting)
        mode, outside = (self.params[name].uniform(self.value_of(name)) for name in ("mode", "outside"))
        rest = [
            (*surface.facing, surface.coordinates),
            (self.luminance, self.opacity, self.darkening, surface.beneath),
            (mode, outside, moves, self.backs),
        ]
        return np.vstack([to_picture, bounds, rest])

    def _report(self, passes: Builder, surfaces: Sequence[Surface], source: Image) -> None:
        ways = " and ".join(dict.fromkeys("a plane" if each.coordinates == PLANAR else "UVs" for each in surfaces))
        passes.report(f"Shows {source.size[0]}x{source.size[1]} pixels, placed by {ways}.")


def _material_names(scene: Scene) -> list[str]:
    return list(dict.fromkeys(part.material.name for part in scene.parts))


def _table(
    state: Callable[[SurfaceImage, Frame], ImagesState], cells: Sequence[Cell]
) -> tuple[Struct, Callable[[SurfaceImage, Frame], dict[str, Any]]]:
    """The struct and the filling of `u.images`. It is a uniform, as the path tracer has no storage buffer to spare."""
    capacity = max(1 << (len(cells) - 1).bit_length(), 4)  # in steps, so that most new nodes compile no shader
    start = np.zeros((capacity, _ROWS, 4))
    start[: len(cells), -1] = [(*cell.corner, *cell.extent) for cell in cells]

    def fill(_: SurfaceImage, frame: Frame) -> dict[str, Any]:
        rows = start.copy()
        rows[: len(cells), :-1] = np.concatenate(frame.once(state).rows)
        return {"rows": rows}

    return Struct("Images", rows=f"array<vec4f, {capacity * _ROWS}>"), fill
