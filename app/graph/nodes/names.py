"""A text parameter whose value is a name from a long list, which is only looked up when the editor is to show it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...media.ocio import Listed
from .params import Param


@dataclass(frozen=True)
class NameParam(Param):
    """The declaration of a name. Node types make one with `listed_name`."""

    names: Callable[[Any], Sequence[Listed]] = field(kw_only=True)  # for a node; it may raise FileError
    if_empty: str = field(kw_only=True)  # what an empty value means, in a few words

    def parse(self, written: object) -> Any:
        return super().parse(written).strip()


def listed_name(names: Callable[[Any], Sequence[Listed]], *, if_empty: str, doc: str, label: str = "") -> Any:
    """Declares a name that the editor lets the user search for among `names(node)`. It is always structural."""
    return NameParam("text", "", doc, structural=True, is_line=True, names=names, if_empty=if_empty, label=label)
