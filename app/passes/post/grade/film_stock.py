from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, ClassVar

import numpy as np

from ....graph.nodes.textures import white_noise
from ....scene.model import Floats, Vec3
from ....sdk import (
    DISPLAY_COLOR,
    SCENE_COLOR,
    Argument,
    Builder,
    Categories,
    Frame,
    Input,
    Maskable,
    Output,
    StaticTexture,
    choice,
    param,
    section,
    vector,
)
from .stocks import STOCKS, Matrix

_GREY = 0.18
_PRINTER_POINT = 0.025  # in log10 of the print's exposure
_GRAIN_BLUR = 1.2  # the standard deviation, in texels, of the Gaussian that makes the grain's tile from white noise
_GRAIN_WIDTH = 2.355 * _GRAIN_BLUR  # a grain's full width at half its height, in texels
_GRAIN_RANGE = 9.0  # the standard deviations that the tile's 8 bits span
_COARSE_GRAIN = 1.6  # how much wider the grains are that the least light develops


class FilmStock(
    Maskable,
    type="film_stock",
    category=Categories.GRADE,
    keywords=(
        "film emulation",
        "film look",
        "analogue",
        "analog",
        "negative",
        "print film",
        "bleach bypass",
        "printer lights",
        "grain",
    ),
):
    """Photographic film: exposes a three-layer negative, and prints it.

    It has a density (H&D) curve for each layer, dye crosstalk, printer lights, a print curve, and grain that follows
    the exposure. It is a tone mapper, so it turns off any tone node that is hdr_only. Mid grey stays as it is.
    """

    animated = True

    color = Input(SCENE_COLOR)
    result = Output(DISPLAY_COLOR, like=color, name="color")

    stock: str = choice(
        *STOCKS,
        doc="The kind of film. daylight is a cinema negative with cool shadows and warm highlights, portrait is soft "
        "and fine-grained, fast is grainy with teal shadows, slide is contrasty and saturated, bleach_bypass is harsh "
        "and muted, faded is an old print, and monochrome is black and white.",
    )
    source: str = choice(
        "auto",
        "scene",
        "display",
        label="Input",
        labels=("Auto", "Scene light (HDR)", "Tone mapped"),
        doc="What arrives: scene is linear HDR light, and display is a picture that has been tone mapped, whose "
        "highlights are expanded again first. auto means display for an 8 or 16-bit plate, and otherwise scene.",
    )
    exposure: float = param(
        0.0,
        range=(-5, 5),
        slider=(-3, 3),
        unit="stops",
        doc="How far the negative is over or underexposed. The print makes up for it, so mid grey stays: less gives "
        "milky shadows and more grain, and more gives deep blacks and flatter highlights.",
    )
    contrast: float = param(1.0, range=(0.25, 2), slider=(0.6, 1.5), doc="A factor on the slope of the print's curve.")
    crosstalk: float = param(
        1.0,
        range=(0, 2),
        label="Dye crosstalk",
        doc="A factor on how much each of the print's dyes also absorbs the other two colours. More gives duller, "
        "denser colours.",
    )
    printer_lights: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(-25, 25),
        slider=(-8, 8),
        unit="points",
        doc="The print's red, green and blue balance. Each point is 0.025 in log exposure, and gives more of its "
        "colour. About 7 points of all three are a stop.",
    )
    grain: float = param(
        1.0,
        range=(0, 8),
        slider=(0, 3),
        doc="A factor on the stock's grain. At 0 there is none, and a LUT can hold the node.",
    )
    grain_size: float = param(
        1.0, range=(0.25, 8), slider=(0.5, 4), doc="A factor on the width of the grains. 1 suggests 35 mm, and 2 16 mm."
    )

    sections = (
        section("Print", "printer_lights", "crosstalk"),
        section("Grain", "grain", "grain_size"),
        section("Advanced", "source", folded=True),
    )

    derived: ClassVar[dict[str, str]] = {
        **dict.fromkeys(("sensitivity", "printing", "dyes"), "mat4x4f"),
        **dict.fromkeys(("toe", "shoulder", "print_offset", "print_black"), "vec3f"),
        **dict.fromkeys(("grain_texels", "grain_strengths", "grain_mix"), "vec2f"),
        "expands": "u32",
    }

    def inactive(self) -> dict[str, str]:
        unused = {"grain_size": "It applies only while Grain is above 0."} if self.stays_at(grain=0) else {}
        if np.array_equal(STOCKS[self.stock].dyes, np.eye(3)):
            unused["crosstalk"] = "This stock has no dyes that mix."
        return unused

    def is_color_only(self) -> bool:
        return self.grain == 0

    def is_animated(self) -> bool:
        return self.grain > 0

    def replaces_tone_mapping(self) -> bool:
        return self.source != "display"

    def stage_of(self, port: Input) -> str | None:
        return None if self.source == "display" else super().stage_of(port)

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        if passes.specialise_on(lambda node, _: node.replaces_tone_mapping()):
            passes.take_over_tone_mapping()
        return [_grain_tile()]

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return {
            **super().uniforms(frame),
            **_curves(self.stock, self.exposure, self.contrast, self.crosstalk, self.printer_lights),
            **self._grain_at(frame.size[1]),
            "expands": self.source == "display" or (self.source == "auto" and not frame.hdr_source),
        }

    def _grain_at(self, rows: int) -> dict[str, Any]:
        """Returns the uniforms of the fine and the coarse grain, in a picture of this height."""
        stock = STOCKS[self.stock]
        width = stock.grain_width * self.grain_size * rows / 1080
        texels = _GRAIN_WIDTH / width, _GRAIN_WIDTH / (_COARSE_GRAIN * width)  # of the tile, to a pixel
        # A pixel averages the grains in it. Its box has a variance of 1/12, which adds to that of their Gaussian.
        kept = [_GRAIN_BLUR / (_GRAIN_BLUR**2 + step**2 / 12) ** 0.5 for step in texels]
        # The shader works in log2 of the negative's exposure, before the curve's slope.
        strength = self.grain * stock.granularity / (math.log10(2) * stock.gamma[1]) * _GRAIN_RANGE
        return {
            "grain_texels": texels,
            "grain_strengths": [strength * share for share in kept],
            "grain_mix": (math.sqrt(1 - stock.grain_chroma), math.sqrt(stock.grain_chroma)),
        }


