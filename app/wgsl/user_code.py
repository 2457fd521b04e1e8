"""Prepares the WGSL of a shader node for fusing: validates it, and renames its declarations so they cannot clash."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

MAX_BYTES = 64 * 1024
ENTRY = "shade"
HELPER_SUFFIX = "_for_shader"  # ends the real name of each function that only shader nodes are offered

# The WGSL compiler recurses over expressions, and a stack overflow there aborts the whole process.
_MAX_OPERATORS, _MAX_DEPTH, _MAX_ELSES = 500, 48, 200
_MAX_ARRAY = 2**16  # elements; a CPU driver keeps a shader's arrays on its own stack

_TOKEN = re.compile(r"//[^\n]*|/\*|\*/|[^\W\d]\w*|\d[\w.]*|\S")
_SIGNATURE = re.compile(  # matches the entry function, in tokens joined by single spaces
    rf"\bfn {ENTRY} \( (?P<first>\w+) : (?:vec3f|vec3 < f32 >|(?P<gathers>texture_2d < f32 >)) "
    r", \w+ : Pixel , \w+ : Params (?:, )?\) - > vec(?P<size>[34])"
)
_DECLARING = {"fn", "const", "struct", "alias", "var", "override"}
_SCOPE = re.compile(rf"(?:_in_[0-9a-f]{{10}}|{HELPER_SUFFIX})\b")


@dataclass(frozen=True)
class UserCode:
    """A user's WGSL after validation and renaming."""

    text: str  # without comments, but with the original line numbers
    gathers: bool  # whether `shade` takes the source texture, and so can read other pixels
    words: frozenset[str]  # every token of the original code, including the names of struct members
    declared: frozenset[str]  # the names that the code declares at its top level
    taken: frozenset[str]  # those of the offered names that the code uses
    reads_color: bool  # whether the first argument of `shade` is named anywhere else


@dataclass(frozen=True)
class Offered:
    """The names that a node offers to its code. One that the code declares for itself keeps its own meaning."""

    values: Collection[str] = ()  # textures and constants, which the caller declares under their `scoped_name`
    functions: Collection[str] = ()  # the caller declares these with `HELPER_SUFFIX`
    data: Collection[str] = ()  # the textures among `values` whose fourth channel is not alpha


def scoped_name(name: str, scope: str) -> str:
    """Returns `name` with the suffix that makes it unique to a scope. `scope` is ten hexadecimal digits."""
    return f"{name}_in_{scope}"


def without_scopes(message: str) -> str:
    """Strips the suffixes of `scoped_name` from a compiler message, so that it shows the user's own names."""
    return _SCOPE.sub("", message)


def plain_text(code: str) -> str:
    """Returns code without a byte order mark or Windows line endings. Raises ValueError if it is too long."""
    if len(code.encode(errors="replace")) > MAX_BYTES:
        raise ValueError(f"a shader is limited to {MAX_BYTES // 1024} KB.")
    return code.removeprefix("\ufeff").replace("\r\n", "\n")


