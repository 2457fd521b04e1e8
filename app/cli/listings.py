"""`frameloom plan`, `nodes` and `presets`. None of them needs an adapter."""

from __future__ import annotations

import argparse
import json
from itertools import groupby
from typing import Any

import numpy as np

from ..engine import check_size
from ..graph import presets
from ..graph.compiler import compile_graph
from ..graph.node import Node, node_types
from ..graph.params import Param
from ..graph.plan import Settings
from ..graph.ports import Socket
from ..graph.resolve import resolve
from ..media.color import linear_to_srgb, quantize
from ..paths import shipped_presets
from . import options as shared


def add_commands(add: shared.AddCommand) -> None:
    plan = add("plan", description="Prints the passes and textures that a preset compiles to.")
    plan.add_argument("preset", metavar="PRESET", help=shared.PRESET_HELP)
    plan.add_argument("--port", metavar="NODE.OUTPUT", type=Socket.parse, help="plan only as far as this port")
    shared.add_no_fuse(plan)
    shared.add_shared(plan)
    plan.set_defaults(run=_print_plan)

    nodes = add("nodes", description="Lists the node types.")
    form = nodes.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="with every port and parameter, for programs")
    form.add_argument("--markdown", action="store_true", help="with every port and parameter, for people")
    nodes.set_defaults(run=_print_nodes)

    add("presets", description="Lists the shipped presets.").set_defaults(run=_print_presets)


def _print_plan(options: argparse.Namespace) -> int:
    document = shared.load_document(options.preset, options)
    settings = Settings(port=options.port, fuse=not options.no_fuse, max_texture_side=shared.DESKTOP_TEXTURE_SIDE)
    settings = shared.sized(document, settings, options.size)
    check_size(settings.size, settings.max_texture_side)
    graph = resolve(document, settings)
    idle = [node_id for node_id in graph.droppable() if graph.nodes[node_id].is_identity()]
    print(compile_graph(graph.without(idle), settings).describe())
    return 0


def _print_presets(_: argparse.Namespace) -> int:
    for name in shipped_presets():
        document = presets.load(shipped_presets()[name])
        print(f"{name:16}{'finish' if document.borrowed else 'frame':8}{document.name}")
    return 0


def _print_nodes(options: argparse.Namespace) -> int:
    if options.json:
        print(json.dumps([_as_json(node_type) for node_type in node_types()], indent=2))
    elif options.markdown:
        print(node_reference(), end="")
    else:
        for node_type in node_types():
            print(f"{node_type.type_name:17}{node_type.family:10}{node_type.description()}")
    return 0


def _as_json(node_type: type[Node]) -> dict[str, Any]:
    def described(name: str, spec: Param) -> dict[str, Any]:
        limits = dict(zip(("min", "max"), spec.range, strict=True)) if spec.range else {}
        choices = {"choices": spec.choices} if spec.choices else {}
        notes = {"unit": spec.unit, "doc": spec.doc, "structural": spec.structural}
        return {"name": name, "kind": spec.kind, "default": spec.default, **limits, **choices, **notes}

    return {
        "type": node_type.type_name,
        "family": node_type.family,
        "doc": node_type.description(),
        "inputs": list(node_type.inputs),
        "outputs": list(node_type.outputs),
        "params": [described(name, spec) for name, spec in node_type.params.items()],
    }


def node_reference() -> str:
    lines = ["# Nodes", "", "Written by `frameloom nodes --markdown > docs/nodes.md`."]
    for family, members in groupby(node_types(), lambda node_type: node_type.family):
        lines += ["", f"## {family}"]
        for node_type in members:
            lines += ["", f"### `{node_type.type_name}`", "", node_type.description(), ""]
            for side, ports in (("In", node_type.inputs), ("Out", node_type.outputs)):
                for name, port in ports.items():
                    optional = ", optional" if getattr(port, "optional", False) else ""
                    lines.append(f"- {side}: `{name}` ({port.kind.name}{optional}). {port.doc}".rstrip())
            if node_type.params:
                lines += ["", "| Parameter | Default | Values | Meaning |", "|---|---|---|---|"]
            for name, spec in node_type.params.items():
                lines.append(f"| `{name}` | {_default_of(spec)} | {_values_of(spec)} | {spec.doc} |")
    return "\n".join(lines) + "\n"


def _default_of(spec: Param) -> str:
    def code(color: tuple[float, ...]) -> str:
        return f"#{quantize(linear_to_srgb(np.array(color)), 8).tobytes().hex()}"

    if spec.kind == "colors":
        return f"`{json.dumps([code(color) for color in spec.default])}`"
    return (
        "" if spec.kind == "text" else f"`{json.dumps(code(spec.default) if spec.kind == 'color' else spec.default)}`"
    )


def _values_of(spec: Param) -> str:
    if spec.kind in ("color", "colors", "points", "text", "table"):
        return spec.kind
    if spec.range:
        return f"{spec.range[0]:,.10g} to {spec.range[1]:,.10g} {spec.unit}".rstrip()
    return ", ".join((*spec.choices, *spec.suffixes)) or "true, false"
