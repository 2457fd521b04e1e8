"""Evaluates the expressions and types of one WGSL declaration, and reports those that a browser would refuse."""

from __future__ import annotations

from collections import ChainMap
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Protocol

from ..user_code import without_scopes
from . import builtins, values
from .operators import bare_operands, with_parentheses
from .syntax import ABSENT, Node
from .uniformity import BARRIER, CALLER, DERIVATIVE, VARIES, Collective, at_call, bits_of
from .values import ABSTRACT_FLOAT, ABSTRACT_INT, INTEGERS, LARGEST_F32, UNKNOWN, Type, Value, Variable

FIRST_GLOBAL_BIT = 1 << 256  # of `Variable.bit`; the lower ones are for parameters, of which WGSL allows 255

_WIDE = "i64", "u64", "f64"
_NO_WIDE_TYPES = "WebGPU has no 64-bit numbers. Use 32-bit ones, or a `vec2u` for the two halves."
_LONGEST_MEND = 120


@dataclass
class Function:
    """What a caller needs to know of a function."""

    result: Type = UNKNOWN
    depends: int = 0  # what its result depends on
    collectives: dict[int, Collective] = field(default_factory=dict)  # for each bit that must be uniform, the reason
    reads: int = 0  # the bits of the variables outside it that it reads
    writes: int = 0
    part_pointers: list[Node] = field(default_factory=list)  # its calls that pass a pointer to part of a variable


class Shader(Protocol):
    """The rest of the shader that a declaration is in."""

    texts: dict[str, str]  # by module
    own: frozenset[str]  # the modules that are being checked
    checks_derivatives: bool

    def meaning_of(self, name: str) -> Value | Type | Function | None: ...
    def members_of(self, struct: Type) -> dict[str, tuple[Node, Type]]: ...
    def refuse(self, module: str, node: Node, cause: str) -> None: ...


