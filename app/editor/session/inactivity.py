"""Finds the parameters that have no effect at present, and says why."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...graph.document.model import Document
from ...graph.nodes.node import Node
from ...graph.nodes.params import Param
from ...graph.nodes.ports import Socket
from ...graph.nodes.traits import Role

_ALREADY_MAPPED = "This picture is tone mapped already, as an 8-bit photograph is, so the node leaves it alone."
_MAPPED_ELSEWHERE = "Another node does the tone mapping, so this one leaves the picture alone."
_MOST_NAMED = 3


@dataclass(frozen=True)
class Source:
    """What the renderer has found out about the picture that enters the finish."""

    is_hdr: bool = True
    has_own_tone_mapping: bool = False  # a node tone maps in place of those that need an HDR source


def why_node_is_inactive(document: Document, node_id: str, viewed: Socket | None = None) -> str:
    """Returns a sentence on why nothing that is set on a node shows in the output or the `viewed` port, or else nothing."""
    if document.nodes[node_id].bypass:
        return "The node is bypassed."
    if bypassed := next((name for name in document.around(node_id) if document.nodes[name].bypass), None):
        return f"The group {bypassed} is bypassed."
    reached = document.upstream([*document.ids_of(Role.OUTPUT), *([viewed.node] if viewed else [])])
    if node_id != document.controls_id and reached.isdisjoint(document.with_members([node_id])):
        return "No wire leads from this node to the output."
    return ""


def inactive_params(document: Document, node_id: str, time: float, source: Source) -> dict[str, str]:
    """Returns a sentence for each parameter of a node whose value makes no difference. A control needs only one use."""
    entry = document.nodes[node_id]
    if entry.node is None:
        return {}
    if entry.group:
        driven = {target.node for control in entry.group.controls.values() for target in control.drives}
        inner = {name: inactive_params(document, name, time, source) for name in driven & document.nodes.keys()}
        reasons = {
            name: [inner.get(target.node, {}).get(target.port, "") for target in control.drives]
            for name, control in entry.group.controls.items()
        }
        return {name: whys[0] for name, whys in reasons.items() if whys and all(whys)}
    node = entry.node.at(time)
    return {name: why for name, why in node.inactive().items() if name in node.params} | _while_idle(node, source)


def _while_idle(node: Node, source: Source) -> dict[str, str]:
    """For a node that changes nothing: the parameters that cannot end that, found by trying other values of each."""

    def is_left_out(each: Node) -> bool:
        return each.needs_hdr_source() and (source.has_own_tone_mapping or not source.is_hdr)

    def is_idle(each: Node) -> bool:
        return each.is_identity() or is_left_out(each)

    if node.inheriting or not is_idle(node):
        return {}
    tried = {name: values for name, spec in node.params.items() if (values := list(_other_values(spec)))}
    waking = [name for name, values in tried.items() if not all(is_idle(node.replace(**{name: v})) for v in values)]
    labels = [node.params[name].labelled(name) for name in waking]
    if is_left_out(node):
        why = _MAPPED_ELSEWHERE if source.is_hdr else _ALREADY_MAPPED
    elif not waking:  # it takes a curve, a file or several changes at once
        return {}
    elif len(waking) == 1 and node.params[waking[0]].kind in ("float", "int"):
        why = f"No effect while {labels[0]} is {node.value_of(waking[0]):g}."
    else:
        why = f"No effect until {' or '.join(labels) if len(labels) <= _MOST_NAMED else 'another value'} is changed."
    return dict.fromkeys(tried.keys() - set(waking), why)


def _other_values(spec: Param) -> Iterator[Any]:
    """Yields values from all over a parameter's range, or none for a kind that has no such thing, such as text."""
    if spec.kind in ("bool", "choice"):
        yield from spec.choices or (False, True)
    elif spec.range and spec.kind in ("float", "int", "color", "vec2", "vector"):
        for number in (*spec.range, *(spec.slider or ())):
            yield spec.parse((number,) * len(spec.default) if isinstance(spec.default, tuple) else number)
        yield spec.default
