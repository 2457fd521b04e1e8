"""The room's procedural textures, made from seeded noise. Nearly all tile, and are of one size to share an array."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ....media.color import quantize
from ....media.fonts import fonts_from
from ....media.typesetting import Span, painted, typeset
from ...material import Image
from ...model import Floats

SIDE = 512
SPINES = 15  # columns of the book atlas; one more holds the edges of pages

_V, _U = (np.mgrid[:SIDE, :SIDE].astype(np.float32) + 0.5) / SIDE
_VERSE = """One brass sun and two glass worlds
go round upon the table.
The red one hurries backward;
the blue one takes its time.
Wind it once each afternoon,
and keep it from the dust.
The light will move by itself.
When the slats go dark, roll this up
and put the kettle on again."""
_CLOTHS = "8c2f24 27485c d9c9a3 2f4a3a b8722c 3a2c2a 6d7f86 a84a2c 1f2d45 c9a64b 5c2432 e4ddcc 44605a 7a5a3a 2a2a2e"


def noise(seed: int, along_u: float, along_v: float) -> Floats:
    """Returns tiling noise of unit variance, with about `along_u` features across and `along_v` down."""
    u, v = np.fft.rfftfreq(SIDE, 1 / SIDE) / along_u, np.fft.fftfreq(SIDE, 1 / SIDE)[:, None] / along_v
    phases = np.random.default_rng(seed).random((len(v), len(u)), np.float32) * np.float32(2 * np.pi)
    spectrum = np.exp(-(u * u + v * v)).astype(np.float32) * (np.cos(phases) + 1j * np.sin(phases))
    spectrum[0, 0] = 0
    field: Floats = np.fft.irfft2(spectrum)
    return field / float(field.std())


def wood() -> tuple[Image, Image, Image]:
    """Returns the colour, roughness and normal maps of wood whose grain runs along U."""
    rings = (26 * _V + 0.9 * noise(1, 1.6, 4) + 0.07 * noise(2, 6, 30)) % 1
    latewood = rings**3 * np.minimum((1 - rings) * 9, 1)
    pores = np.maximum(noise(3, 22, 190) - 0.5, 0)
    darkness = 0.3 + 0.42 * latewood + 0.13 * pores + 0.09 * noise(4, 1.5, 11)
    color = _blend(_srgb("c79a68"), _srgb("5f3a20"), darkness)
    return _image(color), _roughness(0.8 + 0.15 * pores + 0.1 * latewood), _normals(-0.09 * pores - 0.05 * latewood)


def planks(grain: Image) -> tuple[Image, Image]:
    """Returns the colour and normal maps of six floorboards side by side."""
    board = (6 * _V).astype(int)
    shifts, tones = np.random.default_rng(5).random((2, 6))
    along = (_U + shifts[board]) % 1
    seam = np.minimum(np.abs(6 * _V % 1 - 0.5) * -2 + 1, 40 * np.minimum(along, 1 - along))
    flat = np.clip(seam / 0.045, 0, 1)
    color = grain.pixels[np.arange(SIDE)[:, None], (along * SIDE).astype(int), :3] / 255
    return _image(color * ((0.82 + 0.2 * tones[board]) * (0.4 + 0.6 * flat))[..., None]), _normals(0.6 * flat)


def plaster() -> tuple[Image, Image]:
    """Returns the colour and normal maps of plaster."""
    clouds, trowel, sand = noise(6, 4, 4), noise(7, 16, 22), noise(8, 130, 130)
    shade = 0.95 + 0.007 * clouds + 0.004 * trowel + 0.004 * sand
    return _image(np.dstack([shade] * 3)), _normals(0.16 * trowel + 0.035 * sand)


def drawing() -> Image:
    """Returns a draughtsman's plan of the orrery, for UVs from 0 to 1 on paper 1.4 times as wide as it is high."""
    x, y = 1.4 * (_U - 0.42), _V - 0.5
    radius, angle = np.hypot(x, y), np.arctan2(y, x)

    def line(distance: Floats, width: float = 0.003) -> Floats:
        return np.clip(1.4 - np.abs(distance) / width, 0, 1)

    squares = np.maximum(line((x * 20 % 1 - 0.5) / 20, 0.0015), line((y * 20 % 1 - 0.5) / 20, 0.0015))
    strokes = [line(radius - orbit) for orbit in (0.05, 0.15, 0.25, 0.36, 0.39)]
    strokes += [line(x) * (abs(y) < 0.43) * 0.6, line(y) * (abs(x) < 0.43) * 0.6]
    strokes.append(line((angle * 36 / np.pi % 1 - 0.5) * 0.033) * (abs(radius - 0.375) < 0.015))
    strokes += [line(np.hypot(x - px, y - py) - 0.025) for px, py in ((0.106, -0.106), (-0.2, 0.15))]
    words = (noise(9, 45, 200) > -0.4) * (abs(x - 0.6) < 0.12) * (abs(y) < 0.38)
    strokes.append(0.7 * line((y * 18 % 1 - 0.5) / 18, 0.005) * words)
    paper = _blend(_srgb("e9e1cd"), _srgb("9db4c0"), 0.35 * squares + 0.02 * noise(10, 150, 150))
    return _image(_blend(paper, _srgb("22324e"), np.max(strokes, axis=0)))


