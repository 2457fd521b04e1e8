"""Bakes a lightmaps node: lays its scene out in a page, traces the texels, and finishes and compresses each layer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...cluster import Cluster
from ...errors import FrameloomError, require
from ...graph.compiler.expand import expand
from ...graph.compiler.resolve import Graph, resolve
from ...graph.document.model import Document
from ...graph.nodes.contract import PortValue
from ...graph.nodes.ports import Socket
from ...media.blocks import BC6H, encode_levels
from ...passes.gi.bakes.lightmap_model import (
    MOST_SLOPE,
    STEADY_SCALE,
    BakedLightmaps,
    Layout,
    LightmapRecipe,
    receivers,
)
from ...passes.gi.bakes.lightmap_store import check_replaceable, lightmaps_folder, write_lightmaps
from ...passes.gi.tracer import Tracing
from ...progress import begin, counted
from ...runtime.engine import Engine, worker_engine
from ...scene.model import Floats, Part, Scene
from ...sdk import SceneAssets
from ...threads import in_parallel
from .charts import charts_of
from .denoising import Layer, denoised
from .packing import packed
from .seams import Seams
from .surfaces import surfaces_of
from .texels import Page, reached_by_light, texels_of, unburied
from .tracing import TexelTracer

MOST_TRIANGLES = 1_000_000  # that get lightmaps, counting every instance

_SAMPLES_ON_A_GPU, _SAMPLES_ON_THE_CPU = 192, 64


def bake_lightmaps(
    document: Document, engine: Engine, node_id: str, folder: Path | None, cluster: Cluster | None
) -> Path:
    """Bakes a lightmaps node into `folder`, or else into the cache, and returns the folder that was written."""
    require("ispc_texcomp", "baking lightmaps", "ispc-texcomp")
    graph = _graph_of(document, engine, node_id)
    _checked_receivers(_scene_of(graph, engine, node_id))  # before the tracer takes time over its BVH
    tracer = TexelTracer(engine, graph, node_id)
    if not tracer.recipes:
        raise FrameloomError(f"{node_id} cannot be baked, as its light does not say which daylight it is.")
    recipe = tracer.recipes[0]
    assert isinstance(recipe, LightmapRecipe)
    folder = folder or lightmaps_folder(recipe, tracer.assets.source)
    check_replaceable(folder)
    samples = recipe.samples or (_SAMPLES_ON_THE_CPU if engine.adapter.is_cpu else _SAMPLES_ON_A_GPU)
    trace = partial(tracer.layers, recipe.hours, samples)
    if cluster:
        trace = partial(_layers_on_cluster, document, node_id, cluster, recipe.hours, samples)
    baked, measures = _bake(tracer, trace, recipe)
    write_lightmaps(folder, baked, recipe, {"adapter": engine.adapter.name, "paths": samples, **measures})
    return folder


def _graph_of(document: Document, engine: Engine, node_id: str) -> Graph:
    """The graph of a lightmaps node and what it traces, without the frame that it is drawn in."""
    document = document.with_bypass(node_id, False)
    graph = resolve(document, engine.settings(port=Socket(node_id, "indirect")))
    wires = {
        sink: source for sink, source in graph.wires.items() if sink.node != node_id or sink.port in Tracing.inputs
    }
    return replace(graph, wires=wires).without(())


def _scene_of(graph: Graph, engine: Engine, node_id: str) -> Scene:
    """The scene that is wired to a node, as it was loaded."""
    shown = replace(graph, result=graph.wires[Socket(node_id, "scene")]).without(())
    value = expand(shown, engine.settings(size=(16, 16))).declared.values[shown.result]
    assert isinstance(value, PortValue)
    return value.info_as(SceneAssets).as_loaded.scene


def _checked_receivers(scene: Scene) -> list[Part]:
    parts = receivers(scene)
    if not parts:
        raise FrameloomError(
            f"{scene.name}: there is nothing to bake into lightmaps, as no opaque surface stands still."
        )
    if (count := sum(len(part.mesh.triangles) * len(part.transforms) for part in parts)) > MOST_TRIANGLES:
        raise FrameloomError(
            f"{scene.name}: its {count:,} static triangles are over the lightmaps' limit of {MOST_TRIANGLES:,}."
        )
    return parts


def _bake(
    tracer: TexelTracer, trace: Callable[[Floats], list[Layer]], recipe: LightmapRecipe
) -> tuple[BakedLightmaps, dict[str, float]]:
    """Makes the lightmaps, tracing their texels through `trace`. It also returns some figures for their manifest."""
    parts = receivers(tracer.assets.as_loaded.scene)
    charts = charts_of(parts, use_second_uvs=recipe.charts == "auto")
    begin("Placing texels")
    surfaces = surfaces_of(parts, charts)
    packing = packed(surfaces, [part.name for part in parts], recipe.size, recipe.spacing, recipe.detail)
    texels, page = texels_of(surfaces, packing), Page(packing)
    texels = unburied(texels, tracer.survey(texels.points), page)
    if not len(texels.places):
        raise FrameloomError("every static surface is inside another, or faces the back of one. Are its faces flipped?")
    texels.points[..., 3] = texels.places[:, None]
    layers = trace(texels.points)

    begin("Denoising lightmaps")
    brightness = np.sum([layer.light.sum(axis=0) for layer in layers], axis=0)
    kept = reached_by_light(texels, brightness, page)
    places = texels.places[kept]
    for index, layer in enumerate(layers):
        layers[index] = Layer(*(each.take(kept, axis=-1) for each in layer))
    names = [
        "steady",
        *["sun", "sky"] * len(recipe.hours),
        *(n if n in ("lamps", "ground") else "sky" for n in tracer.night),
    ]
    families = [[index for index, name in enumerate(names) if name == family] for family in ("sun", "sky")]
    layers = denoised(layers, families, page.neighbours(places))

    begin("Compressing lightmaps")
    rectangles = packing.rectangles * np.isin(np.arange(len(packing.rectangles)), page.regions[places])[:, None]
    sources, seams = page.dilated(places, brightness[kept]), Seams(surfaces, rectangles, page.width)

    def finished(index: int) -> NDArray[np.uint8]:
        values = _stored(layers[index], STEADY_SCALE if names[index] in ("steady", "lamps") else 1)
        texture = values.take(sources, axis=1) * (sources >= 0)
        seams.stitch(texture)
        light, slope = texture.reshape(2, 1, 3, page.height, page.width).transpose(0, 1, 3, 4, 2)
        return np.concatenate([*encode_levels(BC6H, [light]), *encode_levels(BC6H, [slope], "veryfast")])

    irradiance, slopes = np.stack(in_parallel(finished, range(len(layers))), axis=1)
    layout = Layout(packing.size, charts, rectangles.astype(np.uint16))
    measures = {"texels": len(places), "texel_size": round(packing.spacing, 6)}
    return BakedLightmaps(layout, recipe.hours, tuple(tracer.night), irradiance, slopes), measures


def _stored(layer: Layer, scale: float) -> Floats:
    """A layer's irradiance and slope as they are stored, as 6 x texels. shaders/gi/lightmaps/mix.wgsl decodes them."""
    slopes = layer.gradient / np.maximum(layer.light.sum(axis=0), 1e-20)
    return np.vstack([layer.light * scale, 1.5 + np.clip(slopes / (2 * MOST_SLOPE), -0.5, 0.5)])


def _layers_on_cluster(
    document: Document, node_id: str, cluster: Cluster, hours: tuple[float, ...], samples: int, points: Floats
) -> list[Layer]:
    parts = [points[span.start : span.stop] for span in cluster.split(range(len(points)))]
    traced = cluster.map(partial(_layers_on_worker, document, node_id, cluster.adapter, hours, samples), parts)
    by_layer = zip(*counted("Baking lightmaps", traced, len(parts)), strict=True)
    return [Layer(*(np.concatenate(each, axis=-1) for each in zip(*pieces, strict=True))) for pieces in by_layer]


def _layers_on_worker(
    document: Document, node_id: str, adapter: str | None, hours: tuple[float, ...], samples: int, points: Floats
) -> list[Layer]:
    engine = worker_engine(adapter)
    return TexelTracer(engine, _graph_of(document, engine, node_id), node_id).layers(hours, samples, points)
