"""A small still life, which `studio` shows until it is given a model."""

from __future__ import annotations

from ..material import Material
from ..model import Scene
from ..shapes import lathe, sphere
from ..transforms import translation
from .room.stage import Stage

# Profiles of (radius, height) in metres, up the outside and down into the mouth.
_BOTTLE = (
    *((0, 0), (0.045, 0), (0.05, 0.004), (0.088, 0.06), (0.09, 0.12), (0.03, 0.19), (0.018, 0.24), (0.02, 0.29)),
    *((0.034, 0.315), (0.028, 0.318), (0.014, 0.29), (0.012, 0.22), (0, 0.22)),
)
_BOWL = (
    *((0, 0), (0.034, 0), (0.036, 0.002), (0.036, 0.01), (0.075, 0.028), (0.092, 0.075), (0.088, 0.078)),
    *((0.084, 0.074), (0.068, 0.034), (0.03, 0.018), (0, 0.018)),
)


def build_vases() -> Scene:
    stage = Stage()
    glaze = Material("Cobalt glaze", (0.02, 0.08, 0.42, 1), metallic=0, roughness=0.35, clearcoat=1)
    clay = Material("Terracotta", (0.62, 0.2, 0.09, 1), metallic=0, roughness=0.8)
    brass = Material("Brass", (0.93, 0.74, 0.38, 1), roughness=0.18)
    stage.add("Bottle", lathe(_BOTTLE, 96, 3), glaze, translation(-0.04, 0, -0.04))
    stage.add("Bowl", lathe(_BOWL, 96, 3), clay, translation(0.14, 0, 0.0))
    stage.add("Ball", sphere(0.045, 64), brass, translation(-0.04, 0.045, 0.13))
    return Scene("vases", tuple(stage.parts), generator="vases 1")