@lru_cache(maxsize=64)
def _curves(name: str, exposure: float, contrast: float, crosstalk: float, lights: Vec3) -> dict[str, Any]:
    """Folds a stock and the node's settings into the constants of film_stock.wgsl, and times the print to mid grey."""
    stock = STOCKS[name]
    toe, shoulder = (_GREY * 2.0 ** np.array(stops) for stops in (stock.toe, stock.shoulder))
    exposed = _GREY * 2**exposure
    dyes = np.eye(3) + crosstalk * (np.array(stock.dyes) - np.eye(3))
    black = np.array(stock.print_black)
    # The print's density is `black` times a logistic function, and `share` is that function's value at mid grey.
    share = -math.log10(_GREY) / black
    steepness = contrast * stock.print_gamma / (black * share * (1 - share))  # per unit of log10 exposure
    printing = steepness[:, None] * np.array(stock.interlayer) * stock.gamma * math.log10(2)
    at_grey = printing @ np.log2((exposed + toe) / (exposed + shoulder))
    offset = np.log((1 - share) / share) - at_grey + steepness * _PRINTER_POINT * np.array(lights)
    return {
        "sensitivity": _padded(2**exposure * np.array(stock.sensitivity)),
        "printing": _padded(printing / math.log(2)),
        "dyes": _padded(dyes / math.log10(2)),
        "toe": toe,
        "shoulder": shoulder,
        "print_offset": offset / math.log(2),
        "print_black": black,
    }


def _padded(matrix: Matrix | Floats) -> Floats:
    return np.pad(matrix, (0, 1))


@cache
def _grain_tile() -> StaticTexture:
    """A tile of four independent Gaussian random fields, whose first row and column are repeated at the far side."""
    noise = white_noise().levels[0][0, :-1, :-1].astype(np.float32)
    weights = {step: math.exp(-0.5 * (step / _GRAIN_BLUR) ** 2) for step in range(-4, 5)}
    for axis in (0, 1):
        noise = np.sum([weight * np.roll(noise, step, axis) for step, weight in weights.items()], axis=0)
    tile = np.clip(np.round(127.5 + 255 * (noise - noise.mean((0, 1))) / (_GRAIN_RANGE * noise.std())), 0, 255)
    tile = np.pad(tile.astype(np.uint8), ((0, 1), (0, 1), (0, 0)), mode="wrap")
    return StaticTexture("film grain", "rgba8unorm", (tile[None],))
