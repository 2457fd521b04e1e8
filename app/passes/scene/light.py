from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, Literal

import numpy as np

from ...media.illuminants import KELVIN_RANGE, XYZ_FROM_REC709, white_of
from ...scene import model
from ...scene.model import Changes, Floats, Pose, Scene, Vec3
from ...scene.shot import Shot
from ...sdk import Builder, Categories, SceneAssets, choice, color, param, section, switch, vector, view_basis
from .light_setups import light_setups
from .posing import Motion, SceneEdit

MOST_CASTING = 8  # the most light nodes with shadows in one scene
_WHITE = 6500.0  # in kelvin
_FAR = 1e7  # in metres
_LEAST_RADIUS = 1e-7  # a light with none would count as 1 cm, and be too dim close to a tiny model


class Light(
    SceneEdit,
    type="light",
    category=Categories.LIGHTING,
    keywords=(
        "lamp",
        "spotlight",
        "point light",
        "area light",
        "directional light",
        "softbox",
        "key light",
        "rect light",
    ),
):
    """Adds a point, spot, directional or rectangular area light to the scene, with soft shadows.

    The lights node draws it, and the path tracer sees it. A bake leaves it out, so its light does not bounce.
    """

    kind: Literal["point", "spot", "directional", "area"] = choice(
        "point",
        "spot",
        "directional",
        "area",
        structural=True,
        label="Type",
        doc="point shines all round, and spot in a cone. directional has parallel rays, as the sun does. area is a "
        "rectangle that shines from one side, as a softbox does.",
    )
    position: Vec3 = vector(
        (2.0, 3.0, 2.0),
        range=(-_FAR, _FAR),
        slider=(-5, 5),
        unit="m",
        handle="position",
        doc="Where the light is, in the scene's coordinates. A directional light shines from this side of `target`.",
    )
    target: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(-_FAR, _FAR),
        slider=(-5, 5),
        unit="m",
        handle="target",
        doc="The point that the light is aimed at.",
    )
    intensity: float = param(
        30.0,
        range=(0, 1e15),
        logarithmic=True,
        doc="The luminous intensity in candela, or for a directional light the illuminance in lux. An area light's is "
        "along its normal, so resizing it softens the light and keeps its strength.",
    )
    color: Vec3 = color("#ffffff", doc="A filter over the light: it multiplies the intensity.")
    temperature: float = param(
        _WHITE,
        range=KELVIN_RANGE,
        slider=(1800, 12_000),
        unit="K",
        doc="The light's colour temperature, which leaves its luminance as it is: 2700 is a household bulb, 6500 is "
        "white, and 10,000 is a blue sky.",
    )
    angle: float = param(
        45.0, range=(1, 180), unit="°", handle="cone", label="Cone angle", doc="The full angle of a spot light's cone."
    )
    blend: float = param(
        0.3,
        range=(0, 1),
        label="Cone softness",
        doc="The share of a spot light's cone over which it fades out. 0 is a hard edge.",
    )
    width: float = param(
        1.0, range=(1e-6, _FAR), logarithmic=True, unit="m", handle="side_x", doc="The width of an area light."
    )
    height: float = param(
        1.0, range=(1e-6, _FAR), logarithmic=True, unit="m", handle="side_y", doc="The height of an area light."
    )
    roll: float = param(
        0.0,
        range=(-360, 360),
        slider=(-90, 90),
        unit="°",
        handle="roll",
        doc="Turns an area light about its normal, clockwise as seen from behind it. At 0 its width is level.",
    )
    radius: float = param(
        0.05,
        range=(0, _FAR),
        logarithmic=True,
        unit="m",
        doc="The radius of the source, which softens its shadows and widens its highlights. A directional light looks "
        "as large from everywhere as such a source at `position` does from `target`.",
    )
    range: float = param(
        0.0,
        range=(0, _FAR),
        slider=(0, 20),
        unit="m",
        at_zero="Unlimited",
        doc="The distance at which the light has faded to nothing. 0 is unlimited.",
    )
    shadows: bool = switch(
        True,
        structural=True,
        label="Cast shadows",
        doc=f"Whether the light casts shadows. Up to {MOST_CASTING} light nodes can.",
    )

    sections = (
        section("Colour", "color", "temperature"),
        section("Placement", "position", "target"),
        section("Shape", "radius", "angle", "blend", "width", "height", "roll"),
        section("Advanced", "range", folded=True),
    )

    @classmethod
    def setups(cls, shot: Shot) -> dict[str, dict[str, Any]]:
        return light_setups(shot)

    def inactive(self) -> dict[str, str]:
        unused: dict[str, str] = {}
        if self.kind != "spot":
            unused |= dict.fromkeys(("angle", "blend"), "Only a spot light has a cone.")
        if self.kind != "area":
            unused |= dict.fromkeys(("width", "height", "roll"), "Only an area light is a rectangle.")
        if self.kind == "point":
            unused["target"] = "A point light shines all round."
        if self.kind == "directional":
            unused["range"] = "A directional light does not fade with distance."
        if self.kind == "area":
            unused["radius"] = "An area light's width and height are its size."
        return unused

    def warnings(self) -> list[str]:
        is_aimless = self.kind != "point" and self.position == self.target
        return ["its target is at its position, so it shines along -Z."] if is_aimless else []

    def build(self, passes: Builder) -> None:
        others = passes.info(self.scene, SceneAssets).scene.lights
        casts = self.shadows and sum(other.always_casts for other in others) < MOST_CASTING
        if self.shadows and not casts:
            passes.warn(f"{passes.node_id}: it casts no shadows, as only {MOST_CASTING} light nodes can.")
        # All that a slider sets comes with the pose, so that it packs nothing again.
        added = model.Light(
            passes.node_id, self.kind, (0, 0, 0), casts=casts, always_casts=casts, shadowless=not self.shadows
        )
        added = replace(added, radius=0 if self.kind == "area" else _LEAST_RADIUS)

        def edit(scene: Scene) -> tuple[Scene, Motion | None]:
            lit = replace(scene, lights=(*scene.lights, added), varying=scene.varying | {"lights"})
            return lit, partial(Light.motion, index=len(scene.lights))

        self.provide_edited(passes, added, edit)

    def motion(self, _: float, index: int) -> Pose:
        """Returns the pose that gives the scene's light `index` this node's values."""
        return Pose(lights={index: _changes_of(self)})

    def axes(self) -> Floats:
        """The light's own axes, as rows: along its width, along its height, and against the way that it shines."""
        right, up, back = view_basis(np.subtract(self.target, self.position))
        cosine, sine = math.cos(math.radians(self.roll)), math.sin(math.radians(self.roll))
        return np.array([cosine * right - sine * up, cosine * up + sine * right, back])


