"""The keys of a finish table, and the node parameter that each one sets."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ....media.cube import MAX_3D_SIZE
from ...nodes.params import quoted

KeyPath = tuple[str, ...]  # a key, or a key and one of its fields, such as ("bloom", "radius")

# The order in which a table's nodes run. An inline LUT moves to just before `tone`, and a style's node that is not
# listed here follows the one that it follows in the style.
ORDER = """
weave distortion curvature aberration tilt_shift blur
exposure flicker neon bloom halation
black warmth saturation contrast
tone
bw noir sepia duotone gradient_map kuwahara watercolor cel cavity rim comic modern_comic outline posterize
pixelate one_bit halftone paper_grain dust scratches scanlines aperture_grille
lut vignette grain vhs tape dither
""".split()

NOT_NODES = ("style", "edition", "seed", "frame", "encode")  # the keys that set no node's parameter directly
# Fields of `bloom` that describe another engine's blur. They are kept in the file, but have no effect.
APPROXIMATED_BLOOM = ("kind", "soft", "knee_width", "sigma", "down", "clamp", "unit", "linear_taps", "radii", "gains")


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Meaning:
    """A node parameter that a key can set.

    A key with several meanings uses those for which its value is an instance of `when`.
    """

    node: str
    param: str
    when: type | tuple[type, ...] = object
    read: Callable[[Any], Any] = _same  # converts the table's value to the node's; raises ValueError
    write: Callable[[Any], Any] = _same  # converts the node's value back to the table's
    adds: bool = True  # whether the key adds the node; if False, it only affects a node already in the chain
    implies: tuple[tuple[str, Any], ...] = ()  # the values of other parameters that the key also sets


def _stops(multiplier: Any) -> float:
    if isinstance(multiplier, bool) or not isinstance(multiplier, int | float) or not 2**-16 <= multiplier <= 2**16:
        raise ValueError(f"expected a multiplier from {2**-16:.1g} to {2**16}, found {quoted(multiplier)}.")
    return math.log2(multiplier)


def _number(value: Any) -> Any:
    return float(value) if isinstance(value, bool) else value


def _cube_text(lut: dict[str, Any]) -> str:
    """Converts an inline LUT, `{ size, values }`, to the text of a .cube file. Raises ValueError."""
    size, values = lut.get("size"), lut.get("values")
    if lut.keys() != {"size", "values"} or type(size) is not int or not 2 <= size <= MAX_3D_SIZE:
        raise ValueError(f"expected a path, or {{ size, values }} with a size from 2 to {MAX_3D_SIZE}.")
    if not isinstance(values, list) or not all(type(value) in (int, float) and abs(value) < 1e30 for value in values):
        raise ValueError("values is a flat list of finite numbers.")
    if len(values) != 3 * size**3:
        raise ValueError(f"a size of {size} calls for {3 * size**3:,} values, and there are {len(values):,}.")
    rows = (f"{red} {green} {blue}" for red, green, blue in zip(values[::3], values[1::3], values[2::3], strict=True))
    return "\n".join([f"LUT_3D_SIZE {size}", *rows, ""])


def _group(node: str, names: str, prefix: KeyPath = (), stem: str = "") -> dict[KeyPath, list[Meaning]]:
    """Returns the meanings of several keys for one node. `names` lists them, each as `key` or as `key:param`.

    `prefix` is the path of the table that holds the keys, and `stem` goes in front of each key's name.
    """
    pairs = (name.partition(":") for name in names.split())
    return {(*prefix, stem + key): [Meaning(node, param or key)] for key, _, param in pairs}


def _with_fields(key: str, main: str, names: str) -> dict[KeyPath, list[Meaning]]:
    """Returns the meanings of a key that takes either one value, for the parameter `main`, or a table of fields."""
    return {(key,): [Meaning(key, main)], **_group(key, names, (key,))}


_AMOUNTS = "sepia flicker weave dust aberration distortion curvature saturation".split()
_STRENGTHS = "halation scanlines paper_grain cavity rim".split()
_WITH_METHODS = "cel comic modern_comic neon kuwahara watercolor posterize pixelate".split()

MEANINGS: dict[KeyPath, list[Meaning]] = {
    **{(node,): [Meaning(node, "amount")] for node in _AMOUNTS},
    **{(node,): [Meaning(node, "strength")] for node in _STRENGTHS},
    ("exposure",): [Meaning("exposure", "stops", read=_stops, write=lambda stops: float(f"{2**stops:.7g}"))],
    ("black",): [Meaning("black", "level")],
    ("contrast",): [Meaning("noir", "contrast", adds=False), Meaning("contrast", "amount")],
    ("weights",): [Meaning("bw", "weights", adds=False), Meaning("saturation", "weights")],
    **_with_fields("warmth", "amount", "amount kind low high shadow highlight"),
    **_with_fields("tone", "curve", "kind:curve start clamp gain"),
    **_group("tone", "gain"),
    **_with_fields("bloom", "strength", "strength threshold knee radius"),
    **_group("bloom", "threshold"),
    **_with_fields("vignette", "strength", "strength kind power scale inner:radius outer"),
    ("vignette", "aspect"): [Meaning("vignette", "aspect", read=_number)],
    **_with_fields("grain", "strength", "strength clamp"),
    ("grain", "response"): [Meaning("grain", "response", read=_number)],
    ("dither",): [Meaning("dither", "amplitude", read=_number)],
    ("dither_kind",): [Meaning("one_bit", "pattern", adds=False)],
    ("lut",): [
        Meaning("lut", "cube", when=dict, read=_cube_text, implies=(("space", "linear"), ("extend", True))),
        Meaning("lut", "path", when=str),
    ],
    ("tape",): [
        Meaning("tape", "strength", when=(int, float), implies=(("direction", "forward"),)),
        Meaning("tape", "direction", when=str, implies=(("strength", 1.0),)),
    ],
    **_group("tape", "strength direction split echo wash smear grain bands", ("tape",)),
    **_group("posterize", "posterize:levels levels"),
    ("mask",): [Meaning("aperture_grille", "strength")],
    **_with_fields("scratches", "strength", "strength count"),
    **_group("outline", "thickness color:ink alpha method", stem="outline_"),
    **_group("outline", "crease_angle"),
    **_group("outline", "thickness color:ink alpha crease_angle method", ("outline",)),
    ("outline", "local_color"): [Meaning("outline", "local_color", read=_number)],
    **_group("cel", "bands shadow threshold softness spec spec_roughness spec_threshold", stem="cel_"),
    **{(f"{node}_method",): [Meaning(node, "method")] for node in _WITH_METHODS},
    **_group("kuwahara", "strokes"),
    **_group("cavity", "distance ridges", stem="cavity_"),
    **_group("rim", "width color:tint", stem="rim_"),
    **_group("noir", "crush keep keep_range"),
    **_group("halftone", "dot angle"),
    ("ink",): [Meaning("comic", "ink", when=(int, float)), Meaning("halftone", "ink", when=(str, list))],
    **_group("modern_comic", "black_threshold highlight_threshold tone_steps saturation_lift line_weight"),
    **_group("modern_comic", "interior_line_strength"),
    **_group("watercolor", "darkening"),
    ("scale",): [Meaning("watercolor", "scale", adds=False), Meaning("paper_grain", "scale")],
    **_group("pixelate", "pixel:size"),
    ("palette",): [
        Meaning("pixelate", "palette", when=list),
        Meaning("pixelate", "levels", when=(int, float), implies=(("palette", []),)),
    ],
    **_group("duotone", "shadow highlight"),
    **_group("tilt_shift", "focus tilt_range:band"),
    ("radius",): [
        *(Meaning(node, "radius", adds=False) for node in ("kuwahara", "watercolor", "tilt_shift")),
        Meaning("blur", "radius"),
    ],
}

# Keys that put a node in the chain or take it out, when their value is true or false.
SWITCHES: dict[KeyPath, str] = {("outline",): "outline", ("outline", "enabled"): "outline", ("dither",): "dither"}

TOP_KEYS = {path[0] for path in (*MEANINGS, *SWITCHES)} | set(NOT_NODES)
GROUPS = {path[0] for path in MEANINGS if len(path) > 1}  # the keys that may hold a table of fields
