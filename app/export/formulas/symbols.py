"""Symbolic numbers, which record the arithmetic that Python and numpy do with them."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from .terms import OPERATORS, Formula, Term, formula

Decide = Callable[[Formula], bool]  # answers whether a formula is other than 0, on the path that is being traced


def _not(term: Term) -> Term:
    return formula("eq", term, 0.0)


def _floor_divide(a: Term, b: Term) -> Term:
    return formula("floor", formula("div", a, b))


# Each of numpy's functions that can be traced, by its name there, as a function of terms.
_FUNCTIONS: dict[str, Callable[..., Term]] = {
    **{each.__name__: partial(formula, name) for name, each in OPERATORS.items() if isinstance(each, np.ufunc)},
    "negative": partial(formula, "sub", 0.0),
    "positive": lambda a: a,
    "conjugate": lambda a: a,
    "floor_divide": _floor_divide,
    "not_equal": lambda a, b: _not(formula("eq", a, b)),
    "greater": lambda a, b: formula("lt", b, a),
    "less_equal": lambda a, b: _not(formula("lt", b, a)),
    "greater_equal": lambda a, b: _not(formula("lt", a, b)),
    "logical_not": _not,
    "logical_and": lambda a, b: formula("if", a, _not(_not(b)), 0.0),
    "logical_or": lambda a, b: formula("if", a, 1.0, _not(_not(b))),
    "bitwise_and": partial(formula, "min"),  # of truth values
    "bitwise_or": partial(formula, "max"),
    "sign": lambda a: formula("sub", formula("lt", 0.0, a), formula("lt", a, 0.0)),
    "square": lambda a: formula("mul", a, a),
    "exp2": partial(formula, "pow", 2.0),
    "expm1": lambda a: formula("sub", formula("exp", a), 1.0),
    "arctan": lambda a: formula("atan2", a, 1.0),
    "hypot": lambda a, b: formula("sqrt", formula("add", formula("mul", a, a), formula("mul", b, b))),
    **dict.fromkeys(("radians", "deg2rad"), partial(formula, "mul", math.pi / 180)),
    **dict.fromkeys(("degrees", "rad2deg"), partial(formula, "mul", 180 / math.pi)),
    "where": partial(formula, "if"),
    "clip": lambda a, low, high: formula("min", formula("max", a, low), high),
    "choose": lambda index, *items: formula("at", items, index),
}


def term_of(value: Any) -> Term:
    """Converts a number, a symbol, or a sequence or an array of them. An array is flattened."""
    if isinstance(value, Symbol):
        return value.formula
    if isinstance(value, np.ndarray):
        return tuple(map(term_of, value.ravel().tolist())) if value.ndim else term_of(value.item())
    return tuple(map(term_of, value)) if isinstance(value, tuple | list) else float(value)


def _boxed(value: Any) -> Any:
    """Puts each symbol in an array of objects, with which numpy runs its own code."""
    if isinstance(value, tuple | list):
        return type(value)(map(_boxed, value))
    return np.array(value, object) if isinstance(value, Symbol) else value


def _method(function: str, *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Symbol, *others: Any) -> Any:
        if not all(isinstance(other, Real | Symbol | np.ndarray | np.bool_) for other in others):
            return NotImplemented
        return self.apply(function, *((*others, self) if reflected else (self, *others)))

    return method


class Symbol:
    """A number whose value is a formula. Whatever would need its value, such as `float`, raises TypeError."""

    def __init__(self, formula: Formula, decide: Decide) -> None:
        self.formula = formula
        self._decide = decide

    def apply(self, function: str, *operands: Any) -> Any:
        """Applies one of numpy's functions, by name, to numbers, symbols or arrays of either."""

        def of_scalars(*scalars: Any) -> Any:
            result = _FUNCTIONS[function](*map(term_of, scalars))
            return Symbol(result, self._decide) if isinstance(result, Formula) else result

        if not any(isinstance(each, np.ndarray | tuple | list) for each in operands):
            return of_scalars(*operands)
        arrays = np.broadcast_arrays(*(np.array(each, object) for each in operands))
        results = [of_scalars(*scalars) for scalars in zip(*(array.flat for array in arrays), strict=True)]
        return np.array(results, object).reshape(arrays[0].shape)[()]

    def __bool__(self) -> bool:
        return self._decide(self.formula)

    def __repr__(self) -> str:
        raise TypeError("a symbol has no value to format")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        is_plain = method == "__call__" and not options and ufunc.__name__ in _FUNCTIONS
        return self.apply(ufunc.__name__, *operands) if is_plain else NotImplemented

    def __array_function__(self, function: Any, _: object, operands: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if function is np.choose:
            return self.apply("choose", operands[0], *operands[1])
        if function.__name__ in _FUNCTIONS and not options:
            return self.apply(function.__name__, *operands)
        return function(*_boxed(operands), **options)

    def __getattr__(self, name: str) -> Any:
        """numpy applies a function to an array of objects by calling the method of that name on each."""
        if name not in _FUNCTIONS:
            raise AttributeError(name)
        return partial(self.apply, name, self)

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, Fraction):  # as a float, it could put a whole quotient just below the integer
            return self * other.denominator // other.numerator
        return self.apply("floor_divide", self, other)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __round__(self, digits: int | None = None) -> Any:
        return np.rint(self) if digits is None else np.rint(self * 10**digits) / 10**digits

    __add__, __radd__ = _method("add"), _method("add", reflected=True)
    __sub__, __rsub__ = _method("subtract"), _method("subtract", reflected=True)
    __mul__, __rmul__ = _method("multiply"), _method("multiply", reflected=True)
    __truediv__, __rtruediv__ = _method("divide"), _method("divide", reflected=True)
    __mod__, __rmod__ = _method("remainder"), _method("remainder", reflected=True)
    __pow__, __rpow__ = _method("power"), _method("power", reflected=True)
    __rfloordiv__ = _method("floor_divide", reflected=True)
    __and__ = __rand__ = _method("bitwise_and")
    __or__ = __ror__ = _method("bitwise_or")
    __lt__, __le__ = _method("less"), _method("less_equal")
    __gt__, __ge__ = _method("greater"), _method("greater_equal")
    __eq__, __ne__ = _method("equal"), _method("not_equal")
    __neg__, __pos__, __abs__ = _method("negative"), _method("positive"), _method("absolute")
    __floor__, __ceil__ = _method("floor"), _method("ceil")
    __hash__ = object.__hash__  # so that a symbol passes through a cached function, and never hits its cache


class Choice(Symbol):
    """The index of a choice parameter's word, which can be compared with words."""

    def __init__(self, formula: Formula, decide: Decide, words: tuple[str, ...]) -> None:
        super().__init__(formula, decide)
        self._words = words

    def __eq__(self, other: object) -> Any:
        return isinstance(other, str) and other in self._words and self.apply("equal", self, self._words.index(other))

    def __ne__(self, other: object) -> Any:
        return np.logical_not(self == other)

    __hash__ = object.__hash__
