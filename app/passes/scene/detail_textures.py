"""The textures that the detail node reads: the noise tile, and the atlas, whose pages are baked once and cached."""

from __future__ import annotations

import hashlib
import json
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ...errors import warn
from ...media import blocks
from ...media.color import quantize
from ...media.ktx2 import Ktx2, read_ktx2, write_ktx2
from ...outputs import made_folder, write_file
from ...paths import cache_root
from ...progress import tell
from ...scene.detail_pages import PAGE_SIDE, Marks, Plane, noise_tile, page_levels
from ...scene.detail_recipes import RECIPES
from ...sdk import FileError, StaticTexture

ATLAS_MAPS = {"color": blocks.BC7, "slope": blocks.BC5, "roughness": blocks.BC4}
_BAKER = 1  # raise it when a recipe would bake to other texels than before


@dataclass(frozen=True)
class AtlasPage:
    """One kind's compressed maps. A signed value is stored as 128 plus 127 times its share of its range."""

    maps: dict[str, Ktx2]  # by the names of `ATLAS_MAPS`; the colour's alpha is 1 less the deviation of the lost slopes
    ranges: tuple[float, ...]  # of the colour, the roughness, the slope and that deviation


@cache
def tile_texture() -> StaticTexture:
    return StaticTexture("detail noise", "rgba8snorm", (noise_tile()[None],))


@lru_cache(maxsize=4)
def atlas_textures(kinds: tuple[str, ...]) -> dict[str, StaticTexture]:
    """The atlas's three texture arrays, by their names in WGSL, with a layer for each of these kinds."""
    textures = {}
    for name, format in ATLAS_MAPS.items():
        chains = (atlas_page(kind).maps[name].levels for kind in kinds)
        levels = tuple(np.concatenate(layers) for layers in zip(*chains, strict=True))
        textures[f"detail_{name}_atlas"] = StaticTexture(f"detail {name}", format, levels, is_array=True)
    return textures


@cache
def atlas_page(kind: str) -> AtlasPage:
    """A kind's page from the cache folder. If it is missing or damaged there, it is baked and stored."""
    digest = hashlib.sha256(repr((_BAKER, PAGE_SIDE, RECIPES[kind])).encode()).hexdigest()[:12]
    paths = {name: cache_root() / "detail" / f"{kind}-{digest}-{name}.ktx2" for name in ATLAS_MAPS}
    if page := _stored(paths):
        return page
    tell(f"Baking {kind.replace('_', ' ')} detail", 0, 1)
    page = _compressed(page_levels(RECIPES[kind]))
    try:
        for name, path in paths.items():
            made_folder(path.parent)
            write_file(path, write_ktx2(page.maps[name]))
    except FileError as error:
        warn(f"the detail atlas will be baked again next time, as it was not cached: {error}")
    return page


def _stored(paths: dict[str, Path]) -> AtlasPage | None:
    try:
        maps = {name: read_ktx2(path.read_bytes(), path.name) for name, path in paths.items()}
    except (OSError, FileError):
        return None
    ranges = maps["color"].metadata.get("ranges", "")
    is_whole = all(
        each.format == ATLAS_MAPS[name] and each.metadata.get("crc32") == _checksum(each.levels, ranges)
        for name, each in maps.items()
    )
    return AtlasPage(maps, tuple(json.loads(ranges))) if is_whole else None


def _checksum(levels: tuple[blocks.Blocks, ...], ranges: str) -> str:
    return str(zlib.crc32(b"".join([ranges.encode(), *(level.tobytes() for level in levels)])))


def _compressed(levels: list[Marks]) -> AtlasPage:
    finest, deviation = levels[0], max(float(level.variance.max()) for level in levels) ** 0.5
    peaks = *(float(np.abs(each).max()) for each in (finest.tint[:3], finest.tint[3], finest.slope)), deviation
    ranges = color, roughness, slope, deviation = tuple(max(peak, 1e-6) for peak in peaks)

    def signed(planes: Plane, peak: float) -> Plane:
        return planes * (127 / 255 / peak) + 128 / 255

    channels = {
        "color": [
            np.concatenate([signed(each.tint[:3], color), 1 - np.sqrt(each.variance) / deviation]) for each in levels
        ],
        "slope": [signed(each.slope, slope) for each in levels],
        "roughness": [signed(each.tint[3:], roughness) for each in levels],
    }
    maps, text = {}, json.dumps(ranges)
    for name, format in ATLAS_MAPS.items():
        texels = [np.moveaxis(quantize(planes, 8), 0, 2)[None] for planes in channels[name]]
        encoded = blocks.encode_levels(format, texels, "ultrafast")
        maps[name] = Ktx2(format, encoded, metadata={"ranges": text, "crc32": _checksum(encoded, text)})
    return AtlasPage(maps, ranges)
