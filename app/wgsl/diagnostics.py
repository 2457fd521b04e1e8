"""Rewrites the reports of naga, wgpu's shader compiler, as messages for the author of a shader node or a plug-in.

naga gives only text, which names its own handles and types. Each report that is known here becomes a sentence in the
words of the user's code, and any other is passed on with those internals taken out.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from . import glsl
from .user_code import without_scopes

_BUILT_IN = (
    "abs acos all any asin atan ceil clamp cos cross degrees distance dot exp exp2 floor fract length log log2 max min "
    "mix normalize pow radians reflect refract round sign sin smoothstep sqrt step tan tanh transpose trunc"
)
_OF_WGSL = "atan2 inverseSqrt saturate select textureLoad textureDimensions vec2f vec3f vec4f vec2i vec2u f32 i32 u32"
_OF_GLSL = "mod inversesqrt inverse dFdx dFdy fwidth vec2 vec3 vec4 ivec2 mat2 mat3 mat4 float int"
_WGSL_FOR_GLSL = {"mod": "`x - y * floor(x / y)`", "lerp": "`mix`", "frac": "`fract`", "float": "`f32`", "int": "`i32`"}
_PIXEL = "uv", "texel", "size", "aspect"
_OPERATORS = {
    "Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "Modulo": "%", "Equal": "==", "NotEqual": "!=",
    "Less": "<", "LessEqual": "<=", "Greater": ">", "GreaterEqual": ">=", "LogicalAnd": "&&", "LogicalOr": "||",
    "And": "&", "InclusiveOr": "|", "ExclusiveOr": "^", "ShiftLeft": "<<", "ShiftRight": ">>",
}  # fmt: skip
_PUNCTUATION = {
    "Semicolon": ";", "Comma": ",", "LeftParen": "(", "RightParen": ")", "LeftBrace": "{", "RightBrace": "}",
    "LeftBracket": "[", "RightBracket": "]", "Colon": ":", "Assign": "=",
}  # fmt: skip
_SIZES = {"Bi": 2, "Tri": 3, "Quad": 4}
_SCALAR = r"Scalar \{ kind: (?P<kind>\w+), width: \d+ \}"
_INTERNAL_TYPE = re.compile(
    rf"Scalar\({_SCALAR.replace('kind>', 'alone>')}\)"
    rf"|(?:Vector \{{ size: (?P<size>\w+)|Matrix \{{ columns: (?P<columns>\w+), rows: (?P<rows>\w+)), "
    rf"scalar: {_SCALAR} \}}"
)
_GLSL_ERROR = re.compile(r"Error \{ kind: (.+?), meta: Span \{ start: (\d+), end: (\d+) \} \}", re.DOTALL)
_FRAGMENT_ONLY = re.compile(r"\b(?:dpd[xy]\w*|fwidth\w*|textureSample(?:Bias)?|discard)\b")
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Authorship:
    """Says that a module holds a user's own code, and has what it takes to explain an error in it."""

    node_id: str
    lines: range  # the lines of the module that are the user's
    names: tuple[str, ...]  # what the node offers to the code, to suggest in place of an unknown name
    params: tuple[str, ...]  # the members of `params`
    advice: tuple[tuple[str, str], ...] = ()  # a sentence for each name that the node offers only if it is asked to


@dataclass(frozen=True)
class Mark:
    """A part of a shader that a report points at."""

    line: int  # in the whole shader, counting from 1
    before: str  # the text ahead of it on that line
    text: str


@dataclass(frozen=True)
class Finding:
    """A report, with all that is known of the code that it is about."""

    report: str
    mark: Mark | None  # where the fault is, if that is known
    shader: str  # the whole text that was compiled
    own: str  # the user's part of it
    author: Authorship
    is_glsl: bool

    @property
    def quote(self) -> str:
        """The faulty code in backquotes, or "this" if it is not known."""
        text = _as_written(self.mark.text).strip() if self.mark else ""
        return f"`{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}`" if text else "this"


