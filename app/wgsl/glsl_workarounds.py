"""Rewrites GLSL that WebGL accepts, and that Shadertoy's authors write, but that naga's front end refuses or aborts on.

Every rewrite keeps the code's line numbers.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

INITIALISER = "frameloom_initialise_"  # starts the name of each function that `_global_initialisers` makes

Edit = tuple[int, int, str]  # a span of the text, and what replaces it

TOKEN = re.compile(r"[^\W\d]\w*|\.?\d[\w.]*|\S")
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|.)*", re.MULTILINE)
# Words that shadertoy.py's prelude stands in for, and names that are free in WebGL but keywords in GLSL 4.50.
_RENAMED = {
    "sampler2D": "int",
    "gl_FragCoord": "frameloom_coord",
    **dict.fromkeys(("texture", "texture2D", "textureLod"), "frameloom_texture"),
    **{name: f"frameloom_{name}" for name in ("textureGrad", "textureSize", "texelFetch", "modf")},
    **{name: f"frameloom_{name}" for name in ("buffer", "shared", "precise", "patch", "sample")},
}
_NOT_TYPES = {"return", "else", "define"}

_UNFOLDED = {"mix", "smoothstep", "reflect", "refract", "faceforward", "inverse", "transpose", "determinant"}
_NUMERIC = re.compile(r"float|u?int|bool|[iub]?vec[234]|mat[234]")
_SIGNATURE = re.compile(r"\b(?:(?:high|medium|low)p\s+)?(\w+)\s+(\w+)\s*\(([^()]*\b(?:in)?out\b[^()]*)\)\s*[{;]")
_PART = re.compile(r".*(?:\]|\.\s*(?!(?:[xyzw]{2,4}|[rgba]{2,4}|[stpq]{2,4})$)\w+)", re.DOTALL)


@dataclass(frozen=True)
class _Signature:
    """A declaration of a function that has `out` or `inout` parameters."""

    found: re.Match[str]  # of `_SIGNATURE`: its result, its name and its parameters
    written: tuple[str, ...]  # the type of each parameter that it writes, and "" for each other


def rewritten(text: str) -> str:
    """Applies every workaround to GLSL that has no comments."""
    for find in (
        _renames,
        _conversions,
        _zeroed_locals,
        _unfolded_constants,
        _global_initialisers,
        _parts_as_outputs,
        _final_returns,
    ):
        for start, end, replacement in sorted(set(find(text)), reverse=True):
            text = text[:start] + replacement + text[end:]
    return text


def outside_directives(text: str) -> list[re.Match[str]]:
    """The tokens that are not on a preprocessor line, with their places in `text`."""
    return list(TOKEN.finditer(_DIRECTIVE.sub(lambda found: re.sub(".", " ", found[0]), text)))


def _renames(text: str) -> Iterator[Edit]:
    return ((*token.span(), _RENAMED[token[0]]) for token in TOKEN.finditer(text) if token[0] in _RENAMED)


def _declarators(tokens: list[re.Match[str]], first: int) -> list[list[re.Match[str]]]:
    """Splits what follows a declaration's type at its commas. Each part ends with its `,` or `;`.

    Returns nothing if these tokens are no declaration of variables.
    """
    parts, depth = [list[re.Match[str]]()], 0
    for token in tokens[first:]:
        word = token[0]
        parts[-1].append(token)
        depth += (word in "([") - (word in ")]")
        if depth < 0 or word in "{}" or (len(parts[-1]) == 2 and word not in "=[,;"):
            break
        if depth == 0 and word == ";":
            return parts if all(part[0][0].isidentifier() for part in parts) else []
        if depth == 0 and word == ",":
            parts.append([])
    return []


def _zeroed_locals(text: str) -> Iterator[Edit]:
    """Gives 0 to each local without a value. WebGL does so whenever it is declared, and naga once for a whole loop."""
    tokens, depth, in_function = outside_directives(text), 0, False
    for index, token in enumerate(tokens):
        if token[0] == "{" and depth == 0:
            in_function = bool(result_type(tokens, index))
        depth += (token[0] == "{") - (token[0] == "}")
        if depth and in_function and _NUMERIC.fullmatch(token[0]):
            bare = (part[0] for part in _declarators(tokens, index + 1) if len(part) == 2)
            yield from ((name.end(), name.end(), f" = {token[0]}(0)") for name in bare)


def _unfolded_constants(text: str) -> Iterator[Edit]:
    """Makes a variable of each global constant whose value needs a function that naga cannot evaluate."""
    tokens, depth, varying = outside_directives(text), 0, {*_UNFOLDED, "frameloom_mat2"}
    for index, token in enumerate(tokens):
        depth += (token[0] in "({") - (token[0] in ")}")
        parts = _declarators(tokens, index + 2) if depth == 0 and token[0] == "const" else []
        if any(each[0] in varying for part in parts for each in part):
            varying.update(part[0][0] for part in parts)
            yield *token.span(), ""


def _global_initialisers(text: str) -> Iterator[Edit]:
    """Moves global variables' values into functions for `main` to call, as naga drops any that is not a constant.

    `vec2 a = b;` becomes `vec2 a; void frameloom_initialise_N(int) { a = b; }`.
    """
    tokens, depth = outside_directives(text), 0
    for index, token in enumerate(tokens):
        depth += (token[0] in "({") - (token[0] in ")}")
        starts = depth == 0 and token[0].isidentifier() and (index == 0 or tokens[index - 1][0] in ";}")
        first = index + 1 + (token[0] in ("highp", "mediump", "lowp"))
        parts = _declarators(tokens, first) if starts else []
        heads = [list(takewhile(lambda each: each[0] not in "=,;", part)) for part in parts]
        names = ", ".join("".join(each[0] for each in head) for head in heads)
        if "[]" in names or all(len(part) == len(head) + 1 for part, head in zip(parts, heads, strict=True)):
            continue
        start = tokens[first].start()
        yield start, start, f"{names}; void {INITIALISER}{index}(int frameloom_overload) {{ "
        yield from ((head[1].start(), head[-1].end(), "") for head in heads if len(head) > 1)  # an array's size
        yield *parts[-1][-1].span(), "; }"


def _parts_as_outputs(text: str) -> Iterator[Edit]:
    """Passes a component, a member or an element to an `out` parameter through a variable, as naga aborts on those.

    `f(p.x)` becomes `(t = p.x, r = f(t), p.x = t, r)`. A void function cannot stand there, so it is made to return 0.
    """
    signatures: dict[str, list[_Signature]] = {}
    for found in _SIGNATURE.finditer(text):
        outputs = (
            re.search(r"\b(?:in)?out\s+(?:\w+p\s+(?=\w+\s+\w))?(\w+)[^\[]*$", each) for each in found[3].split(",")
        )
        signatures.setdefault(found[2], []).append(
            _Signature(found, tuple(each[1] if each else "" for each in outputs))
        )
    tokens = list(TOKEN.finditer(text))
    for index, (name, following) in enumerate(pairwise(tokens)):
        if name[0] not in signatures or following[0] != "(":
            continue
        if any(each.found.start(2) == name.start() for each in signatures[name[0]]):
            continue
        spans, end = _arguments(tokens, index + 1)
        arguments = [" ".join(text[slice(*span)].split()) for span in spans]
        fitting = [each for each in signatures[name[0]] if len(each.written) == len(arguments)]
        if not fitting:
            continue
        # Of several overloads, a part of a value most likely goes to the one for scalars.
        signature = min(fitting, key=lambda each: sum("vec" in type_name for type_name in each.written))
        result, stem = signature.found[1], f"frameloom_t{index}"
        parts = [place for place, each in enumerate(arguments) if signature.written[place] and _PART.fullmatch(each)]
        if not parts:
            continue
        start = signature.found.start()
        variables = "".join(f"{signature.written[place]} {stem}_{place}; " for place in parts)
        yield start, start, f"{variables}{'int' if result == 'void' else result} {stem}; "
        loads = "".join(f"{stem}_{place} = {arguments[place]}, " for place in parts)
        stores = "".join(f", {arguments[place]} = {stem}_{place}" for place in parts)
        yield *name.span(), f"({loads}{stem} = {name[0]}"
        yield from ((*spans[at], f"{stem}_{at}" + "\n" * text.count("\n", *spans[at])) for at in parts)
        yield *tokens[end].span(), f"){stores}, {stem})"
        for each in signatures[name[0]]:
            yield from _returning_zero(each.found, tokens) if each.found[1] == "void" else ()


def _arguments(tokens: list[re.Match[str]], opening: int) -> tuple[list[tuple[int, int]], int]:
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


def _returning_zero(signature: re.Match[str], tokens: list[re.Match[str]]) -> Iterator[Edit]:
    """Turns a void function into one that returns the int 0."""
    yield *signature.span(1), "int"
    depth = int(signature[0].endswith("{"))
    for token in (token for token in tokens if token.start() >= signature.end()):
        if depth == 0:
            return
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0] == "return" or depth == 0:
            yield *token.span(), "return 0" if depth else "return 0; }"


def _conversions(text: str) -> Iterator[Edit]:
    """Mends the constructors of one value that naga gets wrong: a mat2 from a vec4, and a vector from a bool."""
    tokens = list(TOKEN.finditer(text))
    switches = {name[0] for kind, name in pairwise(tokens) if kind[0] == "bool"} | {"true", "false", "any", "all"}
    for index, token in enumerate(tokens[:-3]):
        if token[0] not in ("mat2", "vec2", "vec3", "vec4") or tokens[index + 1][0] != "(":
            continue
        depth, outermost = 0, []  # the argument's tokens outside any brackets of its own
        for end in range(index + 1, len(tokens)):
            word = tokens[end][0]
            depth -= word in ")]"
            outermost += [word] * (depth == 1)
            depth += word in "(["
            if depth == 0:
                break
        argument = "".join(outermost)
        if depth or "," in argument:
            continue
        compares = "?" not in argument and re.search(r"[<>!]|==|&&|\|\|", re.sub("<<|>>", "", argument))
        if token[0] == "mat2" and any(each[0].isidentifier() for each in tokens[index + 2 : end]):
            yield *token.span(), "frameloom_mat2"
        elif token[0] != "mat2" and (compares or argument.removesuffix("()") in switches):
            yield *tokens[index + 1].span(), "(float("
            yield *tokens[end].span(), "))"


def _final_returns(text: str) -> Iterator[Edit]:
    """Ends each function with a return of zero. WebGL lets a path fall off the end, and naga does not."""
    tokens, depth, result, returns = outside_directives(text), 0, "", False
    for index, token in enumerate(tokens):
        if token[0] == "{" and depth == 0:
            result, returns = result_type(tokens, index), False
        depth += (token[0] == "{") - (token[0] == "}")
        returns |= token[0] == "return"
        if token[0] == "}" and depth == 0 and returns:
            yield token.start(), token.start(), default_return(result)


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
