"""Bakes a document's global illumination: its irradiance probes and reflection probes, and its lightmaps."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..cluster import Cluster
from ..errors import FrameloomError, suggest, warn
from ..gpu.device import Device
from ..graph.compiler.resolve import Graph, resolve
from ..graph.document.model import Document
from ..graph.nodes.params import quoted
from ..graph.nodes.ports import Socket
from ..graph.nodes.traits import Role
from ..passes.gi.bakes.model import HARMONICS, Bake, Layer, Volume, positions_of
from ..passes.gi.bakes.recipe import Recipe
from ..passes.gi.bakes.store import MANIFEST, cache_folder, check_replaceable, named_folder, write_bake
from ..passes.gi.lightmaps import Lightmaps
from ..passes.gi.probes import Probes
from ..progress import counted, tell
from ..runtime.engine import Engine, worker_engine
from ..scene.model import Floats
from .bake_tracing import Lighting
from .lightmaps.baker import bake_lightmaps
from .placement import place, volumes_for
from .prefilter import with_rough_levels
from .probe_tracing import FIRST_SUN, NEARNESS, NOISE, RAYS, SLOTS, STEADY, Daylights, ProbeTracer
from .tracing import first_of, refuse_plate

_SAMPLES_ON_A_GPU, _SAMPLES_ON_THE_CPU = 16_384, 2048
_TARGET_ERROR = 0.015  # a site gets no more paths once the relative standard error of its mean is below this
_IN_FLIGHT = 2  # batches
_SUN, _SKY = 1, 2  # the layers of the first hour


@dataclass(frozen=True)
class _Sites:
    """A job of sites to trace. A site is an irradiance probe, or a run of `SLOTS` texels of a reflection probe.

    No site's result depends on another's, so a job can be split among workers.
    """

    rows: Floats  # each site's position, and a number that seeds its paths
    wanted: NDArray[np.bool_]  # which sites to trace; the rest stay black
    hours: tuple[float, ...]
    rounds: int  # the most rounds, of `RAYS` paths each, for a site
    cube_side: int  # the side of a reflection probe's map; 0 for irradiance probes

    @property
    def activity(self) -> str:
        return "Baking reflections" if self.cube_side else "Baking probes"


def bake_all(
    document: Document, device: Device, folder: Path | None = None, cluster: Cluster | None = None
) -> list[Path]:
    """Bakes each node that can be baked and that the picture uses, or else the first, and returns their folders.

    If there are several, each gets a folder of its id within any `folder` that is given.
    """
    used = document.upstream(document.ids_of(Role.OUTPUT))
    bakeable = [node_id for each in _BAKERS for node_id, entry in document.nodes.items() if entry.node_type is each]
    chosen = [node_id for node_id in bakeable if node_id in used] or bakeable[:1]
    if unused := [node_id for node_id in bakeable if node_id not in chosen]:
        warn(f"the picture does not use {', '.join(unused)}, which is left unbaked.")
    if len(chosen) < 2:
        return [bake(document, device, None, folder, cluster)]
    if folder and (folder / MANIFEST).exists():
        raise FrameloomError(f"{folder}: this holds one bake, and the preset has {len(chosen)}. Choose another folder.")
    return [bake(document, device, each, folder and folder / each.replace("/", "."), cluster) for each in chosen]


def bake(
    document: Document,
    device: Device,
    node_id: str | None = None,
    folder: Path | None = None,
    cluster: Cluster | None = None,
) -> Path:
    """Bakes one node, by default the document's first that can be baked, and returns the folder that was written.

    That is `folder` if one is given, or else where the node looks for its bake. A `cluster` shares out the tracing.
    """
    refuse_plate(document)
    node_id = node_id or first_of(document, _BAKERS.__contains__)
    if node_id is None:
        raise FrameloomError("this preset has no probes node or lightmaps node, so there is nothing to bake.")
    bakers = {each: _BAKERS[entry.node_type] for each, entry in document.nodes.items() if entry.node_type in _BAKERS}
    if node_id not in bakers:
        raise FrameloomError(f"this preset has no node {quoted(node_id)} that can be baked. {suggest(node_id, bakers)}")
    node = document.nodes[node_id].node
    if folder is None and node and node.params["bake"].is_file(node.value_of("bake")):
        folder = named_folder(node.value_of("bake"))
    return bakers[node_id](document, Engine(device), node_id, folder, cluster)


def _bake_probes(
    document: Document, engine: Engine, node_id: str, folder: Path | None, cluster: Cluster | None
) -> Path:
    graph = _graph_of(document, engine, node_id)
    tracer = ProbeTracer(engine, graph, node_id)
    assets = tracer.assets
    if not tracer.recipes:
        raise FrameloomError(f"{node_id} cannot be baked, as its light does not say which daylight it is.")
    recipe = tracer.recipes[0]
    folder = folder or cache_folder(recipe, assets.source)
    check_replaceable(folder)
    samples = recipe.samples or (_SAMPLES_ON_THE_CPU if engine.adapter.is_cpu else _SAMPLES_ON_A_GPU)
    gather = partial(_layers_on_cluster, document, node_id, cluster) if cluster else partial(_layers, tracer)
    baked = _bake(tracer, gather, volumes_for(assets.scene, assets.geometry, recipe), recipe, -(-samples // RAYS))
    write_bake(folder, baked, recipe, {"adapter": engine.adapter.name, "most_samples": samples})
    return folder


# What bakes each type of node into a folder, or into the cache if that is None. Lightmaps go first, as a
# scene passes their limits soonest, and should be refused before other work.
_BAKERS: dict[object, Callable[[Document, Engine, str, Path | None, Cluster | None], Path]] = {
    Lightmaps: bake_lightmaps,
    Probes: _bake_probes,
}


def _graph_of(document: Document, engine: Engine, node_id: str) -> Graph:
    return resolve(document.with_bypass(node_id, False), engine.settings(port=Socket(node_id, "probes")))


def _bake(
    tracer: ProbeTracer, gather: Callable[[_Sites], Floats], volumes: tuple[Volume, ...], recipe: Recipe, rounds: int
) -> Bake:
    """Places the probes, then traces their irradiance and each volume's reflection probe through `gather`."""
    placement, side = place(tracer, volumes), recipe.cube_size
    points = positions_of(volumes, placement.moves)
    sites = np.column_stack([points, np.arange(len(points))])
    probes = gather(_Sites(sites, placement.usable, recipe.hours, rounds, 0))[:, :, :HARMONICS]

    runs = -(-(side**2) // SLOTS)
    centers = np.repeat(points[list(placement.cube_probes)], runs, axis=0)
    sites = np.column_stack([centers, np.tile(np.arange(runs), len(volumes))])
    texels = gather(_Sites(sites, np.ones(len(sites), bool), recipe.hours, rounds, side))
    texels = texels.reshape(len(texels), len(volumes), -1, 4)[:, :, : side**2]
    cubes, kept = with_rough_levels(texels, side), 1 + 2 * len(recipe.hours)
    night = enumerate(tracer.night, len(probes) - len(tracer.night))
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
        night={name: Layer(probes[row, ..., :3], cubes[row, ..., :3]) for row, name in night},
    )


