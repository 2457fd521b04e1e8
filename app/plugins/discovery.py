"""Finds plug-ins without importing them: in installed packages' entry points, and in the plug-in folders."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..paths import user_plugin_folder, version_of

ENTRY_POINT_GROUP = "frameloom.nodes"
FOLDERS_VARIABLE = "FRAMELOOM_PLUGINS"
SKIP_VARIABLE = "FRAMELOOM_SKIP_PLUGINS"

_NOT_PLUGINS = ("_", ".", "test_", "conftest.", "setup.")  # how the names of helpers, tests and build scripts start


@dataclass(frozen=True)
class Plugin:
    """A module to import for the node types that it defines."""

    name: str  # the entry point's name, or the file's without its suffix
    module: str
    provider: str  # for messages: the distribution and its version, or the file
    file: Path | None = None  # set for a file in a plug-in folder

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


@dataclass(frozen=True)
class PluginPackage:
    """Plug-ins that may share modules, and so are reloaded together: those of one installed package, or one folder."""

    name: str  # in `sys.modules`
    plugins: tuple[Plugin, ...]
    versions: Mapping[Path, object]  # of each of its Python files
    folder: Path | None = None  # set for a plug-in folder, which is imported as a package of its own


def installed_plugins() -> list[Plugin]:
    """The plug-ins that installed distributions declare as entry points, by name."""
    from importlib.metadata import entry_points  # not at the top, as it would slow `import frameloom`

    found = []
    for point in entry_points(group=ENTRY_POINT_GROUP):
        provider = f"{point.dist.name} {point.dist.version}" if point.dist else point.value
        found.append(Plugin(point.name, point.value.partition(":")[0].strip(), provider))
    return sorted(found, key=lambda plugin: (plugin.name, plugin.module))


def listed_folders() -> list[Path]:
    """The folders that FRAMELOOM_PLUGINS lists, whether or not they exist."""
    return [_resolved(name) for name in _listed_in(FOLDERS_VARIABLE)]


def skipped() -> list[str]:
    """The plug-ins' names and the folders that FRAMELOOM_SKIP_PLUGINS lists."""
    return _listed_in(SKIP_VARIABLE)


def find_packages(installed: Iterable[Plugin]) -> list[PluginPackage]:
    """The packages of the `installed` plug-ins and then those of the folders, with their files' present versions."""
    left_out = skipped()
    by_package: dict[str, list[Plugin]] = {}
    for plugin in installed:
        if plugin.name not in left_out:
            by_package.setdefault(plugin.package, []).append(plugin)
    packages = [PluginPackage(name, tuple(each), _versions(_files_of(name))) for name, each in by_package.items()]

    folders = dict.fromkeys([*listed_folders(), _resolved(str(user_plugin_folder()))])
    for folder in (each for each in folders if each not in map(_resolved, left_out)):
        name, files = f"frameloom_plugins_{zlib.crc32(os.fsencode(folder)):08x}", _python_files_in(folder)
        plugins = [
            Plugin(file.stem, f"{name}.{file.stem.replace('.', '_')}", str(file), file)
            for file in files
            if not file.name.startswith(_NOT_PLUGINS) and file.stem not in left_out
        ]
        packages += [PluginPackage(name, tuple(plugins), _versions(files), folder)] if plugins else []
    return packages


def where_plugins_are_found() -> str:
    """A phrase that lists the places where plug-ins are looked for."""
    listed = ", ".join(map(str, listed_folders())) or "none"
    return (
        f"installed packages' {ENTRY_POINT_GROUP} entry points, the folders in {FOLDERS_VARIABLE} ({listed}) "
        f"and {user_plugin_folder()}"
    )


def _listed_in(variable: str) -> list[str]:
    return [name.strip() for name in os.environ.get(variable, "").split(os.pathsep) if name.strip()]


def _resolved(name: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111 (Path's methods raise on odd names)


def _python_files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix == ".py" and not path.name.startswith("."))
    except OSError:
        return []


def _files_of(package: str) -> list[Path]:
    """The Python files of an installed top-level package or module."""
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):  # importing it will say what is wrong
        return []
    if spec is None or spec.submodule_search_locations is None:
        return [Path(spec.origin)] if spec and spec.origin else []
    return [file for folder in spec.submodule_search_locations for file in Path(folder).rglob("*.py")]


def _versions(files: Iterable[Path]) -> dict[Path, object]:
    return {file: version_of(str(file)) for file in files}
