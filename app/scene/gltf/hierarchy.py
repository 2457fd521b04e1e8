"""Evaluates a glTF's node hierarchy: each node's world transform at any time (glTF 2.0, sections 3.5 and 3.11)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..keyframes import Keyframes, Track
from ..model import Floats, Pose, SceneObject
from ..transform_tree import Indices, TransformTree, depths_of
from ..transforms import from_trs
from .animations import Animation
from .container import Container
from .items import Item
from .lights_and_cameras import LIGHTS
from .names import object_names
from .targets import TRS, VISIBLE, Targets

_IDENTITY = np.eye(4)
_COMPONENTS = {"translation": range(3), "rotation": range(3, 7), "scale": range(7, 10)}
_LARGEST = 1e15


class Hierarchy:
    """A glTF's nodes and their animation. It allocates rows of `Pose.transforms` to animated nodes and to joints."""

    def __init__(self, container: Container, targets: Targets, animation: Animation) -> None:
        self._container = container
        self.nodes = targets.owners["nodes"]
        self.names = object_names(container.root)
        self._parents = _parents_of(self.nodes)
        self._tree = TransformTree(self._parents)
        self.first_weights: dict[int, int] = {}  # each morphed node's first index in `Pose.weights`
        self._weights, self._morphing = self._morphs(targets, animation)

        tracks = {target: track for target, track in animation.tracks.items() if target.collection == "nodes"}
        blinks = [(target.owner, track) for target, track in tracks.items() if target.path == VISIBLE]
        self._blinks = self._flags([node for node, _ in blinks])  # whether each node's own visibility is animated
        self._blinking = Keyframes((([node], track) for node, track in blinks), animation.duration)
        self._may_hide = self._tree.inherited(self._blinks)

        moves = [(target, track) for target, track in tracks.items() if target.path in TRS]
        is_animated = self._flags([target.owner for target, _ in moves])
        self._moves, self._animated = self._tree.inherited(is_animated), np.flatnonzero(is_animated)
        trs, self._locals = _at_rest(self.nodes)
        self._trs = trs[:, self._animated].copy()  # a row for each component, and a column for each animated node
        columns, count = (np.cumsum(is_animated) - 1).tolist(), len(self._animated)
        self._moving = Keyframes(
            (([row * count + columns[each.owner] for row in _COMPONENTS[each.path]], track) for each, track in moves),
            animation.duration,
        )
        self.worlds = self._locals.copy()
        self._tree.compose(self.worlds)
        self._is_finite = np.abs(self.worlds).max(axis=(1, 2)) < _LARGEST

        self._first_rows: dict[object, int] = {}  # each node's or skin's first row of `Pose.transforms`
        self._row_nodes: list[int] = []  # the node that each row follows
        self._binds: dict[int, Floats] = {}  # the inverse bind matrices of the rows that are joints
        self._hiders: dict[int, int] = {}  # the node that hides each row that can be hidden

    @property
    def row_count(self) -> int:
        """How many rows of `Pose.transforms` have been allocated so far."""
        return len(self._row_nodes)

    def shown(self) -> Iterator[Item]:
        """Yields the nodes of the default scene that are ever visible, depth first."""
        root = self._container.root
        scenes = [root.follow("scene", "scenes")] if "scene" in root else root.children("scenes")
        tops = (
            scenes[0].follow_all("nodes", "nodes") if scenes else [n for n in self.nodes if self._parents[n.index] < 0]
        )
        pending, seen = tops[::-1], set()
        while pending:
            node = pending.pop()
            is_visible = node.extension("KHR_node_visibility").get("visible", bool, True)
            if node.index not in seen and (is_visible or self._blinks[node.index]):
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

    def may_hide(self, node: Item) -> bool:
        """Whether the visibility of a node or of one of its ancestors is animated."""
        return bool(self._may_hide[node.index])

    def placement(self, node: Item, *, hides: bool = False) -> tuple[Floats, int | None]:
        """Returns a static node's world matrix and None, or the identity and an animated node's transform index.

        With `hides`, the transform shrinks to a point while the node is invisible.
        """
        index = node.index
        if not self._is_finite[index]:
            raise node.error("its transform is not finite")
        hider = index if hides and self._may_hide[index] else None
        if not self._moves[index] and hider is None:
            return self.worlds[index], None
        return _IDENTITY, self._add_rows((index, hider), [index], hider)

    def joints(self, node: Item) -> range:
        """Returns the rows of `Pose.transforms` that hold the joint matrices of a node's skin."""
        skin, hider = node.follow("skin", "skins"), node.index if self.may_hide(node) else None
        count, key = len(skin.get("joints", list)), (skin.path, hider)
        if key not in self._first_rows:
            first = self._add_rows(key, [joint.index for joint in skin.follow_all("joints", "nodes")], hider)
            if "inverseBindMatrices" in skin:
                binds = self._container.floats(skin, "inverseBindMatrices", 16).reshape(-1, 4, 4).swapaxes(1, 2)
                if len(binds) < count:
                    raise skin.error(f"has {len(binds)} for {count} joints", "inverseBindMatrices")
                self._binds |= zip(range(first, first + count), binds, strict=False)
        return range(self._first_rows[key], self._first_rows[key] + count)

    def visibility_function(self) -> Callable[[float], NDArray[np.bool_]]:
        """Returns a function of time that tells which nodes the animation hides."""
        tree, blinking, count = self._tree, self._blinking, len(self.nodes)

        def hidden(time: float) -> NDArray[np.bool_]:
            visible = np.ones(count)
            blinking.apply(time, visible)
            return tree.inherited(visible == 0)

        return hidden

    def pose_function(self) -> Callable[[float], Pose]:
        """Returns the pose as a function of time, for the rows that `placement` and `joints` have allocated so far.

        The function holds no reference to the file's bytes.
        """
        hiders, hidden_rows = (np.array(list(each), np.intp) for each in (self._hiders.values(), self._hiders))
        worlds_at, places = self._worlds_function(np.array(self._row_nodes, np.intp))
        joints, binds = np.array(list(self._binds), np.intp), np.reshape(list(self._binds.values()), (-1, 4, 4))
        points, hidden_at = self.worlds[hiders] * (0, 0, 0, 1), self.visibility_function()
        rest, morphing = self._weights, self._morphing

        @lru_cache(maxsize=2)
        def pose(time: float) -> Pose:
            weights = rest.copy()
            with np.errstate(over="ignore", invalid="ignore"):
                morphing.apply(time, weights)
                transforms = worlds_at(time).take(places, axis=0)
                transforms[joints] = transforms[joints] @ binds
            if len(hiders):
                is_hidden = hidden_at(time)[hiders]
                transforms[hidden_rows[is_hidden]] = points[is_hidden]
            if not -_LARGEST < transforms.min(initial=0) <= transforms.max(initial=0) < _LARGEST:
                transforms = np.clip(np.nan_to_num(transforms), -_LARGEST, _LARGEST)
            return Pose(transforms, weights)

        return pose

    def _worlds_function(self, wanted: Indices) -> tuple[Callable[[float], Floats], Indices]:
        """Returns a function of time that gives world matrices, and the places of the `wanted` nodes among them.

        A static node costs nothing, unless it is wanted or is the parent of one that moves.
        """
        parents = np.where(self._moves, self._parents, -1)
        kept = np.unique(np.concatenate([wanted, np.flatnonzero(self._moves), parents[parents >= 0]]))
        tree = TransformTree(np.where(parents[kept] < 0, -1, np.searchsorted(kept, parents[kept])))
        start = np.where(self._moves[kept, None, None], self._locals[kept], self.worlds[kept])
        rest, moving, animated = self._trs, self._moving, np.searchsorted(kept, self._animated)

        def worlds(time: float) -> Floats:
            trs, matrices = rest.copy(), start.copy()
            moving.apply(time, trs.reshape(-1))
            matrices[animated] = _matrices_of(trs)
            tree.compose(matrices)
            return np.asarray(matrices)

        return worlds, np.searchsorted(kept, wanted)

    def _add_rows(self, key: object, nodes: list[int], hider: int | None) -> int:
        """Allocates a row of `Pose.transforms` for each node, once for each `key`, and returns the first."""
        if key not in self._first_rows:
            first = self._first_rows[key] = len(self._row_nodes)
            self._row_nodes += nodes
            self._hiders |= {} if hider is None else dict.fromkeys(range(first, len(self._row_nodes)), hider)
        return self._first_rows[key]

    def _flags(self, nodes: list[int]) -> NDArray[np.bool_]:
        flags = np.zeros(len(self.nodes), bool)
        flags[nodes] = True
        return flags

    def _morphs(self, targets: Targets, animation: Animation) -> tuple[Floats, Keyframes]:
        """Returns the morph weights at rest, and their animation. It also fills `first_weights`."""
        weights, users = list[float](), dict[tuple[str, int], list[int]]()
        for node in self.nodes:
            if count := targets.morph_count("nodes", node.index):
                mesh = node.follow("mesh", "meshes")
                self.first_weights[node.index] = len(weights)
                weights += node.numbers("weights", mesh.numbers("weights", (0,) * count))
                users["nodes", node.index] = [node.index]
                if "weights" not in node and ("nodes", node.index, "weights") not in animation.tracks:
                    users.setdefault(("meshes", mesh.index), []).append(node.index)
        tracks: list[tuple[list[int], Track]] = [
            ([self.first_weights[node] + offset for offset in targets.weights(target)], track)
            for target, track in animation.tracks.items()
            if target.path.startswith("weights")
            for node in users.get(target[:2], ())
        ]
        return np.array(weights, np.float64), Keyframes(tracks, animation.duration)


