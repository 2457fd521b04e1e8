"""The box that an effect fills: a named place or object of the scene, or a box given by its centre and size."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...graph.nodes.params import quoted
from ...graph.nodes.resources import UniformBlock
from ...scene.model import Box, Vec3
from ...scene.naming import box_named
from ...sdk import Builder, SceneAssets, Struct, line, vector

_BOX = Struct("Box", low="vec3f", high="vec3f")


def place(default: str = "") -> Any:
    """Declares the `within` parameter, which names the part of the scene that an effect fills."""
    return line(
        default,
        label="Fit to",
        doc="The place, object or material whose bounding box the effect fills; * is the whole scene. If the name "
        "matches nothing, the effect is left out.",
    )


class Boxed:
    """A mixin that gives a node type the parameters `within`, `center` and `size`, which choose a box."""

    within: str = place()
    center: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(-1e7, 1e7),
        slider=(-5, 5),
        unit="m",
        structural=True,
        label="Offset",
        doc="The offset of the box's centre from the centre of what `within` names, or from the origin if `within` is"
        " empty.",
    )
    size: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(0, 1e7),
        slider=(0, 10),
        unit="m",
        structural=True,
        at_zero="Auto",
        doc="The lengths of the box's sides. A side of 0 is taken from what `within` names, or is 1 m if `within` is "
        "empty.",
    )

    def box(self, passes: Builder, assets: SceneAssets) -> Box | None:
        """Returns the chosen box in the scene's own coordinates, or None if `within` matches nothing."""
        scene = assets.scene
        passes.offer("within", dict.fromkeys((*scene.places, *(part.name for part in scene.parts))))
        named = box_named(scene, self.within) if self.within.strip() else Box.around((0, 0, 0), (1, 1, 1))
        if named is None:
            passes.report(f"The scene has no {quoted(self.within)}, so nothing is drawn.")
            return None
        center = np.add(named.low, named.high) / 2 + self.center
        size = np.maximum(np.where(self.size, self.size, np.subtract(named.high, named.low)), 1e-6)
        sides = " × ".join(f"{x:.3g}" for x in size)
        middle = ", ".join(f"{x:z.3g}" for x in center.round(3))
        passes.report(f"Its box is {sides} m, around {middle}.")
        return Box.around(tuple(center.tolist()), tuple(size.tolist()))


def box_block(passes: Builder, box: Box, assets: SceneAssets) -> UniformBlock:
    """Returns a uniform block with a box's `low` and `high` corners, in the world space of shaders."""
    corners: dict[str, Any] = {name: np.subtract(at, assets.geometry.origin) for name, at in vars(box).items()}
    return passes.uniform(_BOX, lambda *_: corners, steady=True)
