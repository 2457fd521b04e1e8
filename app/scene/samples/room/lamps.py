"""The room's lamps: a pendant, a floor lamp, a spotlight on the shelves, and the light of the table's own lamp.

Each opening of a shade has a spot light, whose cone just clears it. The light through a shade is its emission.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...material import Material, TextureMap
from ...model import Floats, Light, Mesh, Pose, Scene, Vec3
from ...shapes import cylinder, joined, lathe, moved, ring
from ...transforms import rotation, translation
from ..lamps import dimmed_lights, scaled
from . import textures
from .dimensions import FLOOR_LAMP, HEIGHT, PENDANT, SHELF_LAMP, TABLE_LAMP
from .stage import Stage

_BULB = 1.0, 0.66, 0.36  # a filament's colour, as an eye that is used to it sees it
_BULB_RADIUS = 0.022
_UP, _DOWN = (0, 1, 0), (0, -1, 0)
_LINEN, _OPAL = (1.0, 0.56, 0.22), (1.0, 0.7, 0.4)  # that light through each kind of shade


def with_lamps(room: Scene) -> Scene:
    """Returns the room with its lamps, all of them lit."""
    known = {part.material.name: part.material for part in room.parts}
    glow = TextureMap(textures.shade_glow(), wrap=("clamp", "repeat"))
    linen = Material("linen", (0.78, 0.7, 0.56, 1), 0, 0.9, scaled(_LINEN, 75), emissive_map=glow, double_sided=True)
    opal = replace(linen, name="opal glass", base_color=(0.8, 0.78, 0.72, 1), roughness=0.2, key=object())
    opal = replace(opal, emissive=scaled(_OPAL, 90))
    porcelain = replace(known["porcelain"], name="thin porcelain", emissive=scaled(_LINEN, 40), key=object())

    stage = Stage()
    lights = (
        *_add_pendant(stage, opal, known["gold"]),
        *_add_floor_lamp(stage, linen, known["gold"]),
        *_add_shelf_lamp(stage, known["gold"]),
        _spot("table lamp", np.add(TABLE_LAMP, (0.05, 0.315, 0.05)), _DOWN, candela=22, degrees=(25, 54), casts=False),
    )
    parts = [replace(part, material=porcelain) if part.name == "lamp shade" else part for part in room.parts]

    def dimmer(darkness: float, hour: float) -> Pose:
        glows = {each.key: {"emissive": scaled(each.emissive, darkness)} for each in (linen, opal, porcelain)}
        return Pose(materials=glows, lights=dimmed_lights(lights, darkness))

    return replace(room, parts=(*stage.parts, *parts), lights=lights, dimmer=dimmer)


def _spot(name: str, at: Floats, aim: Vec3, candela: float, degrees: tuple[float, float], casts: bool = True) -> Light:
    cone = math.radians(degrees[0]), math.radians(degrees[1])
    intensity, position = scaled(_BULB, candela), tuple(at.tolist())
    return Light(
        name, "spot", intensity, position, aim, cone=cone, casts=casts, always_casts=casts, radius=_BULB_RADIUS
    )


def _shade(profile: Floats) -> Mesh:
    """Revolves a shade, with U running from 0 at its lower rim to 1 at its top."""
    mesh = lathe(profile, 56, rounding=0)
    return replace(mesh, uvs=(mesh.uvs[0] / mesh.uvs[0].max(axis=0),))


def _add_pendant(stage: Stage, opal: Material, brass: Material) -> list[Light]:
    place, angles = translation(*PENDANT), np.linspace(0, 1.42, 14)
    stage.add("pendant shade", _shade(np.column_stack([0.15 * np.cos(angles), 0.115 * np.sin(angles)])), opal, place)
    drop = HEIGHT - PENDANT[1]
    fittings = [
        ring(0.15, 0.004),
        lathe([(0, 0.108), (0.034, 0.108), (0.032, 0.124), (0.016, 0.13), (0.015, 0.17), (0, 0.175)], rounding=1),
        moved(cylinder(0.004, drop - 0.17, 12), translation(0, 0.17, 0)),
        moved(cylinder(0.055, 0.025, 32), translation(0, drop - 0.025, 0)),
    ]
    stage.add("pendant fittings", joined(fittings), brass, place)
    return [_spot("pendant", np.add(PENDANT, (0, 0.07, 0)), _DOWN, candela=240, degrees=(12, 54))]


def _add_floor_lamp(stage: Stage, linen: Material, brass: Material) -> list[Light]:
    place, rim, top = translation(*FLOOR_LAMP), 1.27, 1.5
    stage.add("floor lamp shade", _shade(np.linspace((0.155, rim), (0.11, top), 4)), linen, place)
    rims = [moved(ring(radius, 0.003), translation(0, y, 0)) for radius, y in ((0.155, rim), (0.11, top))]
    stage.add("floor lamp stand", joined([cylinder(0.12, 0.022, 40), cylinder(0.008, 1.3, 16), *rims]), brass, place)
    return [
        _spot("floor lamp", np.add(FLOOR_LAMP, (0, 1.4, 0)), _DOWN, candela=50, degrees=(34, 50)),
        _spot("floor lamp's uplight", np.add(FLOOR_LAMP, (0, 1.4, 0)), _UP, candela=44, degrees=(34, 48), casts=False),
    ]


def _add_shelf_lamp(stage: Stage, brass: Material) -> list[Light]:
    place = translation(*SHELF_LAMP)
    aimed = place @ rotation("y", 6) @ rotation("x", 48)
    can = lathe([(0, 0), (0.04, -0.055), (0.044, -0.06), (0.044, 0.05), (0.03, 0.065), (0, 0.065)], rounding=0)
    rose = moved(cylinder(0.045, 0.02, 32), translation(0, 0.14, 0))
    stage.add("shelf lamp", can, brass, aimed)
    stage.add("shelf lamp stem", joined([cylinder(0.006, 0.15, 12), rose]), brass, place)
    aim = aimed[:3, :3] @ _DOWN
    return [_spot("shelf lamp", SHELF_LAMP + 0.07 * aim, tuple(aim.tolist()), candela=210, degrees=(6, 33))]