def marks_in(report: str, shader: str) -> list[Mark]:
    """Finds the places that a report points at, the likeliest last. A GLSL validation error has none."""
    if found := _GLSL_ERROR.search(report):
        start, end = int(found[2]), int(found[3])
        before = shader[shader.rfind("\n", 0, start) + 1 : start]
        return [Mark(shader.count("\n", 0, start) + 1, before, shader[start:end].partition("\n")[0])]
    if "forbidden at this stage" in report:  # it names no place
        lines = enumerate(shader.split("\n"), 1)
        return [Mark(number, "", used[0]) for number, text in lines if (used := _FRAGMENT_ONLY.search(text))]
    marks, spanning = [], []
    for number, quoted, under in re.findall(r"^ *(\d+) (│.*)\n(?= *(│.*))", report, re.MULTILINE):
        if carets := [*re.finditer(r"(?<![─^])\^+", under)]:
            marks.append(Mark(int(number), quoted[: carets[-1].start()], quoted[slice(*carets[-1].span())]))
        elif "╰" in under:  # the end of a span of several lines, such as a whole function
            spanning.append(Mark(int(number), "", ""))
    return marks or spanning[:1]


def explain(finding: Finding) -> tuple[int, str]:
    """Returns the line of the whole shader that is at fault, or 0 if that is not known, and the message."""
    line = finding.mark.line if finding.mark else 0
    report = _with_plain_types(finding.report.split("Caused by")[-1], finding.is_glsl)
    if finding.mark and re.search(r"expected `;`|InvalidToken\(.*\[.*Token\(Semicolon\)", report):
        earlier = "\n".join(finding.shader.split("\n")[: line - 1]).rstrip()
        if not finding.mark.before.strip(" \t│"):
            return earlier.count("\n") + 1, "a `;` is missing at the end of this line."
    for pattern, describe in _RULES:
        if found := re.search(pattern, report):
            return line, _as_written(describe(found, finding))
    return line, _as_written(_in_general(report, finding))


def _as_written(text: str) -> str:
    return without_scopes(text).replace("frameloom_", "")


def _with_plain_types(report: str, is_glsl: bool) -> str:
    """Spells each of naga's types as the language does."""

    def spelled(found: re.Match[str]) -> str:
        kind = (found["alone"] or found["kind"]).removeprefix("Abstract")
        scalar, letter = {"Float": ("float", "f"), "Uint": ("uint", "u"), "Bool": ("bool", "b")}.get(kind, ("int", "i"))
        if found["alone"]:
            return scalar if is_glsl or kind == "Bool" else f"{letter}32"
        shape = (
            f"vec{_SIZES[found['size']]}" if found["size"] else f"mat{_SIZES[found['columns']]}x{_SIZES[found['rows']]}"
        )
        if is_glsl:
            return letter.strip("f") + shape
        return f"{shape}<bool>" if kind == "Bool" else shape + letter

    report = _INTERNAL_TYPE.sub(spelled, report).replace("{AbstractFloat}", "f32").replace("{AbstractInt}", "i32")
    return re.sub(r"(vec\d|mat\dx\d)<([fiu])32>", r"\1\2", report)


def _nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the choice nearest to a word, whatever its case, or nothing if none is near."""
    by_lower = {choice.lower(): choice for choice in sorted(choices) if choice != word}
    near = difflib.get_close_matches(word.lower(), by_lower, n=1, cutoff=0.7)
    return f" Did you mean `{by_lower[near[0]]}`?" if near else ""


def _built_in(finding: Finding) -> list[str]:
    return f"{_BUILT_IN} {_OF_GLSL if finding.is_glsl else _OF_WGSL}".split()


def _signatures(name: str, finding: Finding) -> list[str]:
    """How each function of this name is declared, whether in the user's code or in what the node adds to it."""
    name = re.escape(name)
    pattern = rf"\b(?!return|else)\w+ {name}\s*\([^()]*\)(?=\s*\{{)" if finding.is_glsl else rf"\bfn {name}\s*\([^{{]*"
    found = re.findall(pattern, finding.shader if finding.is_glsl else without_scopes(finding.shader))
    return list(dict.fromkeys(" ".join(each.split()) for each in found))


def _unknown_name(found: re.Match[str], finding: Finding) -> str:
    name, author = _as_written(found[1]), finding.author
    if name in author.params:
        advice = f" Did you mean `params.{name}`?"
    elif sentence := dict(author.advice).get(name):
        advice = f" {sentence}"
    elif name in _WGSL_FOR_GLSL and not finding.is_glsl:
        advice = f" WGSL has {_WGSL_FOR_GLSL[name]} for that."
    else:
        own = re.findall(r"(?<![.\w])[A-Za-z_]\w*", _as_written(finding.own))
        advice = _nearest(name, {*own, *author.names, *_built_in(finding)})
    return f"unknown name `{name}`.{advice}"


