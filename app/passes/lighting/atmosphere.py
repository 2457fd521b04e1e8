"""A clear day's atmosphere, and the lookup tables (LUTs) that shaders/lighting/sky.wgsl reads.

The method and the figures for molecules (Rayleigh scattering) and ozone are those of Hillaire 2020, "A Scalable and
Production Ready Sky and Atmosphere Rendering Technique". The haze (Mie scattering) is that of a lowland summer: an
optical depth of 0.14 in green light. Lengths are in kilometres, and coefficients are RGB, per kilometre.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from ...graph.nodes.symbols import Symbols
from ...scene.model import Floats, Vec3
from ...sdk import StaticTexture, constants

SOLAR_ILLUMINANCE = 128_000  # lux, above the atmosphere
EARTH, TOP, VIEWER = 6360.0, 100.0, 0.1  # the Earth's radius; the heights of the atmosphere's top and of the viewer
MOLECULES, MOLECULES_HEIGHT = np.array([5.802e-3, 13.558e-3, 33.1e-3]), 8.0  # scattering at the ground; scale height
# Extinction at the ground, scale height and single-scattering albedo.
HAZE, HAZE_HEIGHT, HAZE_ALBEDO = np.array([0.106, 0.14, 0.188]) / 1.2, 1.2, 0.92
# Absorption where the ozone layer is densest. Hillaire's red is 680 nm, beyond most of ozone's Chappuis band, and
# leaves twilight purple. The second has a display's red, nearer the band's peak, which gives the blue hour its colour.
OZONE, TWILIGHT_OZONE = (0.65e-3, 1.881e-3, 0.085e-3), (2.3e-3, 1.881e-3, 0.085e-3)
GROUND_ALBEDO = np.array([0.2, 0.17, 0.13])
_STEPS, _HEIGHTS = 24, 256  # steps along each ray; sun heights at which sunlight is tabulated


def sun_illuminance(height: float) -> Floats:
    """The RGB illuminance, in lux, on a surface that faces the sun. `height` is the sine of the sun's elevation."""
    place = math.sqrt(min(max(height, 0), 1)) * (_HEIGHTS - 1)
    row = min(int(place), _HEIGHTS - 2)
    rising = min(max(height / 0.01, 0), 1)  # its disc takes about half a degree to clear the horizon
    below, above = _sunlight_at_viewer()[row : row + 2]
    return np.array([rising * (a + (place - row) * (b - a)) for a, b in zip(below, above, strict=True)])


def sunlit_ground(height: float) -> Floats:
    """The RGB luminance, in cd/m², that direct sunlight gives the ground, as a surface that faces down sees it."""
    return np.asarray(max(height, 0) * sun_illuminance(height) * _ground_reflectance())


@cache
def _ground_reflectance() -> Floats:
    """The ground's luminance for each lux above the viewer, after the air that lies between the two."""
    cosines = (np.arange(64)[:, None] + 0.5) / 64
    lobe = 3 / 16 + cosines + 15 / 16 * cosines**2  # the cosine lobe, as nine spherical harmonics hold it
    through_air = (lobe * np.exp(-(MOLECULES + HAZE) * VIEWER * (1 + 1 / cosines))).mean(axis=0)
    return np.asarray(GROUND_ALBEDO / math.pi * through_air)


def wgsl_constants(ozone: Vec3) -> Symbols:
    """The atmosphere's dimensions and coefficients, as WGSL constants for shaders/lighting/sky.wgsl."""
    numbers = {"EARTH": EARTH, "TOP": TOP, "VIEWER": VIEWER, "MOLECULES_HEIGHT": MOLECULES_HEIGHT}
    numbers |= {"HAZE_HEIGHT": HAZE_HEIGHT, "HAZE_ALBEDO": HAZE_ALBEDO}
    colors = {"MOLECULES": MOLECULES, "HAZE": HAZE, "OZONE": np.array(ozone), "GROUND_ALBEDO": GROUND_ALBEDO}
    spelled = {**numbers, **{name: f"vec3f{tuple(color.tolist())}" for name, color in colors.items()}}
    return constants(**{name: str(value) for name, value in spelled.items()})


@cache
def air_tables(ozone: Vec3) -> dict[str, StaticTexture]:
    """The transmittance LUT, `air_direct`, and the multiple-scattering LUT, `air_scattered`.

    In both, the sine of the sun's elevation runs across and the altitude runs down.
    """
    tables = {"air_direct": _direct_table(ozone), "air_scattered": _scattered(*_grid(48, 10), ozone)}
    padded = {name: np.pad(table, ((0, 0), (0, 0), (0, 1))) for name, table in tables.items()}
    # Twilight is a millionth of noon, which half floats hold only as its square root.
    return {
        name: StaticTexture(name, "rgba16float", (np.sqrt(t).astype(np.float16)[None],)) for name, t in padded.items()
    }


