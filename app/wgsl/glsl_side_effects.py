"""The workarounds for GLSL expressions with side effects, which naga aborts on or runs when it should not."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from .glsl_tokens import DIRECTIVE, TOKEN, Edit, arguments_at, outside_directives

_ASSIGNMENT = re.compile(r"(?:<<|>>|[-+*/%&|^])?=")
_WHOLE_TOKEN = re.compile(rf"&&|\|\||\^\^|\+\+|--|[<>=!]=|{_ASSIGNMENT.pattern}|{TOKEN.pattern}")
_MACRO_HEAD = re.compile(r"[ \t]*#[ \t]*define[ \t]+(\w+)(?:\([^)]*\))?")
_SEPARATORS = {*"{};,?:", "return", "else", "do"}
_AS_CONDITIONAL = {"&&": (" ? ", " : false)"), "||": (" ? true : ", ")")}  # for the operator, and after the operand
_SIGNATURE = re.compile(r"\b(?:(?:high|medium|low)p\s+)?(\w+)\s+(\w+)\s*\(([^()]*\b(?:in)?out\b[^()]*)\)\s*[{;]")
_PART = re.compile(r".*(?:\]|\.\s*(?!(?:[xyzw]{2,4}|[rgba]{2,4}|[stpq]{2,4})$)\w+)", re.DOTALL)


@dataclass(frozen=True)
class _Signature:
    """A declaration of a function that has `out` or `inout` parameters."""

    found: re.Match[str]  # of `_SIGNATURE`: its result, its name and its parameters
    written: tuple[str, ...]  # the type of each parameter that it writes, and "" for each other


@dataclass
class _Chain:
    """The operands that are joined by one of `&&` and `||`, as far as they have been read."""

    start: int | None = None
    operator: re.Match[str] | None = None  # the one whose right operand is being read
    effects: int = 0  # how many tokens with side effects came before that operator


def short_circuits(text: str) -> Iterator[Edit]:
    """Turns `a && b` into `(a ? b : false)`, and `||` likewise, if `b` may have side effects: naga always runs both."""
    tokens = outside_directives(text, _WHOLE_TOKEN)
    # Any function of the user's may write to a global variable or an argument.
    words = [token[0] for token in tokens]
    impure = {words[at] for at in range(1, len(words) - 1) if words[at + 1] == "(" and _is_type(words[at - 1])}
    for directive in DIRECTIVE.finditer(text):
        if head := _MACRO_HEAD.match(text, *directive.span()):
            body = [each for each in _WHOLE_TOKEN.finditer(text, head.end(), directive.end()) if each[0] != "\\"]
            yield from _as_conditionals(body, impure)
            impure.update(head[1] for each in body if _has_effect(each[0], impure))
    yield from _as_conditionals(tokens, impure)


def _is_type(word: str) -> bool:
    return word.isidentifier() and word not in _SEPARATORS


def _has_effect(word: str, impure: Collection[str]) -> bool:
    return word in ("++", "--") or word in impure or bool(_ASSIGNMENT.fullmatch(word))


def _as_conditionals(tokens: list[re.Match[str]], impure: Collection[str]) -> Iterator[Edit]:
    """The edits of `short_circuits` for some code, or for the body of one macro."""
    levels = [(_Chain(), _Chain(), False)]  # for each open bracket: its `&&`, its `||`, and whether `if` precedes it
    edits: list[Edit] = []
    inserted: dict[int, str] = defaultdict(str)
    effects, end, last = 0, 0, ""

    def finish(*chains: _Chain, goes_on: bool = False) -> None:
        """Ends these chains' operands. If the last chain `goes_on`, all of it is the next operator's left operand."""
        for chain in chains:
            if chain.operator and chain.start is not None and effects > chain.effects:
                middle, closing = _AS_CONDITIONAL[chain.operator[0]]
                edits.append((*chain.operator.span(), middle))
                inserted[chain.start] += "("
                inserted[end] += closing
            chain.operator = None
        for chain in chains[: len(chains) - goes_on]:
            chain.start = None

    for token in tokens:
        word, (both, either, is_header) = token[0], levels[-1]
        if word in _AS_CONDITIONAL:
            chains = (both,) if word == "&&" else (both, either)
            finish(*chains, goes_on=True)
            chains[-1].operator, chains[-1].effects = token, effects
        elif word == "^^":
            finish(both)
        elif word in _SEPARATORS or word in ")]" or _ASSIGNMENT.fullmatch(word):
            finish(both, either)
            if word in ")]" and len(levels) > 1:
                levels.pop()
                if is_header:  # a statement starts after `if (…)`
                    finish(*levels[-1][:2])
        else:
            both.start, either.start = (token.start() if each.start is None else each.start for each in (both, either))
            if word in "([":
                levels.append((_Chain(), _Chain(), last in ("if", "for", "while")))
        effects, end, last = effects + _has_effect(word, impure), token.end(), word
    finish(*levels[-1][:2])
    yield from edits
    yield from ((place, place, text) for place, text in inserted.items())


def parts_as_outputs(text: str) -> Iterator[Edit]:
    """Passes a component, a member or an element to an `out` parameter through a variable, as naga aborts on those.

    `f(p.x)` becomes `(t = p.x, r = f(t), p.x = t, r)`. A void function cannot stand there, so it is made to return 0.
    """
    signatures: dict[str, list[_Signature]] = {}
    for found in _SIGNATURE.finditer(text):
        outputs = (
            re.search(r"\b(?:in)?out\s+(?:\w+p\s+(?=\w+\s+\w))?(\w+)[^\[]*$", each) for each in found[3].split(",")
        )
        signatures.setdefault(found[2], []).append(
            _Signature(found, tuple(each[1] if each else "" for each in outputs))
        )
    tokens = list(TOKEN.finditer(text))
    for index, (name, following) in enumerate(pairwise(tokens)):
        if name[0] not in signatures or following[0] != "(":
            continue
        if any(each.found.start(2) == name.start() for each in signatures[name[0]]):
            continue
        spans, end = arguments_at(tokens, index + 1)
        arguments = [" ".join(text[slice(*span)].split()) for span in spans]
        fitting = [each for each in signatures[name[0]] if len(each.written) == len(arguments)]
        if not fitting:
            continue
        # Of several overloads, a part of a value most likely goes to the one for scalars.
        signature = min(fitting, key=lambda each: sum("vec" in type_name for type_name in each.written))
        result, stem = signature.found[1], f"frameloom_t{index}"
        parts = [place for place, each in enumerate(arguments) if signature.written[place] and _PART.fullmatch(each)]
        if not parts:
            continue
        start = signature.found.start()
        variables = "".join(f"{signature.written[place]} {stem}_{place}; " for place in parts)
        yield start, start, f"{variables}{'int' if result == 'void' else result} {stem}; "
        loads = "".join(f"{stem}_{place} = {arguments[place]}, " for place in parts)
        stores = "".join(f", {arguments[place]} = {stem}_{place}" for place in parts)
        yield *name.span(), f"({loads}{stem} = {name[0]}"
        yield from ((*spans[at], f"{stem}_{at}" + "\n" * text.count("\n", *spans[at])) for at in parts)
        yield *tokens[end].span(), f"){stores}, {stem})"
        for each in signatures[name[0]]:
            yield from _returning_zero(each.found, tokens) if each.found[1] == "void" else ()


def _returning_zero(signature: re.Match[str], tokens: list[re.Match[str]]) -> Iterator[Edit]:
    """Turns a void function into one that returns the int 0."""
    yield *signature.span(1), "int"
    depth = int(signature[0].endswith("{"))
    for token in (token for token in tokens if token.start() >= signature.end()):
        if depth == 0:
            return
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0] == "return" or depth == 0:
            yield *token.span(), "return 0" if depth else "return 0; }"
