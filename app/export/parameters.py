"""Lists, for a manifest, the parameters and controls that a host can set, and those that it cannot, with the reason."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..graph.document.group import Control
from ..graph.document.model import Document
from ..graph.nodes.node import Node
from ..graph.nodes.params import Param

_WHY_FIXED = {
    "text": "text is built into an export",
    "path": "a file is built into an export",
    "points": "a list of points is built into an export",
    "colors": "a list of colours is built into an export",
}
_STRUCTURAL = "changing it needs other shaders"
_UNTRACED = "its node uses it in a way that no formula describes"


@dataclass
class Parameters:
    """The manifest's `parameters` and `fixed`, and a sentence for each keyframe or control that they lose."""

    settable: dict[str, dict[str, Any]] = field(default_factory=dict)
    fixed: dict[str, str] = field(default_factory=dict)
    losses: list[str] = field(default_factory=list)


def parameters_of(document: Document, nodes: Mapping[str, Node], held: Mapping[str, object]) -> Parameters:
    """Describes the exported `nodes`, and the controls that drive them. Formulas do not follow the `held` names."""
    found = Parameters()
    for node_id, node in nodes.items():
        for key, spec in node.params.items():
            name = f"{node_id}.{key}"
            if spec.wgsl_type and name not in held:
                found.settable[name] = _entry(spec, node, key)
                continue
            is_untraced = name in held and spec.wgsl_type != "u32"  # a switch or a choice is held only by a guard
            found.fixed[name] = _UNTRACED if is_untraced else _WHY_FIXED.get(spec.kind, _STRUCTURAL)
            if key in node.keyframes:
                found.losses.append(f"the keyframes of {name} are left out, as {found.fixed[name]}.")
            elif is_untraced:
                found.losses.append(f"{name} is fixed in the export, as {found.fixed[name]}.")
        found.fixed.update({f"{node_id}.bypass": _STRUCTURAL} if node.can_bypass() else {})

    # Inner groups first, since an outer control may drive theirs.
    for group_id, group in sorted(document.groups.items(), key=lambda item: _depth_of(document, item[0]), reverse=True):
        for key in group.controls:
            _add_control(found, document, group_id, key)
    return found


def _depth_of(document: Document, group_id: str) -> int:
    return -1 if group_id == document.controls_id else len(document.around(group_id))


def _add_control(found: Parameters, document: Document, group_id: str, key: str) -> None:
    is_own, holder = group_id == document.controls_id, document.nodes[group_id].node
    assert holder is not None
    name = f"controls.{key}" if is_own and f"controls.{key}" not in found.settable else f"{group_id}.{key}"
    drives = {str(target): _ends(control, target, spec) for target, control, spec in document.driven_by(group_id, key)}
    kept = {target: ends for target, ends in drives.items() if target in found.settable}
    if frozen := [target for target in drives if target in found.fixed]:
        found.fixed[name] = found.fixed[frozen[0]]
    elif not kept:
        found.fixed[name] = "it drives no node that is exported"
    else:
        found.settable[name] = {**_entry(holder.params[key], holder, key), "drives": kept}
    if name in found.fixed and (is_own or frozen):
        found.losses.append(f"{name} is fixed in the export, as {found.fixed[name]}. Set it before you export.")
    elif kept and (absent := [target for target in drives if target not in kept]):
        found.losses.append(f"{name} also drives {', '.join(absent)}, which the export leaves out.")


def _ends(control: Control, target: Any, spec: Param) -> list[Any] | None:
    ends = control.drives[target]
    return None if ends is None else [spec.parse(end) for end in ends]


def _entry(spec: Param, node: Node, key: str) -> dict[str, Any]:
    track = node.keyframes.get(key)
    optional = {
        "unit": spec.unit,
        "range": spec.range,
        "slider": spec.slider,
        "choices": spec.choices,
        "keys": track and track.keys,
    }
    given = {name: value for name, value in optional.items() if value}
    return {"kind": spec.kind, "value": node.value_of(key), **given, "doc": spec.doc}
