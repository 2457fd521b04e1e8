"""The errors and warnings that users see. Each is a complete message, which the command line prints as it is."""

from __future__ import annotations

import difflib
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any


class FrameloomError(Exception):
    """Bad input, or a machine that cannot do what was asked."""


class FileError(FrameloomError):
    """A model, an image or another file that cannot be read or written."""


class UnsupportedError(FileError):
    """A file that may well be sound, but is of a kind that Frameloom does not read."""


class GpuError(FrameloomError):
    """No usable adapter, or work that the adapter refuses."""


class FrameloomWarning(UserWarning):
    """Something was left out, stood in for, or is unlikely to be meant. The work went on."""


def require(module: str, purpose: str, package: str = "") -> None:
    """Refuses work whose library is not installed, as one is left out wherever it has no wheel."""
    if find_spec(module) is None:
        name = package or module
        raise UnsupportedError(
            f"{purpose} needs the package {name}, which is not installed. Try: pip install {name} "
            "(where there is no wheel of it, that needs a C++ compiler)"
        )


def warn(message: str) -> None:
    """Issues a FrameloomWarning, attributed to the line of the user's program that led to it."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in (__package__, "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FrameloomWarning, stacklevel=level)


@contextmanager
def redirecting_warnings(listener: Callable[[str], object]) -> Iterator[None]:
    """Gives each distinct FrameloomWarning to the listener, once, instead of to Python's own report."""
    heard: set[str] = set()
    show = warnings.showwarning

    def redirect(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if not issubclass(category, FrameloomWarning):
            show(message, category, *where, **more)
        elif str(message) not in heard:
            heard.add(str(message))
            listener(str(message))

    with warnings.catch_warnings(action="always", category=FrameloomWarning):
        warnings.showwarning = redirect
        yield


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the valid choice nearest to a mistaken word, or the choices when none is near."""
    options = sorted(choices)
    if nearest := options if len(options) == 1 else difflib.get_close_matches(word[:100].lower(), options, n=1):
        return f"Did you mean '{nearest[0]}'?"
    if not options:
        return "There is none to choose from."
    shown = 12
    return f"Choose from: {', '.join(options[:shown])}{', …' if len(options) > shown else '.'}"
