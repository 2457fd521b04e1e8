"""frameloom-headless, built without the network, and run where only its own dependencies can be imported."""

import json
import shutil
import subprocess
import sys
import tarfile
import tomllib
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement
from PIL import Image

from frameloom import distribution
from frameloom.cli.main import main
from support.everything import draco_square
from support.models import Model

ROOT = Path(__file__).resolve().parents[1]
HEADLESS = ROOT / "packaging" / "headless"
MAIN_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())

# Runs with no site-packages. It imports the install, and the modules that are named, from their folders.
RESTRICTED = """
import contextlib, io, json, pathlib, shlex, sys
from importlib.machinery import PathFinder

site, modules, examples, commands = json.loads(sys.argv[1])

class Dependencies:
    def find_spec(name, path, target=None):
        return PathFinder.find_spec(name, [modules[name]]) if name in modules else None

sys.meta_path.append(Dependencies)
sys.path += [site, examples]

import seek_glitch
from frameloom.cli.main import main

seek_glitch.SIZE, seek_glitch.FPS = (32, 18), 2
seek_glitch.main(pathlib.Path("seek"))
results = {}
for command in commands:
    with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.redirect_stderr(said):
        try:
            results[command] = main(shlex.split(command)), said.getvalue()
        except SystemExit as exit:
            results[command] = exit.code, said.getvalue()
print(json.dumps(results))
"""
PLAIN = [
    "render bw --plate photo.jpg -o headless.png",
    "export bw -o folder",
    "export bw -o bw.toml",
    "check bw.toml --plate photo.jpg --record",
    "check bw.toml --plate photo.jpg",
    "--version",
]
NEEDING = {
    "render camcorder --plate photo.jpg -o a.png": "text",
    "render bw --plate Carrots.exr -o a.png": "exr",
    "render bw --plate photo.jpg -o a.png --depth 16": "exr",
    "render bw --plate photo.jpg -o a.png --set input.color_space=ACEScg": "ocio",
    "render bw --plate photo.jpg -o a.mp4 --frames 0-1": "video",
    "render minimal --scene draco.gltf -o a.png": "draco",
    "render minimal --scene BoxMeshopt.glb -o a.png": "meshopt",
    "render minimal --scene CesiumBalloonKTX2.glb -o a.png": "ktx2",
    "render minimal --scene NormalTangentTest.glb --set scene.simplify=true -o a.png": "lod",
    "fit bw --plate photo.jpg --budget 1 -o a.toml": "flip",
    "bake lightmapped_room.toml --node lightmaps": "lightmaps",
    "bake --scheduler tcp://127.0.0.1:1": "cluster",
}
GIF, DOCTOR, EDITOR = "render bw --plate moving.gif -o a.png", "doctor --adapter abacus", ""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--no-compile", "--target", folder, HEADLESS], check=True)
    return folder


def modules_needed_by(requirements):
    """Returns the folder of each top-level module of these requirements, and of their own."""
    modules = {}
    for need in map(Requirement, requirements or ()):
        if need.marker is None or need.marker.evaluate({"extra": ""}):
            found = metadata.distribution(need.name)
            modules |= {file.parts[0].partition(".")[0]: str(found.locate_file("")) for file in found.files}
            modules |= modules_needed_by(found.requires)
    return modules


def check_the_files(site):
    """Every file of the package's folders is installed, data included, but for the editor's."""
    wanted = {
        Path(*package.split("."), path.relative_to(ROOT / folder))
        for package, folder in MAIN_PROJECT["tool"]["setuptools"]["package-dir"].items()
        for path in (ROOT / folder).rglob("*.*")
        if path.suffix != ".pyc" and not path.name.startswith(".")
    }
    found = {path.relative_to(site) for path in (site / "frameloom").rglob("*.*")}
    assert found == {path for path in wanted if path.parts[1] not in ("docs", "editor", "panels")}


def check_the_metadata(built):
    """Each library of the main project is a dependency or in an extra, in the same range, but for the editor's."""
    project = MAIN_PROJECT["project"]
    extras = [line for extra, lines in project["optional-dependencies"].items() if extra != "dev" for line in lines]
    ranges = {need.name: need.specifier for need in map(Requirement, project["dependencies"] + extras)}
    for name in ("PySide6-Essentials", "pyqtgraph", "qtawesome", "qtpy"):
        del ranges[name]
    assert {need.name: need.specifier for need in map(Requirement, built.requires)} == ranges
    assert (built.version, built.entry_points["frameloom"].value) == (distribution.VERSION, "frameloom.cli.main:main")
    assert set(built.metadata.get_all("Provides-Extra")) == set(NEEDING.values())


