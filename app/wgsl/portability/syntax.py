"""Parses a WGSL module into syntax trees. Binary operators get C's precedence, as naga gives them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

_LEVELS = "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS, 1) for operator in operators.split()}

_ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}
_OPEN_TEMPLATE, _CLOSE_TEMPLATE = "template <", "template >"
_TOKEN = re.compile(
    r"(?P<comment>//.*|/\*)|(?P<name>[^\W\d]\w*)"
    r"|(?P<number>0[xX][\da-fA-F.]+(?:[pP][-+]?\d+)?\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*)"
    r"|(?P<symbol>(?:<<|>>|[-+*/%&|^<>=!])=|<<|>>|&&|\|\||->|\+\+|--|\S)"
)
_IN_COMMENT = re.compile(r"/\*|\*/")


class Node(NamedTuple):
    """A declaration, a statement or an expression. The method of `_Parser` that makes each kind lists its children."""

    kind: str
    text: str = ""  # its name, operator or digits
    children: tuple[Node, ...] = ()
    start: int = 0  # in the module's text
    end: int = 0
    qualifiers: tuple[Node, ...] = ()  # a declaration's attributes, and a variable's address space and access mode

    def qualifier(self, name: str) -> Node | None:
        return next((each for each in self.qualifiers if each.text == name), None)


ABSENT = Node("absent")  # stands for an optional child


@lru_cache(maxsize=256)
def parse(text: str) -> Mapping[str, Node]:
    """A module's declarations by name. One that cannot be parsed has none, as naga will say what is wrong with it."""
    try:
        return {each.text: each for each in _Parser(text).declarations()}
    except (SyntaxError, RecursionError):
        return {}


def _tokens(text: str) -> list[Node]:
    """Splits WGSL into tokens, and tells templates from comparisons (WGSL, "Template Lists")."""
    tokens: list[Node] = []
    pending: list[tuple[int, int]] = []  # the index of each `<` that may open a template, and the brackets round it
    position = depth = 0
    while found := _TOKEN.search(text, position):
        word, position = found[0], found.end()
        if found.lastgroup == "comment":
            position = _end_of_comment(text, position) if word == "/*" else position
            continue
        if word == "<" and tokens and tokens[-1].kind == "name":
            pending.append((len(tokens), depth))
        elif word[0] == ">" and pending and pending[-1][1] == depth:
            index, _ = pending.pop()
            tokens[index] = tokens[index]._replace(text=_OPEN_TEMPLATE)
            word, position = _CLOSE_TEMPLATE, found.start() + 1
        elif word in (")", "]", "&&", "||"):
            while pending and pending[-1][1] >= depth:
                pending.pop()
        elif word in (";", "{", ":") or word in _ASSIGNMENTS:
            pending.clear()
        depth += (word in ("(", "[")) - (word in (")", "]"))
        tokens.append(Node(str(found.lastgroup), word, (), found.start(), position))
    return [*tokens, ABSENT]


def _end_of_comment(text: str, position: int) -> int:
    depth = 1
    for mark in _IN_COMMENT.finditer(text, position):
        if not (depth := depth + (1 if mark[0] == "/*" else -1)):
            return mark.end()
    return len(text)


