from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from ....graph.nodes.params import hue_angle
from ....media.hsv import hue_saturation_luma
from ....scene.model import Floats
from ....sdk import COLOR, Builder, Categories, Frame, Input, param, section
from .mask import Mask

_PICK, _ADD, _REMOVE = "Pick", "Add", "Remove"
# How far a pick reaches beyond the colours under it. One spot of an object shows its hue, but not its range of shades.
_HUE_MARGIN, _MARGINS = 8, {"saturation": 0.2, "luma": 0.25}
_GREY = 0.08  # the saturation below which hue is mostly noise


class Qualifier(
    Mask,
    type="qualifier",
    category=Categories.COMPOSE,
    title="HSL Qualifier",
    keywords=("colour key", "chroma key", "keyer", "secondary", "colour range", "green screen", "mask", "matte"),
):
    """An HSL qualifier, or colour key: a mask that selects a range of hue, saturation and luma."""

    color_only = True
    derived: ClassVar[dict[str, str]] = {"steepness": "vec4f"}
    eyedroppers: ClassVar[Mapping[str, str]] = {
        _PICK: "Click the colour to select, or drag across its shades.",
        _ADD: "Click or drag across further colours to select.",
        _REMOVE: "Click a colour to leave out.",
    }

    color = Input(COLOR, "The picture whose colours are selected.")

    hue: float = hue_angle(doc="The middle of the selected hues: 0 is red, 120 green and 240 blue.")
    hue_width: float = param(
        24.0, range=(0, 360), unit="°", doc="The range of hues that is fully selected. 360 selects all, and greys too."
    )
    hue_soft: float = param(
        10.0,
        range=(0, 180),
        slider=(0, 60),
        unit="°",
        label="Hue softness",
        doc="The range of hues over which the mask fades on each side.",
    )
    sat_low: float = param(0.3, range=(0, 1), label="Sat low", doc="The lowest saturation that is fully selected.")
    sat_high: float = param(1.0, range=(0, 1), label="Sat high", doc="The highest saturation that is fully selected.")
    sat_soft: float = param(
        0.15, range=(0, 1), label="Sat softness", doc="The range of saturation over which the mask fades on each side."
    )
    luma_low: float = param(0.0, range=(0, 1), doc="The lowest luma that is fully selected.")
    luma_high: float = param(1.0, range=(0, 1), doc="The highest luma that is fully selected. 1 includes all above.")
    luma_soft: float = param(
        0.15, range=(0, 1), label="Luma softness", doc="The range of luma over which the mask fades on each side."
    )
    clean_black: float = param(0.0, range=(0, 0.49), doc="How much of a faint selection is dropped, to clear specks.")
    clean_white: float = param(
        0.0, range=(0, 0.49), doc="How much of a nearly full selection is filled, to close holes."
    )

    sections = (
        section("Hue", "hue", "hue_width", "hue_soft"),
        section("Saturation", "sat_low", "sat_high", "sat_soft"),
        section("Luma", "luma_low", "luma_high", "luma_soft"),
        section("Clean-up", "clean_black", "clean_white", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        unused: dict[str, str] = {}
        if self.stays_at(hue_width=360):
            unused |= dict.fromkeys(("hue", "hue_soft"), "Every hue is selected, as Hue width is 360°.")
        if self.stays_at(sat_low=0, sat_high=1):
            unused["sat_soft"] = "Every saturation is selected."
        if self.stays_at(luma_low=0, luma_high=1):
            unused["luma_soft"] = "Every luma is selected."
        return unused

    def build(self, passes: Builder) -> None:
        passes.per_pixel(self.shader_name(), self.color, self.mask, srgb=True)

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        softness = self.hue_soft, self.sat_soft, self.luma_soft, 1 - self.clean_black - self.clean_white
        return super().uniforms(frame) | {"steepness": [1 / max(each, 1e-6) for each in softness]}

    def picked(self, eyedropper: str, colors: Floats) -> dict[str, float]:
        if eyedropper == _REMOVE:
            return self._without(*hue_saturation_luma(np.median(colors, axis=0)).tolist())
        hues, saturations, lumas = hue_saturation_luma(colors).T
        hues, adds = 360 * hues[saturations >= _GREY], eyedropper == _ADD
        hues = np.concatenate([hues - _HUE_MARGIN, hues, hues + _HUE_MARGIN])
        if adds:
            hues = np.append(hues, self.hue + np.linspace(-0.5, 0.5, 361) * self.hue_width)
        is_grey = np.median(saturations) < _GREY
        hue, width = (self.hue, 360) if is_grey or (adds and self.hue_width == 360) else _shortest_arc(hues)
        values = {"hue": round(hue, 1), "hue_width": round(width, 1)}
        for name, found, margin in (("sat", saturations, _MARGINS["saturation"]), ("luma", lumas, _MARGINS["luma"])):
            margin /= 4 if adds or is_grey else 1
            least = found.min() * 0.75 if name == "sat" and not is_grey else 0
            low, high = max(found.min() - margin, least), min(found.max() + margin, 1)
            if adds:
                low, high = min(low, self.value_of(f"{name}_low")), max(high, self.value_of(f"{name}_high"))
            values |= {f"{name}_low": round(float(low), 3), f"{name}_high": round(float(high), 3)}
        if width < 360:  # the fade ends at grey, whose hue is only noise
            values["sat_soft"] = min(self.sat_soft if adds else self.params["sat_soft"].default, values["sat_low"])
        return values

    def _without(self, hue: float, saturation: float, luma: float) -> dict[str, float]:
        """Leaves a colour out, by moving whichever edge of the selection loses the least of its range."""
        turn = (360 * hue - self.hue + 180) % 360 - 180
        ranges = {
            "hue": (turn, -self.hue_width / 2, self.hue_width / 2, self.hue_soft),
            "sat": (saturation, self.sat_low, self.sat_high, self.sat_soft),
            "luma": (luma, self.luma_low, self.luma_high, self.luma_soft),
        }
        kept = []
        for name, (at, low, high, soft) in ranges.items():
            if not low - soft < at < high + soft:
                raise ValueError("That colour is not selected.")
            for start, end in ((at + soft / 2, high), (low, at - soft / 2)):
                start, end = max(start, low), min(end, high)
                kept.append(
                    ((end - start) / max(high - low, 1e-6), name, start, end, min(soft, max(start - at, at - end)))
                )
        share, name, start, end, soft = max(kept)
        if share <= 0:
            raise ValueError("That colour is in the middle of the selection. Make the ranges less soft, or pick again.")
        if name == "hue":
            values = {"hue": (self.hue + (start + end) / 2) % 360, "hue_width": end - start}
        else:
            values = {f"{name}_low": start, f"{name}_high": end}
        return {key: round(value, 3) for key, value in (values | {f"{name}_soft": soft}).items()}


def _shortest_arc(degrees: Floats) -> tuple[float, float]:
    """Returns the middle and the length of the shortest arc that holds all these angles."""
    angles = np.sort(degrees % 360)
    gaps = np.diff(angles, append=angles[0] + 360)
    length = 360 - gaps.max()
    return float((angles[gaps.argmax()] - length / 2) % 360), float(length)
