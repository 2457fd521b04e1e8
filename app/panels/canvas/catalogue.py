"""The entries of the Add Node search: node types and presets, in the words that people use for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from ...graph.faults import PresetError
from ...graph.formats.preset_file import about_in, parse_table, read_text
from ...graph.nodes.labels import label_of
from ...graph.nodes.node import Node
from ...graph.nodes.traits import CATEGORY_ORDER, Categories, Category
from ...paths import PRESETS, WHOLE_FRAMES, version_of
from ..chooser import Option

# In the order in which they are listed. A plug-in's own categories follow, under their names.
_HEADINGS = {
    Categories.GRADE: "Colour",
    Categories.LENS: "Lens and Film",
    Categories.SCREEN: "Screen and Print",
    Categories.STYLIZE: "Stylise",
    Categories.COMPOSE: "Compositing",
    Categories.SCENE: "3D Scene",
    Categories.LIGHTING: "3D Lighting",
    Categories.EFFECTS: "3D Effects",
    Categories.RASTER: "3D Geometry",
    Categories.RESOLVE: "3D Anti-aliasing",
    Categories.IO: "Input and Output",
    Categories.WIRING: "Layout",
}


_LARGEST_READ = 32_000  # bytes of a preset


def heading_of(category: Category) -> str:
    return _HEADINGS.get(category) or label_of(category.name)


def options_for_types(
    node_types: Iterable[type[Node]],
    choose: Callable[[type[Node]], object],
    highlight: Callable[[type[Node]], object],
    *,
    has_plate: bool,
) -> list[Option]:
    """An entry for each node type, by category and title. On a plate, those that need a 3D scene come last."""
    order = list(dict.fromkeys([*_HEADINGS, *CATEGORY_ORDER]))

    def place(kind: type[Node]) -> tuple[int, str, str]:
        category = kind.traits.category
        return order.index(category) if category in order else len(order), category.name, kind.type_title().casefold()

    return [
        Option(
            kind.type_title(),
            partial(choose, kind),
            heading_of(kind.traits.category),
            kind.description(),
            " ".join(word for name, spec in kind.params.items() for word in (name, *spec.choices)),
            partial(highlight, kind),
            name=kind.type_name,
            synonyms=kind.traits.keywords,
            heading=heading_of(kind.traits.category)
            if not (has_plate and kind.traits.needs_scene)
            else "For a 3D Scene",
            is_unlikely=has_plate and kind.traits.needs_scene,
        )
        for kind in sorted(node_types, key=place)
    ]


def options_for_presets(presets: Mapping[str, Path], choose: Callable[[Path], object]) -> list[Option]:
    """An entry for each preset that can be a group. `presets` are their paths, by the name that the browser shows."""
    options = []
    for name, path in presets.items():
        is_shipped = path.parent == PRESETS
        if not (is_shipped and path.stem in WHOLE_FRAMES):
            title, summary, keywords = _described(path, version_of(str(path)))
            options.append(
                Option(
                    title if is_shipped else name,
                    partial(choose, path),
                    "Preset" if is_shipped else "My Preset",
                    f"{summary} The preset is added as a linked group.".strip(),
                    name=path.stem if is_shipped else title,
                    synonyms=keywords,
                    heading="Presets" if is_shipped else "My Presets",
                    is_secondary=True,
                )
            )
    return options


@lru_cache(maxsize=512)
def _described(path: Path, version: tuple[int, int] | None) -> tuple[str, str, tuple[str, ...]]:
    """A preset's name, first comment and keywords. Only its TOML is parsed, and not that if the file is large."""
    with suppress(PresetError):
        if version and version[1] < _LARGEST_READ:
            text = read_text(path)
            table = parse_table(text, "")
            summary = text.partition("\n")[0].lstrip("# ").strip()[:200] if text.startswith("#") else ""
            return str(table.get("name") or path.stem), summary, about_in(table, []).keywords
    return path.stem, "", ()