def _unknown_overload(found: re.Match[str], finding: Finding) -> str:
    if found[1] == glsl.ENTRY and not finding.mark:
        return f"GLSL needs the function `{glsl.SIGNATURE}`."
    if signatures := _signatures(found[1], finding):
        declared = "` or `".join(signatures[:3])
        return f"{finding.quote} fits no `{found[1]}` that is declared before it. There is `{declared}`."
    if found[1] in _built_in(finding):
        return f"{finding.quote} has the wrong number or types of arguments for `{found[1]}`."
    return _unknown_name(found, finding)


def _unknown_member(found: re.Match[str], finding: Finding) -> str:
    owner = re.search(r"(\w+)\s*\.?\s*$", _as_written(finding.mark.before)) if finding.mark else None
    name, owner_name = found[1], owner[1] if owner else ""
    kinds = {"Params": finding.author.params, "Pixel": _PIXEL}
    typed = re.search(rf"\b{owner_name}\s*:\s*(Params|Pixel)\b", _as_written(finding.own))
    members = kinds[typed[1]] if typed else finding.author.params if owner_name == "params" else ()
    to_add = " The node's `parameters` declares more." * (members is finding.author.params)
    advice = members and (_nearest(name, members) or f" It has {', '.join(members)}.{to_add}")
    return f"{f'`{owner_name}`' if owner else 'this value'} has no member `{name}`.{advice or ''}"


def _wrong_call(found: re.Match[str], finding: Finding) -> str:
    called = re.match(r"\w+", _as_written(finding.mark.text)) if finding.mark else None
    declared = "".join(f" It is `{each}`." for each in _signatures(called[0], finding)[:1]) if called else ""
    if found["index"]:
        return f"argument {int(found['index']) + 1} of {finding.quote} has the wrong type.{declared}"
    return f"{finding.quote} has {found['given']} arguments, but needs {found['wanted']}.{declared}"


def _wrong_return(found: re.Match[str], finding: Finding) -> str:
    function = re.search(r"Function \[\d+\] '(\w+)'", finding.report)
    name = _as_written(function[1]) if function else "the function"
    signature = "".join(_signatures(name, finding)[:1])
    wanted = signature.partition(" ")[0] if finding.is_glsl else signature.partition("->")[2].strip()
    wanted = f"`{wanted}`" if wanted not in ("", "void") else "nothing"
    if found[1] == "None":
        return f"`{name}` can end without returning a value, but must return {wanted}."
    return f"{finding.quote} has the wrong type: `{name}` must return {wanted}."


def _wrong_operands(found: re.Match[str], finding: Finding) -> str:
    operator = _OPERATORS.get(found[1], found[1])
    return f"in {finding.quote}, `{operator}` cannot combine `{found[2]}` and `{found[3]}`. Convert one of them."


def _wrong_argument(found: re.Match[str], finding: Finding) -> str:
    report = _with_plain_types(finding.report, finding.is_glsl)
    given = re.search(rf"argument #{found[2]} has type `?([\w<>]+)", report)
    allowed = [each for each in re.findall(r"allowed type: (\S+)", report) if not re.search("64|16", each)]
    wanted = f" To match the others it must be `{allowed[0]}`." if found[1] == "inconsistent" and allowed else ""
    return f"argument {found[2]} of `{found[3]}` cannot be {f'`{given[1]}`' if given else 'of this type'}.{wanted}"


def _unexpected_glsl(found: re.Match[str], finding: Finding) -> str:
    wanted = [f"`{_PUNCTUATION[name]}`" for name in re.findall(r"Token\((\w+)\)", found[1]) if name in _PUNCTUATION]
    wanted += ["a name"] * ("Identifier" in found[1])
    if not finding.mark:
        return "the code ends in the middle of a declaration."
    either = " or ".join(wanted)
    return f"{finding.quote} cannot stand here.{f' Expected {either}.' if 0 < len(wanted) < 4 else ''}"


