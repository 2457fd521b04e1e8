import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from frameloom.cli.listings import node_reference

ROOT = Path(__file__).resolve().parents[1]


def test_every_folder_is_listed_as_a_package():
    """setuptools silently leaves an unlisted one out of the wheel."""
    found = {
        ".".join(("frameloom", *path.parent.relative_to(ROOT).parts[folder == "app" :]))
        for folder, pattern in (("app", "*.py"), ("shaders", "*.wgsl"), ("presets", "*.toml"), ("bakes", "*.npz"))
        for path in (ROOT / folder).rglob(pattern)
    }
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert found | {"frameloom.shaders", "frameloom.bakes", "frameloom.fonts"} == set(listed)


def test_the_package_never_imports_itself_by_name():
    absolute = re.compile(r"^\s*(from|import) (app|frameloom)\b", re.MULTILINE)
    assert [path.name for path in (ROOT / "app").rglob("*.py") if absolute.search(path.read_text("utf-8"))] == []


def test_an_installed_copy_renders_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("app", "shaders", "presets", "bakes", "fonts"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--target", site, source], check=True)
    shutil.rmtree(source)
    script = (
        "import frameloom, frameloom.paths as p; print(p.SHADERS, frameloom.render('tape_rewind', size=(8, 4)).shape)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=site, text=True)
    assert printed.strip() == f"{site.resolve() / 'frameloom' / 'shaders'} (4, 8, 4)"
    assert {path.name for path in (site / "frameloom/bakes/room").iterdir()} == {"manifest.json", "light.npz"}
    assert {path.name for path in (site / "frameloom/fonts").iterdir()} == {"DejaVuSans.ttf", "LICENSE.txt"}


def test_the_node_reference_is_current():
    assert (ROOT / "docs" / "nodes.md").read_text("utf-8") == node_reference()
