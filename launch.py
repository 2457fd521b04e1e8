"""Installs Frameloom into .venv, if that has not been done, and runs it.

python3 launch.py [ARGUMENTS]           the editor, or any `frameloom` command
python3 launch.py --test [ARGUMENTS]    the tests; the arguments go to pytest
python3 launch.py --lint                ruff, mypy and import-linter
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# Debian packages: the Vulkan drivers (including Mesa's CPU driver), the libraries that Qt links to, and a font.
SYSTEM_PACKAGES = """
mesa-vulkan-drivers libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0 libxcb-cursor0
libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 fonts-dejavu-core
""".split()
BUILD_PACKAGES = ["g++", "python3-dev"]  # the tests use meshoptimizer, which is published as source only
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
WEB_EXAMPLES = ROOT / "examples" / "web"


def say(message: str) -> None:
    print(f"launch: {message}", file=sys.stderr, flush=True)


def run_or_exit(*command: str | Path) -> None:
    """Runs a command in the checkout, and exits with its status if it fails."""
    if status := subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        say(f"this failed: {' '.join(map(str, command))}")
        sys.exit(status)


def is_installed(package: str) -> bool:
    # Newer releases have renamed some libraries with the suffix t64.
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", package, f"{package}t64"]
    return "installed" in subprocess.run(query, capture_output=True, text=True).stdout.split()


def has_apt() -> bool:
    return sys.platform == "linux" and all(map(shutil.which, ("apt-get", "dpkg-query")))


def is_debian() -> bool:
    """Returns whether this is Debian, or a system that shares its packages. Ubuntu's `chromium` only fetches a snap."""
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return False
    family = [release["ID"], *release.get("ID_LIKE", "").split()]
    return "debian" in family and "ubuntu" not in family


def apt_install_command(packages: list[str]) -> list[str] | None:
    """Updates apt's lists, and returns the command that installs the packages named after it, or None without root."""
    if os.geteuid() != 0 and not shutil.which("sudo"):
        say(f"these system packages are missing, and installing them takes root: {' '.join(packages)}")
        return None
    say(f"installing these system packages with apt-get: {' '.join(packages)}")
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"], stdout=sys.stderr)  # one unreachable source should not stop the rest
    return [*apt, "install", "--yes", "--no-install-recommends"]


def install_system_packages(wanted: list[str]) -> None:
    """Installs the missing Debian packages with apt-get or, where that is not possible, prints their names."""
    if not has_apt():
        if not ENVIRONMENT.exists():
            say(f"Frameloom needs your system's equivalents of these Debian packages: {' '.join(wanted)}")
        return
    missing = [package for package in wanted if not is_installed(package)]
    missing += [] if importlib.util.find_spec("ensurepip") else ["python3-venv"]
    if missing and (install := apt_install_command(missing)):
        run_or_exit(*install, *missing)


def install_browser_and_npm() -> None:
    """Installs Chromium and npm where they are missing and apt has them. The tests that need one skip without it."""
    missing = ["chromium"] if is_debian() and not any(map(shutil.which, BROWSERS)) else []
    missing += [] if shutil.which("npm") else ["npm"]
    if missing and has_apt() and (install := apt_install_command(missing)):
        for package in missing:  # one at a time, as apt-get installs none if one fails
            subprocess.call([*install, "--no-remove", package], stdout=sys.stderr)
    if not any(map(shutil.which, BROWSERS)):
        say("neither Chromium nor Chrome is on PATH, so the browser tests cannot run.")


def install_node_packages() -> None:
    """Installs the web examples' packages, unless that has been done for this package.json. It may fail."""
    definition, stamp = WEB_EXAMPLES / "package.json", WEB_EXAMPLES / "node_modules" / ".package.json.installed"
    if not definition.exists() or (stamp.exists() and stamp.read_bytes() == definition.read_bytes()):
        return
    if not (npm := shutil.which("npm")):
        say("npm is not on PATH, so the tests that need the web examples' packages cannot run.")
        return
    say(f"installing the packages of {definition} with npm")
    options = "--ignore-scripts --no-package-lock --include=dev --no-audit --no-fund --no-update-notifier".split()
    if subprocess.call([npm, "install", *options], cwd=WEB_EXAMPLES, stdout=sys.stderr):
        say("npm failed, so the tests that need those packages cannot run.")
    else:
        stamp.parent.mkdir(exist_ok=True)
        shutil.copyfile(definition, stamp)


def install_python_packages(requirements: str) -> None:
    """Creates .venv and installs a requirements file and Frameloom into it.

    Does nothing if that has already been done for this folder and these requirements.
    """
    definitions = [ROOT / name for name in ("pyproject.toml", "requirements.txt", requirements)]
    digest = hashlib.sha256(b"".join([os.fsencode(ROOT), *(path.read_bytes() for path in definitions)])).hexdigest()
    stamp = ENVIRONMENT / f"{requirements}.installed"
    if stamp.exists() and stamp.read_text() == digest:
        return
    say(f"installing the packages of {requirements} into {ENVIRONMENT}")
    run_or_exit(sys.executable, "-m", "venv", ENVIRONMENT)
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run_or_exit(*pip, "--requirement", requirements)
    run_or_exit(*pip, "--no-deps", "--editable", ".")
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs on whatever Python the machine has)
        say(f"Frameloom needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
        return 2
    task = arguments[0] if arguments[:1] in (["--test"], ["--lint"]) else None
    if sys.platform == "linux":
        install_system_packages(SYSTEM_PACKAGES + (BUILD_PACKAGES if task else []))
    install_python_packages("requirements-dev.txt" if task else "requirements.txt")
    if task == "--test":
        install_browser_and_npm()
        install_node_packages()
        return subprocess.call([PROGRAMS / "python", "-m", "pytest", "--numprocesses=auto", *arguments[1:]], cwd=ROOT)
    if task == "--lint":
        for tool, *options in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]):
            run_or_exit(PROGRAMS / tool, *options)
        return 0
    command = [str(PROGRAMS / "python"), "-m", "frameloom", *arguments]
    return subprocess.call(command) if os.name == "nt" else os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
