"""The registry of node types, and of the folders in which `#import` finds WGSL modules."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, MutableMapping
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from ...errors import FrameloomError
from ...plugins.loader import PluginLoader
from ...plugins.origins import origin_of
from ...wgsl.source import PLUGIN_MARK

NodeType = TypeVar("NodeType", bound=type)


class _LazyTypes(MutableMapping[str, NodeType]):
    """Node types by name. Plug-ins are imported at the first look-up, so that `import frameloom` runs none."""

    def __init__(self, types: dict[str, NodeType], load: Callable[[], None]) -> None:
        self._types, self._load = types, load

    def __getitem__(self, name: str) -> NodeType:
        self._load()
        return self._types[name]

    def __iter__(self) -> Iterator[str]:
        self._load()
        return iter(self._types)

    def __len__(self) -> int:
        self._load()
        return len(self._types)

    def __setitem__(self, name: str, node_type: NodeType) -> None:
        self._types[name] = node_type

    def __delitem__(self, name: str) -> None:
        del self._types[name]


class Registry(Generic[NodeType]):
    """Holds each name once: a second use of a name is refused rather than replacing the first."""

    def __init__(self) -> None:
        self._types: dict[str, NodeType] = {}
        self.plugins = PluginLoader(self._types)
        self.node_types: MutableMapping[str, NodeType] = _LazyTypes(self._types, self.plugins.load_once)
        self.shader_roots: dict[str, Path] = {}
        self._plugin_roots: dict[Path, str] = {}

    def add_node_type(self, name: str, node_type: NodeType) -> None:
        """Registers a type. A plug-in's module that runs a second time replaces its own types."""
        if earlier := self._types.get(name):
            old, new = origin_of(earlier), origin_of(node_type)
            if not (old and new and new.reruns(old)):
                owner = f"{earlier.__name__} in {old.file}" if old else f"{earlier.__module__}.{earlier.__name__}"
                raise FrameloomError(f"{node_type.__name__} cannot be the node type '{name}', as {owner} already is.")
        self._types[name] = node_type

    def add_shader_root(self, name: str, folder: Path) -> None:
        """Makes the WGSL module `NAME/blur` mean the file `FOLDER/blur.wgsl`."""
        if name in self.shader_roots:
            raise FrameloomError(
                f"{folder} cannot be the shader root '{name}', as {self.shader_roots[name]} already is."
            )
        self.shader_roots[name] = folder

    def plugin_root(self, folder: Path) -> str:
        """The name of the shader root for a plug-in's folder, which is added on first use and shared with no other."""
        if folder not in self._plugin_roots:
            stem = PLUGIN_MARK + re.sub(r"\W", "_", folder.name)
            names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
            self._plugin_roots[folder] = next(name for name in names if name not in self.shader_roots)
            self.add_shader_root(self._plugin_roots[folder], folder)
        return self._plugin_roots[folder]
