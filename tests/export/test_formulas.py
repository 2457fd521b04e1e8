"""Tracing Python into formulas. The function itself is the reference."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frameloom.export.formulas.tables import tabulated
from frameloom.export.formulas.terms import formulas_in, substituted, variable
from frameloom.export.formulas.tracing import Variable, trace
from frameloom.graph.nodes.params import choice, param, switch, vector

VARIABLES = {
    "x": Variable(param(0.5, range=(-4, 4), doc=""), 0.5),
    "n": Variable(param(3, range=(1, 9), doc=""), 3),
    "on": Variable(switch(True, doc=""), True),
    "word": Variable(choice("a", "b", "c", doc=""), "b"),
    "v": Variable(vector((1, 2, 3), range=(-4, 4), doc=""), (1.0, 2.0, 3.0)),
}
NUMBERS = st.floats(-4, 4, width=16) | st.sampled_from([0.5, 1.5, 2.5, -0.5])
VALUES = st.fixed_dictionaries(
    {
        "x": NUMBERS,
        "n": st.integers(1, 9),
        "on": st.booleans(),
        "word": st.sampled_from("abc"),
        "v": st.tuples(NUMBERS, NUMBERS, NUMBERS),
    }
)


@lru_cache
def cached_branch(x):
    return 1 if x > 1 else x


TRACEABLE = {
    "arithmetic": lambda x, n, **_: (2 - x / n) ** 2 + 2**x - abs(-x) % 0.75 + 7 // n + x // 0.5 + -n % 4,
    "rounding": lambda x, n, **_: [round(x), math.floor(x), math.ceil(x), *divmod(n, 4), -n // Fraction(4, 3)],
    "branches": lambda x, n, on, **_: max(x, 0) if on and n != 2 else min(x, 1, n - 3),
    "a guarded division": lambda x, **_: 1 / x if x else 0,
    "a choice compared": lambda word, x, **_: x * (word != "a") + (word in ("b", "z")),
    "a choice looked up": lambda word, x, **_: x * {"a": 1, "b": 5, "c": 7}[word],
    "a choice in a set": lambda word, **_: word in {"a", "c"},
    "a switch by identity": lambda on, **_: 2 if on is True else 3,
    "a count": lambda n, x, **_: sum(x / (step + 1) for step in range(n)),
    "a vector compared": lambda v, **_: v == (0.5, 0.5, 0.5) or not any(v),
    "a cached function": lambda x, **_: cached_branch(x),
    "ufuncs": lambda x, n, **_: [np.sin(np.radians(x)), np.log2(n), np.hypot(x, n), np.sign(x), np.arctan(x)],
    "selection": lambda x, n, **_: [np.where(x >= 1, x, n), np.clip(x, 0, 1), np.choose(n % 3, [4, x, 6])],
    "arrays": lambda v, x, **_: np.exp(np.diag(v) @ np.array(v) / 16) + np.maximum(x, np.arange(3)),
}


@lru_cache
def traced(name):
    return trace(lambda values: TRACEABLE[name](**values), VARIABLES)


def evaluated(term, values):
    return substituted(term, {name: VARIABLES[name].term(value) for name, value in values.items()})


@given(VALUES)
def test_a_formula_gives_what_its_function_does(values):
    for name, function in TRACEABLE.items():
        assert not traced(name).held, name
        np.testing.assert_allclose(evaluated(traced(name).term, values), function(**values), 1e-12, err_msg=name)


@pytest.mark.parametrize(
    "part",
    [math.sin, lambda x: len(f"{x}"), lambda x: isinstance(x, float) and x, lambda x: int(3 * x)],
    ids=["math", "formatting", "a wrong trace that raises nothing", "int"],
)
def test_only_the_variable_that_cannot_be_traced_is_held(part):
    found = trace(lambda values: part(values["x"]) + values["n"], VARIABLES)
    assert found.held == {"x"}
    assert evaluated(found.term, {"n": 7}) == pytest.approx(part(0.5) + 7)


def test_a_function_that_must_stay_constant_holds_what_changes_it():
    found = trace(
        lambda values: values["word"] == "b" and values["x"] < 2 and 0 * values["n"] == 0, VARIABLES, constant=True
    )
    assert (found.term, found.held) == (1, {"word", "x"})


def test_a_loop_without_end_on_symbols_is_given_up():
    def halvings(values):
        x, count = abs(values["x"]), 0
        while x > 0.1:
            x, count = x / 2, count + 1
        return count

    assert trace(halvings, VARIABLES).held == {"x"}


def test_branches_share_what_follows_them():
    def function(values):
        total = values["x"] + sum(max(each, 0.25) for each in values["v"])
        for _ in range(30):
            total = np.sin(total)
        return total

    assert len([*formulas_in(trace(function, VARIABLES).term)]) < 60  # and not 30 for each of 8 paths


def test_a_table_follows_a_curve_closely_and_a_step_exactly():
    curve, steps = tabulated(lambda at: [[1 / at, math.log(at)], [at // 300]], variable("at"), 1000)
    for at in range(1, 1001, 13):
        assert substituted(curve, {"at": float(at)}) == pytest.approx((1 / at, math.log(at)), rel=3e-4, abs=3e-4)
    assert [substituted(steps, {"at": at}) for at in (299.0, 300.0, 301.0)] == [(0,), (1,), (1,)]
    assert tabulated(lambda at: [[at * at % 7]], variable("at"), 16384) is None
