"""Imports plug-ins, and again when their files change. A plug-in's node types are registered all or not at all."""

from __future__ import annotations

import difflib
import importlib
import os
import sys
import threading
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from importlib.util import cache_from_source, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from ..errors import warn
from .discovery import (
    FOLDERS_VARIABLE,
    Plugin,
    PluginPackage,
    find_packages,
    installed_plugins,
    listed_folders,
    where_plugins_are_found,
)
from .origins import cause_of, origin_of, place_of

_FAILURES_SHOWN = 3
_SLIP_SIMILARITY = 0.9  # about one letter left out of a long name


@dataclass(frozen=True)
class Outcome:
    """What came of importing a plug-in."""

    types: Mapping[str, type]  # by name; after a failure, those of its last good version, if it had one
    failure: str = ""  # the file, the line and the cause


class PluginLoader:
    """Keeps a registry's node types in step with the plug-ins on disk. Defining a class is what registers it."""

    def __init__(self, node_types: MutableMapping[str, Any]) -> None:
        self.outcomes: dict[Plugin, Outcome] = {}
        self._types = node_types
        self._installed: list[Plugin] = []
        self._packages: list[PluginPackage] = []
        self._missing_folders: list[Path] = []
        self._lock = threading.RLock()  # a cluster's worker has many threads
        self._is_loaded = self._is_loading = False

    @property
    def failures(self) -> list[str]:
        """A message for each plug-in that failed to import, and for each listed folder that is none."""
        messages = [f"{FOLDERS_VARIABLE} lists {folder}, which is not a folder." for folder in self._missing_folders]
        for plugin, outcome in self.outcomes.items():
            if outcome.failure:
                state = "keeps its last good version" if outcome.types else "failed to load"
                messages.append(f"the plug-in {plugin.name} {state}: {outcome.failure}")
        return messages

    def load_once(self) -> None:
        """Imports the plug-ins and warns of failures, unless they have been imported already."""
        if not self._is_loaded:
            with self._lock:
                if not (self._is_loaded or self._is_loading):
                    self.refresh()
                    self.warn_of_failures()

    def warn_of_failures(self) -> None:
        for failure in self.failures:
            warn(failure)

    def have_changed(self) -> bool:
        """Whether a plug-in's Python file has been edited, added or removed since the last `refresh`."""
        return find_packages(self._installed) != self._packages or _missing_folders() != self._missing_folders

    def refresh(self) -> None:
        """Imports the plug-ins that are new or have changed, and unregisters those that are gone."""
        with self._lock:
            if self._is_loading:  # a plug-in that is being imported has asked
                return
            self._is_loading = True
            try:
                self._installed, self._missing_folders = installed_plugins(), _missing_folders()
                if (packages := find_packages(self._installed)) != self._packages:
                    self._change_to(packages)
                self._is_loaded = True
            finally:
                self._is_loading = False

    def plugin_of(self, type_name: str) -> Plugin | None:
        """The plug-in that provides a node type, if one does."""
        return next((plugin for plugin, outcome in self.outcomes.items() if type_name in outcome.types), None)

    def advice_on_unknown_type(self, name: str) -> str:
        """What to add to the error about an unknown node type, on the plug-in that may be missing.

        That is nothing for a plain slip of the keys, unless a plug-in has failed. A name such as `bloom2` is no slip.
        """
        nearest = difflib.get_close_matches(name[:100].lower(), self._types, n=1, cutoff=_SLIP_SIMILARITY)
        if not name or (nearest and nearest[0] not in name.lower() and not self.failures):
            return ""
        failures = "".join(f" Note that {failure.rstrip('.')}." for failure in self.failures[:_FAILURES_SHOWN])
        return f" A plug-in may provide it.{failures} Plug-ins are looked for in {where_plugins_are_found()}."

    def _change_to(self, packages: list[PluginPackage]) -> None:
        # A package with a failure is tried again, since what it clashed with or imported may be what has changed.
        failed = {plugin.package for plugin, outcome in self.outcomes.items() if outcome.failure}
        kept = [each for each in self._packages if each in packages and each.name not in failed]
        before = dict(self.outcomes)
        for package in self._packages:
            if package not in kept:
                self._unload(package)
        importlib.invalidate_caches()
        for package in packages:
            for plugin in package.plugins if package not in kept else ():
                earlier = before.get(plugin)
                outcome = self._import(plugin, package, is_first=earlier is None)
                if outcome.failure and earlier:
                    last_good = {name: each for name, each in earlier.types.items() if name not in self._types}
                    self._types.update(last_good)
                    outcome = Outcome(last_good, outcome.failure)
                self.outcomes[plugin] = outcome
        self._packages = packages

    def _unload(self, package: PluginPackage) -> None:
        for plugin in package.plugins:
            for name in self.outcomes.pop(plugin, Outcome({})).types:
                self._types.pop(name, None)
        _forget_modules(package.name, keep=set())
        for file in package.versions:
            # Python checks bytecode by a size and a time in whole seconds, which a quick edit leaves as they were.
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()

    def _import(self, plugin: Plugin, package: PluginPackage, *, is_first: bool) -> Outcome:
        types, modules = dict(self._types), set(sys.modules)
        writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            if plugin.file is None:
                importlib.import_module(plugin.module)
            elif not (is_first and self._is_imported_directly(plugin.file)):
                _import_file(plugin.module, plugin.file)
        except BaseException as error:
            for name in self._unclaimed_types(plugin):
                if name in types:
                    self._types[name] = types[name]
                else:
                    del self._types[name]
            _forget_modules(package.name, keep=modules)
            if isinstance(error, KeyboardInterrupt):
                raise
            place = place_of(error, [package.name]) or plugin.provider
            return Outcome({}, f"{place}: {cause_of(error)}{_advice_on(error, package)}")
        finally:
            sys.dont_write_bytecode = writing
        siblings = {each.module for each in package.plugins} - {plugin.module}  # which it may have imported
        found = self._unclaimed_types(plugin)
        return Outcome({name: each for name, each in found.items() if each.__module__ not in siblings})

    def _unclaimed_types(self, plugin: Plugin) -> dict[str, type]:
        """The registered types from a plug-in's file or package that no other plug-in is known to provide."""
        file = plugin.file and plugin.file.resolve()
        return {
            name: node_type
            for name, node_type in self._types.items()
            if (origin := origin_of(node_type)) and (origin.package == plugin.package or (file and origin.file == file))
            if self.plugin_of(name) in (None, plugin)
        }

    def _is_imported_directly(self, file: Path) -> bool:
        """Whether a file in a plug-in folder has already run under another name, as a test's import or as a script."""
        names = {"__main__", *(node_type.__module__ for node_type in self._types.values() if origin_of(node_type))}
        files = (getattr(sys.modules.get(name), "__file__", None) for name in names)
        return any(each and Path(each).resolve() == file.resolve() for each in files)


