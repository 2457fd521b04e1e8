"""Finds the material node that edits a material, or drafts a new one."""

from __future__ import annotations

import re
from collections.abc import Collection

from ...graph.document.model import Document
from ...graph.document.scene_edits import edits_of_type
from ...graph.nodes.node import Node
from ...scene.naming import matching, quoted_name
from .draft import Draft
from .selected_object import Chosen
from .splicing import with_scene_edit

_TYPE, _LONGEST_ID = "material", 24


def draft_for(document: Document, chosen: Chosen, *, alone: bool = False) -> Draft:
    """The last node that is meant for just the chosen material, or else a new one at the end of the scene's edits.

    With `alone`, the node must be limited to the chosen object.
    """

    def is_meant(node: Node) -> bool:
        objects = node.value_of("objects").strip()
        is_for_object = _is_only(objects, chosen.object) if objects else not alone
        return is_for_object and _is_only(node.value_of("name"), chosen.material)

    words = f"{chosen.object} {chosen.material}" if alone else chosen.material
    stem = re.sub(r"\W+|(?<=[a-z])(?=[A-Z])", "_", words).lower()[:_LONGEST_ID].strip("_") or _TYPE
    new_id = document.free_id(f"{stem}_{_TYPE}" if stem in document.nodes and stem != _TYPE else stem)
    node_id = [new_id, *(name for name, node in edits_of_type(document, _TYPE).items() if is_meant(node))][-1]
    values = {"name": quoted_name(chosen.material), **({"objects": quoted_name(chosen.object)} if alone else {})}
    return Draft(node_id, lambda without: with_scene_edit(without, _TYPE, node_id, **values)[0])


def overridden(document: Document, materials: Collection[str]) -> set[str]:
    """Those of a scene's materials that a node changes a property of."""
    found: set[str] = set()
    for node_id, node in edits_of_type(document, _TYPE).items():
        if _overrides(node) and not document.nodes[node_id].bypass:
            found.update(matching(patterns, materials) if (patterns := node.value_of("name")).strip() else materials)
    return found


def _overrides(node: Node) -> bool:
    return not all(map(node.inherits, node.inheriting))


def _is_only(patterns: str, name: str) -> bool:
    return patterns == name or patterns.strip() == quoted_name(name)
