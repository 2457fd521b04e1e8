"""The cache of bakes is kept under a size."""

import json
import os
import shutil

import numpy as np
import pytest

from frameloom.errors import FrameloomWarning
from frameloom.graph.formats import presets
from frameloom.passes.gi.bakes.model import Bake, Volume
from frameloom.passes.gi.bakes.pruning import LIMIT_VARIABLE, prune
from frameloom.passes.gi.bakes.store import cache_folder, write_bake
from frameloom.passes.gi.probes import Probes
from support.graphs import changed, plan_of
from support.models import Model


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path))
    monkeypatch.setenv(LIMIT_VARIABLE, "0.25")
    (tmp_path / "bakes").mkdir()
    return tmp_path / "bakes"


def old_bake(cache, used, name=None, extra=None):
    """A bake of 0.1 MB, which was last used at that second."""
    folder = cache / (name or f"{used:016x}-{0:016x}")
    folder.mkdir()
    (folder / "data").write_bytes(bytes(100_000))
    (folder / "manifest.json").write_text(json.dumps({"format": 1, "files": {"data": ""}}))
    if extra:
        (folder / extra).touch()
    os.utime(folder, (used, used))
    return folder


def write_black_bake(document):
    frame = plan_of(document).frame({n: e.node for n, e in document.nodes.items()}, 0).seen_by("probes")
    recipe = frame.once(Probes.recipes)[0]
    layers, texels = 1 + 2 * len(recipe.hours), 2 * 33**2 + 17**2 + 9**2
    shapes = (8, 3), (8,), (8, 13, 13, 2), (layers, 8, 9, 3), (8, 9), (layers, 1, texels, 3), (1, texels)
    moves, usable, *light = (np.zeros(shape, np.float32) for shape in shapes)
    volumes = (Volume((0, 0, 0), (1, 1, 1), (2, 2, 2)),)
    folder = cache_folder(recipe, "scene")
    write_bake(folder, Bake(volumes, recipe.hours, (0,), moves, usable == 0, *light, np.ones((1, 33, 33))), recipe, {})
    return folder


@pytest.fixture
def document(tmp_path):
    scene = Model().floor().write(tmp_path / "a.gltf")
    return changed(presets.with_scene(presets.load("minimal"), scene), probes__cube_size=33, probes__hours="12")


def test_a_new_bake_pushes_out_the_least_recently_used_and_says_which(cache, document):
    oldest, newest, older, newer = (old_bake(cache, used) for used in (1, 4, 2, 3))
    with pytest.warns(
        FrameloomWarning, match=rf"0.25 MB.*deleted: {oldest.name} \(0.1 MB\), {older.name} \(0.1 MB\)\."
    ):
        made = write_black_bake(document)
    assert set(cache.iterdir()) == {newer, newest, made}


def test_loading_a_bake_counts_as_use_and_naming_it_keeps_it(cache, document, monkeypatch):
    made = write_black_bake(document)
    os.utime(made, (0, 0))
    assert "current" in plan_of(document).hints.reports["probes"]
    assert made.stat().st_mtime > 1e9
    named = shutil.copytree(made, cache / f"{1:016x}-{1:016x}")
    assert "current" in plan_of(changed(document, probes__bake=str(named))).hints.reports["probes"]
    monkeypatch.setenv(LIMIT_VARIABLE, "0")
    with pytest.warns(FrameloomWarning, match=made.name):
        prune(spared=cache / "another")
    assert list(cache.iterdir()) == [named]


def test_only_the_caches_own_finished_bakes_are_deleted(cache, tmp_path, monkeypatch):
    monkeypatch.setenv(LIMIT_VARIABLE, "0")
    just_made, being_written, damaged = (old_bake(cache, used) for used in (1, 2, 3))
    (being_written / ".frameloom-0123").mkdir()
    (damaged / "manifest.json").write_text("[")
    old_bake(cache, 4, name="mine")
    old_bake(cache, 5, extra="notes.txt")
    (cache / f"{6:016x}-{0:016x}").symlink_to(old_bake(tmp_path, 6))
    (cache / f"{7:016x}-{0:016x}").write_text("a file")
    staying = set(tmp_path.rglob("*"))
    old_bake(cache, 8, name=f"lightmaps-{8:016x}-{0:016x}")
    with pytest.warns(FrameloomWarning, match="deleted: lightmaps-"):
        prune(spared=just_made)
    assert set(tmp_path.rglob("*")) == staying


@pytest.mark.parametrize("limit", ["2 GB", "-1", "nan"])
def test_a_limit_that_is_not_understood_deletes_nothing(cache, monkeypatch, limit):
    monkeypatch.setenv(LIMIT_VARIABLE, limit)
    old = old_bake(cache, 1)
    with pytest.warns(FrameloomWarning, match=f"{LIMIT_VARIABLE}: expected a number"):
        prune(spared=cache / "another")
    assert old.exists()
