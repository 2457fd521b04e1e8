from __future__ import annotations

from ....sdk import Categories, Maskable, choice, param, section


class Warmth(
    Maskable,
    type="warmth",
    category=Categories.GRADE,
    keywords=("temperature", "warm", "cool", "split toning", "photo filter"),
):
    """A simple colour temperature (white balance) control, which trades blue for red.

    It applies evenly, or differently to shadows and highlights for split toning.
    """

    color_only = True

    amount: float = param(
        0.0,
        range=(-1, 1),
        slider=(-0.4, 0.4),
        doc="The shift toward warm. Red is scaled by 1 + amount, and blue by 1 - amount.",
    )
    kind: str = choice(
        "linear",
        "luma_curve",
        label="Mode",
        labels=("Even", "Split toning"),
        doc="How the shift varies with luma. linear applies it evenly, and luma_curve scales it by `shadow` in the "
        "shadows and by `highlight` in the highlights.",
    )
    low: float = param(
        0.05,
        range=(0, 16),
        slider=(0, 1),
        label="Shadow limit",
        doc="The luma below which a pixel counts fully as shadow. Only luma_curve uses it.",
    )
    high: float = param(
        0.6,
        range=(0, 16),
        slider=(0, 1),
        label="Highlight limit",
        doc="The luma above which a pixel counts fully as highlight. Only luma_curve uses it.",
    )
    shadow: float = param(
        -0.5,
        range=(-4, 4),
        slider=(-1, 1),
        label="Shadows",
        doc="The factor on `amount` in the shadows. Only luma_curve uses it.",
    )
    highlight: float = param(
        1.0,
        range=(-4, 4),
        slider=(-1, 1),
        label="Highlights",
        doc="The factor on `amount` in the highlights. Only luma_curve uses it.",
    )

    sections = (section("Split toning", "shadow", "highlight", "low", "high"),)

    def is_identity(self) -> bool:
        return self.amount == 0

    def inactive(self) -> dict[str, str]:
        unused = ("low", "high", "shadow", "highlight") if self.kind == "linear" else ()
        return dict.fromkeys(unused, "Only the Split toning mode uses it.")
