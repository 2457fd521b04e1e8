"""How the editor words and groups what a preset names in code, such as `hdr_only`."""

from __future__ import annotations

from dataclasses import dataclass

# The words that a sentence does not spell as a TOML key does.
_SPELLINGS = {
    "color": "colour",
    "colors": "colours",
    "center": "centre",
    "watercolor": "watercolour",
    **{word.lower(): word for word in "ACES AgX CDL CMYK CRT HDR IOR LOD LUT NTSC PAL RGB sRGB SSR TAA UV VHS".split()},
    **{word.lower(): word for word in "AO EXR FOV glTF GPU HDRI HSL HSV ID RGBA".split()},
    **{axis.lower(): axis for axis in "XYZ"},
}
_MINOR_WORDS = frozenset("a an and at by for from in of on or the to with".split())


def label_of(name: str) -> str:
    """Writes a key as a label, as "HDR only" for `hdr_only`."""
    first, *others = name.replace("_", " ").split() or [name]
    head = _SPELLINGS.get(first, first)
    head = head[:1].upper() + head[1:] if head.islower() else head
    return " ".join([head, *(_SPELLINGS.get(word, word) for word in others)])


def title_of(name: str) -> str:
    """Writes a type's name in Title Case, as "Depth of Field" for `depth_of_field`."""
    words = label_of(name).split()
    return " ".join(word.capitalize() if word.islower() and word not in _MINOR_WORDS else word for word in words)


@dataclass(frozen=True)
class Section:
    """A heading in the inspector, and the parameters under it. Node types make one with `section`."""

    title: str
    params: tuple[str, ...]
    is_folded: bool


def section(title: str, *params: str, folded: bool = False) -> Section:
    """Declares a heading over the named parameters. One that is `folded` starts closed, as suits rare settings."""
    return Section(title, params, folded)
