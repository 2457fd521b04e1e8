"""Packs a scene into a two-level BVH for ray tracing, in the rows that shaders/rays/bvh.wgsl describes.

A bottom-level tree (BLAS) holds the triangles of one mesh, and a top-level tree (TLAS) holds instances. There are three
roots: one tree of all the static triangles that instancing would not save, a TLAS of the other static instances, and a
TLAS of those that move. That last, and the trees of skinned and morphed meshes, keep their topology and are refitted
on the GPU, from templates at the end of the rows.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from ..wgsl.storage import StorageStruct
from .bvh import Forest, Indices, build_bvh, spread
from .geometry import Geometry, InstanceFlags
from .model import Floats, Pose

ROW = StorageStruct("BvhRow", a="vec4u", b="vec4u", c="vec4u", d="vec4u")
MAX_TRIANGLES = 16_000_000  # that are stored, so that the rows take at most 2 GiB

# A link is a row times 16, plus these bits or a leaf's number of triangles. With neither, the row is a pair of nodes.
PLACEMENT, MOVING, NOTHING = 4, 8, 7
_LEAF_SIZE = 2
_MERGED_TRIANGLES = 250_000  # instances that come to no more than this are expanded, as one level is quicker to trace
_GROUPS_APART = 64  # how far groups of instances that move together are spread, so that the TLAS keeps each together

Words = NDArray[np.uint32]


class Refit(NamedTuple):
    """The rows of the moving part that one level of the BVH has."""

    first: int  # of its triangles or placements
    size: int  # their number
    pairs: int  # the number of pairs of nodes, which follow them


@dataclass(frozen=True, eq=False)
class SceneBvh:
    """A scene's two-level BVH. A *face* is a triangle of an instance, as the links of its row and of its placement."""

    rows: Words  # n x 4 x 4
    roots: tuple[int, int, int]  # links
    stack_size: int  # the most links that a traversal keeps
    has_instances: bool
    first_template: int  # the row that is the template of the moving part's first
    deformed: Refit
    moving: Refit
    placements: Words  # for each instance, the link of its placement, or 0 if its triangles are merged
    first_faces: Indices  # for each instance, where its triangles start in `faces`
    faces: Words  # the link of each stored triangle, in the order of its mesh

    @property
    def moving_rows(self) -> int:
        return len(self.rows) - self.first_template

    def faces_of(self, instances: Indices, triangles: int) -> Words:
        """The faces of instances whose mesh has so many `triangles`, as instances x triangles x 2."""
        links = self.faces[self.first_faces[instances, None] + np.arange(triangles)]
        return np.stack(np.broadcast_arrays(links, self.placements[instances, None]), axis=-1)


class _Triangles(NamedTuple):
    """The triangles of some trees, one tree after another."""

    vertices: Words  # n x 3
    corners: Floats  # n x 3 x 3
    instances: Indices  # the instance that each was taken from
    sizes: Indices  # each tree's number of triangles