def _missing_folders() -> list[Path]:
    return [folder for folder in listed_folders() if not os.path.isdir(folder)]  # noqa: PTH112 (Path.is_dir may raise)


def _import_file(name: str, file: Path) -> None:
    """Imports a file as a module of a package that stands for its folder, so that relative imports find its helpers."""
    package = name.partition(".")[0]
    if package not in sys.modules:
        sys.modules[package] = module_from_spec(ModuleSpec(package, None, is_package=True))
        sys.modules[package].__path__.append(str(file.parent))
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def _forget_modules(package: str, keep: set[str]) -> None:
    """Makes the next import of a package's modules run them again, but for those to `keep`."""
    for name in [name for name in list(sys.modules) if name.partition(".")[0] == package and name not in keep]:
        module, (parent, _, child) = sys.modules.pop(name), name.rpartition(".")
        if getattr(sys.modules.get(parent), child, None) is module:  # or `from . import` would still find it
            delattr(sys.modules[parent], child)


def _advice_on(error: BaseException, package: PluginPackage) -> str:
    name = error.name if isinstance(error, ModuleNotFoundError) else None
    is_sibling = name and package.folder and package.folder / f"{name}.py" in package.versions
    return f". Import a file of the same folder with `from . import {name}`." if is_sibling else ""
