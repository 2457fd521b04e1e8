"""Typed access to a glTF's JSON, which reports each error with its path in the file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

Value = TypeVar("Value")

_LARGEST = 1e30  # leaves room for arithmetic in 32-bit floats


class GltfError(ValueError):
    """An error in a glTF, with its path in the JSON. `read_gltf` adds the file's name."""


@dataclass(slots=True)  # not frozen, which would treble the time to make one
class Item:
    """A JSON object of a glTF, and the path that leads to it, such as `meshes[0].primitives[1]`.

    Each getter raises GltfError if its value is of the wrong type, or is missing and has no default.
    """

    data: Mapping[str, Any]
    path: str
    root: Mapping[str, Any]

    @property
    def index(self) -> int:
        """The item's index in the list that holds it. Only a member of a list has one."""
        return int(self.path.rpartition("[")[2][:-1])

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def error(self, message: str, key: str = "") -> GltfError:
        """Returns an error to raise about this item, or about one of its keys."""
        return GltfError(f"{self._path_of(key)}: {message}")

    def get(self, key: str, expected: type[Value], default: Value | None = None) -> Value:
        """Returns a value of the `expected` type: str, bool, list or dict."""
        value = self.data.get(key, default)
        if value is None:
            raise self.error("is missing", key)
        if not isinstance(value, expected):
            names = {str: "text", bool: "true or false", list: "a list", dict: "an object"}
            raise self.error(f"should be {names[expected]}", key)
        return value

    def whole(self, key: str, default: int | None = None) -> int:
        """Returns a whole number, 0 or more."""
        value = self.data.get(key, default)
        # The usual case is tried first, as a large file has millions of them.
        return value if type(value) is int and 0 <= value <= _LARGEST else self._whole(value, key)

    def number(self, key: str, default: float | None = None) -> float:
        return self._number(self.data.get(key, default), key)

    def numbers(self, key: str, default: tuple[float, ...]) -> Any:
        """Returns a tuple of finite numbers, which must be as long as `default`."""
        values = self.get(key, list, list(default))
        if len(values) != len(default):
            raise self.error(f"should hold {len(default)} numbers", key)
        return tuple(self._number(value, key) for value in values)

    def fraction(self, key: str, default: float) -> float:
        """Returns a number from 0 to 1. Exporters overshoot, so it is clamped rather than refused."""
        return min(max(self.number(key, default), 0), 1)

    def among(self, key: str, choices: Mapping[Any, Value], default: int | str | None = None) -> Value:
        """Returns what `choices` maps the key's value to."""
        value = self.data.get(key, default)
        if not isinstance(value, int | float | str) or value not in choices:
            raise self.error(f"should be one of {', '.join(str(choice) for choice in choices)}", key)
        return choices[value]

    def child(self, key: str) -> Item:
        """Returns the object under a key, or an empty item if there is none."""
        return Item(self.get(key, dict, {}), self._path_of(key), self.root)

    def extension(self, name: str) -> Item:
        """Returns the item's object for an extension, or an empty item if there is none."""
        return self.child("extensions").child(name)

    def children(self, key: str) -> list[Item]:
        """Returns the objects in the list under a key, or an empty list if there is none."""
        return [self._item(data, f"{self._path_of(key)}[{i}]") for i, data in enumerate(self.get(key, list, []))]

    def follow(self, key: str, collection: str) -> Item:
        """Returns the member of the top-level list `collection` whose index is under `key`."""
        return self._member(collection, self.whole(key), key)

    def follow_all(self, key: str, collection: str) -> list[Item]:
        """Returns the members of the top-level list `collection` whose indices are listed under `key`."""
        return [self._member(collection, self._whole(index, key), key) for index in self.get(key, list, [])]

    def _member(self, collection: str, index: int, key: str) -> Item:
        members = self.root.get(collection)
        if not isinstance(members, list) or index >= len(members):
            raise self.error(f"names {collection}[{index}], which does not exist", key)
        return self._item(members[index], f"{collection}[{index}]")

    def _item(self, data: object, path: str) -> Item:
        if not isinstance(data, dict):
            raise GltfError(f"{path}: should be an object")
        return Item(data, path, self.root)

    def _number(self, value: object, key: str) -> float:
        if value is None:
            raise self.error("is missing", key)
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= _LARGEST:
            raise self.error("should be a finite number", key)
        return value

    def _whole(self, value: object, key: str) -> int:
        number = self._number(value, key)
        if number < 0 or number != int(number):
            raise self.error("should be a whole number, 0 or more", key)
        return int(number)

    def _path_of(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path and key else self.path or key
