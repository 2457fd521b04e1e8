from __future__ import annotations

from ....sdk import Categories, DisplayNode, choice, param, section


class Tape(
    DisplayNode,
    type="tape",
    category=Categories.SCREEN,
    title="Tape Glitch",
    keywords=("vhs", "glitch", "rewind", "fast-forward", "vcr", "tracking", "rgb split", "retro"),
):
    """A VHS tape in fast-forward or rewind: split colours, lifted blacks, grain and rolling tracking bands."""

    gathers = True
    drops_at_identity = True
    animated = True

    strength: float = param(
        1.0,
        range=(0, 1),
        doc="The overall strength, which scales all the other amounts. 0 leaves the picture exactly unchanged.",
    )
    direction: str = choice(
        "forward",
        "rewind",
        labels=("Fast-forward", "Rewind"),
        doc="The winding direction. forward shifts red to the right and rolls the bands down, and rewind mirrors both.",
    )
    split: float = param(
        1.0,
        range=(0, 16),
        slider=(0, 4),
        label="Colour split",
        doc="The separation of the colours. At 1, red's copy is offset by 0.34% of the width and blue's by 0.39%.",
    )
    echo: float = param(
        0.0,
        range=(0, 2),
        label="Ghosting",
        doc="The strength of ghosting. At 1, two trailing copies are mixed in at 25% and 10%.",
    )
    wash: float = param(
        1.0, range=(0, 1), label="Black lift", doc="How washed out the blacks are. At 1, black is lifted to 19/255."
    )
    smear: float = param(
        0.0, range=(0, 1), doc="The amount of softening and of red and blue bleed. At 1, 78% of the saturation is left."
    )
    grain: float = param(
        1.0,
        range=(0, 16),
        slider=(0, 6),
        doc="The strength of the noise and scanlines. At 1, the grain is ±0.008 and the scanlines are 4% darker.",
    )
    bands: float = param(
        1.0,
        range=(0, 16),
        slider=(0, 8),
        label="Tracking bands",
        doc="The strength of the three tracking bands. At 1, they shift their rows by up to 0.25% of the width.",
    )

    sections = (section("Faults", "split", "echo", "wash", "smear", "grain", "bands"),)

    def is_identity(self) -> bool:
        return self.strength == 0