class _Parser:
    """A recursive descent parser. It raises SyntaxError at the first token that it does not expect."""

    def __init__(self, text: str) -> None:
        self._tokens, self._index = _tokens(text), 0

    def declarations(self) -> Iterator[Node]:
        """A `fn` has its body, its result and its parameters. A `struct` has its members."""
        while self._next is not ABSENT:
            attributes, first = self._attributes(), self._next
            if self._accept("fn"):
                name = self._take().text
                parameters = self._list("(", self._member, ")")
                result = self._typed(first, "") if self._accept("->") else ABSENT
                yield self._node("fn", first, name, self._block(), result, *parameters)._replace(qualifiers=attributes)
            elif self._accept("struct"):
                yield self._node("struct", first, self._take().text, *self._list("{", self._member, "}"))
            elif first.text in ("const", "var", "override", "alias"):
                yield self._variable()
            else:  # a directive, an assertion, or the `;` after a declaration
                while self._take().text != ";":
                    pass

    @property
    def _next(self) -> Node:
        return self._tokens[self._index]

    def _take(self) -> Node:
        if (token := self._tokens[self._index]) is ABSENT:
            raise SyntaxError
        self._index += 1
        return token

    def _accept(self, word: str) -> bool:
        is_next = self._tokens[self._index].text == word
        self._index += is_next
        return is_next

    def _expect(self, word: str) -> None:
        if not self._accept(word):
            raise SyntaxError

    def _node(self, kind: str, first: Node, text: str = "", *children: Node) -> Node:
        """Makes a node that runs from the start of `first` to the last token that was taken."""
        return Node(kind, text, children, first.start, self._tokens[self._index - 1].end)

    def _list(self, opening: str, item: Callable[[], Node], closing: str) -> tuple[Node, ...]:
        """Items between brackets, with commas. It is empty if the opening bracket is not next."""
        if not self._accept(opening):
            return ()
        items = []
        while not self._accept(closing):
            items.append(item())
            if self._next.text != closing:
                self._expect(",")
        return tuple(items)

    def _template(self) -> tuple[Node, ...]:
        return self._list(_OPEN_TEMPLATE, self._expression, _CLOSE_TEMPLATE)

    def _attributes(self) -> tuple[Node, ...]:
        attributes = []
        while self._accept("@"):
            name = self._take()
            attributes.append(self._node("attribute", name, name.text, *self._list("(", self._expression, ")")))
        return tuple(attributes)

    def _member(self) -> Node:
        attributes, name = self._attributes(), self._take()
        self._expect(":")
        return self._typed(name, name.text)._replace(qualifiers=attributes)

    def _typed(self, first: Node, name: str) -> Node:
        """A member, a parameter or a result has its type."""
        attributes = self._attributes()
        return self._node("typed", first, name, self._primary())._replace(qualifiers=attributes)

    def _variable(self) -> Node:
        """A `let`, `var`, `const`, `override` or `alias` has its type and its value."""
        keyword, space, name = self._take(), self._template(), self._take().text
        declared = self._primary() if self._accept(":") else ABSENT
        value = self._expression() if self._accept("=") else ABSENT
        return self._node(keyword.text, keyword, name, declared, value)._replace(qualifiers=space)

    def _block(self) -> Node:
        self._attributes()
        first, statements = self._next, []
        self._expect("{")
        while not self._accept("}"):
            statements.append(self._statement())
        return self._node("block", first, "", *statements)

    def _statement(self) -> Node:
        """A `switch` has its selector and blocks, a `continuing` its statements, and the others any value."""
        self._attributes()
        first = self._next
        if first.text == "{":
            return self._block()
        if first.text == "if":
            return self._if()
        if first.text in ("for", "while", "loop"):
            return self._loop()
        if self._accept("switch"):
            return self._node("switch", first, "", self._expression(), *self._cases())
        if self._accept("continuing"):
            return self._block()._replace(kind="continuing")
        if first.text in ("return", "break", "continue", "discard", "const_assert"):
            kind = self._take().text + " if" * self._accept("if")
            statement = self._node(kind, first, "", ABSENT if self._next.text == ";" else self._expression())
        else:
            statement = self._simple_statement()
        self._expect(";")
        return statement

    def _simple_statement(self) -> Node:
        """What the header of a `for` may hold. An `assignment` has its target and its value."""
        first = self._next
        if first.text in (";", ")"):
            return ABSENT
        if first.text in ("let", "var", "const"):
            return self._variable()
        target = self._unary()
        if self._next.text not in _ASSIGNMENTS and self._next.text not in ("++", "--"):
            return target
        operator = self._take().text
        value = self._expression() if operator in _ASSIGNMENTS else ABSENT
        return self._node("assignment", first, operator, target, value)

    def _if(self) -> Node:
        """An `if` has a condition and a block for each branch. The last is the `else`, which has no condition."""
        first, children = self._next, list[Node]()
        while self._accept("if"):
            children += self._expression(), self._block()
            if not self._accept("else"):
                return self._node("if", first, "", *children, ABSENT, Node("block"))
        return self._node("if", first, "", *children, ABSENT, self._block())

    def _cases(self) -> Iterator[Node]:
        self._attributes()
        self._expect("{")
        while not self._accept("}"):
            while self._next.text != "{":
                self._take()
            yield self._block()

    def _loop(self) -> Node:
        """Every `loop` has an initialiser, a condition and a body, which may end in a `continuing`."""
        keyword, initialiser, condition, update = self._take(), ABSENT, ABSENT, ABSENT
        if keyword.text == "while":
            condition = self._expression()
        elif keyword.text == "for":
            self._expect("(")
            initialiser = self._simple_statement()
            self._expect(";")
            condition = ABSENT if self._next.text == ";" else self._expression()
            self._expect(";")
            update = self._simple_statement()
            self._expect(")")
        body = self._block()
        if update is not ABSENT:
            body = Node("block", "", (body, Node("continuing", "", (update,))))
        return self._node("loop", keyword, keyword.text, initialiser, condition, body)

    def _expression(self, above: int = 0) -> Node:
        """A `binary` has its two operands. This takes only operators whose precedence is `above` a level."""
        left = self._unary()
        while (level := _PRECEDENCE.get(self._next.text, 0)) > above:
            left = self._node("binary", left, self._take().text, left, self._expression(level))
        return left

    def _unary(self) -> Node:
        """A `unary` and a `member` have their operand, and an `index` has the index too."""
        if (first := self._next).text in ("-", "!", "~", "*", "&"):
            return self._node("unary", first, self._take().text, self._unary())
        value = self._primary()
        while self._next.text in (".", "["):
            if self._take().text == ".":
                value = self._node("member", first, self._take().text, value)
            else:
                index = self._expression()
                self._expect("]")
                value = self._node("index", first, "", value, index)
        return value

    def _primary(self) -> Node:
        """A `name` has its template arguments, a `call` the name and its arguments, and `parentheses` their content."""
        first = self._take()
        if first.kind == "number":
            return first
        if first.kind == "name":
            name = (
                self._node("name", first, first.text, *self._template()) if self._next.text == _OPEN_TEMPLATE else first
            )
            if self._next.text != "(":
                return name
            return self._node("call", first, first.text, name, *self._list("(", self._expression, ")"))
        if first.text != "(":
            raise SyntaxError
        inner = self._expression()
        self._expect(")")
        return self._node("parentheses", first, "", inner)
