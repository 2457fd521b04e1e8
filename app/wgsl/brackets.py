"""Finds an unmatched bracket in a WGSL file. Once modules are joined, a compiler would blame the module after it."""

from __future__ import annotations

import re

_TOKEN = re.compile(r"//.*|/\*|\*/|[(){}\[\]]")
_IN_COMMENT = re.compile(r"/\*|\*/")  # block comments nest, and nothing else counts within one
_OPENING = {")": "(", "}": "{", "]": "[", "*/": "/*"}


def unmatched_bracket(text: str) -> tuple[int, str] | None:
    """The line of a bracket or a block comment that lacks its partner, and a sentence about it; or else None."""
    stack: list[re.Match[str]] = []
    position = 0
    while token := (_IN_COMMENT if stack and stack[-1][0] == "/*" else _TOKEN).search(text, position):
        position = token.end()
        if token[0] in _OPENING.values():
            stack.append(token)
        elif token[0] in _OPENING:
            if all(each[0] != _OPENING[token[0]] for each in stack):
                return _line_of(token), f"this `{token[0]}` closes nothing."
            if stack[-1][0] != _OPENING[token[0]]:
                break
            stack.pop()
    return (_line_of(stack[-1]), f"this `{stack[-1][0]}` is never closed.") if stack else None


def _line_of(token: re.Match[str]) -> int:
    return token.string.count("\n", 0, token.start()) + 1
