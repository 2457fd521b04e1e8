"""The sweep: draws each of a node's parameters at both ends of its range, and checks the pictures."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import FrameloomError, suggest
from ...graph.compiler.resolve import resolve
from ...graph.compiler.stages import compile_graph
from ...graph.document.model import Document
from ...graph.formats import presets
from ...graph.nodes.node import Node
from ...graph.nodes.params import MAX_ROWS, Param
from ...graph.nodes.ports import Socket
from ...graph.nodes.settings import Settings
from .drawing import SCENE_SIZE, Picture, draw_on_card, draw_on_image, draw_preset, finish_of, type_of, with_values

_HOSTILE_LIGHT = 0, -1, 1e-30, 1, 65504, 1e30, np.inf, np.nan
_ADVICE_ON_LIGHT = (
    "The plate holds 0, -1 and 65504. Guard each division, `pow`, `sqrt`, `log` and `normalize` with `max`."
)


def check_node(
    node_type: str | type[Node],
    *,
    preset: str | os.PathLike[str] | None = None,
    values: Mapping[str, object] | None = None,
    alike: Collection[str] = (),
    at_most: Mapping[str, object] | None = None,
) -> None:
    """Checks a node type as Frameloom's own are checked. Raises AssertionError, which lists every finding.

    The type must have a docstring. Each number, vector, colour, choice and switch is drawn at both ends of its range,
    one at a time, and the pictures must be finite and must differ. A node that needs no `preset` must also give finite
    pixels from negative, huge, infinite and NaN light. One that cannot be drawn at all raises FrameloomError.

    Args:
        node_type: The type's name, or its class.
        preset: The path of a preset that has such a node, which is drawn at 64x36. Without it, the node is drawn alone
            on a test card of colour, depth and normals.
        values: What the node needs besides its defaults for every parameter to matter.
        alike: The parameters that may leave the picture as it is, such as a switch between two equal methods.
        at_most: For a parameter whose upper end is too costly to draw, the value to draw in its place. The end itself
            is still compiled to a plan.
    """
    tested, at_most = type_of(node_type), at_most or {}
    if preset is None:
        document, node_id, draw = finish_of(tested, values or {}), tested.type_name, draw_on_card
    else:
        document, draw = presets.load(preset), draw_preset
        node_id = _id_in(document, tested)
        document = with_values(document, node_id, values or {})
    swept = [name for name, spec in tested.params.items() if has_ends(spec)]
    for name in (name for name in (*alike, *at_most) if name not in swept):
        raise FrameloomError(f"{tested.type_name} has no parameter '{name}' to sweep. {suggest(name, swept)}")

    findings = (
        [] if tested.description() else [f"{tested.__name__} has no docstring, which describes it in the editor."]
    )
    if not np.isfinite(draw(document)).all():
        findings.append(f"{node_id} gives NaN or infinity as it stands.")
    for name in swept:
        instead = (extremes(tested.params[name])[-1], at_most[name]) if name in at_most else None
        findings += sweep_parameter(document, f"{node_id}.{name}", draw, may_be_alike=name in alike, instead=instead)
    findings += sweep_hostile_light(document, node_id) if preset is None else []
    if findings:
        raise AssertionError("\n".join(findings))


def sweep_parameter(
    document: Document,
    key: str,
    draw: Callable[[Document], Picture],
    *,
    may_be_alike: bool = False,
    instead: tuple[object, object] | None = None,
    also: Iterable[object] = (),
) -> list[str]:
    """Draws the parameter "node.param" at its ends and at the values in `also`, and returns any findings.

    `instead` is an end that is too costly to draw, and so is only compiled to a plan, with the value to draw for it.
    """
    node_id, name = Socket.parse(key)
    spec = _params_of(document, node_id)[name]
    values = [*extremes(spec), *([] if spec.structural else _within(spec)), *also]
    if instead:
        settings = Settings(size=SCENE_SIZE)
        compile_graph(resolve(presets.with_setting(document, key, instead[0]), settings), settings)
        values[values.index(instead[0])] = instead[1]
    distinct = [value for index, value in enumerate(values) if value not in values[:index]]
    pictures = [draw(presets.with_setting(document, key, value)) for value in distinct]
    findings = [
        f"{key} = {value} gives NaN or infinity."
        for value, picture in zip(distinct, pictures, strict=True)
        if not np.isfinite(picture).all()
    ]
    if not (may_be_alike or differ(pictures)):
        advice = "" if spec.structural else " If `build` or `prepare` reads it, declare it with structural=True."
        findings.append(f"{key} changes nothing: the picture is the same at each of {distinct}.{advice}")
    return findings


def sweep_hostile_light(document: Document, node_id: str) -> list[str]:
    """Draws a finish over extreme and invalid light, as it is and with all of a node's sliders at each end in turn."""
    light = np.random.default_rng(0).choice(np.array(_HOSTILE_LIGHT, np.float32), (18, 30, 3))
    params = _params_of(document, node_id)
    sliders = {name: extremes(spec) for name, spec in params.items() if not spec.structural}
    cases = {
        "as it stands": {},
        "with every parameter at its lower end": {name: ends[0] for name, ends in sliders.items()},
        "with every parameter at its upper end": {name: ends[-1] for name, ends in sliders.items()},
    }
    return [
        f"{node_id} gives NaN or infinity from negative, huge or invalid light, {case}. {_ADVICE_ON_LIGHT}"
        for case, values in cases.items()
        if not np.isfinite(draw_on_image(with_values(document, node_id, values), light)).all()
    ]


def has_ends(spec: Param) -> bool:
    """Whether a parameter can be swept. Files, tables and structural text have no ends to try."""
    return not (spec.structural and spec.kind in ("path", "text", "table"))


def extremes(spec: Param) -> list[Any]:
    """The values at the ends of a parameter's range, or all of its choices."""
    match spec.kind:
        case "vector" | "color":
            return [[end] * 3 for end in spec.range or ()]
        case "vec2":
            return [[end] * 2 for end in spec.range or ()]
        case "colors":
            return [[[end] * 3] * count for end, count in ((0, spec.fewest), (1, MAX_ROWS))]
        case "text":
            return ["", "{timecode} {value}"]
        case "points":
            return [[[0, 0]] * spec.fewest, [[step / MAX_ROWS, step % 2] for step in range(MAX_ROWS)]]
    return list(spec.range or spec.choices or (False, True))


def differ(pictures: Sequence[Picture]) -> bool:
    """Whether any of the pictures is not exactly the first."""
    return any(not np.array_equal(picture, pictures[0], equal_nan=True) for picture in pictures)


def _within(spec: Param) -> list[Any]:
    """The default, and a value low on the slider, as both ends of a wide range may have no visible effect."""
    low_end = [np.interp(0.05, [0, 1], spec.slider).item()] if spec.slider and spec.kind == "float" else []
    return [spec.default, *low_end]


def _params_of(document: Document, node_id: str) -> Mapping[str, Param]:
    node_type = document.nodes[node_id].node_type
    assert node_type is not None
    return node_type.params


def _id_in(document: Document, node_type: type[Node]) -> str:
    for node_id, entry in document.nodes.items():
        if entry.type.lower() == node_type.type_name:
            return node_id
    raise FrameloomError(f"{document.origin} has no node of the type '{node_type.type_name}'.")
