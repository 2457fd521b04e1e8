"""Divides a sky into a few cones of light, each to be given a shadow map."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...media.color import LUMINANCE_WEIGHTS
from ...scene.model import Floats
from ...sdk import StaticTexture
from ..lighting.panorama import texel_directions

_ROWS = 32  # the sky is divided at this resolution
_LOWER_WORTH = 0.15  # light from below casts no shadow on a ground, so it gets fewer cones
_LOWER_LUMINANCE = 0.4  # of a sky that is no panorama, whose upper half counts as 1


@dataclass(frozen=True)
class Cone:
    """A part of the sky, as a round light."""

    direction: Floats
    power: float  # its luminance times its solid angle, as a share of the whole sky's
    spread: float  # the tangent of its angular radius


@lru_cache(maxsize=4)
def cones_of(panorama: StaticTexture | None, count: int) -> list[Cone]:
    """Returns `count` cones in the panorama's own space, the highest first. None straddles the horizon.

    The cone whose light is most spread out is halved again and again, as in Debevec 2005, "A Median Cut Algorithm for
    Light Probe Sampling", but at the mean of its principal axis.
    """
    directions, solid_angles = texel_directions(_ROWS)
    if panorama:
        texels = next(level[0] for level in panorama.levels if level.shape[1] == _ROWS)
        luminance = texels[..., :3].astype(np.float64) @ LUMINANCE_WEIGHTS
    else:
        luminance = np.where(directions[..., 1] > 0, 1, _LOWER_LUMINANCE)
    powers = (luminance + 1e-4 * luminance.mean() + 1e-30) * solid_angles
    rows = np.dstack([directions, powers / powers.sum()]).reshape(-1, 4)  # a direction and a power for each texel
    parts = np.split(rows, 2)
    while len(parts) < count:
        part = parts.pop(int(np.argmax([_need_of_halving(part) for part in parts])))
        offsets = part[:, :3] - _mean_of(part)
        axis = np.linalg.eigh((offsets * part[:, 3:]).T @ offsets).eigenvectors[:, -1]
        side = offsets @ axis > 0
        parts += [part[side], part[~side]]
    return sorted(map(_cone_of, parts), key=lambda cone: -cone.direction[1])


def _mean_of(part: Floats) -> Floats:
    return np.asarray(np.average(part[:, :3], axis=0, weights=part[:, 3]))


def _variance_of(part: Floats) -> float:
    return max(1 - float(np.sum(_mean_of(part) ** 2)), 0)


def _need_of_halving(part: Floats) -> float:
    worth = 1 if part[0, 1] > 0 else _LOWER_WORTH
    return float(worth * part[:, 3].sum() * _variance_of(part) ** 0.5) if len(part) > 1 else -1


def _cone_of(part: Floats) -> Cone:
    mean = _mean_of(part)
    # An even disc's radius is √2 times the root mean square of the distance from its centre.
    return Cone(mean / np.linalg.norm(mean), float(part[:, 3].sum()), min((2 * _variance_of(part)) ** 0.5, 1))
