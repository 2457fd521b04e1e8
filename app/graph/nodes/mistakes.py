"""Finds the mistakes in a plug-in's declaration of a node type that would otherwise surface far from their cause."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from .keyframes import KEYFRAMES
from .params import Param

# The keys of a node's table in a preset, and the members that a node's uniform struct always has.
_RESERVED = frozenset(("type", "inputs", "bypass", KEYFRAMES, "enabled"))


def mistakes_in(node_type: type, type_name: str, params: Mapping[str, Param]) -> Iterator[str]:
    """Yields a sentence for each mistake in a type's name and parameters."""
    if type_name and not re.fullmatch(r"[a-z][a-z0-9_]*", type_name):
        yield f"the type name '{type_name}' must be a lower-case letter and then such letters, digits or _."
    reserved = _RESERVED | ({"frame", "seed"} if getattr(node_type, "animated", False) else set())
    for name, spec in params.items():
        inherited = (vars(base)[name] for base in node_type.__mro__[1:] if name in vars(base))
        if name in reserved or not all(isinstance(member, Param) for member in inherited):
            yield f"a parameter cannot be called `{name}`, as the node already has something of that name."
        if not spec.doc.strip():
            yield f"the parameter `{name}` needs a `doc`, which the editor shows as its tooltip."
        if spec.kind == "int" and any(end != int(end) for end in spec.range or ()):
            yield f"`{name}` is an integer, as its default is, but its range is not. Write {float(spec.default)}."
        try:
            spec.parse(spec.default)
        except ValueError as error:
            yield f"the default of `{name}` is not valid: {error}"
