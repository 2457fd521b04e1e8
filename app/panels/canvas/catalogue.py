"""The entries of the Add Node search: node types and presets, in the words that people use for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from ...editor.session.catalog import Listing
from ...graph.nodes.labels import label_of
from ...graph.nodes.node import Node
from ...graph.nodes.traits import CATEGORY_ORDER, Categories, Category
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


def _heading_of(category: Category) -> str:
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
            _heading_of(kind.traits.category),
            kind.description(),
            " ".join(word for name, spec in kind.params.items() for word in (name, *spec.choices)),
            partial(highlight, kind),
            name=kind.type_name,
            synonyms=kind.traits.keywords,
            heading=_heading_of(kind.traits.category)
            if not (has_plate and kind.traits.needs_scene)
            else "For a 3D Scene",
            is_unlikely=has_plate and kind.traits.needs_scene,
        )
        for kind in sorted(node_types, key=place)
    ]


def options_for_presets(listings: Iterable[Listing], choose: Callable[[Path], object]) -> list[Option]:
    """An entry for each of the user's presets, and for each shipped one that can go on a wire as a group."""
    return [
        Option(
            listing.name,
            partial(choose, listing.path),
            "Preset" if listing.is_shipped else "My Preset",
            f"{listing.summary} The preset is added as a linked group.".strip(),
            listing.path.name,
            name=listing.path.stem,
            synonyms=listing.about.keywords,
            heading="Presets" if listing.is_shipped else "My Presets",
            is_secondary=True,
        )
        for listing in listings
        if not (listing.is_shipped and listing.kind == "frame")
    ]
