"""Formulas as a graph of arithmetic on named variables. docs/export.md lists the operators for hosts."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, cast
from weakref import WeakValueDictionary

import numpy as np


@dataclass(frozen=True, eq=False)
class Formula:
    """An operator with its operands or, if it has none, a variable. Equal formulas are one object."""

    name: str
    operands: tuple[Term, ...]


Term: TypeAlias = "float | Formula | tuple[Term, ...]"


def _interpolate(at: float, knots: tuple[float, ...], rows: tuple[tuple[float, ...], ...]) -> tuple[float, ...]:
    return tuple(np.interp(at, knots, column) for column in np.transpose(rows))


# In numpy, so that a division by 0 in a branch that is not taken gives infinity, as it does in a host.
OPERATORS: Mapping[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "mod": np.remainder,
    "pow": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "eq": np.equal,
    "lt": np.less,
    "abs": np.absolute,
    "round": np.rint,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan2": np.arctan2,
    **{name: getattr(np, name) for name in "floor ceil sqrt exp log log2 log10 sin cos tan".split()},
    "if": lambda condition, then, otherwise: then if condition else otherwise,
    "at": lambda items, index: items[int(index)] if 0 <= index < len(items) else math.nan,
    "interpolate": _interpolate,
}
_NEUTRAL = {"add": 0, "sub": 0, "mul": 1, "div": 1, "pow": 1}  # the second operand that changes nothing
_KNOWN: WeakValueDictionary[tuple[str, tuple[Term, ...]], Formula] = WeakValueDictionary()


def variable(name: str) -> Formula:
    return _KNOWN.setdefault((name, ()), Formula(name, ()))


def formula(operator: str, *operands: Term) -> Term:
    """Applies an operator, and simplifies the result. It is a plain number if no operand holds a variable."""
    if is_constant(operands):
        with np.errstate(all="ignore"):
            result = OPERATORS[operator](*operands)
        return tuple(map(float, result)) if isinstance(result, tuple) else float(result)
    match operator, operands:
        case "if", (float(condition), then, otherwise):
            return then if condition else otherwise
        case "if", (_, then, otherwise) if then == otherwise:
            return then
        case "if", (Formula("eq" | "lt") as condition, 1.0, 0.0):
            return condition
        case "if", (Formula("eq" | "lt") as condition, 0.0, 1.0):
            return formula("eq", condition, 0.0)
        case "at", (tuple() as items, float(index)) if 0 <= index < len(items):
            return cast(Term, items[int(index)])
        case "mul", (0.0, _) | (_, 0.0):
            return 0.0
        case ("add", (0.0, other)) | ("mul", (1.0, other)):
            return other
        case _, (first, second) if _NEUTRAL.get(operator) == second:
            return first
    return _KNOWN.setdefault((operator, operands), Formula(operator, operands))


def is_constant(term: Term) -> bool:
    return all(map(is_constant, term)) if isinstance(term, tuple) else not isinstance(term, Formula)


def formulas_in(term: Term) -> Iterator[Formula]:
    """Yields each formula and variable of a term once, after its operands. It does not recurse, as chains are long."""
    seen: set[Formula] = set()
    stack: list[tuple[Term, bool]] = [(term, False)]
    while stack:
        item, is_ready = stack.pop()
        if isinstance(item, tuple):
            stack += [(each, False) for each in reversed(item) if not isinstance(each, float)]
        elif isinstance(item, Formula) and is_ready:
            yield item
        elif isinstance(item, Formula) and item not in seen:
            seen.add(item)
            stack += [(item, True), (item.operands, False)]


def substituted(term: Term, values: Mapping[str, Term]) -> Term:
    """Puts values in place of some of a term's variables, and simplifies it. With all of them, that evaluates it."""
    results: dict[Formula, Term] = {}
    for each in formulas_in(term):
        operands = (replaced(operand, results) for operand in each.operands)
        results[each] = formula(each.name, *operands) if each.operands else values.get(each.name, each)
    result: Term = replaced(term, results)
    return result


def replaced(term: Term, results: Mapping[Formula, Any]) -> Any:
    """Looks up each formula at the top of a term, and keeps its numbers and its nesting."""
    if isinstance(term, tuple):
        return tuple(replaced(each, results) for each in term)
    return results[term] if isinstance(term, Formula) else term
