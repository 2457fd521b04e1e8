"""The build backend (PEP 517) of frameloom-headless.

setuptools cannot put files from outside a project's folder into an sdist, and a Windows checkout has no symlinks. So
each build writes an ordinary setuptools project into a temporary folder, and builds that. An sdist holds that project,
and so needs neither this backend nor the rest of the repository.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit
from setuptools import build_meta

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    return _build(build_meta.build_wheel, wheel_directory, config_settings)


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    return _build(build_meta.build_sdist, sdist_directory, config_settings)


def _build(hook: Callable[[str, Any], str], destination: str, settings: Any) -> str:
    absolute, start = Path(destination).resolve(), Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        _write_project(Path(folder))
        os.chdir(folder)
        try:
            return hook(str(absolute), settings)
        finally:
            os.chdir(start)


def _write_project(folder: Path) -> None:
    main, own = (tomlkit.parse((each / "pyproject.toml").read_text("utf-8")).unwrap() for each in (ROOT, HERE))
    choice, layout = own["tool"]["headless"], main["tool"]["setuptools"]
    ranges, left_out = _ranges(main["project"]), tuple(f"{package}." for package in choice["left-out"])
    project = {
        **main["project"],
        "name": own["project"]["name"],
        "description": own["project"]["description"],
        "dependencies": [ranges[name] for name in choice["dependencies"]],
        "optional-dependencies": {extra: [ranges[name] for name in names] for extra, names in choice["extras"].items()},
    }
    layout["packages"] = [package for package in layout["packages"] if not f"{package}.".startswith(left_out)]
    definition = {"build-system": main["build-system"], "project": project, "tool": {"setuptools": layout}}
    (folder / "pyproject.toml").write_text(tomlkit.dumps(definition), "utf-8")
    shutil.copy(ROOT / project["readme"], folder)
    for source in layout["package-dir"].values():
        shutil.copytree(ROOT / source, folder / source, ignore=shutil.ignore_patterns("__pycache__"))


def _ranges(project: dict[str, Any]) -> dict[str, str]:
    """Returns each requirement of the main project, by name.

    Its marker is dropped, or an extra would silently install nothing on a system where the library has no wheel.
    """
    optional = [line for extra, lines in project["optional-dependencies"].items() if extra != "dev" for line in lines]
    return {re.split(r"[^\w.-]", line)[0]: line.partition(";")[0] for line in (*project["dependencies"], *optional)}
