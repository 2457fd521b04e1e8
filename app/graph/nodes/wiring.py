"""The two node types that only organise a graph. Neither has a pass, and the compiler never sees them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

from ...paths import shipped_presets
from .node import Node
from .params import Param
from .ports import ANY, Input, Output
from .traits import Categories

SOURCE = "source"


class GroupNode(
    Node,
    type="group",
    category=Categories.WIRING,
    is_wiring=True,
    keywords=("subgraph", "node group", "compound node", "macro", "gizmo", "nest", "preset"),
):
    """Several nodes as one: another preset, or nodes of this one. Its controls are its parameters.

    See docs/groups.md.
    """

    source: str = Param(  # type: ignore[assignment]
        "path",
        "",
        "The preset to use: a file, which the editor reloads when it changes, or a shipped preset.",
        choices=tuple(shipped_presets()),
        suffixes=(".toml",),
        structural=True,
    )

    @classmethod
    def can_bypass(cls) -> bool:
        return True

    @classmethod
    def having(cls, controls: Mapping[str, Param], *, is_linked: bool) -> type[Node]:
        """The type of a group with these controls. Only a linked group has the parameter `source`."""
        params = {**({SOURCE: cls.params[SOURCE]} if is_linked else {}), **controls}
        key = repr(params)  # equal controls share one type, so that an edit of a value changes no structure
        if (found := _TYPES.get(key)) is None:
            members: dict[str, Any] = {"__doc__": cls.__doc__, "__module__": cls.__module__}
            found = _TYPES[key] = type(cls.__name__, (cls,), members)
            found.params, found._added_params = params, frozenset(controls)
        return found


_TYPES: WeakValueDictionary[str, type[GroupNode]] = WeakValueDictionary()


class Reroute(
    Node,
    type="reroute",
    category=Categories.WIRING,
    is_wiring=True,
    keywords=("dot", "knot", "elbow", "junction", "wire"),
):
    """A point for a wire to pass through or to branch at. It carries any kind of port, and costs nothing."""

    entry = Input(ANY, optional=True, name="in")
    exit = Output(ANY, like=entry, name="out")
