"""MSAA's fragments: sorts the samples of a visibility buffer into them, and resolves the colours that they are given.

A fragment is the part of a pixel that one triangle, or the sky, covers. A multisampled image is an ordinary one, of
each pixel's primary fragment, whose `fragments` holds the values of the extra ones in a list. A node that knows nothing
of MSAA therefore works as it always does. The shaders are in shaders/raster/fragments/.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.resources import FragmentList, Fragments, Stored, UniformBlock
from ...graph.nodes.symbols import Symbol, Symbols
from ...sdk import DEPTH, TRIANGLE_IDS, Builder, Function, Groups, Image, Module, Screen, Texture, constants
from .draw_lists import flat_extent
from .target import RasterTarget

MOST_SIDE = 2**14  # of a multisampled picture, as `packed_cover` in shaders/raster/fragments/layout.wgsl allows

_LEAST_CAPACITY = 2**22
_MOST_SLOTS = 2**24  # as `packed_link` allows, and a texture within WebGPU's default limits
_TILE, _FIRST_TILE = 16, 3  # as in shaders/raster/fragments/tiles.wgsl
_OF_FRAGMENT = "(fragment: Fragment) -> vec4{}"


def fragments_of(*images: Image | None) -> Fragments | None:
    """The fragments of the first of these images that is multisampled, if any is."""
    return next((image.fragments for image in images if isinstance(image, Texture) and image.fragments), None)


def capacity_for(pixels: int) -> int:
    """The extra fragments that the list has room for: all three of every pixel in a small picture, one in a large."""
    return min(3 * pixels, max(pixels, _LEAST_CAPACITY), _MOST_SLOTS - 1)


def split_samples(
    passes: Builder, target: RasterTarget, reads: Readable, resolve: UniformBlock
) -> tuple[Texture, Texture]:
    """Adds the passes that sort a target's samples into fragments, and returns its multisampled ids and linear depth.

    `reads` offers the rasteriser's result. `resolve` has the `highlights` of shaders/raster/fragments/weights.wgsl.
    """
    capacity, (across, down) = capacity_for(target.size[0] * target.size[1]), passes.pixels(Screen(_TILE))
    extent = flat_extent(capacity + 1)
    ids, depth = passes.texture("ids", str(TRIANGLE_IDS.format)), passes.texture("depth", str(DEPTH.format))
    counts = {"tile_counts": passes.buffer("tile counts", "u32", 4 * across * down)}
    # A texture, as the pass that reads it may have no binding left for another buffer.
    starts = {"tile_starts": passes.texture("tile starts", "r32uint", flat_extent(_FIRST_TILE + across * down + 1))}
    listed = FragmentList(
        passes.texture("fragment links", "r32uint"),
        passes.buffer("fragment list", "vec2u", 8 * (capacity + 1)),
        extent,
        passes.size_block(),
        resolve,
    )
    extra_ids = passes.texture("fragment ids", "rg32uint", extent)

    def by_tiles(shader: str, more: Readable, writes: Mapping[str, Stored], label: str) -> None:
        groups = Groups(across, down)
        passes.compute(shader, reads=[reads, more], writes=writes, label=label, threads=groups, on_screen=True)

    by_tiles("raster/fragments/primary", _picture_size(), {"ids_out": ids, "depth_out": depth, **counts}, "depth")
    room = [target.reads, counts, constants(CAPACITY=capacity)]
    passes.compute("raster/fragments/allot", reads=room, writes=starts, label="allot", threads=Groups(1))
    lists: dict[str, Stored] = {
        "fragment_links": listed.links,
        "fragment_list": listed.entries,
        "fragment_ids": extra_ids,
    }
    by_tiles("raster/fragments/list", (starts, {"ids": ids}), lists, "fragments")
    passes.count("raster/fragments/count", Groups(1), _named_counts, reads=[target.reads, starts])
    return replace(ids, fragments=Fragments(listed, extra_ids)), replace(depth, fragments=Fragments(listed))


def as_pixels(ids: Fragments) -> Symbols:
    """Offered in place of `ids`, makes a shader that imports raster/every_pixel work on the extra fragments."""
    assert ids.extra
    return {
        "fragment_ids": ids.extra,
        "raster_target": ids.listed.size,
        "raster/every_pixel": Module.at("raster/fragments/every_extra"),
        "raster/shaded_position": Module.at("raster/fragments/material_position"),
        **_picture_size(),
    }


def extra_values(passes: Builder, listed: FragmentList, image: Image, name: str) -> Texture:
    """An image's values at the extra fragments. If it is not multisampled, a pass gives each its pixel's value."""
    if extra := _extra_in(listed, image):
        return extra
    spread = passes.texture(f"{name} fragments", "rgba16float", listed.extent)
    reads = {"source": image, "fragment_list": listed.entries}
    passes.compute("raster/fragments/spread", reads=[reads], writes={"result": spread}, label=f"extra {name}")
    return spread


def at_extra_fragments(listed: FragmentList, value: PortValue) -> PortValue | None:
    """A port's value with each texture replaced by its values at the extra fragments; None if one of them has none."""
    extras = {name: _extra_in(listed, each) for name, each in value.members.items() if isinstance(each, Texture)}
    found = {name: extra for name, extra in extras.items() if extra}
    return replace(value, members={**value.members, **found}) if len(found) == len(extras) else None