def _layers_on_cluster(document: Document, node_id: str, cluster: Cluster, sites: _Sites) -> Floats:
    spans = [slice(span.start, span.stop) for span in cluster.split(range(len(sites.rows)))]
    parts = [replace(sites, rows=sites.rows[span], wanted=sites.wanted[span]) for span in spans]
    gathered = cluster.map(partial(_layers_on_worker, document, node_id, cluster.adapter), parts)
    return np.concatenate(list(counted(sites.activity, gathered, len(parts))), axis=1)


def _layers_on_worker(document: Document, node_id: str, adapter: str | None, sites: _Sites) -> Floats:
    engine = worker_engine(adapter)
    return _layers(ProbeTracer(engine, _graph_of(document, engine, node_id), node_id), sites)


def _layers(tracer: ProbeTracer, job: _Sites) -> Floats:
    """Traces a job, and returns its means as layers x sites x slots x 4. The tracer's night layers come last.

    The first sun's alpha is the mean of 1 / distance, and the first sky's is the sky's visibility.
    """
    by_day = [Lighting(hour) for hour in job.hours or (None,)]
    lamps = [each for each in tracer.night.values() if each.has_lamps]
    lights = tracer.daylights(by_day, [each for each in tracer.night.values() if not each.has_lamps])
    means = _means(tracer, job, lights, 0, 1 + len(lamps)).swapaxes(0, 1)
    suns, skies = np.split(means[FIRST_SUN:], [len(by_day)])
    suns[0, ..., 3], skies[0, ..., 3] = means[NEARNESS, ..., 0], means[STEADY, ..., 3]
    layers = [means[STEADY], *chain(*zip(suns, skies, strict=False)), *skies[len(by_day) :]]
    # The lamps' paths cost as much as those of all the hours. Half as many leave them a third noisier than the sun.
    lamplit = replace(job, rounds=-(-job.rounds // 2))
    return np.stack(
        [*layers, *(_means(tracer, lamplit, tracer.daylights([], [one]), 1, 2)[:, STEADY] for one in lamps)]
    )


def _means(tracer: ProbeTracer, job: _Sites, lights: Daylights, step: int, steps: int) -> Floats:
    """Traces a job in some lights, adaptively, as that `step` of the work. Returns sites x runs x slots x 4."""
    sites, rounds, count = job.rows, job.rounds, len(lights.lightings)
    sums = np.zeros((len(sites), FIRST_SUN + lights.suns + count, SLOTS, 4), np.float32)
    taken, pending = np.zeros(len(sites), np.float32), np.flatnonzero(job.wanted)
    # Each batch is added up while the GPU traces the next, and goes back in the queue without its converged sites.
    queue = deque((0, pending[start : start + tracer.batch]) for start in range(0, len(pending), tracer.batch))
    in_flight: deque[tuple[int, NDArray[np.intp], Callable[[], Floats]]] = deque()
    while queue or in_flight:
        while queue and len(in_flight) < _IN_FLIGHT:
            number, batch = queue.popleft()
            while queue and queue[0][0] == number and len(batch) + len(queue[0][1]) <= tracer.batch:
                batch = np.concatenate([batch, queue.popleft()[1]])
            in_flight.append((number, batch, tracer.light(sites[batch], lights, number, job.cube_side)))
        number, batch, result = in_flight.popleft()
        tell(job.activity, int(100 * (step + number / rounds) / steps), 100)
        found = sums[batch] = sums[batch] + result()
        taken[batch] += 1
        mean, square = found[:, NOISE, :count, :2].T.astype(np.float64) / (number + 1)
        batch = batch[((square - mean**2) / (RAYS * (number + 1)) > (_TARGET_ERROR * mean) ** 2).any(axis=0)]
        queue += [(number + 1, batch)] if len(batch) and number + 1 < rounds else []
    return np.asarray(sums / np.maximum(taken, 1)[:, None, None, None])
