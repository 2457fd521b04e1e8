"""Checks some modules of a linked shader, and looks into the others only as far as those use them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from ..declarations import declarations_in
from ..source import Source
from ..user_code import without_scopes
from .expressions import FIRST_GLOBAL_BIT, Function
from .statements import Checker
from .syntax import Node, parse
from .uniformity import VARIES
from .values import UNKNOWN, Type, Value

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Refusal:
    """A place that a compiler would refuse."""

    module: str
    line: int
    message: str  # quotes the code, and gives the cause and the mend


@lru_cache(maxsize=128)
def find_refusals(source: Source, own: frozenset[str]) -> tuple[Refusal, ...]:
    """Returns what a browser would refuse in the `own` modules of a shader, in the order of their text."""
    shader = _Shader(source, own)
    meanings = [shader.try_meaning_of(name) for module in sorted(own) for name in parse(shader.texts[module])]
    if any(isinstance(each, Function) and each.collectives for each in meanings):  # their callers decide
        for name in shader.owners:
            shader.try_meaning_of(name)
    refusals = []
    for module in sorted(own):
        text, line, counted = shader.texts[module], 1, 0
        for start, (end, cause) in sorted(shader.refused[module].items()):
            line, counted = line + text.count("\n", counted, start), start
            refusals.append(Refusal(module, line, f"browsers refuse `{_quote(text, start, end)}`: {cause}"))
    return tuple(refusals)


@lru_cache(maxsize=128)
def find_part_pointers(source: Source, own: frozenset[str]) -> tuple[Refusal, ...]:
    """Returns each function's first call that passes a pointer to a member or an element.

    That is valid, but naga 29 panics on it when it writes SPIR-V, even in a function that is never called.
    """
    shader, found = _Shader(source, own), []
    for module in sorted(own):
        text = shader.texts[module]
        functions = (each for each in map(shader.try_meaning_of, parse(text)) if isinstance(each, Function))
        for call in (call for function in functions for call in function.part_pointers[:1]):
            message = (
                f"`{_quote(text, call.start, call.end)}` passes a pointer to part of a variable, which crashes wgpu's "
                "compiler for Vulkan. Copy that part to a `var`, pass the copy, and assign it back."
            )
            found.append(Refusal(module, 1 + text.count("\n", 0, call.start), message))
    return tuple(found)


def _quote(text: str, start: int, end: int) -> str:
    quote = " ".join(without_scopes(text[start : min(end, start + 8 * _LONGEST_QUOTE)]).split())
    return quote[:_LONGEST_QUOTE] + "…" * (len(quote) > _LONGEST_QUOTE)


class _Shader:
    """The declarations of a shader, each of which is checked when its name is first used."""

    def __init__(self, source: Source, own: frozenset[str]) -> None:
        self.texts, self.own = dict(source.modules), own
        self.checks_derivatives = all("derivative_uniformity" not in text for text in self.texts.values())
        self.owners = {name: module for module, text in source.modules for name in declarations_in(text)}
        self.owners |= {name: module for module in own for name in parse(self.texts[module])}
        self.refused: dict[str, dict[int, tuple[int, str]]] = {module: {} for module in own}  # by start: end, cause
        self._meanings: dict[str, Value | Type | Function] = {}
        self._members: dict[str, dict[str, tuple[Node, Type]]] = {}
        self._next_bit = FIRST_GLOBAL_BIT

    def refuse(self, module: str, node: Node, cause: str) -> None:
        if module in self.own:
            self.refused[module].setdefault(node.start, (node.end, cause))

    def members_of(self, struct: Type) -> dict[str, tuple[Node, Type]]:
        return self._members.get(struct.name, {})

    def try_meaning_of(self, name: str) -> Value | Type | Function | None:
        with suppress(RecursionError):  # what nests so deeply goes unchecked
            return self.meaning_of(name)
        return None

    def meaning_of(self, name: str) -> Value | Type | Function | None:
        """What a name stands for at the top level, or None if the shader does not declare it."""
        if name not in self._meanings and name in self.owners:
            self._meanings[name] = Function()  # which says nothing, for a declaration that is unreadable or uses itself
            if declaration := parse(self.texts[self.owners[name]]).get(name):
                self._meanings[name] = self._checked(declaration, Checker(self, self.owners[name]))
        return self._meanings.get(name)

    def _checked(self, node: Node, checker: Checker) -> Value | Type | Function:
        if node.kind == "fn":
            return checker.check_function(node)
        if node.kind == "struct":
            self._members[node.text] = {member.text: (member, checker.type_of(member)) for member in node.children}
            return Type(node.text)
        if node.kind == "alias":
            return checker.type(node.children[1]) or UNKNOWN
        value = checker.declared(node)
        if value.variable:
            is_shared = any(map(node.qualifier, ("private", "workgroup", "read_write")))
            value.variable.depends, value.variable.bit = VARIES * is_shared, self._next_bit
            self._next_bit *= 2
        return value._replace(depends=0)