# One test, as each worker that took a part of it would build the wheel again.
def test_the_install_runs_a_finish_and_names_the_extra_for_all_else(site, samples, tmp_path):
    (built,) = metadata.distributions(name="frameloom-headless", path=[str(site)])
    check_the_files(site)
    check_the_metadata(built)
    (site / "frameloom/panels/__pycache__").mkdir(parents=True)  # as uninstalling the main distribution may leave

    photo = Image.fromarray(np.random.default_rng(0).integers(0, 256, (18, 32, 3), np.uint8))
    photo.save(tmp_path / "photo.jpg")
    photo.save(tmp_path / "moving.gif", append_images=[photo.rotate(180)])
    for name in (
        "plates/Carrots.exr",
        "gltf/BoxMeshopt.glb",
        "gltf/CesiumBalloonKTX2.glb",
        "gltf/NormalTangentTest.glb",
    ):
        shutil.copy(samples / name, tmp_path)
    shutil.copy(ROOT / "examples/lightmapped_room.toml", tmp_path)
    model = Model()
    model.node(mesh=draco_square(model)).write(tmp_path / "draco.gltf")
    (tmp_path / "seek").mkdir()
    commands = [*PLAIN, *NEEDING, GIF, DOCTOR, EDITOR]
    job = json.dumps([str(site), modules_needed_by(built.requires), str(ROOT / "examples"), commands])
    results = json.loads(subprocess.check_output([sys.executable, "-ISB", "-c", RESTRICTED, job], cwd=tmp_path))

    assert len({path.read_bytes() for path in (tmp_path / "seek").iterdir()}) == 4
    assert [results[command] for command in PLAIN if results[command][0] != 0] == []
    assert main(["render", "bw", "--plate", str(tmp_path / "photo.jpg"), "-o", str(tmp_path / "main.png")]) == 0
    assert (tmp_path / "headless.png").read_bytes() == (tmp_path / "main.png").read_bytes()
    assert results["--version"][1] == f"frameloom {built.version}\n"
    for command, extra in {**NEEDING, GIF: "video"}.items():
        status, said = results[command]
        assert (status, f'-m pip install "frameloom-headless[{extra}]"`.' in said) == (
            0 if command == GIF else 2,
            True,
        ), said
    assert all(part in results[DOCTOR][1] for part in ("as frameloom-headless\n", "av is not installed (extra: video)"))
    assert (results[EDITOR][0], results[EDITOR][1].endswith(f'-m pip install "{ROOT.as_uri()}"\n')) == (2, True)


def test_the_sdist_is_a_whole_project_that_needs_no_checkout(tmp_path):
    script = "import headless_backend, sys; headless_backend.build_sdist(sys.argv[1])"
    subprocess.run([sys.executable, "-B", "-c", script, tmp_path], cwd=HEADLESS, check=True, capture_output=True)
    top = f"frameloom_headless-{distribution.VERSION}"
    with tarfile.open(tmp_path / f"{top}.tar.gz") as archive:
        names, definition = set(archive.getnames()), tomllib.load(archive.extractfile(f"{top}/pyproject.toml"))
    assert definition["build-system"] == MAIN_PROJECT["build-system"]
    files = "README.md app/distribution.py bakes/room/night.npz presets/bw.toml web/frameloom.d.ts".split()
    assert {f"{top}/{name}" for name in files} < names


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes up an installed distribution, and hides the real ones."""
    monkeypatch.setattr(sys, "path", [str(tmp_path)])
    monkeypatch.setattr(sys, "executable", "python")

    def install(name, installer="pip", origin=None):
        folder = tmp_path / f"{name.replace('-', '_')}-1.dist-info"
        folder.mkdir()
        needs = "".join(f"Requires-Dist: av; extra == '{extra}'\n" for extra in ("video", "dev"))
        (folder / "METADATA").write_text(f"Name: {name}\nRequires-Dist: meshopt==1; os_name == 'other'\n{needs}")
        (folder / "INSTALLER").write_text(f"{installer}\n")
        if origin:
            (folder / "direct_url.json").write_text(json.dumps(origin))

    return install


@pytest.mark.parametrize(
    ("names", "installer", "package", "command"),
    [
        (["frameloom"], "pip", "av", 'python -m pip install "frameloom[video]"'),
        (["frameloom"], "pip", "meshopt", "python -m pip install meshopt"),
        (["frameloom-headless"], "uv", "av", 'uv pip install --python python "frameloom-headless[video]"'),
        (["frameloom-headless", "frameloom"], "pip", "av", 'python -m pip install "frameloom[video]"'),
        ([], "pip", "av", "python -m pip install av"),
    ],
)
def test_the_advice_suits_the_installation(install, names, installer, package, command):
    for name in names:
        install(name, installer)
    assert f"`{command}`" in distribution.how_to_install(package)


@pytest.mark.parametrize(
    ("origin", "source"),
    [
        ({"url": "https://host/f.git", "vcs_info": {"vcs": "git", "commit_id": "ab"}}, '"git+https://host/f.git@ab"'),
        ({"url": "file:///f/packaging/headless", "dir_info": {}}, '"file:///f"'),
        ({"url": "file:///frameloom_headless-1-py3-none-any.whl", "archive_info": {}}, "SOURCE"),
        (None, "SOURCE"),
    ],
)
def test_the_editor_is_offered_from_where_the_headless_install_came(install, origin, source):
    install("frameloom-headless", origin=origin)
    commands = ["  python -m pip uninstall frameloom-headless", f"  python -m pip install {source}"]
    assert distribution.how_to_install_main().splitlines()[1:] == commands
