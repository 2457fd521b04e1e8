from __future__ import annotations

from ....sdk import Categories, PixelNode, choice, param, section


class Vignette(
    PixelNode,
    type="vignette",
    category=Categories.LENS,
    keywords=("dark corners", "edge darkening", "falloff", "lens shading"),
):
    """A vignette: darkens the picture toward its corners."""

    strength: float = param(
        0.4,
        range=(0, 1),
        doc="The fraction of the light that is removed where the vignette is darkest, by default at the corners.",
    )
    radius: float = param(
        0.5,
        range=(0, 0.99),
        label="Inner radius",
        doc="The distance from the centre at which darkening starts. 1 is a corner.",
    )
    outer: float = param(
        1.0,
        range=(0.01, 4),
        slider=(0.5, 2),
        label="Outer radius",
        doc="The distance from the centre at which darkening is complete. 1 is a corner.",
    )
    kind: str = choice(
        "smoothstep",
        "power",
        label="Falloff",
        labels=("Smooth", "Power"),
        doc="The shape of the falloff. smoothstep runs from `radius` to `outer`. power grows from the centre, and "
        "ignores both.",
    )
    power: float = param(
        2.0, range=(0.1, 16), slider=(1, 6), label="Exponent", doc="The exponent of the falloff, when `kind` is power."
    )
    aspect: float = param(
        1.0,
        range=(0, 4),
        slider=(0, 1),
        label="Roundness",
        doc="The roundness of the vignette. At 1 it is a circle, and at 0 it has the picture's proportions.",
    )
    scale: float = param(
        1.0,
        range=(0, 8),
        slider=(0.5, 2),
        label="Tightness",
        doc="A factor on every distance from the centre. Values above 1 tighten the vignette.",
    )

    sections = (section("Shape", "kind", "power", "aspect", "scale"),)

    def is_identity(self) -> bool:
        return self.strength == 0

    def inactive(self) -> dict[str, str]:
        if self.kind == "power":
            return dict.fromkeys(("radius", "outer"), "Only the Smooth falloff uses it.")
        return {"power": "Only the Power falloff uses it."}