class Evaluator:
    """Evaluates expressions in the order in which they run, and gathers what they do into `function`."""

    def __init__(self, shader: Shader, module: str) -> None:
        self.shader, self.module, self.function = shader, module, Function()
        self.scope: ChainMap[str, Value] = ChainMap()
        self.control = CALLER  # what decides whether a thread gets here
        self.is_reached = True
        self.collectives: list[Collective] = []  # those that have been reached so far
        self._is_skipped = False  # a browser may not look at this operand, as a constant before `&&` decides

    def refuse(self, node: Node, cause: str) -> None:
        if not self._is_skipped:
            self.shader.refuse(self.module, node, cause)

    def type(self, node: Node) -> Type | None:
        """The type that a name stands for, or None if it stands for something else."""
        meaning = self.scope.get(node.text) or self.shader.meaning_of(node.text)
        if node.kind != "name" or meaning is not None:
            return meaning if isinstance(meaning, Type) else None
        first, second = (*node.children, ABSENT, ABSENT)[:2]
        if node.text == "ptr":
            return self.type(second)
        if node.text in _WIDE:
            self.refuse(node, _NO_WIDE_TYPES)
        count = self.value(second).numbers if node.text == "array" else ()
        return values.predeclared_type(node.text, self.type(first) or UNKNOWN, int(count[0]) if count else 0)

    def value(self, node: Node) -> Value:
        """Evaluates an expression, and loads it if it is a variable or a part of one."""
        return self.loaded(node, self.reference(node))

    def loaded(self, node: Node, value: Value) -> Value:
        if value.variable is None or value.is_pointer:
            return value
        if value.type.name == "atomic":
            self.refuse(node, "an atomic cannot be read as a number. Use `atomicLoad`.")
        self.function.reads |= value.variable.bit
        return Value(value.type, depends=value.depends | value.variable.depends)

    def reference(self, node: Node) -> Value:
        """Evaluates an expression without loading it."""
        match node:
            case Node("number", digits):
                return self._literal(node, values.literal(digits))
            case Node("name", "true" | "false"):
                return Value(values.BOOL, is_constant=True)
            case Node("name", name):
                meaning = self.scope.get(name) or self.shader.meaning_of(name)
                return meaning if isinstance(meaning, Value) else Value(is_constant=True)
            case Node("parentheses", _, (inner,)):
                return self.reference(inner)
            case Node("unary", "&" | "*", (operand,)):
                return self.reference(operand)._replace(is_pointer=node.text == "&")
            case Node("unary", symbol, (operand,)):
                value = self.value(operand)
                if value.type.name == "mat":
                    self.refuse(node, "a matrix cannot be negated. Multiply it by -1.0.")
                return values.unary(symbol, value)
            case Node("member", name, (whole,)):
                return self._member(self.reference(whole), name)
            case Node("index", _, (whole, position)):
                value, index = self.reference(whole), self.value(position)
                element = value.type.element if value.type.name in ("vec", "mat", "array") else None
                element = element if index.is_constant or element is None else element.concrete()
                is_constant, depends = value.is_constant and index.is_constant, value.depends | index.depends
                return Value(element or UNKNOWN, is_constant, (), depends, value.variable, is_part=True)
            case Node("binary"):
                return self._operations(node)
            case Node("call", _, (callee, *arguments)):
                return self._call(node, callee, arguments)
        return Value()

    def materialise(self, node: Node, value: Value, *, as_default: bool = False) -> None:
        """Checks a constant that is about to get a size. `as_default` says that an integer becomes an i32."""
        scalar, numbers = value.type.scalar, value.numbers
        if scalar == ABSTRACT_FLOAT and any(abs(number) > LARGEST_F32 for number in numbers):
            self._refuse_large_float(node)
        elif scalar == ABSTRACT_INT and as_default and any(not -(2**31) <= number < 2**31 for number in numbers):
            mend = (
                "Add the suffix `u` to make it a u32"
                if 0 <= min(numbers) <= max(numbers) < 2**32
                else "Make it a float"
            )
            self.refuse(
                node, f"a whole number without a suffix becomes an i32 here, and this does not fit one. {mend}."
            )

    def operate(self, node: Node, symbol: str, left: Value, right: Value) -> Value:
        """Applies the operator of a binary expression or of a compound assignment."""
        if symbol in ("<<", ">>"):
            if not right.is_constant:
                self.materialise(node.children[0], left, as_default=True)
        elif not (left.is_abstract and right.is_abstract):
            self.materialise(node.children[0], left)
            self.materialise(node.children[1], right)
        if symbol in ("/", "%") and 0 in right.numbers and values.common_scalar([left, right]) in INTEGERS:
            self.refuse(node, "it divides an integer by a constant 0. Give the divisor another value.")
        return values.binary(symbol, left, right)

    def require_uniform(self, depends: int, collective: Collective) -> None:
        """Notes that what `depends` stands for must not differ between threads, or refuses it if it does."""
        if depends & VARIES:
            self.shader.refuse(collective.module, collective.call, collective.cause)
        for bit in bits_of(depends & ~VARIES):
            self.function.collectives.setdefault(bit, collective)

    def _literal(self, node: Node, value: Value) -> Value:
        if value.type.name in _WIDE:
            self.refuse(node, _NO_WIDE_TYPES)
        elif value.type.name == "f32" and max(value.numbers, default=0) > LARGEST_F32:
            self._refuse_large_float(node)
        return value._replace(numbers=values.converted(value.numbers, value.type.name))

    def _refuse_large_float(self, node: Node) -> None:
        self.refuse(node, "it is above the largest f32. Write 3.402823e38.")

    def _member(self, whole: Value, name: str) -> Value:
        member, numbers = UNKNOWN, values.Numbers()
        if whole.type.name == "vec" and whole.type.element:
            member = whole.type._replace(length=len(name)) if len(name) > 1 else whole.type.element
            places = ["xyzwrgba".find(letter) % 4 for letter in name[:4]]
            numbers = tuple(whole.numbers[place] for place in places) if max(places) < len(whole.numbers) else ()
        elif name in (members := self.shader.members_of(whole.type)):
            member = members[name][1]
        return whole._replace(type=member, numbers=numbers, is_pointer=False, is_part=True)

    def _operations(self, tree: Node) -> Value:
        if bare := bare_operands(tree):
            outer, inner = bare[0]
            mended = " ".join(without_scopes(with_parentheses(self.shader.texts[self.module], bare)).split())
            mend = (
                f"Write `{mended}`"
                if len(mended) <= _LONGEST_MEND
                else f"Put them round the `{inner.text}` and its operands"
            )
            clash = (
                f"to repeat `{inner.text}`"
                if inner.text == outer.text
                else f"to mix `{inner.text}` with `{outer.text}`"
            )
            self.shader.refuse(self.module, outer, f"WGSL needs parentheses {clash}. {mend}.")
        return self._operand(tree)

    def _operand(self, node: Node) -> Value:
        chain = []  # a long sum is deep on its left, so this does not recurse there
        while node.kind == "binary":
            chain.append(node)
            node = node.children[0]
        left = self.value(node)
        for node in reversed(chain):
            before = self.control, self._is_skipped
            if node.text in ("&&", "||"):
                self.control, self._is_skipped = self.control | left.depends, self._is_skipped or left.is_constant
            right = self._operand(node.children[1])
            self.control, self._is_skipped = before
            left = self.operate(node, node.text, left, right)
        return left

    def _call(self, node: Node, callee: Node, written: list[Node]) -> Value:
        name, arguments = callee.text, [self.value(each) for each in written]
        function, made = self.shader.meaning_of(name), self.type(callee)
        stays_abstract = not isinstance(function, Function) and not (made and made.scalar)
        if not (stays_abstract and all(each.is_abstract for each in arguments)) and not (
            made and made.scalar in (*INTEGERS, "bool")
        ):
            for each, argument in zip(written, arguments, strict=True):
                self.materialise(each, argument)
        if isinstance(function, Function):
            return self._call_function(node, function, arguments)
        depends = reduce(or_, (each.depends for each in arguments), 0)
        if made is not None:
            return values.constructed(made, arguments)._replace(depends=depends)

        template = (self.type(callee.children[0]) if name == "bitcast" and callee.children else None) or UNKNOWN
        if cause := builtins.refusal_of(name, arguments, template):
            self.refuse(node, cause)
        elif name == "bitcast" and arguments:
            self.materialise(written[0], arguments[0], as_default=True)
        is_derivative = bool(DERIVATIVE.fullmatch(name))
        if self.is_reached and (BARRIER.fullmatch(name) or (is_derivative and self.shader.checks_derivatives)):
            self.collectives.append(Collective(self.module, node, name))
            self.require_uniform(self.control, self.collectives[-1])
        result = builtins.result_of(name, arguments, template)
        is_constant = all(each.is_constant for each in arguments) and not is_derivative
        varies = VARIES * (is_derivative or name.startswith("atomic"))
        return Value(result if is_constant else result.concrete(), is_constant, depends=depends | varies)

    def _call_function(self, node: Node, callee: Function, arguments: list[Value]) -> Value:
        given = [each.depends | (each.variable.depends if each.variable else 0) for each in arguments]
        for depends, collective in callee.collectives.items() if self.is_reached else ():
            is_own = collective.module in self.shader.own
            self.collectives.append(collective if is_own else Collective(self.module, node, collective.built_in))
            self.require_uniform(at_call(depends, self.control, given), self.collectives[-1])
        self._pass_pointers(node, callee, arguments)
        if any(each.is_pointer and each.is_part for each in arguments):
            self.function.part_pointers.append(node)
        return Value(callee.result, depends=at_call(callee.depends, self.control, given))

    def _pass_pointers(self, node: Node, callee: Function, arguments: list[Value]) -> None:
        """Refuses a call that writes a variable by one name and uses it by another (WGSL, "Alias Analysis")."""
        reads, writes = callee.reads & -FIRST_GLOBAL_BIT, callee.writes & -FIRST_GLOBAL_BIT
        is_written: dict[Variable, bool] = {}  # for each variable that an earlier argument uses
        for index, argument in enumerate(arguments):
            variable, bit = argument.variable, 1 << index
            if variable is None or not (callee.reads | callee.writes) & bit:
                continue
            if variable.bit & (reads | writes):
                is_written.setdefault(variable, bool(variable.bit & writes))
            if variable in is_written and (is_written[variable] or callee.writes & bit):
                self.refuse(
                    node, "the function writes a variable that it also reaches by another name. Pass it a copy."
                )
            is_written[variable] = bool(callee.writes & bit)
            self.function.reads |= variable.bit * bool(callee.reads & bit)
            if callee.writes & bit:
                self.store(variable, 0)
        self.function.reads |= reads
        self.function.writes |= writes

    def store(self, variable: Variable, depends: int) -> None:
        """Notes a write to a variable, after which its content depends on `depends`."""
        self.function.writes |= variable.bit
