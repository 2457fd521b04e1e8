"""The town at night: more street lamps, at a real lamp's strength, and lit windows that go dark as people go to bed."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....media.color import quantize
from ...material import Image, Material, TextureMap
from ...model import Floats, Light, Part, Pose, Scene
from ..lamps import dimmed_lights, scaled
from . import meshes
from .blocks import HALF_BLOCK, QUARTERS, Blocks, Choice, hashed, quartered
from .kit import Kit

_LAMP_COLOR, _LENS_LUMINANCE = (1.0, 0.62, 0.3), 1500
# A lamp at a corner shines all round, and so lights the house fronts. One between corners throws a pool on the street.
_AT_A_CORNER = Light("lamp", "point", scaled(_LAMP_COLOR, 5500), range=18, casts=False)
_BETWEEN = Light(
    "lamp", "spot", scaled(_LAMP_COLOR, 24_000), direction=(0, -1, 0), range=15, cone=(0.5, 1.5), casts=False
)
_LIT_SHARE, _HOUSEHOLDS = 0.6, 24  # the windows that are ever lit, and how many kinds of habit they have among them
_ROOM_COLORS = (
    (1.0, 0.56, 0.22),
    (1.0, 0.68, 0.36),
    (1.0, 0.47, 0.15),
    (1.0, 0.8, 0.55),
    (1.0, 0.6, 0.28),
    (0.55, 0.75, 1),
)
_ROOM_LUMINANCE = 55, 220  # of the dimmest window and the brightest
_VIEWS, _VIEW_SIDE = 4, 64  # the views into a room that the windows' texture holds, and the texels across each


class _Household(NamedTuple):
    """The material of some windows, and when they are lit."""

    material: Material
    darkness: float  # at which the light starts to come on
    bedtime: float  # in hours after noon
    sleep: float  # in hours

    def level(self, darkness: float, hour: float) -> float:
        asleep = (hour - 12) % 24 - self.bedtime
        awake = max(-asleep, asleep - self.sleep) / 0.2
        return min(max(awake, 0), 1) * min(max((darkness - self.darkness) / 0.4, 0), 1)


def with_lamps(town: Scene, blocks: Blocks) -> Scene:
    """Returns the town with its street lamps and its windows, all of them lit."""
    kit, lens = Kit(), Material("lamp lens", (0.7, 0.7, 0.66, 1), 0, 0.3, scaled(_LAMP_COLOR, _LENS_LUMINANCE))
    posts = blocks.centers[:, None, None] + quartered((-8, 0, HALF_BLOCK - 0.4))
    kit.add("lamp", meshes.lamp(), kit.satin, posts, QUARTERS)
    places = np.concatenate([part.transforms for part in (*town.parts, *kit.parts) if part.name == "lamp"])
    bulbs = (places @ (0, meshes.LAMP_HEIGHT - 0.3, meshes.LAMP_ARM, 1))[:, :3]
    kinds = [_AT_A_CORNER] * len(town.lights) + [_BETWEEN] * (len(bulbs) - len(town.lights))
    lights = tuple(replace(kind, position=tuple(at)) for kind, at in zip(kinds, bulbs.tolist(), strict=True))
    parts = [*kit.parts, Part("lamp lens", meshes.lamp_lens(), lens, places)]
    households: list[_Household] = []
    for part in town.parts:
        if part.name == "window":
            households = _households(part.material)
            parts += _shared_out(part, households)
        else:
            parts.append(part)
    street = lru_cache(maxsize=1)(lambda level: dimmed_lights(lights, level))

    def dimmer(darkness: float, hour: float) -> Pose:
        levels = {lens: darkness} | {each.material: each.level(darkness, hour) for each in households}
        glows = {each.key: {"emissive": scaled(each.emissive, level)} for each, level in levels.items()}
        return Pose(materials=glows, lights=street(darkness))

    return replace(town, parts=tuple(parts), lights=lights, dimmer=dimmer)


def _households(glass: Material) -> list[_Household]:
    views, households = _views_into_rooms(), []
    randoms = hashed(np.arange(_HOUSEHOLDS)[:, None], Choice.HOUSEHOLD, np.arange(3)).tolist()
    for number, (brightness, early, waking) in enumerate(randoms):
        view = TextureMap(views, transform=((0.98 / _VIEWS, 0, (number // 6 % _VIEWS + 0.5) / _VIEWS), (0, 1, 1)))
        luminance = _ROOM_LUMINANCE[0] * (_ROOM_LUMINANCE[1] / _ROOM_LUMINANCE[0]) ** brightness
        glow = scaled(_ROOM_COLORS[number % len(_ROOM_COLORS)], luminance)
        material = replace(glass, emissive=glow, emissive_map=view, key=object())
        bedtime = 10.5 + 9 * (7 * number % _HOUSEHOLDS) / _HOUSEHOLDS  # some stay up until dawn
        households.append(_Household(material, 0.55 * early, bedtime, max(15.5 + 3 * waking - bedtime, -1)))
    return households


def _shared_out(windows: Part, households: list[_Household]) -> list[Part]:
    """Splits the windows into a part for each household, and one for those that stay dark."""
    x, y, z = np.rint(windows.transforms[:, :3, 3]).astype(np.int64).T
    owners = np.minimum(hashed(x, y, z, Choice.WINDOW) / _LIT_SHARE * _HOUSEHOLDS, _HOUSEHOLDS).astype(int)
    materials = *(each.material for each in households), windows.material
    return [
        replace(windows, material=materials[owner], transforms=windows.transforms[owners == owner])
        for owner in np.unique(owners)
    ]


def _views_into_rooms() -> Image:
    """The emission of four lit windows: bare, with curtains, with a half-drawn blind, and with one curtain."""
    down, across = (np.mgrid[:_VIEW_SIDE, :_VIEW_SIDE] + 0.5) / _VIEW_SIDE
    aside = np.abs(across - 0.5)

    def room(lamp_x: float, lamp_y: float) -> Floats:
        return np.asarray(0.25 + 0.75 * np.exp(-((across - lamp_x) ** 2 + (down - lamp_y) ** 2) / 0.14))

    folds = 0.3 + 0.09 * np.sin(70 * across)
    views = (
        room(0.4, 0.15),
        np.where(aside > 0.14 + 0.2 * down**2, folds, room(0.5, 0.3)),
        np.where(down < 0.5, 0.36 + 0.1 * np.sin(100 * down), room(0.7, 0.65)),
        np.where(across < 0.38, folds, room(0.8, 0.55)),
    )
    panes = (aside > 0.02) & (aside < 0.45) & (np.abs(down - 0.5) < 0.46) & (np.abs(down - 0.3) > 0.015)
    encoded = quantize(np.hstack([view * panes for view in views]) ** (1 / 2.2), 8)
    return Image(np.dstack([encoded, encoded, encoded, np.full_like(encoded, 255)]))