def lettered_page() -> Image:
    """Returns a page with a heading and a verse, for UVs from 0 to 1 on square paper."""
    side, fonts = 2 * SIDE, fonts_from()
    heading, verse = (typeset((Span(text),), fonts, 0.5) for text in ("The Orrery", _VERSE))
    red, black = (
        painted(block, em, (side, side), ((side - em * block.width) / 2, top))
        for block, em, top in ((heading, 120, 70), (verse, 49, 250))
    )
    page = quantize(_blend(_blend(_srgb("e9e1cd"), _srgb("8c2f24"), red), _srgb("1c1a24"), black), 8)
    return Image(np.dstack([page, np.full((side, side), 255)]).astype(np.uint8))


def book_atlas() -> Image:
    """Returns the atlas of book spines. Each column is a spine with gilt bands and a title, with its head at V = 0."""
    column, across = np.divmod(_U * (SPINES + 1), 1)
    book = np.minimum(column.astype(int), SPINES - 1)
    head, title = np.random.default_rng(11).random((2, SPINES))
    cloth = np.array([_srgb(code) for code in _CLOTHS.split()])[book] * (1 + 0.03 * noise(12, 200, 200))[..., None]
    from_end = 0.5 - np.abs(_V - 0.5)
    bands = (np.abs(from_end - 0.05 - 0.04 * head[book]) < 0.004) | (np.abs(from_end - 0.11) < 0.002 * (book % 2))
    from_title = np.abs(_V - 0.27 - 0.1 * title[book])
    panel = (from_title < 0.085) & (book % 3 == 0) & (np.abs(across - 0.5) < 0.36)
    letters = (from_title < 0.06) & (_V * 36 % 1 < 0.45) & (np.abs(across - 0.5) < 0.24) & (noise(13, 120, 30) > -0.5)
    spines = _blend(_blend(cloth, _srgb("201a18"), 0.85 * panel), _srgb("d8b868"), 0.85 * (bands | letters))
    pages = _srgb("ddd2b8") * (1 + 0.04 * noise(14, 200, 2))[..., None]
    return _image(np.where((column == SPINES)[..., None], pages, spines))


def print_of_hills() -> Image:
    """Returns the picture for the wall: ridges under a red sun."""
    color = _blend(_srgb("e8dcc0"), _srgb("e2b184"), 1.5 * _V)
    color = _blend(color, _srgb("c4452c"), (0.13 - np.hypot(0.76 * (_U - 0.62), _V - 0.36)) * SIDE)
    for index, code in enumerate(("8fa3a0", "587a80", "2e4f5e", "1b2f3e")):
        ridge = 0.5 + 0.115 * index + 0.035 * noise(20 + index, 2.5 + index, 1)[0]
        color = _blend(color, _srgb(code), (_V - ridge) * SIDE)
    margin = np.maximum(np.abs(_U - 0.5) - 0.39, np.abs(_V - 0.5) - 0.41)
    return _image(_blend(color, _srgb("ece6d8"), margin * SIDE))


def weave() -> Image:
    """Returns the pattern of a flat-woven rug: diamonds between stripes."""
    diamonds = np.abs(4 * _U % 1 - 0.5) + np.abs(4 * _V % 1 - 0.5)
    color = _blend(_srgb("8a3a2a"), _srgb("d6c4a0"), (np.abs(diamonds - 0.36) < 0.035) | (diamonds < 0.08))
    color = _blend(color, _srgb("263a4a"), (np.abs(diamonds - 0.22) < 0.06) | (diamonds > 0.8))
    return _image(color * (1 + 0.06 * noise(30, 200, 90))[..., None])


def shade_glow() -> Image:
    """Returns the light through a lampshade, whose height runs along U. It is brightest level with the bulb."""
    through = (0.12 + 0.88 / (1 + ((_U - 0.42) / 0.36) ** 2) ** 1.5) * (0.94 + 0.03 * noise(31, 120, 200))
    return _image(through[..., None] ** (np.array([0.85, 1, 1.25], np.float32) / 2.2))  # dimmer parts are redder


def perforations() -> Image:
    """Returns a white texture with eight rows of holes in its alpha."""
    x, y = (8 * _U + 0.5 * np.floor(8 * _V)) % 1 - 0.5, 8 * _V % 1 - 0.5
    return _image(np.ones((SIDE, SIDE, 3)), np.clip(0.5 + 8 * (np.hypot(x, y) - 0.33), 0, 1))


def _srgb(code: str) -> Floats:
    return np.frombuffer(bytes.fromhex(code), np.uint8) / np.float32(255)


def _blend(under: Floats, over: Floats, cover: ArrayLike) -> Floats:
    share = np.clip(np.asarray(cover, np.float32), 0, 1)
    # Channel by channel, as numpy is slow over an innermost axis of three.
    return np.dstack([under[..., n] + (over[..., n] - under[..., n]) * share for n in range(3)])


def _image(color: Floats, alpha: Floats | None = None) -> Image:
    pixels = np.full((SIDE, SIDE, 4), 255, np.uint8)
    pixels[..., :3] = quantize(color, 8)
    if alpha is not None:
        pixels[..., 3] = quantize(alpha, 8)
    return Image(pixels)


def _roughness(roughness: Floats) -> Image:
    """Returns a metallic-roughness map, with `roughness` in green and 1 in blue."""
    return _image(np.dstack([roughness, roughness, np.ones_like(roughness)]))


def _normals(height: Floats) -> Image:
    """Converts a height field, measured in texels, to a normal map whose green points up the image."""
    x, y = np.roll(height, 1, 1) - np.roll(height, -1, 1), np.roll(height, -1, 0) - np.roll(height, 1, 0)
    length = np.sqrt(x * x + y * y + 1)
    return _image(np.dstack([0.5 + 0.5 * part / length for part in (x, y, 1)]))
