"""The objects on the room's table, around a turning orrery."""

from __future__ import annotations

import math

import numpy as np

from ...model import Floats
from ...shapes import box, cylinder, extruded, joined, lathe, moved, ring, sphere
from ...transforms import rotation, translation
from .dimensions import ORRERY, TABLE_LAMP, TABLE_TOP
from .materials import MaterialLibrary
from .props import BEAKER, BOTTLE, BOWL, JAR, add_pile, add_plant, add_vessel
from .shell import sheet
from .stage import Stage

_ORRERY_DEGREES_PER_SECOND = 15, -45, 30  # each makes whole turns while the camera goes round its path once


def _on_table(x: float, z: float, turn: float = 0) -> Floats:
    return translation(x, TABLE_TOP, z) @ rotation("y", turn)


def orrery_motion(time: float) -> Floats:
    """Returns the transforms of the orrery's cage and two planets at a time: rotations about its upright axis."""
    x, _, z = ORRERY
    angles = [math.radians(speed * time % 360) for speed in _ORRERY_DEGREES_PER_SECOND]
    return np.array(
        [
            [[cos, 0, sin, x - cos * x - sin * z], [0, 1, 0, 0], [-sin, 0, cos, z + sin * x - cos * z], [0, 0, 0, 1]]
            for cos, sin in ((math.cos(angle), math.sin(angle)) for angle in angles)
        ]
    )


def add_still_life(stage: Stage, materials: MaterialLibrary) -> None:
    _add_orrery(stage, materials)
    _add_drawing_things(stage, materials)
    _add_lamp(stage, materials, translation(*TABLE_LAMP))
    add_plant(stage, materials, 0.19, 1, _on_table(-2.58, -1.68))
    add_vessel(stage, BOTTLE, 0.36, materials.celadon, _on_table(-2.13, -1.7))
    add_vessel(stage, JAR, 0.15, materials.cobalt, _on_table(-1.27, -1.72))

    bowl = _on_table(-1.36, -1.1)
    add_vessel(stage, BOWL, 0.082, materials.red_lacquer, bowl)
    for spot in (
        (0.046, 0.06, 0.012),
        (-0.034, 0.06, 0.036),
        (-0.014, 0.06, -0.046),
        (0, 0.118, 0),
        (0.19, 0.038, 0.13),
    ):
        stage.add("orange", sphere(0.039, 28), materials.peel, bowl @ translation(*spot))

    ball = _on_table(-1.74, -0.97)
    stage.add("ball stand", ring(0.036, 0.008, 32), materials.black_lacquer, ball @ translation(0, 0.008, 0))
    stage.add("chrome ball", sphere(0.066, 56), materials.chrome, ball @ translation(0, 0.072, 0))

    pile = _on_table(-0.95, -1.45, 12)
    height = add_pile(stage, materials, (1, 7, 11), pile)
    add_vessel(stage, BEAKER, 0.085, materials.porcelain, pile @ translation(0.02, height, 0))

    casket = _on_table(0.2, -1.2, -12)
    stage.add(
        "casket", box((0.26, 0.085, 0.17), 0.008, 0.06), materials.black_lacquer, casket @ translation(0, 0.0425, 0)
    )
    stage.add("casket band", box((0.263, 0.006, 0.173)), materials.gold, casket @ translation(0, 0.06, 0))


