"""Evaluates a glTF's node hierarchy: each node's world transform at any time (glTF 2.0, sections 3.5 and 3.11)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..keyframes import Keyframes
from ..model import Floats, Pose, SceneObject
from ..transforms import from_trs
from .animations import Slot, read_tracks
from .container import Container
from .items import Item
from .lights_and_cameras import LIGHTS
from .names import object_names

_IDENTITY = tuple(np.eye(4).ravel().tolist())
_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
_TRS = 10  # the number of values in one node's translation, rotation and scale


class Hierarchy:
    """A glTF's nodes and their animation. It allocates rows of `Pose.transforms` to animated nodes and to joints.

    All the values that can be animated are kept in one array: each node's translation, rotation and scale, and then the
    morph weights.
    """

    def __init__(self, container: Container, animation: str, warnings: set[str]) -> None:
        self._container = container
        self.nodes = container.root.children("nodes")
        self.names = object_names(container.root)
        self._parents = _parents_of(self.nodes)
        self.first_weights: dict[int, int] = {}  # each morphed node's first index in `Pose.weights`
        self._rest, slots = self._at_rest()
        tracks = read_tracks(container, animation, slots, warnings)
        self._keyframes = Keyframes(list(tracks.values()))
        self._moves = np.zeros(len(self.nodes), bool)
        self._moves[[index for index, path in tracks if path != "weights"]] = True
        self._animated = np.flatnonzero(self._moves)
        self._locals = self._locals_of(self._rest, np.arange(len(self.nodes)))
        for node in self.nodes:
            if "matrix" in node:
                self._locals[node.index] = np.reshape(node.numbers("matrix", _IDENTITY), (4, 4)).T
        self.worlds, self._moving_levels = self._locals.copy(), []
        for level in list(self._levels())[1:]:
            self.worlds[level] = self.worlds[self._parents[level]] @ self._locals[level]
            self._moves[level] |= self._moves[self._parents[level]]
            self._moving_levels += [level[self._moves[level]]] if self._moves[level].any() else []
        self._first_rows: dict[object, int] = {}  # each node's or skin's first row of `Pose.transforms`
        self._row_nodes: list[int] = []  # the node that each row follows
        self._row_offsets: list[Floats] = []  # each row's inverse bind matrix, or the identity

    @property
    def duration(self) -> float:
        return self._keyframes.duration

    @property
    def row_count(self) -> int:
        """How many rows of `Pose.transforms` have been allocated so far."""
        return len(self._row_nodes)

    def shown(self) -> Iterator[Item]:
        """Yields the visible nodes of the default scene, depth first."""
        root = self._container.root
        scenes = [root.follow("scene", "scenes")] if "scene" in root else root.children("scenes")
        tops = (
            scenes[0].follow_all("nodes", "nodes") if scenes else [n for n in self.nodes if self._parents[n.index] < 0]
        )
        pending, seen = tops[::-1], set()
        while pending:
            node = pending.pop()
            if node.index not in seen and node.extension("KHR_node_visibility").get("visible", bool, True):
                seen.add(node.index)
                yield node
                pending += node.follow_all("children", "nodes")[::-1]

    def objects(self, shown: list[Item]) -> tuple[SceneObject, ...]:
        """Describes the `shown` nodes, in which parents come before their children."""
        rows: dict[int, int] = {}
        objects = []
        for row, node in enumerate(shown):
            objects.append(SceneObject(self.names[node.index], rows.get(self._parents[node.index]), _kind_of(node)))
            rows[node.index] = row
        return tuple(objects)

    def placement(self, node: Item) -> tuple[Floats, int | None]:
        """Returns a static node's world matrix and None, or the identity and an animated node's transform index."""
        if not (np.abs(self.worlds[node.index]) < 1e15).all():
            raise node.error("its transform is not finite")
        if not self._moves[node.index]:
            return self.worlds[node.index], None
        return np.eye(4), self._add_rows(node.path, [node.index], np.eye(4)[None])

    def joints(self, skin: Item) -> range:
        """Returns the rows of `Pose.transforms` that hold a skin's joint matrices."""
        count = len(skin.get("joints", list))
        if skin.path not in self._first_rows:
            binds: Floats = np.broadcast_to(np.eye(4), (count, 4, 4))
            if "inverseBindMatrices" in skin:
                binds = self._container.floats(skin, "inverseBindMatrices", 16).reshape(-1, 4, 4).swapaxes(1, 2)
            if len(binds) < count:
                raise skin.error(f"has {len(binds)} for {count} joints", "inverseBindMatrices")
            self._add_rows(skin.path, [joint.index for joint in skin.follow_all("joints", "nodes")], binds[:count])
        return range(self._first_rows[skin.path], self._first_rows[skin.path] + count)

    def pose_function(self) -> Callable[[float], Pose]:
        """Returns the pose as a function of time, for the rows that `placement` and `joints` have allocated so far.

        The function holds no reference to the file's bytes.
        """
        nodes, offsets = np.array(self._row_nodes, np.intp), np.reshape(self._row_offsets, (-1, 4, 4))
        rest, keyframes, animated, parents = self._rest, self._keyframes, self._animated, self._parents
        at_rest, worlds, levels, weights = self._locals, self.worlds, self._moving_levels, _TRS * len(self.nodes)
        locals_of = self._locals_of

        @lru_cache(maxsize=2)
        def pose(time: float) -> Pose:
            numbers, local, world = rest.copy(), at_rest.copy(), worlds.copy()
            with np.errstate(over="ignore", invalid="ignore"):
                keyframes.apply(time, numbers)
                world[animated] = local[animated] = locals_of(numbers, animated)
                for level in levels:
                    world[level] = world[parents[level]] @ local[level]
                return Pose(np.clip(np.nan_to_num(world[nodes] @ offsets), -1e15, 1e15), numbers[weights:])

        return pose

    def _add_rows(self, key: str, nodes: list[int], offsets: Floats) -> int:
        """Allocates a row of `Pose.transforms` for each node, once for each `key`, and returns the first."""
        if key not in self._first_rows:
            self._first_rows[key] = len(self._row_nodes)
            self._row_nodes += nodes
            self._row_offsets += list(offsets)
        return self._first_rows[key]

    def _at_rest(self) -> tuple[Floats, dict[tuple[int, str], Slot]]:
        """Returns the array of values that can be animated, at rest, and each property's slot in it."""
        numbers, weights, slots = list[float](), list[float](), {}
        for node in self.nodes:
            for path, default in _REST.items():
                slots[node.index, path] = Slot(len(numbers), len(default))
                numbers += node.numbers(path, default)
            mesh = node.follow("mesh", "meshes") if "mesh" in node else node.child("mesh")
            if count := max(
                (len(primitive.get("targets", list, [])) for primitive in mesh.children("primitives")), default=0
            ):
                slots[node.index, "weights"] = Slot(_TRS * len(self.nodes) + len(weights), count)
                self.first_weights[node.index] = len(weights)
                weights += node.numbers("weights", mesh.numbers("weights", (0,) * count))
        return np.array(numbers + weights, np.float64), slots

    @staticmethod
    def _locals_of(numbers: Floats, nodes: NDArray[np.intp]) -> Floats:
        rows = numbers[_TRS * nodes[:, None] + np.arange(_TRS)]
        return from_trs(rows[:, :3], rows[:, 3:7], rows[:, 7:])

    def _levels(self) -> Iterator[NDArray[np.intp]]:
        """Yields the node indices at each depth: the roots, their children, and so on. Raises GltfError on a cycle."""
        level, reached = np.flatnonzero(self._parents < 0).tolist(), set()
        while level:
            yield np.array(level)
            reached.update(level)
            level = [child.index for index in level for child in self.nodes[index].follow_all("children", "nodes")]
        if len(reached) < len(self.nodes):
            raise next(node for node in self.nodes if node.index not in reached).error("is its own ancestor")


def _kind_of(node: Item) -> Literal["mesh", "light", "camera", "group"]:
    if "mesh" in node:
        return "mesh"
    return "light" if "light" in node.extension(LIGHTS) else "camera" if "camera" in node else "group"


def _parents_of(nodes: list[Item]) -> NDArray[np.intp]:
    parents = np.full(len(nodes), -1, np.intp)
    for node in nodes:
        for child in node.follow_all("children", "nodes"):
            if parents[child.index] >= 0:
                raise child.error("has two parents")
            parents[child.index] = node.index
    return parents
