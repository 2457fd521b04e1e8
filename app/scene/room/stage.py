"""Collects the room's pieces, and turns them into parts whose occlusion maps say how much of the sky reaches them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...media.color import quantize
from ..model import Floats, Image, Material, Mesh, Part, TextureMap
from ..shapes import moved
from .ambient import Blocker, ambient_share

_MAP_SIZE = 256, 128


@dataclass(frozen=True, eq=False)
class _Piece:
    name: str
    mesh: Mesh  # in world space
    material: Material
    blocker: Blocker | None
    mover: int | None
    facing: tuple[float, float, float] | None
    outdoors: bool


class Stage:
    def __init__(self) -> None:
        self._pieces: list[_Piece] = []

    def add(
        self,
        name: str,
        mesh: Mesh,
        material: Material,
        place: Floats | None = None,
        *,
        solidity: float = 1,
        mover: int | None = None,
        facing: tuple[float, float, float] | None = None,
        outdoors: bool = False,
    ) -> None:
        """`solidity` is the share of its bounding box that it fills. A large flat piece says where it is `facing`."""
        place = np.eye(4) if place is None else place
        low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
        center = place[:3] @ [*(low + high) / 2, 1]
        blocker = Blocker(center, place[:3, :3], (high - low) / 2, solidity) if solidity else None
        self._pieces.append(_Piece(name, moved(mesh, place), material, blocker, mover, facing, outdoors))

    def parts(self) -> tuple[Part, ...]:
        # A small piece has its share in its second UV set, which looks it up in a ramp; a flat one has a map.
        ramp = _occlusion_map(np.broadcast_to((np.arange(_MAP_SIZE[0]) + 0.5) / _MAP_SIZE[0], _MAP_SIZE[::-1]))
        ramped: dict[Material, Material] = {}
        blockers = [piece.blocker for piece in self._pieces if piece.blocker]
        lows, highs = (np.array([blocker.center + side * blocker.extent for blocker in blockers]) for side in (-1, 1))
        parts = []
        for piece in self._pieces:
            if piece.outdoors:
                parts.append(Part(piece.name, piece.mesh, piece.material, np.eye(4)[None]))
                continue
            points = piece.mesh.positions
            touching = ((lows < points.max(axis=0)) & (highs > points.min(axis=0))).all(axis=1)
            others = [blockers[index] for index in np.flatnonzero(touching) if blockers[index] is not piece.blocker]
            if piece.facing:
                uvs, shares = _mapped(piece.mesh, np.array(piece.facing), others)
                material = replace(piece.material, occlusion_map=_occlusion_map(shares))
            else:
                shares = ambient_share(piece.mesh.positions, piece.mesh.normals, others, piece.material.double_sided)
                uvs = np.column_stack([shares, np.full(len(shares), 0.5)])
                material = ramped.setdefault(piece.material, replace(piece.material, occlusion_map=ramp))
            mesh = replace(piece.mesh, uvs=(piece.mesh.uvs[0], uvs))
            parts.append(Part(piece.name, mesh, material, np.eye(4)[None], piece.mover))
        return tuple(parts)


def _mapped(mesh: Mesh, facing: Floats, blockers: list[Blocker]) -> tuple[Floats, Floats]:
    """UVs and shares over the side of the mesh's bounding box that faces along an axis."""
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    axes = sorted(np.flatnonzero(facing == 0), key=lambda axis: low[axis] - high[axis])
    texels = np.stack(np.meshgrid(*((np.arange(side) + 0.5) / side for side in _MAP_SIZE)), axis=-1).reshape(-1, 2)
    points = np.tile(high if facing.sum() > 0 else low, (len(texels), 1))
    points[:, axes] = low[axes] + texels * (high - low)[axes]
    shares = ambient_share(points, np.broadcast_to(facing, points.shape), blockers)
    return (mesh.positions - low)[:, axes] / (high - low)[axes], shares.reshape(_MAP_SIZE[::-1])


def _occlusion_map(shares: Floats) -> TextureMap:
    # Dithered, or the long gradients on the walls would show the 8-bit steps.
    dither = (np.random.default_rng(0).random(shares.shape) - 0.5) / 255
    return TextureMap(
        Image(np.repeat(quantize(shares + dither, 8)[..., None], 4, axis=2)), ("clamp", "clamp"), uv_set=1
    )
