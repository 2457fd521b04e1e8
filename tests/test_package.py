import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import frameloom
from frameloom.graph.nodes.reference import node_reference
from support.everything import draco_square
from support.graphs import chain
from support.models import Model

ROOT = Path(__file__).resolve().parents[1]


def test_every_folder_is_listed_as_a_package():
    """setuptools silently leaves an unlisted one out of the wheel."""
    found = {
        ".".join(("frameloom", *path.parent.relative_to(ROOT).parts[folder == "app" :]))
        for folder, pattern in (("app", "*.py"), ("shaders", "*.wgsl"), ("presets", "*.toml"), ("bakes", "*.npz"))
        for path in (ROOT / folder).rglob(pattern)
    }
    data = {"frameloom.docs", "frameloom.fonts", "frameloom.web"}
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert found | {name.rpartition(".")[0] for name in found if "." in name} | data == set(listed)


def test_the_package_never_imports_itself_by_name():
    absolute = re.compile(r"^\s*(from|import) (app|frameloom)\b", re.MULTILINE)
    assert [path.name for path in (ROOT / "app").rglob("*.py") if absolute.search(path.read_text("utf-8"))] == []


def test_an_installed_copy_renders_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("app", "shaders", "presets", "bakes", "docs", "fonts", "web"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    pip.append("--no-compile")  # most of the modules are never imported
    subprocess.run([*pip, "--target", site, source], check=True)
    shutil.rmtree(source)
    script = (
        "import frameloom, frameloom.paths as p; print(p.SHADERS, frameloom.render('tape_rewind', size=(64, 36)).shape)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=site, text=True)
    assert printed.strip() == f"{site.resolve() / 'frameloom' / 'shaders'} (36, 64, 4)"
    bake = {path.name for path in (site / "frameloom/bakes/room").iterdir()}
    assert bake == {"manifest.json", "light.npz", "night.npz"}
    pages = (site / "frameloom/docs").glob("*.md")
    pictures = [name for page in pages for name in re.findall(r"]\((images/[^)]+)\)", page.read_text("utf-8"))]
    assert len(pictures) > 20
    assert [name for name in pictures if not (site / "frameloom/docs" / name).is_file()] == []
    assert {path.name for path in (site / "frameloom/fonts").iterdir()} == {"DejaVuSans.ttf", "LICENSE.txt"}


def test_the_node_reference_is_current():
    assert (ROOT / "docs" / "nodes.md").read_text("utf-8") == node_reference()


# Where each library has no wheel on the package index, at the versions in requirements.txt.
WITHOUT_WHEELS = {
    ("win32", "ARM64", "3.13"): {
        "DracoPy",
        "flip-evaluator",
        "freetype-py",
        "meshopt",
        "opencolorio",
        "opengl-basisu",
        "OpenImageIO",
        "uharfbuzz",
        "xatlas",
    },
    ("linux", "aarch64", "3.13"): {"flip-evaluator", "opengl-basisu", "xatlas"},
    ("darwin", "arm64", "3.15"): {"flip-evaluator", "opencolorio", "opengl-basisu", "xatlas"},
    ("darwin", "arm64", "3.14"): {"flip-evaluator", "xatlas"},
    ("darwin", "arm64", "3.13"): set(),
    ("darwin", "x86_64", "3.11"): {"flip-evaluator"},
    ("win32", "AMD64", "3.14"): {"flip-evaluator", "xatlas"},
    ("win32", "AMD64", "3.13"): set(),
    ("linux", "x86_64", "3.11"): set(),
}


@pytest.mark.parametrize(("system", "without"), WITHOUT_WHEELS.items())
def test_a_plain_install_leaves_out_just_what_has_no_wheel(system, without):
    environment = dict(zip(("sys_platform", "platform_machine", "python_version"), system, strict=True))
    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    for lines in (ranges, pins):
        needs = [Requirement(line) for line in lines]
        installed = {need.name for need in needs if need.marker is None or need.marker.evaluate(environment)}
        assert {need.name for need in needs} - installed == without


@pytest.mark.parametrize(
    ("module", "package", "job"),
    [
        ("opengl_basisu", "opengl-basisu", {"scene": "gltf/CesiumBalloonKTX2.glb"}),
        ("meshopt", "meshopt", {"scene": "gltf/BoxMeshopt.glb"}),
        ("DracoPy", "DracoPy", {"scene": "draco.gltf"}),
        ("OpenImageIO", "OpenImageIO", {"plate": "plates/Carrots.exr"}),
        ("freetype", "freetype-py", {"plate": "plates/rgba8.png"}),
        ("uharfbuzz", "uharfbuzz", {"plate": "plates/rgba8.png"}),
    ],
)
def test_a_file_that_needs_a_library_which_is_left_out_names_it(samples, tmp_path, monkeypatch, module, package, job):
    model = Model()
    model.node(mesh=draco_square(model)).write(tmp_path / "draco.gltf")
    copies = {
        key: shutil.copy(samples / name, tmp_path) if "/" in name else tmp_path / name for key, name in job.items()
    }
    font = shutil.copy(ROOT / "fonts" / "DejaVuSans.ttf", tmp_path)  # copies, as what has been read is kept
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(frameloom.FrameloomError, match=f"needs the package {package}"):
        frameloom.render(chain({"type": "text", "font": font}), size=(8, 8), **copies)
