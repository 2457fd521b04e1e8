"""The chains that a finish table's `style` key stands for, in each edition.

The shipped finishes improve from release to release, while a saved table must keep its picture. So a table names an
`edition`, which is 1 unless it is given. The latest edition is the shipped finishes. Before one of those changes after
a release, record the released chains here, as the edition that was the latest.
"""

from __future__ import annotations

import tomllib
from typing import Any

from ....errors import suggest
from ....paths import shipped_finishes
from ...nodes.params import Param, quoted
from ..preset_file import parse_table, read_text

Chain = dict[str, dict[str, Any]]  # each node's table, by its id, which is its type too unless the table gives one

# The styles of each earlier edition. Edition 1 is release 0.1.
_RECORDED = {
    1: """
[bw]
tone = { hdr_only = true }
bw = { amount = 1.0 }

[cel]
saturation = { amount = 1.15 }
tone = { hdr_only = true }
cel = { bands = 4 }
cavity = { strength = 0.45 }
rim = { strength = 0.3 }
outline = { thickness = 2.5, local_color = 0.6 }

[comic]
tone = { hdr_only = true }
comic = { levels = 4 }

[crt]
curvature = { amount = 0.12 }
aberration = { amount = 2.5 }
bloom = { strength = 0.3, threshold = 0.3, radius = 0.7 }
tone = { gain = 1.25, hdr_only = true }
scanlines = { strength = 0.75, period = 6.0 }
aperture_grille = { strength = 0.22 }
vignette = { strength = 0.5, radius = 0.4 }

[desk]
exposure = { stops = -0.104697 }
bloom = { strength = 0.12 }
saturation = { amount = 1.06 }
tone = { curve = "aces", hdr_only = true }
vignette = { strength = 0.4 }

[duotone]
contrast = { amount = 1.25 }
tone = { gain = 1.5, hdr_only = true }
duotone = { shadow = "#0c0a3c", highlight = "#ffd2a0" }

[film]
distortion = { amount = 0.05 }
aberration = { amount = 1.8 }
halation = { strength = 0.35 }
tone = { hdr_only = true }
sepia = { amount = 0.16 }
vignette = { strength = 0.45, radius = 0.35 }
grain = { strength = 0.028, size = 1.8 }

[gradient_map]
tone = { hdr_only = true }
gradient_map = { stops = ["#0b0724", "#5a1a78", "#d1406a", "#fb9a4b", "#fdf3c4"] }

[halftone]
tone = { gain = 2.0, hdr_only = true }
halftone = { dot = 7.0, angle = 45.0 }

[kuwahara]
tone = { hdr_only = true }
kuwahara = { radius = 8.0 }

[modern_comic]
tone = { hdr_only = true }
modern_comic = { tone_steps = 4 }

[neon]
neon = { glow = 2.0 }
bloom = { strength = 0.55, threshold = 0.3, radius = 0.9 }
tone = { curve = "neutral", hdr_only = true }

[noir]
tone = { hdr_only = true }
noir = { contrast = 1.7, crush = 0.05 }
vignette = { strength = 0.7, radius = 0.3 }
grain = { strength = 0.045, chroma = 0.0 }

[one_bit]
tone = { gain = 1.8, hdr_only = true }
one_bit = { pattern = "blue" }

[paper_grain]
tone = { hdr_only = true }
paper_grain = { strength = 0.9 }

[pixel]
tone = { gain = 1.3, hdr_only = true }
pixelate.size = 6.0
pixelate.palette = [
    "#0d0b14", "#1f2236", "#1e3f3c", "#2f6a58", "#8fbf9a", "#4d7c2c", "#a9c95c", "#2a4aa0", "#8d9cb8",
    "#3d2418", "#74432a", "#b8763c", "#eab668", "#8c1c24", "#dc4a34", "#6b6460", "#b2a898", "#f4ecdc",
]
pixelate.dither = 0.25

[posterize]
saturation = { amount = 1.2 }
tone = { gain = 1.5, hdr_only = true }
posterize = { levels = 6 }

[rubber_hose]
weave = { amount = 2.5 }
flicker = { amount = 0.04 }
tone = { hdr_only = true }
bw = { amount = 1.0 }
sepia = { amount = 0.22 }
cel = { bands = 4, shadow = 0.06, threshold = 0.27, softness = 0.15 }
outline = { thickness = 5.0, crease_angle = 60.0 }
dust = { amount = 0.45 }
scratches = { strength = 0.45, count = 4 }
vignette = { strength = 0.65, radius = 0.4 }
grain = { strength = 0.035, size = 2.2, chroma = 0.0 }

[sepia]
tone = { hdr_only = true }
sepia = { amount = 1.0 }

[tape_forward]
tone = { hdr_only = true }
tape = { strength = 1.0, direction = "forward" }

[tape_rewind]
tone = { hdr_only = true }
tape = { strength = 1.0, direction = "rewind" }

[tilt_shift]
tilt_shift = { focus = 0.66, band = 0.08, radius = 18.0 }
saturation = { amount = 1.2 }
tone = { hdr_only = true }

[vignette]
tone = { hdr_only = true }
vignette = { strength = 0.85, radius = 0.3 }

[watercolor]
saturation = { amount = 1.12 }
tone = { hdr_only = true }
watercolor = { radius = 7.0, darkening = 0.6 }
paper_grain = { strength = 0.5 }
"""
}
LATEST_EDITION = len(_RECORDED) + 1
EDITION = Param("int", 1, "The edition of the styles.", range=(1, LATEST_EDITION))


def chain_of_style(name: object, edition: int) -> Chain:
    """Returns a style's nodes, without the input and the output. Raises ValueError if there is no such style.

    A style that is newer than `edition` comes from the first edition that has it.
    """
    shipped = shipped_finishes()
    if not isinstance(name, str) or (key := name.strip().lower()) not in shipped:
        raise ValueError(f"{quoted(name)} is not a style. {suggest(str(name), shipped)}")
    for number in range(edition, LATEST_EDITION):
        if chain := tomllib.loads(_RECORDED[number]).get(key):
            return dict(chain)
    nodes = parse_table(read_text(shipped[key]), name)["nodes"]
    return {node: table for node, table in nodes.items() if node not in ("input", "output")}
