"""The errors that users see. Their text is a complete message: the command line prints it with no traceback."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class FrameloomError(Exception):
    """Bad input, or a machine that cannot do what was asked."""


class FileError(FrameloomError):
    """A model, an image or another file that cannot be read or written."""


class GpuError(FrameloomError):
    """No usable adapter, or work that the adapter refuses."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the valid choice nearest to a mistaken word, or the choices when none is near."""
    options = sorted(choices)
    if nearest := options if len(options) == 1 else difflib.get_close_matches(word[:100].lower(), options, n=1):
        return f"Did you mean '{nearest[0]}'?"
    if not options:
        return "There is none to choose from."
    shown = 12
    return f"Choose from: {', '.join(options[:shown])}{', …' if len(options) > shown else '.'}"
