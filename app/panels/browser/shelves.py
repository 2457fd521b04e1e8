"""Sorts presets under the browser's headings, for a category and a query."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from ...editor.session.catalog import Listing
from ...editor.session.preset_search import search

ALL, FAVOURITES, MINE = "All", "Favourites", "My Presets"

# The order of the shipped looks. After them come the frames, and then any categories of the user.
_ORDER = "Video and TV", "Film", "Colour", "Lens", "Print and Comic", "Paint", "Stylised"


def categories_of(listings: Sequence[Listing]) -> list[str]:
    """Returns the choices of the category filter. Categories that differ only in case are one."""

    def place(listing: Listing) -> tuple[bool, bool, int, str]:
        name = listing.about.category
        is_last = listing.is_shipped and listing.kind == "frame"
        return not listing.is_shipped, is_last, _ORDER.index(name) if name in _ORDER else len(_ORDER), name.casefold()

    names = {name.casefold(): name for name in (ALL, FAVOURITES, MINE)}
    for listing in sorted(listings, key=place):
        names.setdefault(listing.about.category.casefold(), listing.about.category)
    return list(filter(None, names.values()))


def shelves_of(
    listings: Sequence[Listing], favourites: Collection[Path], category: str, query: str
) -> dict[str, list[Listing]]:
    """Returns the presets to show, by heading. Only "All" without a query has headings; others are under ""."""
    ordered = sorted(listings, key=lambda each: (each.path not in favourites, each.kind == "frame", each.name.lower()))
    chosen = [listing for listing in ordered if _is_in(category, listing, favourites)]
    if query.strip():
        shelves = {"": search(query, chosen)}
    elif category != ALL:
        shelves = {"": chosen}
    else:
        shelves = {name: [] for name in categories_of(listings)}
        for listing in chosen:
            heading = FAVOURITES if listing.path in favourites else listing.about.category if listing.is_shipped else ""
            shelves[heading or MINE].append(listing)
    return {heading: members for heading, members in shelves.items() if members}


def _is_in(category: str, listing: Listing, favourites: Collection[Path]) -> bool:
    built_in = {ALL: True, FAVOURITES: listing.path in favourites, MINE: not listing.is_shipped}
    return built_in.get(category, listing.about.category.casefold() == category.casefold())