def _in_general(report: str, finding: Finding) -> str:
    """The compiler's own words, without its handles and internal names."""
    if error := _GLSL_ERROR.search(report):
        said = re.search(r'"(.+)"', error[1])
        message = said[1].replace('\\"', "`").replace("``", "`") if said else _spaced(error[1])
    else:
        headline = re.search(r"error: *(.+)", report)
        details = re.findall(r"^ *= (?!note: allowed)(.+)", report, re.MULTILINE)
        notes = [each.removeprefix("note: ") for each in details if each.startswith("note: ")]
        causes = [each for each in details if not each.startswith("note: ")]
        message = "; ".join([(causes or [headline[1] if headline else " ".join(report.split())])[-1], *notes[:2]])
    message = re.sub(r" ?(?:Some\()?\[\d+\]\)?|naga::(?:\w+::)*", "", message).strip(" .")[:300]
    message = message if message[:2].isupper() else message[:1].lower() + message[1:]
    is_named = finding.quote == "this" or finding.quote.strip("`") in _as_written(message)
    return f"{message}." if is_named else f"in {finding.quote}: {message}."


def _spaced(camel_case: str) -> str:
    return " ".join(re.findall(r"[A-Z][a-z]*", camel_case)).lower()


_RULES: tuple[tuple[str, Callable[[re.Match[str], Finding], str]], ...] = (
    (r"no definition in scope for identifier: `(\w+)`", _unknown_name),
    (r"unknown (?:scalar )?type: `(\w+)`", _unknown_name),
    (r'Unknown(?:Variable|Type)\("(\w+)"\)', _unknown_name),
    (r"Unknown function '(\w+)'", _unknown_overload),
    (r"invalid field accessor `(\w+)`", _unknown_member),
    (r'(?:UnknownField\(|Invalid swizzle for vector \\)"(\w+)', _unknown_member),
    (r"Argument (?P<index>\d+) value|Requires (?P<wanted>\d+) arguments, but (?P<given>\d+)", _wrong_call),
    (r"The `return` expression (None|Some)", _wrong_return),
    (r"Operation (\w+) can't work with \[\d+\] \(of type (.+?)\) and \[\d+\] \(of type (.+)\)", _wrong_operands),
    (r"(wrong|inconsistent) type passed as argument #(\d+) to `(\w+)`", _wrong_argument),
    (
        r"wrong number of arguments: expected (\S+), found (\d+)",
        lambda found, at: f"{at.quote} has {found[2]} arguments, but needs {found[1]}.",
    ),
    (
        r"automatic conversions cannot convert (?:elements of )?(`.+?`) to (`.+?`)",
        lambda found, at: f"{at.quote} is {found[1]}, but {found[2]} is needed here.",
    ),
    (
        r"doesn't match the type stored in",
        lambda _, at: (
            f"{at.quote} assigns a value of the wrong type."
            if at.is_glsl
            else f"{at.quote} does not have the type of what it is assigned to."
        ),
    ),
    (
        r"Composing expects (\d+) components but (\d+)",
        lambda found, at: f"{at.quote} has {found[2]} components, but needs {found[1]}.",
    ),
    (
        r"condition.* (?:is not a|to be a) boolean",
        lambda _, at: f"the condition in {at.quote} must be true or false. Compare a number, as in `!= 0`.",
    ),
    (
        r"(?s)invalid left-hand side of assignment.*immutable binding",
        lambda _, at: f"{at.quote} is an argument or a `let`, so it cannot change. Copy it to a `var` first.",
    ),
    (r"(?i)float literal is infinite", lambda *_: "a constant is infinite, as `1./0.` is. Write a large number."),
    (r'expected `.`, found "\?"', lambda *_: "WGSL has no `?:`. Write `select(if_false, if_true, condition)`."),
    (
        r"expected assignment or increment/decrement",
        lambda _, at: f"{at.quote} cannot stand here. Declare a value as `let name = …;` or `var name = …;`.",
    ),
    (r'expected `;`, found "(.*)"', lambda found, _: f"a `;` is missing before `{found[1]}`."),
    (
        r"operations forbidden at this stage",
        lambda _, at: f"{at.quote} works only in a fragment shader, and this pass is a compute shader.",
    ),
    (
        r"name `(\w+)` is a reserved keyword",
        lambda found, at: (
            f"`{found[1]}` is a reserved word, so it cannot name a {'value' if at.mark else 'parameter'}."
        ),
    ),
    (r"which has not been processed yet", lambda *_: "functions cannot call themselves, directly or through others."),
    (r"InvalidToken\(.*?, \[(.*?)\]\), meta", _unexpected_glsl),
    (r"kind: EndOfFile", lambda *_: "the code ends too early."),
    (r'VariableAlreadyDeclared\("(\w+)"', lambda found, _: f"`{found[1]}` is declared twice."),
)