def _at_rest(nodes: list[Item]) -> tuple[Floats, Floats]:
    """Returns the nodes' translations, rotations and scales, with a row for each component, and their matrices."""
    rows = [
        [n for key, rest in TRS.items() for n in (node.numbers(key, rest) if key in node else rest)] for node in nodes
    ]
    trs = np.array(rows, np.float64).reshape(-1, 10).T
    matrices = _matrices_of(trs)
    for node in nodes:
        if "matrix" in node:
            matrices[node.index] = np.reshape(node.numbers("matrix", tuple(_IDENTITY.flat)), (4, 4)).T
    return trs, matrices


def _matrices_of(trs: Floats) -> Floats:
    return from_trs(trs[:3].T, trs[3:7].T, trs[7:].T)


def _kind_of(node: Item) -> Literal["mesh", "light", "camera", "group"]:
    if "mesh" in node:
        return "mesh"
    return "light" if "light" in node.extension(LIGHTS) else "camera" if "camera" in node else "group"


def _parents_of(nodes: list[Item]) -> Indices:
    """Returns each node's parent, or -1 for a root. Raises GltfError if the nodes are not a forest."""
    parents = np.full(len(nodes), -1, np.intp)
    for node in nodes:
        for child in node.follow_all("children", "nodes"):
            if parents[child.index] >= 0:
                raise child.error("has two parents")
            parents[child.index] = node.index
    if len(cyclic := np.flatnonzero(depths_of(parents) < 0)):
        raise nodes[cyclic[0]].error("is its own ancestor")
    return parents
