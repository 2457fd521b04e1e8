"""The errors and warnings that users see. Each holds a complete message, which the command line prints unchanged."""

from __future__ import annotations

import difflib
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from .distribution import HEADLESS, has_editor, how_to_install, how_to_install_main


class FrameloomError(Exception):
    """The base class of Frameloom's errors: the input is bad, or the machine cannot do what was asked."""


class FileError(FrameloomError):
    """Raised when a model, an image or another file cannot be read or written."""


class UnsupportedError(FileError):
    """Raised for a file that may well be valid, but is of a kind that Frameloom does not read."""


class GpuError(FrameloomError):
    """Raised when there is no usable GPU adapter, or when the adapter rejects the work."""


class FrameloomWarning(UserWarning):
    """A warning that something was skipped, was substituted, or looks like a mistake. The work continues."""


def require(module: str, purpose: str, package: str = "") -> None:
    """Raises UnsupportedError, with advice on installing it, if `module` cannot be imported.

    A library may belong to an extra, or be left out on a platform where it has no wheel. `purpose` names the work that
    needs the module, and `package` is its name on PyPI where that differs.
    """
    if find_spec(module) is None:
        raise UnsupportedError(needs_package(purpose, package or module))


def require_editor() -> None:
    """Raises FrameloomError, with advice on installing it, if the editor has been left out."""
    if not has_editor():
        raise FrameloomError(
            f"{HEADLESS} has no editor, only the commands that `frameloom --help` lists.\n{how_to_install_main()}"
        )


def needs_package(purpose: str, package: str) -> str:
    """Returns the message that says what work needs a missing package, and how to install it."""
    return f"{purpose} needs the package {package}, which is not installed. {how_to_install(package)}"


def warn(message: str) -> None:
    """Issues a FrameloomWarning, attributed to the line of the user's program that led to it."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in (__package__, "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FrameloomWarning, stacklevel=level)


@contextmanager
def redirecting_warnings(listener: Callable[[str], object]) -> Iterator[None]:
    """Within the block, passes each distinct FrameloomWarning to `listener` once, instead of printing it."""
    seen: set[str] = set()
    show = warnings.showwarning

    def redirect(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if not issubclass(category, FrameloomWarning):
            show(message, category, *where, **more)
        elif str(message) not in seen:
            seen.add(str(message))
            listener(str(message))

    with warnings.catch_warnings(action="always", category=FrameloomWarning):
        warnings.showwarning = redirect
        yield


def suggest(word: str, choices: Iterable[str]) -> str:
    """Returns a sentence that suggests the choice closest to a mistyped word, or lists the choices if none is close."""
    options = sorted(choices)
    lowered = {option.lower(): option for option in options}
    if nearest := list(lowered) if len(options) == 1 else difflib.get_close_matches(word[:100].lower(), lowered, n=1):
        return f"Did you mean '{lowered[nearest[0]]}'?"
    if not options:
        return "There is none to choose from."
    shown = 12
    return f"Choose from: {', '.join(options[:shown])}{', …' if len(options) > shown else '.'}"
