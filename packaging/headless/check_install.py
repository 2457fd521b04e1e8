"""Installs frameloom-headless into a fresh environment, prints its size, and runs examples/seek_glitch.py there.

python packaging/headless/check_install.py [SOURCE]

SOURCE is whatever pip takes, such as a wheel or a git URL, and by default this folder. It needs the package index, and
`du`. It exits with 1 if the install is too large or has Qt, or if the example fails.
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples" / "seek_glitch.py"
LIMIT = 130  # MB, both as du counts them (of 2²⁰ bytes, in whole blocks) and as millions of bytes in files
QT = ("pyside", "shiboken", "qtpy", "pyqt")


def on_disk(path: Path) -> float:
    return int(subprocess.check_output(["du", "-sk", path]).split()[0]) / 1024


def in_files(path: Path) -> float:
    return sum(each.lstat().st_size for each in path.rglob("*") if each.is_file()) / 1e6


def main(source: str, folder: Path) -> int:
    environment = folder / "environment"
    venv.create(environment, with_pip=True, symlinks=True)
    python, (site,) = environment / "bin" / "python", environment.glob("lib/*/site-packages")
    empty, empty_files, before = on_disk(environment), in_files(environment), set(site.iterdir())
    subprocess.run([python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", source], check=True)

    added = {each.name: on_disk(each) for each in set(site.iterdir()) - before}
    for name in sorted((name for name in added if added[name] >= 1), key=added.__getitem__, reverse=True):
        print(f"{added[name]:7.1f}  {name}")
    size, files = on_disk(environment) - empty, in_files(environment) - empty_files
    print(f"{size:7.1f}  MB in all, by du; its files hold {files:.1f} million bytes. The limit is {LIMIT}.")
    print(f"{empty:7.1f}  MB more are the empty environment, with its pip", flush=True)

    qt = [name for name in added if name.lower().startswith(QT)]
    print(f"Qt: {', '.join(qt) or 'none'}", flush=True)
    status = subprocess.call([python, "-I", EXAMPLE, "frames"], cwd=folder)
    return int(bool(max(size, files) >= LIMIT or qt or status))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(sys.argv[1] if len(sys.argv) > 1 else str(HERE), Path(scratch)))
