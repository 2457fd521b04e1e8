"""Finds binary operators that WGSL's grammar lets stand together only with parentheses.

naga reads them with C's precedence. The rule is in the WGSL specification, "Operator Precedence and Associativity".
"""

from __future__ import annotations

from .syntax import Node

_ARITHMETIC = {"+", "-", "*", "/", "%"}
_COMPARISONS = {"==", "!=", "<", ">", "<=", ">="}
_SHIFTS = {"<<", ">>"}
# For each operator, those that may make its operands without parentheses.
_OPERANDS = {
    **dict.fromkeys(_ARITHMETIC, _ARITHMETIC),
    **{shift: set[str]() for shift in _SHIFTS},
    **dict.fromkeys(_COMPARISONS, _ARITHMETIC | _SHIFTS),
    **{bitwise: {bitwise} for bitwise in "&|^"},
    **{logical: {logical} | _ARITHMETIC | _SHIFTS | _COMPARISONS for logical in ("&&", "||")},
}


def bare_operands(expression: Node) -> list[tuple[Node, Node]]:
    """Each operand that needs parentheses in a tree of binary operators, after its operator. The outermost is first."""
    found, pending = [], [expression]
    while pending:
        outer = pending.pop()
        inner = [operand for operand in outer.children if operand.kind == "binary"]
        found += [(outer, operand) for operand in inner if operand.text not in _OPERANDS[outer.text]]
        pending += inner
    return found


def with_parentheses(text: str, bare: list[tuple[Node, Node]]) -> str:
    """The least part of a module's text that holds all of these operands, with each put in parentheses."""
    position, end = min(outer.start for outer, _ in bare), max(outer.end for outer, _ in bare)
    pieces: list[str] = []
    for place, bracket in sorted(each for _, operand in bare for each in ((operand.start, "("), (operand.end, ")"))):
        pieces += text[position:place], bracket
        position = place
    return "".join([*pieces, text[position:end]])
