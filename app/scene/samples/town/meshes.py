"""The town's meshes. Each stands on its origin and uses vertex colours, so that an object is a single instance."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...model import Floats, Mesh, Vec3
from ...shapes import grid, joined, lathe, moved, quad
from ...transforms import rotation, translation, unit

POLE_SPACING = 25.0
LAMP_ARM, LAMP_HEIGHT = 1.6, 5.0
WIRE_RADIUS, WIRE_SAG = 0.015, 0.6

_WHITE, _GREY, _DARK, _WOOD = (1, 1, 1), (0.5, 0.52, 0.54), (0.03, 0.03, 0.035), (0.2, 0.11, 0.06)


def cuboid(size: Vec3, at: Vec3 = (0, 0, 0)) -> Mesh:
    """Returns a box of twelve triangles, with the centre of its base at `at`."""
    edges, low = np.diag(size), np.subtract(at, (size[0] / 2, 0, size[2] / 2))
    pairs = [(edges[axis], edges[axis - 2], edges[axis - 1]) for axis in range(3)]
    return joined([face for out, a, b in pairs for face in (quad(low + out, a, b), quad(low, b, a))])


def _cone(bottom: float, top: float, height: float, sides: int, at: Vec3 = (0, 0, 0), floor: bool = False) -> Mesh:
    """Returns a truncated cone with the radii `bottom` and `top`. `floor` closes its base."""
    rings = [[(bottom, 0), (top, height)]]
    rings += [[(top, height), (0, height)]] if top else []
    rings += [[(0, 0), (bottom, 0)]] if floor else []
    mesh = joined([lathe(ring, sides, rounding=0) for ring in rings])
    corners = mesh.positions[mesh.triangles]
    has_area = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) > 1e-9
    return moved(replace(mesh, triangles=mesh.triangles[has_area]), translation(*at))


def _painted(*pieces: tuple[Vec3, list[Mesh]]) -> Mesh:
    """Merges groups of meshes into one mesh, giving each group its vertex colour."""
    colors = [np.tile((*color, 1.0), (len(mesh.positions), 1)) for color, meshes in pieces for mesh in meshes]
    return replace(joined([mesh for _, meshes in pieces for mesh in meshes]), colors=np.concatenate(colors))


def _leaning(mesh: Mesh, degrees: float, at: Vec3) -> Mesh:
    return moved(mesh, translation(*at) @ rotation("x", degrees))


def _corners(x: float, z: float) -> list[Vec3]:
    return [(across * x, 0, along * z) for across in (-1, 1) for along in (-1, 1)]


def air_conditioner() -> Mesh:
    fans = [_cone(0.26, 0.26, 0.07, 12, (x, 0.9, 0)) for x in (-0.32, 0.32)]
    feet = [cuboid((0.1, 0.1, 0.9), (x, 0, 0)) for x in (-0.5, 0.5)]
    grille = cuboid((1.1, 0.5, 0.84), (0, 0.25, 0))
    return _painted(
        ((0.62, 0.63, 0.6), [cuboid((1.3, 0.8, 0.8), (0, 0.1, 0))]), ((0.08, 0.08, 0.09), [*fans, *feet, grille])
    )


def vent() -> Mesh:
    pipe = [_cone(0.34, 0.22, 0.2, 14), _cone(0.2, 0.2, 0.9, 14), _cone(0.38, 0, 0.25, 14, (0, 0.95, 0), floor=True)]
    return _painted((_GREY, pipe))


def solar_panel() -> Mesh:
    cells = [cuboid((0.5, 0.02, 0.56), (x, 0.04, z)) for x in (-0.53, 0, 0.53) for z in (-0.3, 0.3)]
    frame = [_leaning(cuboid((1.65, 0.04, 1.25)), 25, (0, 0.4, 0))]
    frame += [cuboid((0.06, 0.55, 0.06), (x, 0, -0.35)) for x in (-0.7, 0.7)]
    return _painted(((0.015, 0.03, 0.1), [_leaning(cell, 25, (0, 0.4, 0)) for cell in cells]), (_GREY, frame))


def water_tank() -> Mesh:
    legs = [cuboid((0.1, 1, 0.1), at) for at in _corners(0.55, 0.55)]
    roof = _cone(0.98, 0, 0.5, 20, (0, 2.6, 0), floor=True)
    return _painted(
        ((0.3, 0.17, 0.09), [_cone(0.9, 0.9, 1.6, 20, (0, 1, 0), floor=True)]), ((0.1, 0.1, 0.1), [*legs, roof])
    )


def dish() -> Mesh:
    bowl = [lathe([(0.04, 0), (0.55, 0.18), (0.04, 0.04)], 18, rounding=0), cuboid((0.03, 0.55, 0.03))]
    return _painted(
        ((0.75, 0.75, 0.72), [_leaning(piece, 50, (0, 0.9, 0)) for piece in bowl]),
        (_GREY, [_cone(0.05, 0.05, 0.92, 8)]),
    )


def aerial() -> Mesh:
    bars = [cuboid((1.2 - 0.14 * step, 0.025, 0.025), (0, 2.9 - 0.2 * step, 0)) for step in range(6)]
    return _painted((_GREY, [_cone(0.04, 0.025, 3, 8), *bars]))


def tree() -> Mesh:
    tiers = [(1.7, 2.6, 1.9), (1.3, 2.3, 3.2), (0.9, 2.0, 4.4)]
    crown = [_cone(radius, 0, height, 16, (0, base, 0), floor=True) for radius, height, base in tiers]
    return _painted(((0.035, 0.09, 0.03), crown), (_WOOD, [_cone(0.18, 0.13, 2, 8)]))


def car() -> Mesh:
    """Returns a car that lies along X. Its bodywork is white, so that the material gives it its colour."""
    wheel = _leaning(_cone(0.32, 0.32, 0.22, 8, (0, -0.11, 0), floor=True), 90, (0, 0.32, 0))
    dark = [*(moved(wheel, translation(*at)) for at in _corners(1.3, 0.78)), cuboid((2.1, 0.45, 1.52), (-0.2, 0.9, 0))]
    return _painted(
        (_WHITE, [cuboid((4.1, 0.62, 1.7), (0, 0.28, 0)), cuboid((2.14, 0.06, 1.56), (-0.2, 1.35, 0))]), (_DARK, dark)
    )


def bench() -> Mesh:
    boards = [cuboid((1.8, 0.06, 0.45), (0, 0.42, 0)), cuboid((1.8, 0.35, 0.05), (0, 0.55, -0.22))]
    return _painted((_WOOD, boards), (_DARK, [cuboid((0.06, 0.42, 0.45), (x, 0, 0)) for x in (-0.75, 0.75)]))


def litter_bin() -> Mesh:
    return _painted(((0.03, 0.1, 0.06), [_cone(0.22, 0.27, 0.85, 12)]))


def bollard() -> Mesh:
    return _painted((_DARK, [_cone(0.08, 0.07, 0.85, 10)]))


def pole() -> Mesh:
    return _painted((_WOOD, [_cone(0.15, 0.1, 8, 10), cuboid((0.1, 0.1, 1.2), (0, 7.5, 0))]))


def wire() -> Mesh:
    """Returns one span of wire, which runs along X and hangs in a parabola."""
    angles, along = np.meshgrid(np.linspace(0, 2 * math.pi, 4), np.linspace(0, 1, 16))
    middle = np.dstack([POLE_SPACING * along, -4 * WIRE_SAG * along * (1 - along), 0 * along])
    outward: Floats = unit(np.dstack([0 * along, np.cos(angles), np.sin(angles)]))
    return _painted((_DARK, [grid(middle + WIRE_RADIUS * outward, np.dstack([angles, along]), outward)]))


def lamp() -> Mesh:
    """Returns a street lamp with its arm along Z."""
    arm = cuboid((0.06, 0.06, LAMP_ARM), (0, LAMP_HEIGHT + 0.1, LAMP_ARM / 2))
    head = cuboid((0.3, 0.12, 0.55), (0, LAMP_HEIGHT, LAMP_ARM))
    return _painted((_DARK, [_cone(0.09, 0.05, LAMP_HEIGHT + 0.16, 10), arm, head]))


def lamp_lens() -> Mesh:
    """Returns the glass under the head of a `lamp`."""
    return cuboid((0.24, 0.09, 0.44), (0, LAMP_HEIGHT - 0.09, LAMP_ARM))


def bird() -> Mesh:
    """Returns a bird that flies along X."""
    return _painted(((0.07, 0.07, 0.08), [cuboid((0.34, 0.1, 0.1)), cuboid((0.14, 0.02, 0.66), (0.02, 0.07, 0))]))
