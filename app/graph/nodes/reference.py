"""Describes node types in words: as Markdown for the manual, and as text for a terminal."""

from __future__ import annotations

import json
from collections.abc import Mapping
from itertools import groupby
from textwrap import wrap

import numpy as np

from ...media.color import linear_to_srgb, quantize
from .node import Node, node_types
from .params import Param
from .ports import Input, Port

_COLUMNS = 100


def node_reference() -> str:
    """Returns the Markdown reference of every node type, which is the text of docs/nodes.md."""
    lines = ["# Nodes", "", "Written by `frameloom nodes --markdown > docs/nodes.md`."]
    for family, members in groupby(node_types(), lambda node_type: node_type.traits.category.name):
        lines += ["", f"## {family}"]
        for node_type in members:
            lines += markdown_of(node_type)
    return "\n".join(lines) + "\n"


def markdown_of(node_type: type[Node]) -> list[str]:
    """Returns the lines of a node type's section of the reference."""
    lines = ["", f"### `{node_type.type_name}`", "", f"**{node_type.type_title()}.** {_description_of(node_type)}", ""]
    lines += [_keywords_of(node_type), ""] if node_type.traits.keywords else []
    for side, ports in (("In", node_type.inputs), ("Out", node_type.outputs)):
        lines += [f"- {side}: `{name}` ({_carried_by(port)}). {port.doc}".rstrip() for name, port in ports.items()]
    if node_type.params:
        lines += ["", "| Parameter | Label | Default | Values | Meaning |", "|---|---|---|---|---|"]
    for name, spec in node_type.params.items():
        lines.append(f"| `{name}` | {spec.labelled(name)} | {_default_of(spec)} | {_values_of(spec)} | {spec.doc} |")
    return lines


def text_of(node_type: type[Node]) -> list[str]:
    """Describes a node type for a terminal."""
    ports: dict[str, Mapping[str, Port]] = {"Inputs": node_type.inputs, "Outputs": node_type.outputs}
    sections = {title: [(f"{n} ({_carried_by(p)})", p.doc) for n, p in side.items()] for title, side in ports.items()}
    sections["Parameters"] = [
        (
            " = ".join(filter(None, (name, _default_of(spec).strip("`"))))
            + f" ({_values_of(spec)}{'; structural' * spec.structural})",
            f"{spec.labelled(name)}: {spec.doc}",
        )
        for name, spec in node_type.params.items()
    ]
    lines = [f"{node_type.type_name} ({node_type.traits.category.name}): {node_type.type_title()}"]
    lines += [*wrap(_description_of(node_type), _COLUMNS), *wrap(_keywords_of(node_type), _COLUMNS)]
    for title, rows in sections.items():
        lines += ["", title] if rows else []
        for head, doc in rows:
            lines += wrap(head, _COLUMNS, initial_indent="  ", subsequent_indent="    ")
            lines += wrap(doc, _COLUMNS, initial_indent=" " * 6, subsequent_indent=" " * 6)
    return lines


def _description_of(node_type: type[Node]) -> str:
    return node_type.description() + " `frameloom fit` may bypass it." * node_type.traits.is_optional


def _keywords_of(node_type: type[Node]) -> str:
    return f"Keywords: {', '.join(node_type.traits.keywords)}." if node_type.traits.keywords else ""


def _carried_by(port: Port) -> str:
    if isinstance(port, Input) and port.within:
        return f"{port.kind.name}, or else from `{port.within.name}`"
    return f"{port.kind.name}, optional" if isinstance(port, Input) and port.optional else port.kind.name


def _default_of(spec: Param) -> str:
    """Formats a parameter's default for the Markdown reference, with colours as sRGB hex codes."""

    def code(color: tuple[float, ...]) -> str:
        return f"#{quantize(linear_to_srgb(np.array(color)), 8).tobytes().hex()}"

    if spec.kind == "colors":
        return f"`{json.dumps([code(color) for color in spec.default])}`"
    return (
        "" if spec.kind == "text" else f"`{json.dumps(code(spec.default) if spec.kind == 'color' else spec.default)}`"
    )


def _values_of(spec: Param) -> str:
    """Describes the values that a parameter accepts, and those that `fit` chooses from, for the reference."""
    listed = ", ".join(f"{value:g}" if spec.range else str(value).lower() for value in spec.quality)
    return f"{_accepted_by(spec)}; quality: {listed}" if listed else _accepted_by(spec)


def _accepted_by(spec: Param) -> str:
    if spec.kind in ("color", "colors", "points", "text", "table"):
        return spec.kind
    if spec.counts:
        return ", ".join(map(str, spec.counts))
    if spec.range:
        return f"{spec.range[0]:,.10g} to {spec.range[1]:,.10g} {spec.unit}".rstrip()
    return ", ".join(filter(None, (*spec.choices, *spec.suffixes))) or "true, false"