def _grid(columns: int, rows: int) -> tuple[Floats, Floats]:
    """The altitude and the zenith cosine of each texel of a LUT, spaced most finely at the ground and the horizon."""
    across, down = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(0, 1, rows))
    return TOP * down**2 + 1e-3, across * np.abs(across)


@cache
def _sunlight_at_viewer() -> list[list[float]]:
    """A table of the sun's RGB illuminance at the viewer, indexed by the square root of the sine of its elevation."""
    lux = SOLAR_ILLUMINANCE * _transmittance(np.full(_HEIGHTS, VIEWER), np.linspace(0, 1, _HEIGHTS) ** 2, OZONE)
    return list(lux.tolist())


@cache
def _direct_table(ozone: Vec3) -> Floats:
    return _transmittance(*_grid(128, 32), ozone)


def _march(height: Floats, cosine: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Divides rays into steps, as far as the ground or the top of the atmosphere.

    Returns each step's distance, altitude and length, and for each ray 1 if it ends on the ground, else 0.
    """
    radius = (EARTH + height)[..., None]
    along = radius * cosine[..., None]
    to_ground, to_top = along**2 - radius**2 + EARTH**2, along**2 - radius**2 + (EARTH + TOP + 1) ** 2
    grounded = (along < 0) & (to_ground > 0)
    length = np.where(grounded, -np.sqrt(np.abs(to_ground)), np.sqrt(to_top)) - along
    edges = length * np.linspace(0, 1, _STEPS + 1) ** 3
    distance = (edges[..., 1:] + edges[..., :-1]) / 2
    heights = np.sqrt(radius**2 + distance * (2 * along + distance)) - EARTH
    return distance, np.maximum(heights, 0), np.diff(edges), grounded.astype(float)


def _air_at(height: Floats, ozone: Vec3) -> tuple[Floats, Floats]:
    """The scattering and extinction coefficients at each altitude."""
    height = height[..., None]
    molecules, haze = MOLECULES * np.exp(-height / MOLECULES_HEIGHT), HAZE * np.exp(-height / HAZE_HEIGHT)
    layer = np.maximum(1 - np.abs(height - 25) / 15, 0)
    return molecules + HAZE_ALBEDO * haze, molecules + haze + np.array(ozone) * layer


def _transmittance(height: Floats, cosine: Floats, ozone: Vec3) -> Floats:
    """The share of light that arrives from space at each altitude and zenith cosine; 0 below the horizon."""
    _, heights, lengths, grounded = _march(height, cosine)
    return np.asarray((1 - grounded) * np.exp(-(_air_at(heights, ozone)[1] * lengths[..., None]).sum(axis=-2)))


def _direct(height: Floats, cosine: Floats, ozone: Vec3) -> Floats:
    """Looks up the transmittance in its LUT, at the nearest texel."""
    table = _direct_table(ozone)
    row = np.rint(np.sqrt(np.minimum(height / TOP, 1)) * (len(table) - 1))
    column = np.rint((0.5 + 0.5 * np.sign(cosine) * np.sqrt(np.minimum(np.abs(cosine), 1))) * (table.shape[1] - 1))
    return np.asarray(table[row.astype(int), column.astype(int)])


def _scattered(height: Floats, sun: Floats, ozone: Vec3) -> Floats:
    """The mean luminance around a point for each lux of sun, with every order of scattering taken as isotropic."""
    count = 21
    up = 1 - (2 * np.arange(count) + 1) / count
    sunward = np.sqrt(1 - up**2) * np.cos(np.arange(count) * np.pi * (3 - 5**0.5))
    height, sun = height[:, :1, None], sun[..., None]  # the rays are the same for every sun
    distance, heights, lengths, grounded = _march(np.broadcast_to(height, (len(height), 1, count)), up[None, None])
    scattering, extinction = _air_at(heights, ozone)
    thickness = extinction * lengths[..., None]
    beyond = np.exp(-np.cumsum(thickness, axis=-2))
    gathered = scattering / extinction * -np.diff(beyond, axis=-2, prepend=1)

    toward_sun = up * sun + sunward * np.sqrt(1 - sun**2)
    suns = (((EARTH + height) * sun)[..., None] + distance * toward_sun[..., None]) / (EARTH + heights)
    direct = _direct(heights, suns, ozone)
    ground = GROUND_ALBEDO / np.pi * direct[..., -1, :] * np.maximum(suns[..., -1:], 0) * beyond[..., -1, :] * grounded
    once = ((gathered * direct).sum(axis=-2) / (4 * np.pi) + ground).mean(axis=2)
    return np.asarray(once / (1 - gathered.sum(axis=-2).mean(axis=2)))
