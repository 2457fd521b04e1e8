"""Compares the exported page, in headless Chromium, with `frameloom.render`, on a picture of your own.

python benchmarks/same_pixels.py PICTURE [PRESET…]      every shipped finish, unless presets are named
"""

from __future__ import annotations

import argparse
import sys
import warnings
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import frameloom
from frameloom.export.shaders import export_folder
from frameloom.export.web import PAGE
from frameloom.paths import shipped_finishes

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.browser import Browser, find_chromium
from support.page import opened_page

TIME = 1.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("presets", nargs="*", default=shipped_finishes())
    arguments = parser.parse_args()
    if not (chromium := find_chromium()):
        parser.error("neither Chromium nor Chrome is on PATH")
    warnings.simplefilter("ignore", frameloom.FrameloomWarning)  # of what the exports leave out
    print(f"{'In steps of 1/255':20}{'% over 1':>10}{'largest':>10}{'mean':>10}")
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as home,
        closing(Browser(chromium, Path(home, "profile"))) as browser,
    ):
        for name in arguments.presets:
            export_folder(frameloom.load(name), Path(home, "look"), web=True)
            with opened_page(browser, Path(home, "look", PAGE).as_uri(), time=TIME) as page:
                page.pick(arguments.picture.resolve())
                shown = page.pixels().astype(int)
            errors = np.abs(shown - frameloom.render(name, plate=arguments.picture, time=TIME)).max(axis=2)
            print(f"{name:20}{100 * (errors > 1).mean():10.3f}{errors.max():10}{errors.mean():10.3f}", flush=True)


if __name__ == "__main__":
    main()
