from __future__ import annotations

import math
from itertools import product
from typing import Any

import numpy as np

from ... import sdk
from ...graph.nodes.redrawing import Rect
from ...graph.nodes.resources import UniformBlock
from ...graph.nodes.sizes import Size
from ...media.fonts import FIELD_SPREAD, fonts_from
from ...scene.model import Vec3
from ...scene.transforms import rotation
from ...sdk import (
    CAMERA,
    COLOR,
    DEPTH,
    SCENE,
    Builder,
    CameraState,
    Categories,
    FileError,
    Fixed,
    Frame,
    Input,
    SceneAssets,
    Struct,
    choice,
    param,
    section,
)
from ..post.glyphs import GlyphStyle
from ..post.lettering import Lettering, Placement
from ..scene.boxes import Boxed
from .bounds import screen_bounds

_EM, _MARGIN, _STEP = 64, 32, 256  # in texels of the canvas, whose sides are multiples of _STEP
_WIDEST_TIME = -1e9  # a time that takes many digits to write, so that the canvas has room for any other
_FACE = Struct("LabelFace", center="vec3f", margin="f32", right="vec3f", spread="f32", up="vec3f", size="vec2f")


class Label(
    Boxed,
    Lettering,
    type="label",
    category=Categories.EFFECTS,
    needs_scene=True,
    follows_viewport=True,
    title="Text in Scene",
    keywords=("3d text", "sign", "decal", "lettering", "sdf text", "world text"),
):
    """Signed distance field (SDF) text (Green 2007), fitted to the front face of a box in the scene.

    The distance-field text stays sharp at any distance, and nearer surfaces hide it. It belongs after TAA, so that it
    stays out of the history.
    """

    color = Input(COLOR)
    scene = Input(SCENE, "The scene in which `within` is looked up.")
    camera = Input(CAMERA)
    depth = Input(DEPTH, "The depth of the surfaces that may hide the text.")

    turn: float = param(
        0.0,
        range=(-180, 180),
        unit="°",
        doc="The rotation of the label's box about the vertical axis. At 0, the label faces +Z.",
    )
    tilt: float = param(
        0.0, range=(-90, 90), unit="°", doc="The angle by which the label leans back. At 90, it faces up."
    )
    tint: Vec3 = sdk.color("#1c1a24", label="Colour", doc="The colour of the text.")
    mode: str = choice(
        "ink",
        "glow",
        label="Blend mode",
        doc="How the text is blended. ink multiplies the surface under it, and so shares its lighting. glow replaces "
        "the surface with the colour of the text.",
    )

    sections = (
        section("Placement", "within", "center", "size", "turn", "tilt"),
        section("Font", "font", "fallback", folded=True),
        section("Numbers", "value", "decimals", "rate", "follow_plate", folded=True),
    )

    def build(self, passes: Builder) -> None:
        assets = passes.info(self.scene, SceneAssets)
        box = self.box(passes, assets)
        if box is None:
            passes.provide(self.result, passes.image(self.color))
            return
        center, sides = np.add(box.low, box.high) / 2 - assets.geometry.origin, np.subtract(box.high, box.low)

        def face(node: Label, _: Frame) -> dict[str, Any]:
            right, up, front = (rotation("y", node.turn) @ rotation("x", -node.tilt))[:3, :3].T
            placed = {"center": center + front * sides[2] / 2, "right": right, "up": up, "size": sides[:2]}
            return {**placed, "margin": _MARGIN, "spread": FIELD_SPREAD}

        def bounds(node: Label, frame: Frame) -> Rect | None:
            drawn, plane = lettered.fill(node, frame), face(node, frame)
            texels_per_metre = max(*np.divide(drawn["extent"], sides[:2]), 1e-9)
            ends = (
                np.array([drawn["low"], drawn["high"]]) - _MARGIN - np.divide(drawn["extent"], 2)
            ) / texels_per_metre
            offsets = np.array([x * plane["right"] - y * plane["up"] for x, y in product(*ends.T)])
            return screen_bounds(
                assets.geometry.origin + plane["center"] + offsets, frame.state(node.camera, CameraState)
            )

        passes.confine(self.color, bounds)
        canvas, lettered = self.lettered(passes, GlyphStyle(_EM, field=True), Fixed(*self._canvas_size(passes)))
        camera = passes.value(self.camera).member("camera", UniformBlock)
        arguments = [camera, passes.image(self.depth), canvas, lettered, passes.uniform(_FACE, face)]
        passes.per_pixel(self.shader_name(), self.color, self.result, arguments)

    def placement_in(self, frame: Frame, width: float, height: float) -> Placement:
        return Placement(_EM, _MARGIN, _MARGIN)

    def _canvas_size(self, passes: Builder) -> Size:
        """The size of a canvas with room for the text at its widest. Raises FileError if no texture is that large."""
        fonts, most = fonts_from(self.font, self.fallback), passes.settings.max_texture_side

        def size_in(node: Label, _: Frame) -> Size:
            layout = node.layout(fonts)
            _runs, widest = node.replace(value=-1e12).runs_at(layout, _WIDEST_TIME)
            width, height = (_STEP * math.ceil((_EM * side + 2 * _MARGIN) / _STEP) for side in (widest, layout.height))
            return width, height

        size = passes.specialise_on(size_in)
        if max(size) > most:
            raise FileError(f"text: a label is at most {most // _EM - 1} ems wide or high.")
        return size
