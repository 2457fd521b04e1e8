from __future__ import annotations

import math
from typing import Any

import numpy as np

from ...scene.model import Vec3
from ...sdk import (
    LIGHT,
    SHADOW,
    Builder,
    Categories,
    Fixed,
    Frame,
    Input,
    LightInfo,
    LightState,
    Output,
    Sampler,
    SceneNode,
    Struct,
    param,
    section,
    vector,
)
from .foliage import TILE_LEAVES, foliage, foliage_constants
from .shadow_wrapping import CAUSTICS, Members, shadow_members, wrapped

_LEAVES = Struct(
    "CanopyLeaves",
    span="f32",  # the cookie's side, in leaf lengths
    blur="f32",  # the radius of the sun's image on the ground, through the middle layer, as a share of that side
    threshold="f32",  # the density below which there are no leaves
    crown="f32",  # the crown's radius as a share of the cookie's side; 0 if the canopy has no end
    wind="f32",
    phase="f32",  # from 0 to 1 over `_CYCLE`
    key="u32",
)
_PLACE = Struct(
    "CanopyPlace",
    middle="vec3f",  # of the leaves, in the scene's own coordinates
    height="f32",
    across="vec3f",  # the cookie's axes, over its side
    leaf="f32",
    down="vec3f",
    mean="f32",  # the transmittance
    is_endless="u32",
    key="u32",
)
_CYCLE = 1024  # the seconds after which all motion repeats; CYCLE in shaders/lighting/canopy/leaves.wgsl
_CROWN_SHARE = 0.38  # a crown's radius as a share of the cookie's side, which leaves room for boughs and blur
_LOWEST_SUN = 0.2  # the sine of the elevation below which the blur stops growing


class Canopy(
    SceneNode,
    type="canopy",
    category=Categories.LIGHTING,
    title="Leaf Canopy",
    keywords=("cookie", "gobo", "dappled light", "leaves", "tree", "foliage", "shade", "komorebi"),
):
    """Dappled light: a cookie of swaying leaves over the sun, as the cheap alternative to real leaves' shadows.

    It shades surfaces, the ground and haze. Small gaps cast round images of the sun, as they do under a tree.
    """

    shadow = Input(SHADOW, "The sun's shadows, to which the leaves' are added.", optional=True)
    light = Input(LIGHT)
    result = Output(SHADOW, like=shadow, name="shadow")

    coverage: float = param(0.75, range=(0, 0.99), doc="The share of the sun's light that the leaves block on average.")
    leaf_size: float = param(
        0.1, range=(0.002, 2), slider=(0.02, 0.3), unit="m", logarithmic=True, doc="The length of a typical leaf."
    )
    height: float = param(
        8.0,
        range=(0.05, 200),
        slider=(1, 20),
        unit="m",
        doc="The height of the leaves above `position`. Higher leaves cast softer and rounder dapples, and nothing "
        "above them is shaded.",
    )
    wind: float = param(1.0, range=(0, 4), slider=(0, 3), doc="How far the boughs sway and the leaves flutter.")
    speed: float = param(1.0, range=(0, 10), slider=(0, 3), doc="The speed of that motion; 0 freezes it.")
    seed: int = param(0, range=(0, 9999), structural=True, doc="Chooses another pattern of boughs and leaves.")
    position: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(-1e7, 1e7),
        slider=(-10, 10),
        unit="m",
        doc="The point on the ground under the middle of the leaves.",
    )
    radius: float = param(
        0.0,
        range=(0, 1000),
        slider=(0, 10),
        unit="m",
        at_zero="Endless",
        doc="The radius of one tree's crown. At 0 the canopy covers everything.",
    )
    size: int = param(
        768,
        range=(64, 2048),
        structural=True,
        unit="texels",
        quality=(1024, 768, 512, 256),
        label="Resolution",
        doc="The side of the cookie, which spans the crown, or 72 leaves of an endless canopy.",
    )

    sections = (
        section("Motion", "wind", "speed"),
        section("Placement", "position", "radius"),
        section("Quality", "size", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        return {"speed": "It applies only while Wind is above 0."} if self.stays_at(wind=0) else {}

    def build(self, passes: Builder) -> None:
        members = shadow_members(passes, self.shadow)
        if is_second := "canopy_cookie" in members:
            passes.warn(f"{passes.node_id}: it is left out, as its shadow input has a canopy already.")
        if is_second or not passes.info(self.light, LightInfo).has_sun:
            if shadow := passes.optional(self.shadow):
                passes.provide(self.result, shadow)
            return
        if CAUSTICS in members:
            passes.warn(f"{passes.node_id}: the leaves do not shade the caustics. Wire it before them.")
        tiling = {"canopy_tiling": Sampler(("repeat", "repeat"))}
        reads = tiling, foliage_constants(), {"leaves": passes.uniform(_LEAVES, Canopy.leaves)}
        layers, cookie = (passes.texture(n, "rgba8unorm", Fixed(self.size, self.size)) for n in ("layers", "cookie"))
        density = {"density": foliage(self.seed).density}
        passes.compute("lighting/canopy/leaves", reads=[reads, density], writes={"result": layers}, label="leaves")
        passes.compute(
            "lighting/canopy/blur", reads=[reads, {"layers": layers}], writes={"result": cookie}, label="blur"
        )
        own: Members = {
            **tiling,
            "canopy_cookie": cookie,
            "canopy": passes.uniform(_PLACE, Canopy.place),
            SHADOW.interface: wrapped(members, SHADOW.interface, "lighting/canopy/lookup"),
        }
        passes.provide_value(self.result, members | own)

    @property
    def _side(self) -> float:
        """The cookie's side in metres."""
        return self.radius / _CROWN_SHARE if self.radius else TILE_LEAVES * self.leaf_size

    def leaves(self, frame: Frame) -> dict[str, Any]:
        """The values of `_LEAVES`, from which the cookie is drawn."""
        sun = frame.state(self.light, LightState)
        distance = self.height / max(sun.direction[1], _LOWEST_SUN)
        return {
            "span": self._side / self.leaf_size,
            "blur": min(distance * math.tan(min(sun.radius, 1)) / self._side, 0.04 if self.radius else 0.25),
            "threshold": foliage(self.seed).threshold_for(self.coverage),
            "crown": _CROWN_SHARE if self.radius else 0,
            "wind": self.wind,
            "phase": self.speed * frame.time / _CYCLE % 1 if self.wind else 0,
            "key": self.seed,
        }

    def place(self, frame: Frame) -> dict[str, Any]:
        """The values of `_PLACE`, with which shaders find a point in the cookie."""
        # The shortest rotation from the zenith to the sun, so that the leaves do not spin as it passes overhead.
        x, y, z = frame.state(self.light, LightState).direction.tolist()
        bend = 1 / max(1 + y, 1e-6)
        return {
            "middle": np.add(self.position, (0, self.height, 0)),
            "height": self.height,
            "across": np.array([1 - x * x * bend, -x, -x * z * bend]) / self._side,
            "down": np.array([-x * z * bend, -z, 1 - z * z * bend]) / self._side,
            "leaf": self.leaf_size,
            "mean": 1 - self.coverage,
            "is_endless": not self.radius,
            "key": self.seed,
        }
