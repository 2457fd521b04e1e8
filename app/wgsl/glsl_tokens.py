"""Splits GLSL into tokens, and finds calls and functions among them."""

from __future__ import annotations

import re

Edit = tuple[int, int, str]  # a span of the text, and what replaces it

TOKEN = re.compile(r"[^\W\d]\w*|\.?\d[\w.]*|\S")
DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|.)*", re.MULTILINE)
_NOT_TYPES = {"return", "else", "define"}


def outside_directives(text: str, token: re.Pattern[str] = TOKEN) -> list[re.Match[str]]:
    """The tokens that are not on a preprocessor line, with their places in `text`."""
    return list(token.finditer(DIRECTIVE.sub(lambda found: re.sub(".", " ", found[0]), text)))


def arguments_at(tokens: list[re.Match[str]], opening: int) -> tuple[list[tuple[int, int]], int]:
    """The span of each argument of the call that opens at this token, and the index of the token that closes it."""
    spans, depth, start = [], 0, tokens[opening].end()
    for index in range(opening, len(tokens)):
        word = tokens[index][0]
        depth += (word in "([") - (word in ")]")
        if depth == 0 or (depth == 1 and word == ","):
            spans.append((start, tokens[index].start()))
            start = tokens[index].end()
        if depth == 0:
            return spans, index
    return [], opening


def result_type(tokens: list[re.Match[str]], brace: int) -> str:
    """The type of the function whose body opens at this token, or "" if no function's does."""
    if tokens[brace - 1][0] != ")":
        return ""
    opening = next((index for index in range(brace, 1, -1) if tokens[index][0] == "("), 0)
    word = tokens[opening - 2][0] if opening else ""
    return word if word.isidentifier() and word not in _NOT_TYPES else ""


def default_return(result: str) -> str:
    """A statement that returns zero of a type, or nothing for void."""
    return f" {{ {result} frameloom_zero; return frameloom_zero; }} " if result not in ("", "void") else ""
