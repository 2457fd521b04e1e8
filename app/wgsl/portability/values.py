"""What can be known of a WGSL expression without running it: its type, and its numbers if it is constant."""

from __future__ import annotations

import math
import operator
import re
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

Numbers = tuple[Any, ...]  # an int or a float for each component; empty if they are not known

ABSTRACT_INT, ABSTRACT_FLOAT = "abstract int", "abstract float"
ABSTRACT = ABSTRACT_INT, ABSTRACT_FLOAT
INTEGERS = ABSTRACT_INT, "i32", "u32"
LARGEST_F32 = float.fromhex("0x1.fffffep127")

_SUFFIXES = {"i": "i32", "u": "u32", "f": "f32", "li": "i64", "lu": "u64", "lf": "f64", "h": "f16"}
_SCALARS = {"bool", *_SUFFIXES.values()}
_LITERAL = re.compile(r"(0x[\da-f.]+(?:p[-+]?\d+)?|[\d.]+(?:e[-+]?\d+)?)(\w*)")
_SHAPED = re.compile(r"(?:vec([234])|mat[234]x([234]))([fiuh]?)")


class Type(NamedTuple):
    """A WGSL type. A pointer has the type of what it points to."""

    name: str = ""  # that of a scalar or a struct; or vec, mat, array or atomic; or empty if it is not known
    element: Type | None = None  # a matrix's is its column
    length: int = 0  # of a vector or an array; 0 if it is not known

    @property
    def scalar(self) -> str:
        return self.element.scalar if self.element else self.name

    @property
    def components(self) -> int:
        """How many numbers a scalar or a vector has. For any other type it is 0."""
        return self.length if self.name == "vec" else int(self.name in _SCALARS or self.name in ABSTRACT)

    def of(self, scalar: str) -> Type:
        """The type of the same shape that holds another scalar."""
        return self._replace(element=self.element.of(scalar)) if self.element else Type(scalar)

    def concrete(self) -> Type:
        """The type that a `let` gives to a value of this one."""
        return self.of({ABSTRACT_INT: "i32", ABSTRACT_FLOAT: "f32"}.get(self.scalar, self.scalar))


UNKNOWN, BOOL = Type(), Type("bool")


@dataclass(eq=False)
class Variable:
    """The memory of a `var`, or what a pointer parameter points to."""

    depends: int  # as in `Value`, for what it holds at the statement that is being checked
    bit: int = 0  # stands for it in a function's reads and writes; a local variable has none


class Value(NamedTuple):
    """The result of an expression."""

    type: Type = UNKNOWN
    is_constant: bool = False
    numbers: Numbers = ()  # an array has only its least and its greatest
    depends: int = 0  # what may make it differ between threads, as the bits that uniformity.py defines
    variable: Variable | None = None  # the memory that it refers or points to
    is_pointer: bool = False
    is_part: bool = False  # it is only a member or an element of that memory

    @property
    def is_abstract(self) -> bool:
        """Whether it is a constant that has no size of number yet, or may have none."""
        return self.is_constant and self.type.scalar in ("", *ABSTRACT)


def predeclared_type(name: str, element: Type, count: int) -> Type | None:
    """The type that WGSL has of this name with these template arguments, if it has one."""
    if name in _SCALARS:
        return Type(name)
    if shaped := _SHAPED.fullmatch(name):
        vector = Type("vec", Type(_SUFFIXES[shaped[3]]) if shaped[3] else element, int(shaped[1] or shaped[2]))
        return vector if shaped[1] else Type("mat", vector)
    return Type(name, element, count) if name in ("array", "atomic") else None


def literal(text: str) -> Value:
    """The value of a number as it is written. That of an f32 is not yet rounded."""
    found = _LITERAL.fullmatch(text.lower())
    digits, suffix = found.groups() if found else ("", "")
    is_hex = digits.startswith("0x")
    is_float = suffix.endswith(("f", "h")) or any(mark in digits for mark in (".p" if is_hex else ".e"))
    scalar = _SUFFIXES.get(suffix, ABSTRACT_FLOAT if is_float else ABSTRACT_INT)
    try:
        number = (float.fromhex(digits) if is_hex else float(digits)) if is_float else int(digits[:40], 0)
    except (ValueError, OverflowError):
        return Value(Type(scalar), is_constant=True)
    return Value(Type(scalar), is_constant=True, numbers=(number,))


