"""Translates plain GLSL functions to WGSL, for code that a library generates.

It reads the part of GLSL that OpenColorIO writes: functions of scalars, vectors and matrices, with branches and loops.
Users' GLSL does not come this way. The driver compiles that, as a pass of its own.
"""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .source import LinkError, without_comments

_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?f?|\w+|\+\+|--|&&|\|\||[-+*/<>=!]=|\S")
_TYPES = {"float": "f32", "int": "i32", "bool": "bool", "mat3": "mat3x3f", "mat4": "mat4x4f"}
_TYPES |= {f"vec{width}": f"vec{width}f" for width in (2, 3, 4)}
_BINARY = ("||",), ("&&",), ("==", "!="), ("<", ">", "<=", ">="), ("+", "-"), ("*", "/")  # the loosest first
_COMPARISONS = {"greaterThan": ">", "greaterThanEqual": ">=", "lessThan": "<", "lessThanEqual": "<="}
# The built-in functions that work on each component, and have the same name in WGSL.
_COMPONENTWISE = "abs atan ceil clamp cos exp exp2 floor fract log log2 max min mix pow sign sin sqrt step".split()
_LARGEST_FLOAT = 3.4028234e38  # WGSL refuses a literal beyond the range of an f32


class _Value(NamedTuple):
    """A WGSL expression, which needs no further parentheses, and its type."""

    code: str
    type: str

    @property
    def width(self) -> int:
        return int(self.type[3]) if self.type.startswith("vec") else 1

    def cast(self, type: str) -> str:
        """Returns the code as another type, which spells out GLSL's implicit conversions."""
        if self.type == type:
            return self.code
        return f"{type}({self.cast('f32') if self.type == 'i32' and type.startswith('vec') else self.code})"


def wgsl_from_glsl(glsl: str, prefix: str, given: Mapping[str, str]) -> str:
    """Returns GLSL functions as WGSL, each with `prefix` before its name. Raises LinkError for any other GLSL.

    `given` has the WGSL result type of each function that the caller defines, under the same prefix. The GLSL may call
    one, or index it like an array.
    """
    return "\n".join(_Translator(glsl, prefix, given).functions())


