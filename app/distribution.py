"""Frameloom's version, the distribution that it was installed as, and the commands that add to that installation.

Neither distribution is on PyPI. An extra can be added by name all the same, as pip and uv start from what is installed.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.metadata import Distribution

VERSION = "0.2.0.dev0"  # both distributions are built with this
MAIN, HEADLESS = "frameloom", "frameloom-headless"

_HEADLESS_FOLDER = "packaging/headless"
_DEVELOPERS_EXTRA = "dev"


def installed() -> list[Distribution]:
    """Returns Frameloom's installed distributions, the main one first. A copy bundled in a product may have none."""
    from importlib.metadata import distributions  # not at the top, as it would slow `import frameloom`

    return [found for name in (MAIN, HEADLESS) if (found := next(iter(distributions(name=name)), None))]


def has_editor() -> bool:
    """Returns whether this copy of the package holds the editor, which the headless distribution leaves out."""
    found = find_spec(".panels", __package__)
    return found is not None and found.origin is not None  # an uninstall may leave the folder, for its __pycache__


def libraries() -> dict[str, str]:
    """Returns the libraries that Frameloom's distribution lists, each with its extra, or "" if it is a dependency."""
    found = {}
    for distribution in installed()[:1]:
        for line in distribution.requires or ():
            extra = match[1] if (match := re.search(r"""extra == ['"](.+?)['"]""", line)) else ""
            if extra != _DEVELOPERS_EXTRA:
                found[re.split(r"[^\w.-]", line)[0]] = extra
    return found


def how_to_install(package: str) -> str:
    """Returns a sentence with the command that installs a library which is missing, given its name on PyPI."""
    if extra := libraries().get(package):
        return f'Install it with `{_pip("install")} "{installed()[0].name}[{extra}]"`.'
    return f"Try `{_pip('install')} {package}`. Where there is no wheel of it, that needs a C++ compiler."


def how_to_install_main() -> str:
    """Returns lines with the commands that put the main distribution in place of the headless one."""
    remove, add = f"{_pip('uninstall')} {HEADLESS}", _pip("install")
    advice = f"For the editor, replace it with the main distribution, {MAIN}"
    if source := _source_of_main():
        return f'{advice}:\n  {remove}\n  {add} "{source}"'
    return f"{advice}, where SOURCE is its wheel, checkout or git URL:\n  {remove}\n  {add} SOURCE"


def _source_of_main() -> str:
    """Returns the URL of the repository that the headless distribution came from, or "" if it came from a wheel."""
    recorded = "".join(each.read_text("direct_url.json") or "" for each in installed() if each.name == HEADLESS)
    origin = json.loads(recorded or "{}")  # PEP 610
    url: str = origin.get("url", "")
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return url.removesuffix(f"/{_HEADLESS_FOLDER}") if url.endswith(_HEADLESS_FOLDER) else ""


def _pip(action: str) -> str:
    """Returns a pip command for this very environment. The `pip` on PATH may be another's, and uv's have none."""
    python = subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
    if any((each.read_text("INSTALLER") or "").strip() == "uv" for each in installed()):
        return f"uv pip {action} --python {python}"
    return f"{python} -m pip {action}"
