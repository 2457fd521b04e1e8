"""Links WGSL modules by their `#import` lines, and remembers which module each line came from."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from ..errors import FrameloomError
from ..paths import SHADERS, version_of
from .brackets import unmatched_bracket

PLUGIN_MARK = "@"  # starts the name of a plug-in's shader root, and so that of each of its modules

# The plug-ins' files that have been read or missed, with the version of each at the time, for the editor to watch.
plugin_files_read: dict[str, object] = {}

_IMPORT = re.compile(r"^#import (\S+)$", re.MULTILINE)
_UNTIDY_IMPORT = re.compile(r'^[ \t]*#import[ \t]+"?([^\s";]+)"?;?[ \t]*(?://.*)?$', re.MULTILINE)
_COMMENT = re.compile(r"//.*")


class LinkError(FrameloomError):
    """The parts of a shader do not fit together: a module or a function is missing, or a name is used twice."""


@dataclass(frozen=True)
class Source:
    """The modules of one shader, with their `#import` lines blanked."""

    modules: tuple[tuple[str, str], ...]  # each module's name and text, in the order in which they are joined

    @cached_property
    def text(self) -> str:
        return "\n".join(text for _, text in self.modules)

    @cached_property
    def code(self) -> str:
        """The joined text without its comments."""
        return without_comments(self.text)

    @property
    def has_plugin_code(self) -> bool:
        return any(name.startswith(PLUGIN_MARK) for name, _ in self.modules)

    def with_header(self, header: str) -> Source:
        return Source((("generated bindings", header), *self.modules))

    def locate(self, line: int) -> tuple[str, int]:
        """Finds the module, and the line within it, of a line of the joined text. Lines count from 1."""
        for name, text in self.modules:
            length = text.count("\n") + 1
            if line <= length:
                return name, line
            line -= length
        raise IndexError("the line is past the end of the shader")


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def read_module(name: str, roots: Mapping[str, Path] | None = None) -> str:
    """Reads a module's file. The first part of its name chooses among the `roots`, or else a folder of shaders/."""
    root = name.partition("/")[0]
    if roots and root in roots and root.startswith(PLUGIN_MARK):
        return _read_from_plugin(file_of(name, roots))
    return _read(name, roots.get(root) if roots else None)


def file_of(name: str, roots: Mapping[str, Path]) -> Path:
    """The file of a module under one of the `roots`."""
    root, _, rest = name.partition("/")
    return roots[root] / f"{rest}.wgsl"


def qualified(name: str, own: Sequence[str], roots: Mapping[str, Path], given: Collection[str] = ()) -> str:
    """The whole name of the module that a plug-in, whose shader roots are `own`, means by `name`.

    A text that is `given` comes first, then the plug-in's files, and then the built-in modules.
    """
    if not own or name in given or name.startswith(PLUGIN_MARK):
        return name
    candidates = [f"{root}/{name.removesuffix('.wgsl')}" for root in own]
    is_built_in = "/" in name and name.partition("/")[0] in roots
    found = (each for each in candidates if version_of(str(file_of(each, roots))))
    return next(found, name if is_built_in else candidates[0])


def with_qualified_imports(text: str, own: Sequence[str], roots: Mapping[str, Path], given: Collection[str]) -> str:
    """A plug-in's WGSL with the name in each `#import` line `qualified`."""
    return _IMPORT.sub(lambda line: f"#import {qualified(line[1], own, roots, given)}", text)


def _read_from_plugin(path: Path) -> str:
    """Reads a plug-in's file. It is never cached, as its author may be editing it."""
    plugin_files_read[str(path)] = version_of(str(path))
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise LinkError(f"the WGSL file {path} is missing.") from None
    except UnicodeDecodeError:
        raise LinkError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise LinkError(f"{path}: cannot read: {error.strerror}.") from None
    if unmatched := unmatched_bracket(text):
        raise LinkError(f"{path}, line {unmatched[0]}: {unmatched[1]}")
    return _UNTIDY_IMPORT.sub(r"#import \1", text)


@cache
def _read(name: str, folder: Path | None) -> str:
    path = folder / f"{name.partition('/')[2]}.wgsl" if folder else SHADERS / f"{name}.wgsl"
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise LinkError(f"there is no WGSL module {name}: {path} is missing.") from None


@lru_cache(maxsize=1024)
def _without_imports(text: str) -> tuple[str, list[str]]:
    """A module's text with its `#import` lines blanked, and the names that they gave."""
    return _IMPORT.sub("", text), _IMPORT.findall(text)


def link(name: str, given: Mapping[str, str] | None = None, roots: Mapping[str, Path] | None = None) -> Source:
    """Joins the module `name` with all that it imports, each once. A text in `given` takes the place of a file."""
    modules: dict[str, str] = {}
    importers: dict[str, str] = {}  # the plug-in's module that names each built-in one
    pending = [name]
    while pending:
        module = pending.pop(0)
        if module not in modules:
            try:
                text = given[module] if given and module in given else read_module(module, roots)
            except LinkError as error:
                if module not in importers:
                    raise
                raise LinkError(f"{file_of(importers[module], roots or {})}, in an #import: {error}") from None
            modules[module], imported = _without_imports(text)
            own = [module.partition("/")[0]] if module.startswith(PLUGIN_MARK) else []
            pending += [qualified(each, own, roots or {}, given or ()) for each in imported] if own else imported
            importers |= dict.fromkeys(imported if own else (), module)
    return Source(tuple(modules.items()))