class _Translator:
    """A recursive-descent parser that writes WGSL as it reads. It tracks types, as WGSL converts nothing implicitly."""

    def __init__(self, glsl: str, prefix: str, given: Mapping[str, str]) -> None:
        self._tokens: list[str] = _TOKEN.findall(without_comments(glsl))[::-1]  # the next one is last
        self._prefix, self._results = prefix, dict(given)
        self._variables: ChainMap[str, str] = ChainMap()  # their types. A name gains a _, to avoid WGSL's own words.

    def functions(self) -> Iterator[str]:
        while self._tokens:
            result, name, parameters = self._type(), self._take(), {}
            self._take("(")
            while not self._skip(")"):
                self._skip("in")
                type, parameter = self._type(), self._take()
                parameters[parameter] = type
                self._skip(",")
            self._results[name], self._variables = result, ChainMap(parameters)
            signature = ", ".join(f"{each}_in: {type}" for each, type in parameters.items())
            copies = [f"var {each}_ = {each}_in;" for each in parameters]  # WGSL cannot assign to a parameter
            yield from _braced(f"fn {self._prefix}{name}({signature}) -> {result} ", copies + self._body())

    # Tokens

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, expected: str = "") -> str:
        if not self._tokens or expected not in ("", self._peek()):
            raise self._refusal(self._peek())
        return self._tokens.pop()

    def _skip(self, token: str) -> bool:
        return self._peek() == token and bool(self._take())

    def _type(self) -> str:
        if self._peek() not in _TYPES:
            raise self._refusal(self._peek())
        return _TYPES[self._take()]

    def _refusal(self, token: str) -> LinkError:
        return LinkError(f"GLSL cannot be translated to WGSL at `{token}`, before `{' '.join(self._tokens[:-9:-1])}`.")

    # Statements

    def _body(self) -> list[str]:
        """Reads a block or a single statement, as a scope of its own."""
        self._variables, lines = self._variables.new_child(), []
        if self._skip("{"):
            while not self._skip("}"):
                lines += self._statement()
        else:
            lines = self._statement()
        self._variables = self._variables.parents
        return lines

    def _statement(self) -> list[str]:
        if self._peek() == "{":
            return _braced("", self._body())
        if self._peek() in ("if", "while"):
            lines = _braced(f"{self._take()} {self._operand().code} ", self._body())
            return lines + _braced("else ", self._body()) if self._skip("else") else lines
        if self._skip("for"):
            return self._for_loop()
        if self._skip("return"):
            lines = [f"return {self._expression().code};"]
        elif self._peek() in ("break", "continue"):
            lines = [f"{self._take()};"]
        else:
            lines = [] if self._peek() == ";" else self._simple_statement()
        self._take(";")
        return lines

    def _for_loop(self) -> list[str]:
        self._take("(")
        start, condition = self._statement(), self._expression()
        self._take(";")
        step = self._simple_statement()
        self._take(")")
        return _braced(f"for ({''.join(start) or ';'} {condition.code}; {''.join(step).rstrip(';')}) ", self._body())

    def _simple_statement(self) -> list[str]:
        """Reads a declaration or an assignment, without its semicolon."""
        if self._skip("const") or self._peek() in _TYPES:
            return self._declaration()
        if self._skip("++"):
            return [f"{self._operand().code}++;"]
        target = self._operand()
        if (operator := self._take()) in ("++", "--"):
            return [f"{target.code}{operator};"]
        if operator not in ("=", "+=", "-=", "*=", "/="):
            raise self._refusal(operator)
        value = self._expression()
        code = (value if operator == "=" else _binary(operator[0], target, value)).cast(target.type)
        variable, _, components = target.code.partition(".")
        if len(components) < 2:
            return [f"{target.code} = {code};"]
        # WGSL assigns to only one component at a time.
        each = " ".join(f"{variable}.{to} = value.{of};" for to, of in zip(components, "xyzw", strict=False))
        return [f"{{ let value = {code}; {each} }}"]

    def _declaration(self) -> list[str]:
        type, lines = self._type(), list[str]()
        while not lines or self._skip(","):
            name = self._take()
            value = self._expression().cast(type) if self._skip("=") else f"{type}()"
            self._variables[name] = type
            lines.append(f"var {name}_ = {value};")
        return lines

    # Expressions

    def _expression(self) -> _Value:
        condition = self._operation(0)
        if not self._skip("?"):
            return condition
        chosen = self._expression()
        self._take(":")
        other = self._expression()
        type = _common_type([chosen, other])
        return _Value(f"select({other.cast(type)}, {chosen.cast(type)}, {condition.code})", type)

    def _operation(self, level: int) -> _Value:
        if level == len(_BINARY):
            return self._operand()
        value = self._operation(level + 1)
        while self._peek() in _BINARY[level]:
            value = _binary(self._take(), value, self._operation(level + 1))
        return value

    def _operand(self) -> _Value:
        if self._peek() in ("-", "+", "!"):
            sign, value = self._take().strip("+"), self._operand()
            return _Value(f"({sign}{value.code})", value.type)
        value = self._primary()
        while self._skip("."):
            value = _swizzled(value, self._take())
        return value

    def _primary(self) -> _Value:
        token = self._take()
        if token == "(":
            value = self._expression()
            self._take(")")
            return value
        if token.isdecimal():
            return _Value(f"{token}i", "i32")
        if token.lstrip(".")[:1].isdecimal():
            return _Value(f"{min(float(token.rstrip('f')), _LARGEST_FLOAT):.9g}f", "f32")
        if self._peek() in ("(", "["):
            closing, arguments = ")" if self._take() == "(" else "]", []
            while not self._skip(closing):
                arguments.append(self._expression())
                self._skip(",")
            return self._call(token, arguments)
        if token not in self._variables:
            raise self._refusal(token)
        return _Value(f"{token}_", self._variables[token])

    def _call(self, name: str, arguments: list[_Value]) -> _Value:
        codes, type = [each.code for each in arguments], _common_type(arguments)
        if name in self._results:
            name, type = self._prefix + name, self._results[name]
        elif name in _TYPES:
            name = type = _TYPES[name]
            if type not in ("f32", "i32", "bool"):
                codes = [each.cast("f32") if each.width == 1 else each.code for each in arguments]
        elif name in _COMPARISONS:
            return _Value(f"({f' {_COMPARISONS[name]} '.join(codes)})", f"vec{arguments[0].width}<bool>")
        elif name in _COMPONENTWISE:
            name = "atan2" if name == "atan" and len(arguments) == 2 else name
            codes = [each.cast(type) for each in arguments]
        elif name in ("dot", "length"):
            type = "f32"
        else:
            raise self._refusal(name)
        return _Value(f"{name}({', '.join(codes)})", type)


def _braced(head: str, lines: list[str]) -> list[str]:
    return [f"{head}{{", *(f"    {line}" for line in lines), "}"]


def _common_type(values: list[_Value]) -> str:
    """Returns the type of an operation on these values: the widest vector's, and a float rather than an integer."""
    return max(values, key=lambda value: (value.width, value.type != "i32")).type


def _binary(operator: str, left: _Value, right: _Value) -> _Value:
    type = _common_type([left, right])
    first, second = (each.cast("f32") if each.type == "i32" != type else each.code for each in (left, right))
    code = f"({first} {operator} {second})"
    if operator in ("+", "-", "*", "/"):
        return _Value(code, type)
    # GLSL compares whole vectors, and WGSL their components.
    return _Value(code if left.width == 1 else f"{'all' if operator == '==' else 'any'}{code}", "bool")


def _swizzled(vector: _Value, letters: str) -> _Value:
    """Returns some components of a vector. A swizzle of a swizzle becomes one, so that it can be assigned to."""
    code, letters = vector.code, letters.translate(str.maketrans("rgba", "xyzw"))
    if earlier := re.fullmatch(r"(\w+)\.([xyzw]+)", code):
        code, letters = earlier[1], "".join(earlier[2]["xyzw".index(letter)] for letter in letters)
    return _Value(f"{code}.{letters}", "f32" if len(letters) == 1 else f"vec{len(letters)}f")
