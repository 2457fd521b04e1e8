"""Traces a Python function into formulas, by running it on symbols once for each way through its branches.

Code can misread a symbol without failing, as a lookup in a set does. So each trace is checked against the function
itself at a number of values. A variable that cannot be traced is held at its present value, and reported.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...graph.nodes.params import Param
from .symbols import Choice, Decide, Symbol, term_of
from .terms import Formula, Term, formula, substituted, variable

_MOST_PATHS = 1024
_MOST_CASES = 32  # the most values of a whole number that are tried one by one
_PROBES = 16

Values = Mapping[str, Any]  # by variable


@dataclass(frozen=True)
class Variable:
    """An input of a traced function: its declaration, and its present value."""

    spec: Param
    value: Any

    @property
    def cases(self) -> Sequence[Any]:
        """All its values, if they are few enough to trace one by one."""
        low, high = map(int, self.spec.range or (0, 0))
        numbers = range(low, high + 1) if self.spec.kind == "int" and high - low < _MOST_CASES else ()
        return (False, True) if self.spec.kind == "bool" else self.spec.choices or numbers

    def term(self, value: Any) -> Term:
        """A value as formulas see it."""
        return term_of(self.spec.uniform(value))

    def symbolic(self, name: str, decide: Decide, by_case: bool) -> Any:
        """What stands for the variable in a trace. `by_case` makes that a plain value, and a branch for each."""
        own = variable(name)
        if by_case:
            *others, last = self.cases
            return next((case for case in others if Symbol(own, decide) == self.term(case)), last)
        if isinstance(self.value, tuple):
            return tuple(Symbol(formula("at", own, float(i)), decide) for i in range(len(self.value)))  # type: ignore[arg-type]
        return Choice(own, decide, self.spec.choices) if self.spec.choices else Symbol(own, decide)

    def probe(self, number: int, chance: random.Random) -> Any:
        """A value to check a trace at. Successive numbers go through all the `cases`."""
        if cases := self.cases:
            return cases[number % len(cases)] if number < len(cases) else chance.choice(cases)
        low, high = self.spec.slider or self.spec.range or (0, 1)

        def component(present: Any) -> Any:
            picked = chance.choice([present, low, high, *(chance.uniform(low, high) for _ in range(3))])
            return round(picked) if self.spec.kind == "int" else float(picked)

        return tuple(map(component, self.value)) if isinstance(self.value, tuple) else component(self.value)


@dataclass(frozen=True)
class Trace:
    """What a function gives, in terms of its variables but for those that had to be `held`."""

    term: Term
    held: frozenset[str]


def trace(function: Callable[[Values], Any], variables: Mapping[str, Variable], *, constant: bool = False) -> Trace:
    """Traces a function that takes the variables' values by name, and returns numbers or nested sequences of them.

    With `constant`, the variables that would change its result are held too.
    """
    tracer = _Tracer(function, variables, constant)
    choices = {name for name, each in variables.items() if each.spec.choices}
    for enumerated in (set(), choices)[: 1 + bool(choices)]:
        if (whole := tracer.attempt(variables.keys(), enumerated)) is not None:
            return Trace(whole, frozenset())
    term, free, by_case = term_of(function(tracer.present)), set[str](), set[str]()
    for name, each in variables.items():
        for enumerated in (by_case, by_case | {name})[: 1 + bool(each.cases)]:
            if (found := tracer.attempt(free | {name}, enumerated)) is not None:
                term, free, by_case = found, free | {name}, enumerated
                break
    return Trace(term, frozenset(variables.keys() - free))


@dataclass
class _Tracer:
    function: Callable[[Values], Any]
    variables: Mapping[str, Variable]
    constant: bool

    @cached_property
    def present(self) -> Values:
        return {name: each.value for name, each in self.variables.items()}

    def attempt(self, free: Collection[str], by_case: Collection[str]) -> Term | None:
        """Traces the function with these variables free, and returns None if that fails or gives wrong results."""

        def run(decide: Decide) -> Term:
            items = ((name, each) for name, each in self.variables.items() if name in free)
            symbols = {name: each.symbolic(name, decide, name in by_case) for name, each in items}
            return term_of(self.function({**self.present, **symbols}))

        with suppress(Exception), np.errstate(all="ignore"):  # code that needs a plain number can fail in any way
            term = _every_path(run)
            if not (self.constant and isinstance(term, Formula)) and self._agrees(term, free):
                return term
        return None

    def _agrees(self, term: Term, free: Collection[str]) -> bool:
        chance, variables = random.Random(0), {name: each for name, each in self.variables.items() if name in free}
        count = max([0, *(len(each.cases) for each in variables.values())]) + _PROBES
        for probe in ({}, *({name: each.probe(n, chance) for name, each in variables.items()} for n in range(count))):
            values = {**self.present, **probe}
            try:
                expected = term_of(self.function(values))
            except Exception:  # these values are no use to the function
                continue
            found = substituted(term, {name: each.term(values[name]) for name, each in variables.items()})
            if not np.allclose(_flat(found), _flat(expected), rtol=1e-6, atol=1e-9, equal_nan=True):
                return False
        return True


def _flat(term: Term) -> list[Any]:
    return [number for each in term for number in _flat(each)] if isinstance(term, tuple) else [term]


def _every_path(run: Callable[[Decide], Term]) -> Term:
    """Runs a function along each of its paths, and joins the results by the conditions that lead to them."""
    budget = iter(range(_MOST_PATHS))

    @cache
    def joined(condition: Formula, a: Term, b: Term) -> Term:
        """`a if condition else b`, with the choice moved down to where they differ, so that the rest is shared."""
        if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
            return tuple(x if x == y else joined(condition, x, y) for x, y in zip(a, b, strict=True))
        if isinstance(a, Formula) and isinstance(b, Formula) and a.name == b.name and a is not b:
            pairs = zip(a.operands, b.operands, strict=True)
            return formula(a.name, *(x if x == y else joined(condition, x, y) for x, y in pairs))
        return formula("if", condition, a, b)

    def explore(given: Mapping[Formula, bool]) -> Term:
        def decide(condition: Formula) -> bool:
            if condition not in answers and next(budget, None) is None:
                raise OverflowError("the function has too many branches")
            return answers.setdefault(condition, True)

        answers = dict(given)
        term = run(decide)
        while len(answers) > len(given):
            condition, _ = answers.popitem()
            term = joined(condition, term, explore({**answers, condition: False}))
        return term

    return explore({})