def build_scene_bvh(geometry: Geometry, chosen: NDArray[np.bool_], materials: Words, rest: Pose) -> SceneBvh:
    """Builds a BVH over the `chosen` instances, in the shaders' world space. Raises FileError if it is too large.

    `materials` has the word that a hit gives for each material. The moving TLAS is arranged to suit the pose `rest`.
    """
    instances = geometry.instances
    counts = np.zeros(len(instances), np.intp)
    counts[: len(chosen)] = chosen * np.repeat(
        [len(part.mesh.triangles) for part in geometry.parts], [len(part.transforms) for part in geometry.parts]
    )
    is_deformed = (instances["flags"] & InstanceFlags.DEFORMED) != 0
    moves = is_deformed | (instances["transform_index"] != 0)
    is_merged = (counts > 0) & ~moves
    if counts[is_merged].sum() > _MERGED_TRIANGLES:
        is_merged &= np.bincount(instances["mesh"], counts > 0)[instances["mesh"]] == 1
    merged, placed = np.flatnonzero(is_merged), np.flatnonzero((counts > 0) & ~is_merged)
    _, firsts = np.unique(instances["mesh"][placed], return_index=True)
    examples = placed[firsts][np.argsort(is_deformed[placed[firsts]], kind="stable")]  # an instance of each mesh
    if (stored := counts[merged].sum() + counts[examples].sum()) > MAX_TRIANGLES:
        raise FileError(f"the scene's meshes have {stored:,} triangles, over ray tracing's limit of {MAX_TRIANGLES:,}.")

    rigid, deformed = examples[~is_deformed[examples]], examples[is_deformed[examples]]
    static = _merged_and_rigid(geometry, merged, rigid, counts)
    words = materials[instances["material"]]
    static_rows, static_trees, static_faces = _bottom_level(static, words, len(instances), 0)
    deformed_rows, deformed_trees, deformed_faces = _bottom_level(_meshes(geometry, deformed, counts), words, 0, MOVING)

    tree_of_mesh = np.zeros(instances["mesh"].max() + 1, np.intp)
    tree_of_mesh[instances["mesh"][examples]] = np.arange(len(examples))
    trees = np.concatenate([static_trees.roots[bool(len(merged)) :], deformed_trees.roots])
    tree_of = trees[tree_of_mesh[instances["mesh"][placed]]]
    matrices = _invertible(instances["rows"])
    placements = np.zeros((len(instances), 4, 4), np.uint32)
    placements[:, :3] = matrices.view(np.uint32)
    placements[:, 3, 1:] = np.column_stack([words, instances["transform_index"], np.arange(len(instances))])
    placements[placed, 3, 0] = tree_of["link"]

    posed = _posed(matrices[placed], instances["transform_index"][placed], rest)
    lows, highs = _placed_boxes(posed, tree_of["low"], tree_of["high"])
    is_moving, links = moves[placed], np.zeros(len(instances), np.uint32)
    links[placed] = 16 * placed + PLACEMENT
    still = _one_tree(lows[~is_moving], highs[~is_moving])
    first_pair = len(placements) + len(static_rows)
    still_rows, still_trees = _pairs(still, links[placed[~is_moving]][still.order], first_pair, 0)

    shifts = _group_shifts((lows + highs)[is_moving] / 2, instances["transform_index"][placed[is_moving]])
    moving = _one_tree(lows[is_moving] + shifts, highs[is_moving] + shifts)
    movers = placed[is_moving][moving.order]
    links[movers] = 16 * (len(deformed_rows) + np.arange(len(movers))) + PLACEMENT + MOVING
    mover_rows = np.zeros((len(movers), 4, 4), np.uint32)
    mover_rows[:, 3, :2] = np.column_stack([tree_of["box"][is_moving][moving.order], movers])
    moving_rows, moving_trees = _pairs(moving, links[movers], len(deformed_rows) + len(movers), MOVING)

    first_faces, in_order = np.zeros(len(instances), np.intp), np.concatenate([merged, examples])
    first_faces[in_order] = np.cumsum(counts[in_order]) - counts[in_order]
    first_faces[placed] = first_faces[examples[tree_of_mesh[instances["mesh"][placed]]]]
    merged_root = static_trees.roots["link"][0] if len(merged) else NOTHING
    return SceneBvh(
        rows=np.concatenate([placements, static_rows, still_rows, deformed_rows, mover_rows, moving_rows]),
        roots=(int(merged_root), still_trees.root, moving_trees.root),
        stack_size=max(static_trees.depth, deformed_trees.depth) + max(still.depth, moving.depth) + 4,
        has_instances=len(placed) > 0,
        first_template=first_pair + len(still_rows),
        deformed=Refit(0, len(deformed_faces), len(deformed_rows) - len(deformed_faces)),
        moving=Refit(len(deformed_rows), len(movers), len(moving_rows)),
        placements=links,
        first_faces=first_faces,
        faces=np.concatenate([static_faces, deformed_faces]),
    )


def _meshes(geometry: Geometry, instances: Indices, counts: Indices) -> _Triangles:
    """The finest triangles of these instances' meshes, in object space, as a tree for each."""
    firsts = np.full(len(geometry.instances), len(geometry.triangles), np.uint32)
    np.minimum.at(firsts, geometry.clusters["instance"], geometry.clusters["first_triangle"])
    rows, owners, _ = spread(firsts[instances].astype(np.intp), counts[instances])
    vertices = geometry.triangles[rows]
    return _Triangles(vertices, geometry.positions["point"][vertices], instances[owners], counts[instances])


def _merged_and_rigid(geometry: Geometry, merged: Indices, rigid: Indices, counts: Indices) -> _Triangles:
    """One tree's triangles of all the `merged` instances in world space, and then those of each `rigid` one's mesh."""
    found, count = _meshes(geometry, np.concatenate([merged, rigid]), counts), counts[merged].sum()
    owners = geometry.instances[found.instances[:count]]
    found.corners[:count] = found.corners[:count] @ owners["rows"][..., :3].mT + owners["rows"][:, None, :, 3]
    mirrored = np.flatnonzero(owners["flags"] & InstanceFlags.MIRRORED)
    found.corners[mirrored], found.vertices[mirrored] = found.corners[mirrored, ::-1], found.vertices[mirrored, ::-1]
    return found._replace(sizes=np.concatenate([[count], counts[rigid]])[not count :])


# A tree's bounds, the link at which a ray enters it, and the link of a pair of nodes that both hold its bounds.
_ROOT = np.dtype([("low", "f4", 3), ("high", "f4", 3), ("link", "u4"), ("box", "u4")])


class _Trees(NamedTuple):
    roots: NDArray[Any]  # rows of `_ROOT`
    depth: int

    @property
    def root(self) -> int:
        """The link of the only tree, if there is one."""
        return int(self.roots["link"][0]) if len(self.roots) else NOTHING


