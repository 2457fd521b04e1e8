"""Generates the WGSL of a chain of detail nodes from their recipes, and gathers what it reads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ...graph.nodes.contract import PortValue
from ...graph.nodes.resources import UniformBlock
from ...graph.nodes.symbols import Constant, Symbol, Symbols
from ...scene.detail_pages import TILE_RANGE
from ...scene.detail_recipes import (
    NOISE_GAIN,
    NOISE_PERIOD,
    RECIPES,
    STRAND_LENGTHS,
    Bands,
    Effect,
    Octave,
    Page,
    Strands,
)
from ...sdk import Function, Module, Sampler, constants
from .detail_textures import atlas_page, atlas_textures, tile_texture

_FAINT_WARP = 0.1  # in bands; a stronger warp is always hashed, as it would magnify the tile's texels into kinks

_LAYER = """
    if (materials[here.material].tags & TAG_{tag}) != 0u {{
        var weights = plane_weights(found.normal);
        var marks = Marks3();
        while any(weights > vec3f(0.0)) {{
            let plane = next_plane(&weights, found, u.{name});
            marks = with_plane(marks, plane, {name}_marks(plane.spot));
        }}
        found = with_layer(found, marks, u.{name}, {kind}, materials[here.material].clearcoat > 0.0);
    }}"""
_PATTERN = """
    var marks = Marks();
{terms}
    return with_broad(marks, {broad}, {octave}, {patchiness}, {bias});
"""


@dataclass(frozen=True)
class DetailLayer:
    """What one detail node adds to a scene."""

    tag: str  # of the materials that have it, and the name of its uniforms
    kind: str
    method: str
    uniforms: UniformBlock


@dataclass(frozen=True)
class DetailChain:
    """The layers of all the detail nodes that a scene has passed through, in order."""

    layers: tuple[DetailLayer, ...] = ()

    @staticmethod
    def on(scene: PortValue) -> DetailChain:
        return scene.member("detail", PortValue).info_as(DetailChain) if "detail" in scene.members else DetailChain()


def hashed_detail(scene: PortValue) -> Symbols:
    """The symbols of a scene's detail, all from hashes, for a shader that has no texture binding to spare."""
    layers = [replace(layer, method="hashes") for layer in DetailChain.on(scene).layers]
    return detail_symbols(layers, 1) if layers else {}


def detail_symbols(layers: Sequence[DetailLayer], anisotropy: int) -> dict[str, Symbol]:
    """Implements interfaces/detail for these layers."""
    methods = {layer.method for layer in layers}
    baked = tuple(dict.fromkeys(layer.kind for layer in layers if layer.method == "atlas"))
    modules = "layers", *(method for method in ("tiles", "atlas") if method in methods)
    symbols: dict[str, Symbol] = {
        "interfaces/detail": Module("\n".join(f"#import scene/detail/{name}" for name in modules)),
        "detail_layers": Function(
            "(here: SurfacePoint, bare: DetailSum) -> DetailSum",
            f"var found = bare;{''.join(map(_layer, layers))}\n    return found;",
        ),
        "STRAND_LENGTHS": Constant(_floats("vec2f", STRAND_LENGTHS)),
        **constants(SPLINE_GAIN=NOISE_GAIN, SPLINE_PERIOD=NOISE_PERIOD, DETAIL_TILE_RANGE=TILE_RANGE),
    }
    for layer in layers:
        symbols[layer.tag] = layer.uniforms
        symbols[f"{layer.tag}_marks"] = Function("(spot: Spot) -> Marks", _pattern(layer, baked))
    if "tiles" in methods:
        symbols |= {"detail_tile": tile_texture(), "detail_tile_sampler": Sampler(("repeat", "repeat"))}
    if baked:
        symbols |= {**atlas_textures(baked), "detail_sampler": Sampler(("repeat", "repeat"), anisotropy=anisotropy)}
    return symbols


def _layer(layer: DetailLayer) -> str:
    recipe = RECIPES[layer.kind]
    switches = ", ".join(str(each).lower() for each in (recipe.scuffs, recipe.on_base, recipe.on_coat))
    kind = f"DetailKind({_floats('vec4f', recipe.bias)}, {switches})"
    return _LAYER.format(tag=layer.tag.upper(), name=layer.tag, kind=kind)


def _pattern(layer: DetailLayer, baked: tuple[str, ...]) -> str:
    """The body of the function that gives a layer's marks on a plane."""
    recipe, is_tiled = RECIPES[layer.kind], layer.method == "tiles"
    page = recipe.page
    if layer.method == "atlas":
        sizes = f"{_floats('vec2f', page)}, {_floats('vec4f', atlas_page(layer.kind).ranges)}"
        terms = [f"atlas_marks(AtlasPage({sizes}, {baked.index(layer.kind)}u, {str(recipe.has_grain).lower()}), spot)"]
    else:
        terms = [_noise(_octave(each, page), is_tiled) for each in recipe.octaves]
        terms += [_bands(recipe.bands, page, is_tiled)] if recipe.bands else []
        terms += [_strands(each, page) for each in recipe.strands]
    broad = _octave(recipe.broad, page)
    return _PATTERN.format(
        terms="\n".join(f"    marks = added_marks(marks, {term});" for term in terms),
        broad=f"noise_from_{'tile' if is_tiled else 'hashes'}({broad}, spot)",
        octave=broad,
        patchiness=float(recipe.patchiness),
        bias=_floats("vec4f", recipe.bias),
    )


def _octave(octave: Octave, page: Page, height: float | None = None) -> str:
    height = octave.height(page) if height is None else height
    to_cells, variance = _floats("mat2x2f", octave.to_cells(page).T), height**2 * octave.slope_variance(page)
    return f"NoiseOctave({to_cells}, {_tint(octave.effect)}, {height:e}, {variance:e})"


def _noise(octave: str, is_tiled: bool) -> str:
    return f"octave_marks({octave}, noise_from_{'tile' if is_tiled else 'hashes'}({octave}, spot))"


def _sum(terms: Iterable[str]) -> str:
    first, *rest = terms
    return f"added_marks({first}, {_sum(rest)})" if rest else first


def _bands(bands: Bands, page: Page, is_tiled: bool) -> str:
    warps = [(_octave(each, page, each.effect.color[0]), each.effect.color[0] < _FAINT_WARP) for each in bands.warps]
    warp = _sum(_noise(octave, is_tiled and is_faint) for octave, is_faint in warps)
    numbers = bands.count / page[1], bands.sharpness, bands.peak, bands.effect.bump, bands.crowding
    vectors = _tint(bands.effect), _floats("vec3f", bands.streaks), _floats("vec2f", bands.beat_rates)
    shape = f"Bands({warps[0][0]}, {', '.join([*vectors, *(f'{number:e}' for number in numbers)])})"
    return f"band_marks({shape}, spot, {warp}, {_noise(_octave(bands.patches, page), is_tiled)}.tint.x)"


def _strands(strands: Strands, page: Page) -> str:
    shape = strands.width, strands.share, strands.scatter, strands.bend, strands.effect.bump
    numbers = ", ".join(f"{number:e}" for number in (*shape, strands.coverage, strands.slope_variance))
    rates = _floats("vec2f", np.array(strands.cells) / page)
    return f"strand_marks(Strands({_tint(strands.effect)}, {rates}, {numbers}), spot)"


def _tint(effect: Effect) -> str:
    return _floats("vec4f", (*effect.color, effect.roughness))


def _floats(type: str, numbers: ArrayLike) -> str:
    return f"{type}({', '.join(repr(float(f'{number:.8g}')) for number in np.ravel(numbers))})"