def common_scalar(values: Iterable[Value]) -> str:
    """The scalar to which the operands of an operator or of a built-in function are converted."""
    scalars = {value.type.scalar for value in values}
    concrete = sorted(scalars.difference(("", *ABSTRACT)))
    return concrete[0] if concrete else min(scalars, default="")  # unknown, then the float, then the int


def converted(numbers: Numbers, scalar: str) -> Numbers:
    """Numbers as a scalar type holds them. Integers wrap. The result is empty if a number does not fit."""
    if not all(abs(number) <= (LARGEST_F32 if scalar == "f32" else 1e308) for number in numbers):
        return ()
    if scalar == "f32":
        return struct.unpack(f"{len(numbers)}f", struct.pack(f"{len(numbers)}f", *numbers))
    if scalar == ABSTRACT_FLOAT:
        return tuple(map(float, numbers))
    least, span = {"i32": (-(2**31), 2**32), "u32": (0, 2**32), ABSTRACT_INT: (-(2**63), 2**64)}.get(scalar, (0, 0))
    if span == 2**32:  # a float is clamped instead
        numbers = tuple(n if isinstance(n, int) else int(min(max(n, least), least + span - 1)) for n in numbers)
    return tuple((int(number) - least) % span + least for number in numbers) if span else ()


def paired(first: Numbers, second: Numbers) -> list[tuple[Any, Any]]:
    """The components of two operands side by side. A scalar goes with each component of a vector."""
    firsts, seconds = (
        first * len(second) if len(first) == 1 else first,
        second * len(first) if len(second) == 1 else second,
    )
    return list(zip(firsts, seconds, strict=False))


def unary(symbol: str, operand: Value) -> Value:
    """The result of `-`, `~` or `!`."""
    scalar = operand.type.scalar
    folds = symbol == "-" or (symbol == "~" and scalar in INTEGERS)
    numbers = tuple(-n if symbol == "-" else ~n for n in operand.numbers) if folds else ()
    return operand._replace(numbers=converted(numbers, scalar))


def binary(symbol: str, left: Value, right: Value) -> Value:
    """The result of a binary operator."""
    is_constant, depends = left.is_constant and right.is_constant, left.depends | right.depends
    if symbol in ("&&", "||"):  # a constant on the left may decide it alone
        return Value(BOOL, left.is_constant, depends=depends)
    is_shift = symbol in ("<<", ">>")
    scalar = common_scalar([left] if is_shift else [left, right])
    if is_shift and not is_constant:
        scalar = Type(scalar).concrete().name
    shapes = sorted((left.type, right.type), key=lambda each: ("vec", "", "mat", each.name).index(each.name))
    shape = shapes[0] if shapes[0].name else Type("any shape", UNKNOWN)
    if symbol not in _FOLDS:
        return Value(shape.of("bool"), is_constant, depends=depends)
    pairs = paired(converted(left.numbers, scalar), converted(right.numbers, "u32" if is_shift else scalar))
    try:
        numbers = converted(tuple(_FOLDS[symbol](*pair) for pair in pairs), scalar)
    except (ArithmeticError, TypeError, ValueError):  # naga refuses these itself
        numbers = ()
    return Value(shape.of(scalar), is_constant, numbers, depends)


def constructed(wanted: Type, arguments: list[Value]) -> Value:
    """The result of a type's constructor. One without template arguments takes its scalar from its arguments."""
    if not wanted.scalar:
        wanted = wanted.of(common_scalar(arguments))
    numbers = tuple(number for each in arguments for number in each.numbers)
    if not all(each.numbers for each in arguments):
        numbers = ()
    elif wanted.name == "array":
        numbers = (min(numbers), max(numbers)) if numbers else ()
    else:
        numbers = (numbers or (0,)) * wanted.components if len(numbers) < 2 else numbers
        numbers = numbers if len(numbers) == wanted.components else ()
    return Value(wanted, all(each.is_constant for each in arguments), converted(numbers, wanted.scalar))


def _quotient(left: Any, right: Any) -> Any:
    """Integers are divided toward zero."""
    return left / right if isinstance(left, float) else abs(left) // abs(right) * (1 if left * right > 0 else -1)


_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda left, right: (
        math.fmod(left, right) if isinstance(left, float) else left - right * _quotient(left, right)
    ),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: left << min(right, 64),
    ">>": operator.rshift,
}
