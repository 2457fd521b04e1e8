"""A scene's glass as the ground's shadow and reflection treat it: apart from the rest, and all equally clear."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...graph.nodes.contract import PortValue
from ...graph.nodes.resources import UniformBlock
from ...media.color import LUMINANCE_WEIGHTS
from ...scene.material import Material
from ...scene.model import Part, Pose
from ...sdk import Builder, Frame, Input, SceneAssets, Struct

_CLARITY = Struct("Clarity", transmission="f32", volume="f32", whole="f32")
_PAST_A_FACE = 0.96  # what a face does not reflect, head on
_SAMPLED_TRIANGLES = 1000


def only_glass(scene: PortValue) -> PortValue | None:
    """Returns a scene whose batches to draw are its glass, or None if it has none."""
    assets = scene.info_as(SceneAssets)
    glass = replace(assets.geometry, batches=assets.geometry.glass)
    return replace(scene, info=replace(assets, geometry=glass)) if glass.batches else None


def clarity_block(passes: Builder, scene: Input) -> UniformBlock:
    """Returns the means over the scene's glass, by area, of what `_clarity_of` gives."""
    areas: defaultdict[Material, float] = defaultdict(float)
    for part in passes.info(scene, SceneAssets).geometry.parts:
        if part.material.transmission > 0:
            areas[part.material] += _area_of(part) + 1e-30

    def fill(_: object, frame: Frame) -> dict[str, float]:
        rows = [_clarity_of(frame.state(scene, Pose).material(material)) for material in areas]
        return dict(zip(_CLARITY.fields, np.average(rows, 0, [*areas.values()]).tolist(), strict=True))

    return passes.uniform(_CLARITY, fill)


def _clarity_of(glass: Material) -> tuple[float, float, float]:
    """A glass's transmission, the transmittance of its volume, and that of a whole object, from its factors alone."""
    volume = float(np.exp(-np.multiply(glass.absorption, glass.thickness)) @ LUMINANCE_WEIGHTS)
    metallic = 0 if glass.metallic_roughness_map else glass.metallic  # a map is usually 0 where glass is
    face = _PAST_A_FACE * glass.transmission * (1 - metallic) * float(np.dot(glass.base_color[:3], LUMINANCE_WEIGHTS))
    return glass.transmission, volume, volume * face ** (2 if glass.solid else 1)


def _area_of(part: Part) -> float:
    """Estimates a part's area from some of its triangles and its first instance."""
    triangles = part.mesh.triangles
    sample = triangles[:: len(triangles) // _SAMPLED_TRIANGLES + 1]
    a, b, c = (part.mesh.positions[sample] @ part.transforms[0, :3, :3].T).swapaxes(0, 1)
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).mean()) / 2 * len(triangles) * len(part.transforms)