def _bottom_level(triangles: _Triangles, materials: Words, first_row: int, part: int) -> tuple[Words, _Trees, Words]:
    """The rows of these triangles and of their trees, the trees' roots, and each triangle's link."""
    lows, highs = triangles.corners.min(axis=1), triangles.corners.max(axis=1)
    forest = build_bvh(*_widened(lows, highs), triangles.sizes, _LEAF_SIZE)
    order, links = forest.order, np.zeros(len(lows), np.uint32)
    rows = np.zeros((len(order), 4, 4), np.uint32)
    rows[:, :3, :3], rows[:, 0, 3] = triangles.corners[order].view(np.uint32), materials[triangles.instances[order]]
    rows[:, 3, :3], rows[:, 3, 3] = triangles.vertices[order], triangles.instances[order]
    links[order] = 16 * (first_row + np.arange(len(order))) + part
    pairs, trees = _pairs(forest, links[order], first_row + len(rows), part, counted=True)
    return np.concatenate([rows, pairs]), trees, links


def _pairs(forest: Forest, leaves: Words, first_row: int, part: int, counted: bool = False) -> tuple[Words, _Trees]:
    """The rows of a forest: a pair for each root, and then the pairs of children. `leaves` has each box's link.

    If the `part` is MOVING they are templates, with each node's range of boxes in place of its low corner.
    """
    nodes, count = forest.nodes, int(forest.nodes["left"][forest.nodes["left"] > 0].min(initial=len(forest.nodes)))
    inner = 16 * (first_row + (nodes["left"].astype(np.intp) + count) // 2) + part
    links = np.where(nodes["left"] > 0, inner, leaves[nodes["start"]] + counted * nodes["count"])
    rows = np.zeros((len(nodes), 2, 4), np.uint32)
    rows[:, 0, :3], rows[:, 1, :3], rows[:, 0, 3] = nodes["low"].view(np.uint32), nodes["high"].view(np.uint32), links
    if part == MOVING:
        rows[:, 0, 0], rows[:, 0, 1] = nodes["start"], nodes["start"] + nodes["count"]
    roots = np.zeros(count, _ROOT)
    roots["low"], roots["high"], roots["link"] = nodes["low"][:count], nodes["high"][:count], links[:count]
    roots["box"] = 16 * (first_row + np.arange(count)) + part
    return np.concatenate([rows[:count].repeat(2, axis=0), rows[count:]]).reshape(-1, 4, 4), _Trees(roots, forest.depth)


def _one_tree(lows: Floats, highs: Floats) -> Forest:
    """A TLAS over instances' boxes, or no tree if there are none."""
    return build_bvh(*_widened(lows, highs), [len(lows)] if len(lows) else [], 1)


def _widened(lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
    """Boxes with room for the rounding errors of a ray's tests, as in shaders/rays/refit/boxes.wgsl."""
    slack = 1e-5 * (highs - lows).max(axis=1, keepdims=True) + 4e-7 * np.maximum(-lows, highs)
    return lows - slack, highs + slack


def _invertible(matrices: Floats) -> Floats:
    """Gives a little depth to those of k x 3 x 4 transforms that flatten their mesh, so that rays can enter them."""
    axes = matrices[:, :, :3].mT
    normals = np.cross(np.roll(axes, -1, axis=1), np.roll(axes, -2, axis=1))
    depths = 1e-6 * normals / np.sqrt(np.linalg.norm(normals, axis=2, keepdims=True) + 1e-30)
    result = matrices.copy()
    result[:, :, :3] = np.where(axes.any(axis=2, keepdims=True), axes, depths).mT
    return result


def _posed(matrices: Floats, transform_indices: Words, pose: Pose) -> Floats:
    """Applies their rows of a pose to k x 3 x 4 transforms. An index of 0 is the identity."""
    moved, result = np.flatnonzero(transform_indices), matrices.copy()
    outer = pose.transforms[transform_indices[moved] - 1, :3]
    result[moved] = outer[..., :3] @ matrices[moved]
    result[moved, :, 3] += outer[..., 3]
    return result


def _placed_boxes(matrices: Floats, lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
    """The AABBs of boxes under their k x 3 x 4 transforms (Arvo 1990)."""
    centers = np.einsum("kij,kj->ki", matrices[..., :3], (lows + highs) / 2) + matrices[..., 3]
    halves = np.einsum("kij,kj->ki", np.abs(matrices[..., :3]), (highs - lows) / 2)
    return centers - halves, centers + halves


def _group_shifts(centers: Floats, groups: Words) -> Floats:
    """For each instance, a shift that takes its group, such as a flock, far from the other groups."""
    _, members, counts = np.unique(groups, return_inverse=True, return_counts=True)
    means = np.column_stack([np.bincount(members, axis, len(counts)) for axis in centers.T]) / counts[:, None]
    return np.asarray(_GROUPS_APART * (means[members] - centers.sum(axis=0) / max(len(centers), 1)))
