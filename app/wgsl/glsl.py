"""Prepares the GLSL of a shader node: validates it, rewrites it for naga, and cuts it short to search for a fault."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from . import user_code
from .glsl_tokens import TOKEN, default_return, outside_directives, result_type
from .glsl_workarounds import rewritten
from .user_code import check_shape, error_at, plain_text

ENTRY = "mainImage"
SIGNATURE = f"void {ENTRY}(out vec4 fragColor, in vec2 fragCoord)"
SUFFIXES = ".glsl", ".frag"
MAX_ARRAY = 8192  # elements; a driver takes minutes to compile a much longer one

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
# The node supplies the version and the uniforms, so a file that declares them for another host still runs.
_SUPPLIED = re.compile(r"^[ \t]*#[ \t]*(?:version|extension)\b.*|^[ \t]*uniform\b[^;{]*;", re.MULTILINE)


@dataclass(frozen=True)
class GlslCode:
    """A user's GLSL after validation and rewriting."""

    text: str  # without comments, but with the original line numbers
    words: frozenset[str]  # every token of the code
    declared: frozenset[str]  # the names that the code declares at its top level
    uniforms: frozenset[str]  # the words of its `uniform` lines, which are skipped


@dataclass(frozen=True)
class Prefix:
    """The start of some GLSL, up to the end of one statement, closed so that it compiles by itself."""

    line: int  # the line at which that statement starts
    statement: str
    end: int  # where the code is cut
    closing: str


@lru_cache(maxsize=64)
def is_glsl(code: str, path: str = "") -> bool:
    """Whether a shader node's code is GLSL rather than WGSL, by its entry function or else by its file's suffix."""
    code = code[: user_code.MAX_BYTES]
    if ("fn", user_code.ENTRY) in pairwise(token[0] for token in user_code.tokens_of(code)):
        return False
    return path.lower().endswith(SUFFIXES) or bool(re.search(rf"\b{ENTRY}\b", _COMMENT.sub("", code)))


def prepare(code: str) -> GlslCode:
    """Validates a user's GLSL and rewrites it for naga. Raises ValueError if the code is not acceptable."""
    text = _COMMENT.sub(_blanked, plain_text(code))
    uniforms = frozenset(re.findall(r"\w+", " ".join(line for line in _SUPPLIED.findall(text) if "uniform" in line)))
    text = _SUPPLIED.sub(_blanked, text)
    tokens = list(TOKEN.finditer(text))
    words = [token[0] for token in tokens]
    for index, token in enumerate(tokens):
        word, after = token[0], words[index + 1 : index + 3]
        if not word.isascii() or word in "@$`\0":
            raise error_at(token, f"GLSL does not allow the character {ascii(word) if word == chr(0) else word}.")
        if word == "#" and after[:1] == ["include"]:
            raise error_at(token, "a shader node cannot include files. Paste their code in.")
        if word == "#" and text.startswith("##", token.start()):
            raise error_at(token, "the compiler has no `##` operator. Write the joined names out.")
        if word == "void" and after == ["main", "("]:
            raise error_at(token, f"leave out `main`: the node supplies it, and calls `{ENTRY}`.")
        if word == "[" and after[1:] == ["]"] and after[0].isdigit() and int(after[0][:12]) > MAX_ARRAY:
            raise error_at(token, f"an array is limited to {MAX_ARRAY:,} elements.")
    statements = outside_directives(text)
    if not re.search(r"^[ \t]*#[ \t]*(?:else|elif|define.*[{}])", text, re.MULTILINE):  # these may unbalance brackets
        check_shape(statements)
    if ENTRY not in words:
        raise ValueError(f"GLSL needs the function `{SIGNATURE}`.")

    return GlslCode(rewritten(text), frozenset(words), frozenset(_top_level_names(statements)), uniforms)


def prefixes(text: str, start: int, end: int) -> list[Prefix]:
    """Cuts GLSL after each statement from `start` to `end`, to search for a fault that naga gives no line for."""
    found, closers, parentheses, first = [], list[str](), 0, None
    tokens = [token for token in outside_directives(text) if start <= token.start() < end]
    for index, token in enumerate(tokens):
        word, first = token[0], first or token
        parentheses += (word == "(") - (word == ")")
        if word == "{":
            result = "" if closers else result_type(tokens, index)
            is_do = tokens[index - 1][0] == "do"
            closers.append("} while (false);" if is_do else f"{default_return(result)}}}" if result or closers else "")
        elif word == "}" and closers:
            closers.pop()
        if word in ";{" and not parentheses and all(closers):  # an empty closer stands for a struct
            head = text[: token.end()]
            open_ifs = len(re.findall(r"#\s*if", head)) - len(re.findall(r"#\s*endif", head))
            closing = "".join(reversed(closers)) + "\n#endif" * open_ifs + "\nvoid main() {}\n"
            statement = " ".join(text[first.start() : token.start()].split())
            found.append(Prefix(text.count("\n", 0, first.start()) + 1, statement, token.end(), closing))
        first = None if word in ";{}" and not parentheses else first
    return found


def _blanked(found: re.Match[str]) -> str:
    return " " + "\n" * found[0].count("\n")


def _top_level_names(tokens: list[re.Match[str]]) -> Iterator[str]:
    depth, is_value = 0, False
    for before, token in pairwise(tokens):
        word = token[0]
        depth += (word in "([{") - (word in ")]}")
        is_value = word == "=" or (is_value and word not in ",;") if depth == 0 else is_value
        if depth == 0 and not is_value and word.isidentifier() and (before[0].isidentifier() or before[0] in ",]"):
            yield word
