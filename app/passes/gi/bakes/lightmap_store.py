"""Finds, reads and writes lightmaps on disk: two KTX2 files, their layout, and a manifest like that of probes."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ....media.blocks import BC6H
from ....media.ktx2 import Ktx2, read_ktx2, write_ktx2
from ....outputs import made_folder, names_in, write_folder
from ....sdk import FileError
from .lightmap_model import BakedLightmaps, Charts, Layout
from .pruning import keep, prune
from .recipe import Recipe
from .store import FORMAT, MANIFEST, BakeStatus, cache_folder, checksum_of, find_bake, read_manifest

IRRADIANCE, SLOPES, LAYOUT = "irradiance.ktx2", "slopes.ktx2", "layout.npz"
FILES = IRRADIANCE, SLOPES, LAYOUT, MANIFEST


def _own_source(source: str) -> str:
    """Stands for a scene in the cache, so that its lightmaps and its probes are not taken for each other's."""
    return f"lightmaps of {source}"


def lightmaps_folder(recipe: Recipe, source: str) -> Path:
    """The folder in the cache for the lightmaps of the scene `source`."""
    return cache_folder(recipe, _own_source(source))


def find_lightmaps(recipes: tuple[Recipe, ...], source: str, named: Path | None) -> BakeStatus:
    """Looks for lightmaps made with any of the recipes: in `named` if given, or else in the cache."""
    found = find_bake(recipes, _own_source(source), named)
    if named and found.state == "stale" and LAYOUT not in read_manifest(named)["files"]:
        return BakeStatus("unsupported", cause=f"{named} holds probes, not lightmaps.")
    return found


def read_lightmaps(folder: Path) -> BakedLightmaps:
    """Reads the lightmaps in a folder. Raises FileError if they are damaged."""
    manifest = read_manifest(folder)
    irradiance, slopes = (
        read_ktx2(_checked(folder / name, manifest), str(folder / name)).levels[0] for name in (IRRADIANCE, SLOPES)
    )
    with np.load(io.BytesIO(_checked(folder / LAYOUT, manifest))) as arrays:
        ends = np.cumsum(arrays["triangles"])[:-1]
        charts = tuple(map(Charts, np.split(arrays["charts"], ends), np.split(arrays["uvs"], ends)))
        layout = Layout(tuple(manifest["page"]), charts, arrays["regions"])
    return BakedLightmaps(layout, tuple(manifest["settings"]["hours"]), tuple(manifest["night"]), irradiance, slopes)


def _checked(path: Path, manifest: Mapping[str, Any]) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}.") from error
    if hashlib.sha256(data).hexdigest() != manifest["files"][path.name]:
        raise FileError(f"{path} does not match its checksum.")
    return data


def check_replaceable(folder: Path) -> None:
    """Raises FileError unless `folder` is absent, or holds only earlier lightmaps. It creates the folder's parent."""
    if folder.exists() and not folder.is_dir():
        raise FileError(f"{folder}: a bake is a folder, and this is a file.")
    names = names_in(folder)
    if others := sorted(names - {*FILES} if names & {IRRADIANCE, SLOPES, LAYOUT} else names):
        raise FileError(f"{folder}: lightmaps need a folder of their own, and this one holds {others[0]}.")
    made_folder(folder.parent)


def write_lightmaps(folder: Path, baked: BakedLightmaps, recipe: Recipe, made_with: Mapping[str, object]) -> None:
    """Writes lightmaps to a folder, in place of earlier ones, and prunes the cache. `made_with` joins the manifest."""
    check_replaceable(folder)
    layout, arrays = baked.layout, io.BytesIO()
    np.savez_compressed(
        arrays,
        triangles=np.array([len(each.ids) for each in layout.charts], np.uint32),
        charts=np.concatenate([each.ids for each in layout.charts]),
        uvs=np.concatenate([each.uvs for each in layout.charts]),
        regions=layout.regions,
    )
    files = {
        IRRADIANCE: write_ktx2(Ktx2(BC6H, (baked.irradiance,), is_array=True)),
        SLOPES: write_ktx2(Ktx2(BC6H, (baked.slopes,), is_array=True)),
        LAYOUT: arrays.getvalue(),
    }
    manifest = {
        "format": FORMAT,
        "settings": recipe.settings(),
        **made_with,
        "page": layout.size,
        "night": baked.night,
        "files": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    }
    signed = json.dumps({**manifest, "checksum": checksum_of(manifest)}, indent=1)
    write_folder(folder, {**files, MANIFEST: signed.encode()}, outdated=())
    if not folder.name.endswith(recipe.digest()):  # only the user gives a bake another name
        keep(folder)
    prune(spared=folder)
