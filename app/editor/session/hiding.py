"""Hides and shows a scene's objects, by editing the names in its hide nodes."""

from __future__ import annotations

from collections.abc import Iterable

from ...graph.document.model import Document
from ...graph.document.scene_edits import edits_of_type
from ...scene.naming import matches_of, matching, quoted_name
from ...scene.objects import with_descendants
from ...scene.outline import Outline
from ..layout.scope import Scope
from .edits import deleted
from .splicing import with_scene_edit

_TYPE, _PARAM = "hide", "objects"


def hiding_nodes(document: Document) -> dict[str, str]:
    """The patterns of each hide node that is in effect, by its id."""
    nodes = edits_of_type(document, _TYPE).items()
    return {node_id: node.value_of(_PARAM) for node_id, node in nodes if not document.nodes[node_id].bypass}


def hidden_in(document: Document, outline: Outline) -> frozenset[str]:
    """The names of all the objects and lights that are hidden."""
    named = {name for patterns in hiding_nodes(document).values() for name in matching(patterns, outline.names)}
    return with_descendants(outline.objects, named) if named else frozenset()


def with_hidden(document: Document, outline: Outline, names: Iterable[str]) -> Document:
    """Adds names to the last hide node, or to a new one."""
    for node_id, patterns in list(hiding_nodes(document).items())[-1:]:
        listed = _listed([*matches_of(patterns, outline.names), *map(quoted_name, names)], outline)
        return document.with_values(node_id, **{_PARAM: listed})
    return with_scene_edit(document, _TYPE, **{_PARAM: _listed(map(quoted_name, names), outline)})[0]


def with_shown(document: Document, outline: Outline, name: str) -> Document:
    """Shows an object with all that is beneath and above it. Whatever else was hidden stays so."""
    objects, shown = outline.objects, set(with_descendants(outline.objects, [name]))
    row = next((each.parent for each in objects if each.name == name), None)
    while row is not None:
        shown.add(objects[row].name)
        row = objects[row].parent
    for node_id, patterns in hiding_nodes(document).items():
        matches = matches_of(patterns, outline.names)
        affected = [pattern for pattern, names in matches.items() if not shown.isdisjoint(names)]
        rest = with_descendants(objects, [each for pattern in affected for each in matches.pop(pattern)]) - shown
        beneath = {each.name for each in objects if each.parent is not None and objects[each.parent].name in rest}
        kept = [*matches, *(quoted_name(each) for each in outline.names if each in rest and each not in beneath)]
        if affected:
            document = document.with_values(node_id, **{_PARAM: _listed(kept, outline)})
            document = document if kept else _without(document, node_id)
    return document


def with_all_shown(document: Document) -> Document:
    for node_id in hiding_nodes(document):
        document = _without(document, node_id)
    return document


def _without(document: Document, node_id: str) -> Document:
    """Removes a hide node, or empties one that comes from a linked file."""
    scope = Scope(document, document.parents.get(node_id))
    return (
        document.with_values(node_id, **{_PARAM: ""}) if scope.link else scope.written(deleted(scope.view, [node_id]))
    )


def _listed(patterns: Iterable[str], outline: Outline) -> str:
    """Joins patterns. A last comma keeps a list from being taken for one object that is named like it."""
    unique = dict.fromkeys(patterns)
    text = ", ".join(unique)
    return f"{text}," if len(unique) > 1 and text in outline.names else text