def resolve(passes: Builder, colors: Fragments, result: Texture) -> Texture:
    """Adds the pass that resolves the colours of all fragments into `result`, and returns that as multisampled."""
    passes.compute("raster/fragments/resolve", reads=[_symbols(colors)], writes={"color_out": result}, label="resolve")
    return replace(result, fragments=colors)


def change_colors(
    passes: Builder, shader: str, color: Image, reads: Readable, result: Texture, label: str = ""
) -> Texture:
    """Adds a pass that changes a picture into `result`, which it returns. Under MSAA, each fragment changes by itself.

    The shader imports raster/fragments/each_pixel, and defines `fn changed(fragment: Fragment, color: vec4f) -> vec4f`.
    `reads` offers the picture's `depth`.
    """
    before = fragments_of(color)
    own: dict[str, Symbol] = {"color": color}
    if not (before and before.primary):
        passes.compute(shader, reads=[reads, own], writes={"color_out": result}, label=label)
        return result
    primary = passes.texture("primary", result.format)
    extra = passes.texture("extra color", result.format, before.listed.extent)
    own["raster/fragments/each_pixel"] = Module.at("raster/fragments/each_fragment")
    writes = {"color_out": result, "primary_out": primary, "extra_out": extra}
    passes.compute(shader, reads=[reads, own, _symbols(before)], writes=writes, label=label)
    return replace(result, fragments=Fragments(before.listed, extra, primary))


def per_fragment(color: Image, value: PortValue, *names: str) -> Symbols:
    """Lets the shader of `change_colors` read each of these images of a port by `NAME_of(fragment)`."""
    fragments, readers = fragments_of(color), dict[str, Symbol]()
    for name in names:
        image = value[name]
        assert isinstance(image, Image)
        readers |= _reader(name, image, _extra_in(fragments.listed, image) if fragments and fragments.primary else None)
    return readers


def has_fragment_colors(color: Image) -> bool:
    """Whether a picture still has the colours of its fragments, as it does until a node that knows nothing of MSAA."""
    fragments = fragments_of(color)
    return bool(fragments and fragments.primary)


def _extra_in(listed: FragmentList, image: Image) -> Texture | None:
    """An image's values at the extra fragments of this list, if it has them."""
    own = fragments_of(image)
    return own.extra if own and own.listed is listed else None


def _reader(name: str, image: Image, extra: Texture | None) -> Symbols:
    """Defines `NAME_of(fragment)`. Without `extra` values, every fragment has its pixel's."""
    signature = _OF_FRAGMENT.format("u" if image.format.endswith("uint") else "f")
    body = f"return textureLoad({name}, fragment.texel, 0);"
    if not extra:
        return {name: image, f"{name}_of": Function(signature, body)}
    listed = f"if fragment.slot != 0u {{ return textureLoad({name}_extra, flat_texel(fragment.slot), 0); }}"
    return {name: image, f"{name}_extra": extra, f"{name}_of": Function(signature, f"{listed} {body}")}


def _symbols(colors: Fragments) -> Symbols:
    """What a shader needs in order to read and to resolve the colours of a picture's fragments."""
    assert colors.primary
    assert colors.extra
    return {
        "fragment_links": colors.listed.links,
        "fragment_list": colors.listed.entries,
        "resolve": colors.listed.resolve,
        "color_primary": colors.primary,
        "color_extra": colors.extra,
    }


def _picture_size() -> Symbols:
    """Defines `size_of_ids` for a shader that finds triangles, but does not read the image `ids`."""
    return {"size_of_ids": Function("() -> vec2u", "return u.raster_target.size;")}


def _named_counts(listed: int, merged: int, pixels: int, _: int) -> dict[str, float]:
    return {"fragments_per_pixel": 1 + listed / max(pixels, 1), "fragments_merged": merged}