def _add_orrery(stage: Stage, materials: MaterialLibrary) -> None:
    base = translation(*ORRERY)
    center = base @ translation(0, 0.34, 0)
    stem = (
        (0, 0.028),
        (0.07, 0.028),
        (0.065, 0.04),
        (0.012, 0.055),
        (0.01, 0.085),
        (0.03, 0.1),
        (0.008, 0.12),
        (0.007, 0.15),
    )
    stage.add("orrery base", cylinder(0.105, 0.028, 56), materials.black_lacquer, base)
    stage.add("orrery stem", joined([lathe(stem), cylinder(0.004, 0.32, 12)]), materials.gold, base)
    stage.add("orrery sun", sphere(0.046, 40), materials.gold, center)
    tilts = rotation("x", 90), rotation("z", 90), np.eye(4), rotation("x", 23.4)
    cage = [moved(ring(0.195 - 0.002 * index, 0.0052, 72), tilt) for index, tilt in enumerate(tilts)]
    stage.add("orrery cage", joined(cage), materials.gold, center, transform_index=0)
    planets = ((0.092, 0.018, 200, materials.red_lacquer), (0.145, 0.026, 20, materials.cobalt))
    for transform_index, (orbit, radius, angle, material) in enumerate(planets, 1):
        place, drop = center @ rotation("y", angle), 0.045 + 0.02 * transform_index
        arm = moved(cylinder(0.0028, orbit, 10), translation(0, -drop, 0) @ rotation("z", -90))
        post = moved(cylinder(0.0028, drop, 10), translation(orbit, -drop, 0))
        stage.add("orrery arm", joined([arm, post]), materials.chrome, place, transform_index=transform_index)
        stage.add(
            "planet", sphere(radius, 24), material, place @ translation(orbit, 0, 0), transform_index=transform_index
        )


def _add_drawing_things(stage: Stage, materials: MaterialLibrary) -> None:
    desk = _on_table(-2.26, -1.13, 22)
    slope = desk @ translation(0, 0.078, 0) @ rotation("x", 18)
    stage.add("drafting board", box((0.62, 0.016, 0.45), step=0.08), materials.walnut, slope)
    stage.add("board rest", box((0.5, 0.12, 0.02)), materials.walnut, desk @ translation(0, 0.06, -0.17))
    stage.add("board lip", box((0.62, 0.016, 0.012)), materials.gold, slope @ translation(0, 0.014, 0.218))
    paper = slope @ translation(0, 0.0088, -0.005) @ rotation("y", 2) @ rotation("x", -90)
    stage.add("drawing", sheet(0.54, 0.385), materials.drawing, paper)

    turns = np.linspace(0, 4.4 * np.pi, 56)
    spiral = np.column_stack([(0.016 + 0.0009 * turns) * np.cos(turns), (0.016 + 0.0009 * turns) * np.sin(turns)])
    rolled = extruded(spiral, 0.42)
    stage.add("rolled sheet", rolled, materials.paper, _on_table(-0.72, -0.99, 62) @ translation(0, 0.028, 0))

    pot = _on_table(-1.93, -1.52)
    stage.add("pencil pot", lathe([(0.043, 0), (0.043, 0.11)], rounding=0), materials.grille, pot)
    rims = [moved(ring(0.043, 0.003, 32), translation(0, y, 0)) for y in (0.003, 0.11)]
    stage.add("pencil pot rims", joined(rims), materials.gold, pot)
    pencil = lathe([(0, 0), (0.004, 0), (0.004, 0.001), (0.004, 0.164), (0.004, 0.165), (0, 0.185)], 8, rounding=0)
    for index, material in enumerate(
        (materials.red_lacquer, materials.peel, materials.black_lacquer, materials.cobalt)
    ):
        leaning = rotation("y", 83 * index) @ translation(0.012, 0.002, 0.008) @ rotation("z", 14 + 3 * index)
        stage.add("pencil", pencil, material, pot @ leaning)


def _add_lamp(stage: Stage, materials: MaterialLibrary, place: Floats) -> None:
    dome = np.linspace(0, np.pi / 2, 12)
    outside = np.column_stack([0.16 * np.cos(dome), 0.33 + 0.13 * np.sin(dome)])
    shade = lathe([(0, 0.4), (0.15, 0.335), (0.158, 0.328), *outside], 48, rounding=0)
    stage.add("lamp foot", cylinder(0.085, 0.02, 40), materials.gold, place)
    stage.add("lamp stem", cylinder(0.009, 0.4, 16), materials.gold, place)
    stage.add("lamp shade", shade, materials.porcelain, place)
