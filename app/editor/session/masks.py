"""Wires masks to the nodes that they limit. Each function takes and gives the view of one level of a document."""

from __future__ import annotations

from typing import Any

from ...graph.document.model import Document
from ...graph.nodes.node import Node, node_types
from ...graph.nodes.ports import COLOR, MATTE, Socket
from ..layout.placement import PITCH, positions_of, shapes_of
from .splicing import fed, following, inserted, place_for, with_inputs_found


def matte_of(node_type: type[Node] | None) -> str | None:
    """The name of a node type's output that is a mask, if it has one."""
    return next((name for name, port in node_type.outputs.items() if port.kind is MATTE), None) if node_type else None


def mask_choices() -> list[tuple[str, type[Node], dict[str, Any]]]:
    """Lists a label, a type and values for each mask that can be added.

    A type with a structural choice, such as of a shape, comes first, and once for each word.
    """
    by_word: list[tuple[str, type[Node], dict[str, Any]]] = []
    plain: list[tuple[str, type[Node], dict[str, Any]]] = []
    for node_type in filter(matte_of, node_types()):
        choices = ((key, spec) for key, spec in node_type.params.items() if spec.kind == "choice" and spec.structural)
        if first := next(choices, None):
            by_word += ((first[1].choice_label(word), node_type, {first[0]: word}) for word in first[1].choices)
        else:
            plain.append((node_type.type_title(), node_type, {}))
    return by_word + plain


def mask_arriving(view: Document, node_id: str) -> Socket | None:
    """The source of the wire into a node's mask input."""
    return view.nodes[node_id].inputs.get(_mask_input(view, node_id).port)


def masks_of(view: Document, node_id: str) -> list[str]:
    """The ids of the mask nodes that limit a node, nearest first. It looks past other nodes on the way, as a blur.

    If a picture serves as the mask, it is that picture's node.
    """
    path, source = [node_id], mask_arriving(view, node_id)
    while source and source.node not in path and source.node in view.nodes:
        path.append(source.node)
        entry = view.nodes[source.node]
        onward = picture_input(entry.node) if entry.node and not matte_of(entry.node_type) else None
        source = entry.inputs.get(onward) if onward else mask_arriving(view, source.node)
    return [name for name in path[1:] if matte_of(view.nodes[name].node_type)] or path[1:2]


def limited_by(view: Document, mask_id: str) -> list[str]:
    """The ids of the nodes that a mask limits. It looks past other nodes on the way, as `masks_of` does."""
    sources, limited = [_matte_output(view, mask_id)], dict[str, None]()
    for source in sources:
        for sink in view.readers_of(source):
            node, onward = view.nodes[sink.node].node, Socket(sink.node, "color")
            if node and sink.port == picture_input(node) and view.readers_of(onward):
                sources += [onward] * (onward not in sources)
            else:
                limited[sink.node] = None
    return list(limited)


def with_mask(view: Document, node_id: str, mask_id: str) -> Document:
    """Limits a node to a new mask, which gets the node's own picture and is put beneath it.

    A mask that the node already has is wired into the new one, so that the two intersect.
    """
    sink, positions = _mask_input(view, node_id), positions_of(view)
    if earlier := mask_arriving(view, node_id):
        view = view.with_wire(earlier, _mask_input(view, mask_id))
    view = _seeing(view, mask_id, _picture_of(view, node_id))
    view = view.with_wire(_matte_output(view, mask_id), sink)
    shapes, (x, y) = shapes_of(view), positions[node_id]
    for other, (left, top) in sorted(positions.items(), key=lambda item: item[1][1]):
        is_in_the_way = abs(left - x + PITCH) < PITCH and top < y + shapes[mask_id].room
        if other != mask_id and (is_in_the_way or other == node_id):
            y = max(y, top + shapes[other].room + 16)
    return view.with_positions({**positions, mask_id: (x - PITCH, y)})


def through_mask(view: Document, node_id: str, mask_id: str) -> Document | None:
    """Splices a new node into the picture's chain, limited to a mask. Returns None if it fits nowhere.

    It follows the last node that the mask limits, or else the node whose picture the mask sees, or else all nodes.
    """
    seen = _picture_of(view, mask_id)
    before = [*([seen.node] if seen else []), *limited_by(view, mask_id)]
    before = [name for name in before if not matte_of(view.nodes[name].node_type)]
    placed = view.with_positions({node_id: positions_of(view)[mask_id]})
    if before and (spliced := following(placed, node_id, before[-1])):
        # The mask must go on seeing the picture as it was, or it would feed itself.
        for name in (mask_id, *masks_of(view, mask_id)):
            spliced = spliced.with_entry(name, view.nodes[name])
    else:
        node = view.nodes[node_id].node
        last = place_for(view, node) if node else None
        spliced = inserted(placed, node_id, last) if last else None
    return spliced and spliced.with_wire(_matte_output(view, mask_id), _mask_input(view, node_id))


def wired_beside(view: Document, node_id: str, selected: str | None) -> Document | None:
    """Wires a new node if it is a mask, or takes one and a mask is selected. Otherwise returns None."""
    node, other = view.nodes[node_id].node, view.nodes[selected].node if selected else None
    if node is None:
        return None
    if matte_of(type(node)) and selected and other and other.masked_by:
        is_mask = matte_of(type(other)) is not None
        return with_mask(view, selected, node_id) if not is_mask or limited_by(view, selected) else None
    if matte_of(type(node)):
        last = place_for(view, node)
        outputs = [name for name, port in other.outputs.items() if port.kind.fits(COLOR)] if other else []
        own = Socket(selected, outputs[0]) if selected and outputs else None
        return _seeing(view, node_id, own or (last and view.nodes[last.node].inputs[last.port]))
    if node.masked_by and selected and other and matte_of(type(other)):
        return through_mask(view, node_id, selected)
    return None


def picture_input(node: Node) -> str | None:
    """The name of the input by which a node gets its picture, if it has one."""
    return next((name for name, port in node.inputs.items() if port.kind.fits(COLOR) and port.kind is not MATTE), None)


def _picture_of(view: Document, node_id: str) -> Socket | None:
    """The source of the picture that a node works on. A mask that needs none has that of the node which it limits."""
    seen = [node_id]
    for name in seen:
        entry = view.nodes[name]
        if entry.node and (source := entry.inputs.get(picture_input(entry.node) or "")):
            return source
        seen += [reader for reader in limited_by(view, name) if reader not in seen]
    return None


def _seeing(view: Document, mask_id: str, source: Socket | None) -> Document:
    """Wires the inputs of a new mask from `source`, and from the nodes before that."""
    mask = view.nodes[mask_id].node
    if mask is None or source is None:
        return view
    port = picture_input(mask)
    return fed(view, source, Socket(mask_id, port)) if port else with_inputs_found(view, source.node, mask_id)


def _mask_input(view: Document, node_id: str) -> Socket:
    node = view.nodes[node_id].node
    return Socket(node_id, node.masked_by.name if node and node.masked_by else "")


def _matte_output(view: Document, node_id: str) -> Socket:
    return Socket(node_id, matte_of(view.nodes[node_id].node_type) or "")
