"""Follows the statements of a WGSL function, and reports those that a browser would refuse."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .expressions import FIRST_GLOBAL_BIT, Evaluator, Function, Shader
from .syntax import ABSENT, Node
from .uniformity import VARIES, is_varying_input, parameter_bit
from .values import UNKNOWN, Type, Value, Variable, converted

Exits = set[str]  # how a statement may end: next, break, continue or return (WGSL, "Statement Behavior Analysis")

_NEXT = frozenset({"next"})
_MOST_ELEMENTS = 65_535  # Tint's limit on an array that is not in a buffer


class Checker(Evaluator):
    """Checks one top-level declaration."""

    def __init__(self, shader: Shader, module: str) -> None:
        super().__init__(shader, module)
        self._overwritten: dict[Variable, int] = {}  # what the variables that this branch has written depended on

    def check_function(self, declaration: Node) -> Function:
        body, result, *parameters = declaration.children
        stage = next(filter(declaration.qualifier, ("compute", "vertex", "fragment")), None)
        for index, (parameter, declared) in enumerate([(each, self.type_of(each)) for each in parameters]):
            depends = parameter_bit(index)
            if stage:
                parts = self._parts_of(parameter, declared)
                depends = VARIES * any(is_varying_input(part) for part, _ in parts)
                self._check_interpolation(parts if stage == "fragment" else [])
            is_pointer = parameter.children[0].text == "ptr"
            pointer = Value(declared, variable=Variable(depends, 1 << index), is_pointer=True)
            self.scope[parameter.text] = pointer if is_pointer else Value(declared, depends=depends)
        self.function.result = self.type_of(result)
        self._check_interpolation(self._parts_of(result, self.function.result) if stage == "vertex" else [])
        if "next" in self._block(body.children) and result is not ABSENT:
            self.refuse(result, "a `break` or a `discard` lets it reach its end without a value. Add a `return` there.")
        return self.function

    def declared(self, node: Node) -> Value:
        """Checks a `let`, `var`, `const` or `override`, and returns what its name then stands for."""
        written, initial = node.children
        declared, value = self.type(written), self.value(initial)
        if node.kind == "const" and written is ABSENT:
            return value
        self.materialise(initial, value, as_default=written is ABSENT)
        held = value.type.concrete() if written is ABSENT else declared or UNKNOWN
        if node.kind == "const":
            return Value(held, is_constant=True, numbers=converted(value.numbers, held.scalar))
        if (
            held.name == "array"
            and held.length > _MOST_ELEMENTS
            and not (node.qualifier("storage") or value.is_pointer)
        ):
            self.refuse(node, f"Chromium limits an array to {_MOST_ELEMENTS:,} elements. Make it shorter.")
        if node.kind == "var":
            return Value(held, variable=Variable(value.depends | self.control))
        return value._replace(type=held, is_constant=False, numbers=(), depends=value.depends | self.control)

    def type_of(self, typed: Node) -> Type:
        """The type of a member, a parameter or a result."""
        return (self.type(typed.children[0]) if typed.children else None) or UNKNOWN

    def store(self, variable: Variable, depends: int) -> None:
        super().store(variable, depends)
        if variable.bit < FIRST_GLOBAL_BIT:  # what a global holds is never followed
            self._overwritten.setdefault(variable, variable.depends)
            variable.depends = depends

    def _parts_of(self, typed: Node, declared: Type) -> list[tuple[Node, Type]]:
        return list(self.shader.members_of(declared).values()) or [(typed, declared)]

    def _check_interpolation(self, parts: list[tuple[Node, Type]]) -> None:
        for part, declared in parts:
            if declared.scalar in ("i32", "u32") and part.qualifier("location") and not part.qualifier("interpolate"):
                self.refuse(part, "an integer cannot be interpolated. Add `@interpolate(flat)`.")

    @contextmanager
    def _inner_scope(self) -> Iterator[None]:
        self.scope = self.scope.new_child()
        yield
        self.scope = self.scope.parents

    def _block(self, statements: Iterable[Node]) -> Exits:
        exits, was_reached = set(_NEXT), self.is_reached
        with self._inner_scope():
            for statement in statements:
                runs = "next" in exits or (statement.kind == "continuing" and "continue" in exits)
                self.is_reached = was_reached and "next" in exits
                ends = self._statement(statement)
                exits = (exits - _NEXT) | ends if runs else exits
        self.is_reached = was_reached
        return exits

    def _statement(self, node: Node) -> Exits:
        match node:
            case Node("block" | "continuing", _, statements):
                return self._block(statements)
            case Node("let" | "var" | "const", name):
                self.scope[name] = self.declared(node)
            case Node("assignment"):
                self._assignment(node)
            case Node("if", _, children):
                return self._branches(zip(children[::2], children[1::2], strict=True))
            case Node("switch", _, (selector, *cases)):
                return self._branches(zip([selector, *[ABSENT] * len(cases)], cases, strict=False), catches="break")
            case Node("loop"):
                with self._inner_scope():
                    return self._loop(node)
            case Node("return", _, (returned,)):
                self.materialise(returned, value := self.value(returned))
                self.function.depends |= (value.depends | self.control) * self.is_reached
                return {"return"}
            case Node("break if", _, (condition,)):
                self.control |= self.value(condition).depends * self.is_reached
                return {"break", "next"}
            case Node("break" | "continue"):
                return {node.kind}
            case Node("call"):
                self.value(node)
        return set(_NEXT)

    def _assignment(self, node: Node) -> None:
        target, value = self.reference(node.children[0]), self.value(node.children[1])
        if target.variable is None:  # `_ = value`
            return
        if target.type.name == "atomic":
            self.refuse(node, "an atomic cannot be assigned to. Use `atomicStore` or `atomicAdd`.")
        elif node.text == "=":
            self.materialise(node.children[1], value)
        else:
            value = self.operate(node, node.text[:-1], self.loaded(node, target), value)
        self.store(target.variable, value.depends | self.control | target.variable.depends * target.is_part)

    def _branches(self, branches: Iterable[tuple[Node, Node]], catches: str = "") -> Exits:
        """Follows blocks of which one runs, each after its condition. `catches` is the exit that ends only these."""
        deciding = so_far = after = self.control
        exits: Exits = set()
        outcomes = []
        for condition, block in branches:
            self.control = deciding
            self.control = deciding = deciding | self.value(condition).depends
            ends, written = self._apart(block)
            exits, so_far = exits | ends, so_far | self.control
            if ends - {catches} - _NEXT and self.is_reached:  # threads that part here or earlier do not meet again
                after = so_far
            outcomes.append((written, "next" in ends))
        self._merge(outcomes)
        self.control = after
        return {"next" if each == catches else each for each in exits}

    def _loop(self, node: Node) -> Exits:
        initialiser, condition, body = node.children
        self._statement(initialiser)
        before, earlier = self.control, len(self.collectives)
        self.control |= self.value(condition).depends
        exits, written = self._apart(body)
        if len(self.collectives) > earlier and "next" in exits:  # it runs again among the threads that remain
            self.require_uniform(self.control, self.collectives[earlier])
        if condition is ABSENT:
            self._merge([(written, False)])
        else:
            self._merge([(written, "next" in exits), ({}, True)])
            exits.add("break")
        exits = {"next" if each == "break" else each for each in exits - {"next", "continue"}}
        if not exits:
            self.refuse(node._replace(end=node.start + len(node.text)), "this loop never ends. Give it a `break`.")
        self.control = before if exits == _NEXT or not self.is_reached else self.control
        return exits or {"return"}

    def _apart(self, block: Node) -> tuple[Exits, dict[Variable, int]]:
        """Follows a block and undoes its writes. Returns its exits, and what each variable that it wrote depends on."""
        outer, self._overwritten = self._overwritten, {}
        exits = self._block(block.children)
        written = {variable: variable.depends for variable in self._overwritten}
        for variable, depends in self._overwritten.items():
            variable.depends = depends
        self._overwritten = outer
        return exits, written

    def _merge(self, outcomes: list[tuple[dict[Variable, int], bool]]) -> None:
        """Gives each variable that a branch wrote what it depends on in all those branches that run to their end."""
        merged: dict[Variable, int] = {}
        writers: Counter[Variable] = Counter()
        for written, arrives in outcomes:
            writers.update(written.keys() if arrives else ())
            for variable, depends in written.items():
                merged[variable] = merged.get(variable, 0) | depends * arrives
        arriving = sum(arrives for _, arrives in outcomes)
        for variable, depends in merged.items():
            self.store(variable, depends | variable.depends * (writers[variable] < arriving))
