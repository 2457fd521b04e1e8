"""Finds, reads and writes bakes on disk. A bake is a folder with files of arrays, and a manifest with checksums."""

from __future__ import annotations

import hashlib
import io
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ....errors import UnsupportedError
from ....outputs import names_in, write_folder
from ....paths import BAKES
from ....sdk import FileError
from ....threads import in_parallel
from .coding import Planes, decoded, decoded_layers, encoded, encoded_layers
from .model import Bake, Volume
from .pruning import cached_bakes, keep, prune
from .recipe import Recipe, short_hash

FORMAT = 1
MANIFEST, ARRAYS, NIGHT = "manifest.json", "light.npz", "night.npz"


@dataclass(frozen=True)
class BakeStatus:
    """The result of looking for a bake."""

    state: Literal["current", "missing", "stale", "damaged", "unsupported"]
    folder: Path | None = None  # where the bake is, if it is current
    cause: str = ""  # why the bake cannot be used, as the end of a message


def named_folder(setting: str) -> Path:
    """The folder that a `bake` parameter names, either directly or by its manifest, as a file dialog does."""
    return Path(setting).parent if Path(setting).name == MANIFEST else Path(setting)


def cache_folder(recipe: Recipe, source: str) -> Path:
    """The folder in the cache for a bake of the scene `source`.

    A bake is found by the recipe's digest, which ends the name. The hash of `source`, which starts it, only shows that
    a scene that has since changed has a stale bake.
    """
    return cached_bakes() / f"{short_hash(source)}-{recipe.digest()}"


def find_bake(recipes: tuple[Recipe, ...], source: str, named: Path | None) -> BakeStatus:
    """Looks for a bake made with any of the recipes: in `named` if given, else in the cache and among those shipped."""
    if named:
        return _examine(named, recipes)
    own = cache_folder(recipes[0], source)
    folders = [folder for recipe in recipes for folder in sorted(own.parent.glob(f"*-{recipe.digest()}"))]
    folders += [BAKES / source] if source.isidentifier() else []
    folders += sorted(own.parent.glob(f"{short_hash(source)}-*"))[:1]
    found = [_examine(folder, recipes) for folder in folders]
    ranks = "current", "damaged", "unsupported", "stale", "missing"
    return min(found, key=lambda each: ranks.index(each.state), default=BakeStatus("missing"))


def _examine(folder: Path, recipes: tuple[Recipe, ...]) -> BakeStatus:
    """The status of the bake in one folder, going by its manifest alone."""
    if not os.path.lexists(folder / MANIFEST):
        return BakeStatus("missing")
    try:
        settings = read_manifest(folder)["settings"]
    except UnsupportedError as error:
        return BakeStatus("unsupported", cause=str(error))
    except FileError as error:
        return BakeStatus("damaged", cause=str(error))
    changes = [[key for key, value in recipe.settings().items() if settings.get(key) != value] for recipe in recipes]
    changed = min(changes, key=len)
    return (
        BakeStatus("stale", cause=f"it was made with another {', '.join(changed)}.")
        if changed
        else BakeStatus("current", folder)
    )


def checksum_of(manifest: Mapping[str, Any]) -> str:
    return short_hash(json.dumps({**manifest, "checksum": ""}, sort_keys=True))


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise FileError(f"{folder / MANIFEST} cannot be read: {error}.") from error
    if manifest.get("format") != FORMAT:
        raise UnsupportedError(f"{folder / MANIFEST} is not of format {FORMAT}; a newer Frameloom may have made it.")
    if manifest.get("checksum") != checksum_of(manifest):
        raise FileError(f"{folder / MANIFEST} does not match its own checksum.")
    return manifest


def read_bake(folder: Path) -> Bake:
    """Reads the bake in a folder. Raises FileError if it is damaged, or UnsupportedError if its format is unknown."""
    manifest = read_manifest(folder)
    arrays, night = decoded(_read_planes(folder / ARRAYS, manifest)), {}
    if names := manifest.get("night"):
        night = dict(zip(names, decoded_layers(_read_planes(folder / NIGHT, manifest)), strict=True))
    volumes = tuple(Volume(**{key: tuple(value) for key, value in each.items()}) for each in manifest["volumes"])
    return Bake(volumes, tuple(manifest["settings"]["hours"]), tuple(manifest["cube_probes"]), **arrays, night=night)


def _read_planes(path: Path, manifest: Mapping[str, Any]) -> Planes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}.") from error
    if hashlib.sha256(data).hexdigest() != manifest["files"][path.name]:
        raise FileError(f"{path} does not match its checksum.")
    return _planes(data)


def _npz(planes: Planes) -> bytes:
    arrays = io.BytesIO()
    np.savez_compressed(arrays, **planes)  # type: ignore[arg-type]
    return arrays.getvalue()


def _planes(npz: bytes) -> Planes:
    """Decompresses the arrays of an .npz file side by side."""

    def plane(name: str) -> NDArray[Any]:
        with np.load(io.BytesIO(npz)) as own:  # each thread has its own, as reading one is not thread-safe
            return np.asarray(own[name])

    with np.load(io.BytesIO(npz)) as planes:
        return dict(zip(planes.files, in_parallel(plane, planes.files), strict=True))


def check_replaceable(folder: Path) -> None:
    """Raises FileError unless `folder` is absent, or holds nothing but an earlier bake, whole or damaged.

    It also creates the folder's parent.
    """
    if folder.exists() and not folder.is_dir():
        raise FileError(f"{folder}: a bake is a folder, and this is a file.")
    names = names_in(folder)
    others = sorted(names if ARRAYS not in names and not _has_manifest(folder) else names - {MANIFEST, ARRAYS, NIGHT})
    if others:
        raise FileError(f"{folder}: a bake needs a folder of its own, and this one holds {others[0]}.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot write: {error.strerror}") from error


def _has_manifest(folder: Path) -> bool:
    try:
        return bool(read_manifest(folder))
    except FileError:
        return False


def write_bake(folder: Path, bake: Bake, recipe: Recipe, made_with: Mapping[str, object]) -> None:
    """Writes a bake to a folder, replacing any earlier one. The entries of `made_with` are added to its manifest.

    It then prunes the cache.
    """
    check_replaceable(folder)
    planes = {ARRAYS: encoded(bake)} | ({NIGHT: encoded_layers(bake.night.values())} if bake.night else {})
    files = dict(zip(planes, in_parallel(_npz, planes.values()), strict=True))
    manifest = {
        "format": FORMAT,
        "settings": recipe.settings(),
        **made_with,
        "volumes": [asdict(volume) for volume in bake.volumes],
        "cube_probes": bake.cube_probes,
        **({"night": list(bake.night)} if bake.night else {}),
        "files": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    }
    signed = json.dumps({**manifest, "checksum": checksum_of(manifest)}, indent=1)
    write_folder(folder, {**files, MANIFEST: signed.encode()}, outdated=(NIGHT,))
    if not folder.name.endswith(recipe.digest()):  # only the user gives a bake another name
        keep(folder)
    prune(spared=folder)
