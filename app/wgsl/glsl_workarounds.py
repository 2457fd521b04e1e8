"""Rewrites GLSL that WebGL accepts, and that Shadertoy's authors write, but that naga's front end refuses or aborts on.

Every rewrite keeps the code's line numbers.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from .glsl_side_effects import parts_as_outputs, short_circuits
from .glsl_tokens import TOKEN, Edit, arguments_at, default_return, outside_directives, result_type

INITIALISER = "frameloom_initialise_"  # starts the name of each function that `_global_initialisers` makes

# Words that shadertoy.py's prelude stands in for, and names that are free in WebGL but keywords in GLSL 4.50.
_RENAMED = {
    "sampler2D": "int",
    "gl_FragCoord": "frameloom_coord",
    **dict.fromkeys(("texture", "texture2D", "textureLod"), "frameloom_texture"),
    **{name: f"frameloom_{name}" for name in ("textureGrad", "textureSize", "texelFetch", "modf")},
    **{name: f"frameloom_{name}" for name in ("buffer", "shared", "precise", "patch", "sample")},
}

_UNFOLDED = {"mix", "smoothstep", "reflect", "refract", "faceforward", "inverse", "transpose", "determinant"}
_NUMERIC = re.compile(r"float|u?int|bool|[iub]?vec[234]|mat[234]")
# `float a[2] = float[2](` or `float[2] a = float[2](`, with the name and the size in either order.
_SIZED_ARRAY = re.compile(r"\b\w+(?:\s+(\w+)\s*\[([^][]+)]|\s*\[([^][]+)]\s*(\w+))\s*=\s*\w+\s*\[[^][]*]\s*\(")
_QUALIFIERS = {"const", "in", "out", "inout", "highp", "mediump", "lowp"}


def rewritten(text: str) -> str:
    """Applies every workaround to GLSL that has no comments."""
    for find in (
        _renames,
        _conversions,
        _array_sizes,
        _array_lengths,
        _parameter_names,
        _zeroed_locals,
        _unfolded_constants,
        _global_initialisers,
        short_circuits,
        parts_as_outputs,
        _final_returns,
    ):
        for start, end, replacement in sorted(set(find(text)), reverse=True):
            text = text[:start] + replacement + text[end:]
    return text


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


def _array_sizes(text: str) -> Iterator[Edit]:
    """Writes the size into `float[](1., 2.)`, and into the declaration that it is the value of."""
    tokens = list(TOKEN.finditer(text))
    words = [token[0] for token in tokens]
    for index in (index for index in range(6, len(words)) if words[index - 2 : index + 1] == ["[", "]", "("]):
        size = str(len(arguments_at(tokens, index)[0]))
        # The declaration is `a[] = float` or `[] a = float`.
        declared = [at for at in (index - 6, index - 7) if words[index - 4] == "=" and words[at : at + 2] == ["[", "]"]]
        yield from ((tokens[at].end(), tokens[at].end(), size) for at in (*declared, index - 2))


def _array_lengths(text: str) -> Iterator[Edit]:
    """Replaces `a.length()` with the size that `a` is declared with, as naga refuses it on a constant array."""
    sizes: dict[str, set[str]] = {}
    for found in _SIZED_ARRAY.finditer(text):
        sizes.setdefault(found[1] or found[4], set()).add(" ".join((found[2] or found[3]).split()))
    for found in re.finditer(r"(?<![.\w])(\w+)\.length\([ \t]*\)", text):
        if len(known := sizes.get(found[1], ())) == 1:
            yield *found.span(), f"int({min(known)})"


def _parameter_names(text: str) -> Iterator[Edit]:
    """Names the parameters that a prototype leaves without a name, as in `float f(float);`, which naga drops."""
    tokens, depth = outside_directives(text), 0
    for index, token in enumerate(tokens):
        if depth == 0 and token[0] == "(" and index > 1 and all(t[0].isidentifier() for t in tokens[index - 2 : index]):
            spans, closing = arguments_at(tokens, index)
            is_prototype = [each[0] for each in tokens[closing + 1 : closing + 2]] == [";"]
            for place, (start, end) in enumerate(spans if is_prototype else ()):
                words = set(re.findall(r"[^\W\d]\w*", re.sub(r"\[.*?\]", "", text[start:end]))) - _QUALIFIERS
                if len(words) == 1 and words != {"void"}:
                    yield end, end, f" frameloom_unnamed_{place}"
        depth += (token[0] in "({") - (token[0] in ")}")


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