def prepare(code: str, scope: str, offered: Offered) -> UserCode:
    """Validates a user's WGSL, and renames its top-level declarations with `scoped_name`.

    `Params` is renamed too, and the caller must declare it. Raises ValueError if the code is not acceptable.
    """
    code = plain_text(code)
    tokens = tokens_of(code)
    words = [token[0] for token in tokens]
    for token in tokens:
        if token[0] in ("@", "#"):
            raise error_at(token, "a WGSL shader node holds plain functions: no attributes, bindings or imports.")
    check_shape(tokens)
    for index, word in enumerate(words[1:-1], 1):
        digits = word.rstrip("iu")[:12]
        if (words[index - 1], words[index + 1]) == (",", ">") and digits.isdecimal() and int(digits) > _MAX_ARRAY:
            raise error_at(tokens[index], f"an array is limited to {_MAX_ARRAY:,} elements.")
    declared, members = _declarations(words)
    signature = _SIGNATURE.search(" ".join(words))
    if not signature or bool(signature["gathers"]) != (signature["size"] == "4"):
        cause = (
            f"the code needs `fn {ENTRY}(color: vec3f, pixel: Pixel, params: Params) -> vec3f`, "
            f"or `fn {ENTRY}(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f`, "
            "or in GLSL `void mainImage(out vec4 fragColor, in vec2 fragCoord)`."
        )
        raise error_at(tokens[words.index(ENTRY)], cause) if ENTRY in words else ValueError(cause)

    pieces, done, taken, padded = [], 0, set(), [*words, "", ""]
    for index, token in enumerate(tokens):
        word, following = token[0], padded[index + 1 : index + 3]
        if index in members or padded[index - 1] == ".":
            name = word
        elif word in declared or word == "Params":
            name = scoped_name(word, scope)
        elif word in (offered.functions if following[0] == "(" else offered.values):
            taken.add(word)
            reads_data = word == "read_at" and following[1] in offered.data
            helper = "read_data" if reads_data else word
            name = f"{helper}{HELPER_SUFFIX}" if following[0] == "(" else scoped_name(word, scope)
        else:
            name = word
        gap = code[done : token.start()]
        pieces += ["\n" * gap.count("\n") or (gap[:1] and " "), name]
        done = token.end()
    return UserCode(
        "".join(pieces),
        bool(signature["gathers"]),
        frozenset(words),
        frozenset(declared),
        frozenset(taken),
        reads_color=any(word == signature["first"] and after != ":" for word, after in pairwise(words)),
    )


def error_at(token: re.Match[str], cause: str) -> ValueError:
    """Makes the error for a fault at a token, which starts with the token's line number."""
    return ValueError(f"line {token.string.count(chr(10), 0, token.start()) + 1}: {cause}")


def tokens_of(code: str) -> list[re.Match[str]]:
    """Splits WGSL into tokens, dropping comments. Block comments nest."""
    tokens, depth, position = [], 0, 0
    while token := (re.compile(r"/\*|\*/") if depth else _TOKEN).search(code, position):
        position = token.end()
        if token[0] == "/*" or (depth and token[0] == "*/"):
            depth += 1 if token[0] == "/*" else -1
        elif not token[0].startswith("//"):
            tokens.append(token)
    return tokens


def check_shape(tokens: list[re.Match[str]]) -> None:
    """Raises ValueError for unbalanced brackets, or code that is too complex for the shader compiler."""
    opened: list[re.Match[str]] = []
    operators = elses = 0
    for token in tokens:
        word = token[0]
        operators = 0 if word in ";{}" else operators + (word in "+-*/%&|^<>!~.[")
        elses += word == "else"
        if word in "([{":
            opened.append(token)
        elif word in ")]}":
            if not opened or (opened[-1][0] == "{" and word != "}"):
                raise error_at(token, f"this {word} closes nothing.")
            if (last := opened.pop())[0] + word not in ("()", "[]", "{}"):
                raise error_at(last, f"this {last[0]} is never closed.")
        if word == "\0":
            raise error_at(token, "the code holds a null character.")
        if operators > _MAX_OPERATORS or len(opened) > _MAX_DEPTH or elses > _MAX_ELSES:
            raise error_at(token, "this is too long or too deeply nested for the shader compiler. Split it up.")
    if opened:
        raise error_at(opened[-1], f"this {opened[-1][0]} is still open where the code ends.")


def _declarations(words: list[str]) -> tuple[set[str], set[int]]:
    """Returns the names declared at the top level, and the indices of the tokens that declare struct members."""
    declared, members, depth, in_struct = set(), set(), 0, False
    for index, word in enumerate(words[:-1]):
        depth += (word == "{") - (word == "}")
        if depth == 0 and word in _DECLARING:
            in_struct = word == "struct"
            declared.update(words[index + 4 : index + 5] if words[index + 1] == "<" else [words[index + 1]])
        elif depth and in_struct and words[index + 1] == ":":
            members.add(index)
    return declared, members
