"""Finds the mistakes in a plug-in's declaration of a node type that would otherwise surface far from their cause."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from ...errors import suggest
from .keyframes import KEYFRAMES
from .labels import Section
from .params import Handle, Param

# The keys of a node's table in a preset, and the members that a node's uniform struct always has.
_RESERVED = frozenset(("type", "inputs", "bypass", KEYFRAMES, "enabled"))


def mistakes_in(node_type: Any, type_name: str, params: Mapping[str, Param]) -> Iterator[str]:
    """Yields a sentence for each mistake in a type's name, traits, parameters and sections."""
    if type_name and not re.fullmatch(r"[a-z][a-z0-9_]*", type_name):
        yield f"the type name '{type_name}' must be a lower-case letter and then such letters, digits or _."
    if node_type.traits.is_optional and not node_type.can_bypass():
        yield "`is_optional` lets it be bypassed, so each of its outputs needs `like=` or `neutral=True`."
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
        if mistake := _mistake_in_quality(spec):
            yield f"the `quality` of `{name}` {mistake}"
    yield from _mistakes_in_handles(params)
    yield from _mistakes_in_wording(node_type.traits.keywords, params)
    yield from _mistakes_in_sections(node_type.sections, params)


def _mistakes_in_wording(keywords: object, params: Mapping[str, Param]) -> Iterator[str]:
    if isinstance(keywords, str):
        yield f'`keywords` must be a tuple of words, and not one string. For one word, write ("{keywords}",).'
    for name, spec in params.items():
        labels = spec.choice_labels
        if labels and (isinstance(labels, str) or len(labels) != len(spec.choices)):
            yield f"the `labels` of `{name}` must be a tuple with one for each of its {len(spec.choices)} choices."


def _mistakes_in_sections(sections: object, params: Mapping[str, Param]) -> Iterator[str]:
    if not isinstance(sections, tuple | list) or not all(isinstance(each, Section) for each in sections):
        yield '`sections` must be a tuple of sections, as in (section("Quality", "steps"),).'
        return
    listed: set[str] = set()
    for title, name in ((each.title, str(name)) for each in sections for name in each.params):
        if name not in params:
            yield f"the section '{title}' lists `{name}`, which is not a parameter. {suggest(name, params)}"
        elif name in listed:
            yield f"the section '{title}' lists `{name}`, which is in a section already."
        listed.add(name)


def _mistakes_in_handles(params: Mapping[str, Param]) -> Iterator[str]:
    owners: dict[str, str] = {}
    for name, spec in params.items():
        if spec.handle and spec.handle not in get_args(Handle):
            yield f"the `handle` of `{name}` is not one. {suggest(str(spec.handle), get_args(Handle))}"
        elif spec.handle and owners.setdefault(spec.handle, name) != name:
            yield f"`{owners[spec.handle]}` and `{name}` both have the handle '{spec.handle}'."


def _mistake_in_quality(spec: Param) -> str:
    """Returns the end of a sentence about what is wrong with a parameter's `quality`, or "" if nothing is."""
    if not isinstance(spec.quality, tuple | list) or len(spec.quality) == 1:
        return "must list two values or more, from the best to the cheapest."
    try:
        values = [spec.parse(value) for value in spec.quality]
    except ValueError as error:
        return f"has a value that is not valid: {error}"
    if len(set(values)) < len(values):
        return "lists a value twice."
    sized = list(spec.by_size(tuple(values)))
    if spec.range and sized not in (sorted(sized), sorted(sized, reverse=True)):
        return "must only rise or only fall, so that any other value has a place among them."
    return ""
