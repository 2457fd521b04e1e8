"""Where a class from outside Frameloom was defined, and where in such code an exception was raised."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from ..errors import FrameloomError

_OWN_PACKAGE = __name__.partition(".")[0]
_origins: WeakKeyDictionary[type, Origin] = WeakKeyDictionary()


@dataclass(frozen=True)
class Origin:
    """The module that defined a class."""

    package: str  # the first part of the module's name
    file: Path | None  # None in a notebook or at a prompt
    folder: Path  # where its WGSL files lie
    spec: object  # its `__spec__`, of which each import makes a new one

    def reruns(self, earlier: Origin) -> bool:
        """Whether this is the code of `earlier` run again: by a second import, a reload or a notebook's cell."""
        return self.file == earlier.file and (self.file is None or self.spec is not earlier.spec)


def record_origin(cls: type) -> None:
    """Notes the module that is defining a class, unless it is one of Frameloom's own."""
    package, frame = cls.__module__.partition(".")[0], inspect.currentframe()
    if package == _OWN_PACKAGE:
        return
    # The module is found on the stack, since one that was loaded from a path need not be in `sys.modules`.
    while frame and frame.f_globals.get("__name__") != cls.__module__:
        frame = frame.f_back
    if frame:
        name = frame.f_globals.get("__file__")
        file = Path(name).resolve() if name else None
        _origins[cls] = Origin(package, file, file.parent if file else Path.cwd(), frame.f_globals.get("__spec__"))


def origins_of(cls: type) -> list[Origin]:
    """The origins of a class and of its bases, the class's own first. A built-in class has none."""
    return [_origins[base] for base in cls.__mro__ if base in _origins]


def origin_of(cls: type) -> Origin | None:
    """The origin of a class, or None if it is built in."""
    return next(iter(origins_of(cls)), None)


def place_of(error: BaseException, packages: Collection[str]) -> str:
    """The file and the line of the innermost call within these packages that led to an error, or "" if none did."""
    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        return f"{error.filename}, line {error.lineno}"
    places = [
        f"{frame.f_code.co_filename}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] in packages
    ]
    return places[-1] if places else ""


def cause_of(error: BaseException) -> str:
    """An exception as one line, with its type unless its message was written for users."""
    text = " ".join(str(error.msg if isinstance(error, SyntaxError) else error).split())
    return text if isinstance(error, FrameloomError) else f"{type(error).__name__}: {text}".removesuffix(": ")
