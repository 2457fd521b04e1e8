"""Syntax highlighting for WGSL and GLSL."""

from __future__ import annotations

import re

from qtpy.QtGui import QColor, QSyntaxHighlighter, QTextDocument

from .. import theme

COLORS = {
    "comment": theme.MUTED,
    "directive": "#c877b4",
    "keyword": theme.ACCENT,
    "type": "#4fb99f",
    "number": "#b4a7f0",
    "function": "#8ab4ec",
}

_SHARED = "break case const continue default discard else false for if return struct switch true while"
_WGSL = (
    f"{_SHARED} alias continuing fn let loop var",
    r"[fiu]32|bool|array|ptr|(?:vec\d|mat\dx\d)[fiu]?|texture_2d|Pixel|Params",
)
_GLSL = (
    f"{_SHARED} do highp in inout lowp mediump out precision uniform",
    r"void|float|u?int|bool|[biu]?vec\d|mat\d(?:x\d)?|sampler2D",
)
_BLOCK_MARK = re.compile(r"/\*|\*/")


def _tokens_of(keywords: str, types: str) -> re.Pattern[str]:
    return re.compile(
        r"(?P<block>/\*)|(?P<comment>//.*)|(?P<directive>#\s*\w+)"
        rf"|\b(?P<keyword>{'|'.join(keywords.split())})\b|\b(?P<type>{types})\b"
        r"|(?P<number>(?:\b\d|\.\d)(?:[eE][-+]|[\w.])*)|(?P<function>\w+)(?=\s*\()|\w+"
    )


_TOKENS = {False: _tokens_of(*_WGSL), True: _tokens_of(*_GLSL)}


class Highlighter(QSyntaxHighlighter):
    """Colours a document's tokens. A line's state is the number of block comments that are open at its end."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._is_glsl = False

    def set_language(self, *, is_glsl: bool) -> None:
        if is_glsl != self._is_glsl:
            self._is_glsl = is_glsl
            self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        text = re.sub("[\U00010000-\U0010ffff]", "  ", text)  # Qt counts each of these as two
        depth, position = max(self.previousBlockState(), 0), 0
        while position < len(text):
            found = (_BLOCK_MARK if depth else _TOKENS[self._is_glsl]).search(text, position)
            end = found.end() if found else len(text)
            if depth:
                self._color(position, end, "comment")
                depth += 0 if not found else -1 if found[0] == "*/" else not self._is_glsl  # only WGSL's nest
            elif found and found.lastgroup:
                depth = int(found.lastgroup == "block")
                self._color(found.start(), end, "comment" if depth else found.lastgroup)
            position = end
        self.setCurrentBlockState(depth)

    def _color(self, start: int, end: int, kind: str) -> None:
        self.setFormat(start, end - start, QColor(COLORS[kind]))