@lru_cache(maxsize=64)
def _changes_of(node: Light) -> Changes:
    """The fields of a `model.Light` that a node's sliders set. They are cached, as every frame asks for them."""
    right, _, back = node.axes()
    outer, radius = math.radians(node.angle) / 2, node.radius
    if node.kind == "directional":
        radius = min(radius / (math.dist(node.position, node.target) or 1), 1)
    return {
        "intensity": tuple((node.intensity * _tinted(node.color, node.temperature)).tolist()),
        "position": node.position,
        "direction": tuple((-back).tolist()),
        "right": tuple(right.tolist()),
        "range": node.range or None,
        "cone": (outer * (1 - node.blend), outer),
        "radius": 0 if node.kind == "area" else max(radius, _LEAST_RADIUS),
        "size": (node.width, node.height) if node.kind == "area" else (0, 0),
    }


def _tinted(rgb: Vec3, kelvin: float) -> Floats:
    """Gives a linear colour the tint of a colour temperature, and keeps its luminance."""
    white, tint = (np.linalg.solve(XYZ_FROM_REC709, white_of(each, 0)) for each in (_WHITE, kelvin))
    tinted = rgb * np.maximum(tint / white, 1e-3)  # a flame is too red for Rec. 709
    luminance = XYZ_FROM_REC709[1] @ tinted
    return np.asarray(tinted * ((XYZ_FROM_REC709[1] @ rgb) / luminance) if luminance else tinted)
