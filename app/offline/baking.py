"""Bakes a document's probes and reflection cubes."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..engine import Engine
from ..errors import FrameloomError
from ..gpu.device import Device
from ..graph.document import Document
from ..graph.ports import Socket
from ..graph.resolve import resolve
from ..passes.bakes.model import HARMONICS, Bake, Volume, positions_of
from ..passes.bakes.recipe import Recipe
from ..passes.bakes.store import cache_folder, check_replaceable, named_folder, write_bake
from ..passes.light.probes import Probes, source_of
from ..progress import tell
from ..scene.model import Floats
from .casting import RAYS, SLOTS, Caster
from .placement import place, volumes_for
from .prefilter import with_rough_levels
from .tracing import first_of, refuse_plate

_SAMPLES_ON_A_GPU, _SAMPLES_ON_THE_CPU = 16_384, 2048
_QUIET = 0.015  # a site whose mean is known to within this share gets no more paths
_STEADY, _SUN, _SKY, _NOISE = range(4)


def bake(document: Document, device: Device, node_id: str | None = None, folder: Path | None = None) -> Path:
    """Into `folder`, or else where the node looks for it. Says which folder that was."""
    refuse_plate(document)
    node_id = node_id or first_of(document, "probes")
    if node_id is None:
        raise FrameloomError("this preset has no probes node, so there is nothing to bake.")
    engine = Engine(device)
    graph = resolve(document.with_bypass(node_id, False), engine.settings(port=Socket(node_id, "probes")))
    node, source = graph.nodes[node_id], source_of(graph, node_id)
    assert isinstance(node, Probes)
    caster = Caster(engine, graph, node_id)
    assets = caster.assets
    recipe = node.recipes(graph, node_id, assets)[0]
    folder = folder or (named_folder(node.bake) if node.params["bake"].is_file(node.bake) else None)
    folder = folder or cache_folder(recipe, source)
    check_replaceable(folder)
    samples = recipe.samples or (_SAMPLES_ON_THE_CPU if engine.adapter.is_cpu else _SAMPLES_ON_A_GPU)
    baked = _bake(caster, volumes_for(assets.scene, assets.geometry, recipe), recipe, -(-samples // RAYS))
    write_bake(folder, baked, recipe, {"adapter": engine.adapter.name, "most_samples": samples})
    return folder


def _bake(caster: Caster, volumes: tuple[Volume, ...], recipe: Recipe, rounds: int) -> Bake:
    placement, side = place(caster, volumes), recipe.cube_size
    points = positions_of(volumes, placement.moves)
    sites = np.column_stack([points, np.arange(len(points))])
    probes = _layers(caster, sites, placement.usable, recipe.hours, rounds, 0)[:, :, :HARMONICS]

    runs = -(-(side**2) // SLOTS)
    centers = np.repeat(points[list(placement.cube_probes)], runs, axis=0)
    sites = np.column_stack([centers, np.tile(np.arange(runs), len(volumes))])
    texels = _layers(caster, sites, np.ones(len(sites), bool), recipe.hours, rounds, side)
    texels = texels.reshape(len(texels), len(volumes), -1, 4)[:, :, : side**2]
    cubes, kept = with_rough_levels(texels, side), 1 + 2 * len(recipe.hours)
    return Bake(
        volumes,
        recipe.hours,
        placement.cube_probes,
        placement.moves,
        placement.usable,
        placement.depths,
        irradiance=probes[:kept, ..., :3],
        sky_seen=probes[_SKY, ..., 3],
        cubes=cubes[:kept, ..., :3],
        cube_sky=cubes[_SKY, ..., 3],
        cube_distances=1 / np.maximum(texels[_SUN, ..., 3], 1e-9).reshape(-1, side, side),
    )


def _layers(
    caster: Caster, sites: Floats, wanted: NDArray[np.bool_], hours: tuple[float, ...], rounds: int, cube_side: int
) -> Floats:
    """Layers x sites x slots x 4."""
    layers: list[Floats] = []
    for index, hour in enumerate(hours or (None,)):
        sums, taken = np.zeros((len(sites), 4, SLOTS, 4), np.float32), np.zeros(len(sites), np.float32)
        pending = np.flatnonzero(wanted)
        for number in range(rounds):
            for start in range(0, len(pending), caster.batch):
                done = (index + (number + start / len(pending)) / rounds) / max(len(hours), 1)
                tell("Baking reflections" if cube_side else "Baking probes", int(100 * done), 100)
                batch = pending[start : start + caster.batch]
                sums[batch] += caster.light(sites[batch], hour, number, cube_side)
            taken[pending] += 1
            mean, square = (sums[pending, _NOISE, :, :2].mean(axis=1, dtype=np.float64) / (number + 1)).T
            pending = pending[(square - mean**2) / (RAYS * (number + 1)) > (_QUIET * mean) ** 2]
        means = sums / np.maximum(taken, 1)[:, None, None, None]
        layers += [means[:, run] for run in ((_SUN, _SKY) if layers else (_STEADY, _SUN, _SKY))]
        wanted = wanted & layers[_SKY].any(axis=(1, 2))  # what the sky never reaches, the sun will not
    return np.stack(layers)
