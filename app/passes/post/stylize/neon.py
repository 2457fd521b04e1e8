from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ....scene.model import Vec3
from ....sdk import COLOR, Argument, Builder, Categories, Input, Output, choice, param
from ....sdk import color as color_param
from .edges import EdgeNode
from .methods import MethodNode
from .tubes import tubes


class Neon(
    EdgeNode,
    MethodNode,
    type="neon",
    category=Categories.STYLIZE,
    title="Neon Edges",
    keywords=("glowing edges", "tubes", "synthwave", "cyberpunk", "edge detect"),
):
    """Neon edges: turns outlines into tubes of saturated light on a dark background.

    Add a bloom after it to make them glow.
    """

    initial_values: ClassVar[Mapping[str, object]] = {"method": "tubes", "thickness": 7.0}

    color = Input(COLOR)  # allowed before or after tone mapping, since it makes light of its own
    result = Output(COLOR, like=color, name="color")

    glow: float = param(
        2.0, range=(0, 16), slider=(0, 6), label="Brightness", doc="The brightness of the tubes, where white is 1."
    )
    thickness: float = param(
        2.5, range=(0.5, 32), slider=(1, 8), unit="px", label="Tube width", doc="The width of the tubes."
    )
    ground: float = param(
        0.035,
        range=(0, 1),
        slider=(0, 0.3),
        label="Background",
        doc="The fraction of the original picture that stays visible behind the tubes.",
    )
    tint: Vec3 = color_param(
        "#ff2ac8",
        label="Left colour",
        doc="The colour of the tubes on the left of the picture, wherever it has no strong colour of its own.",
    )
    far_tint: Vec3 = color_param(
        "#19c8ff",
        label="Right colour",
        doc="The colour of the tubes on the right of the picture, wherever it has no strong colour of its own.",
    )
    method: str = choice(
        "edges",
        "tubes",
        structural=True,
        labels=("Edges (fast)", "Tubes"),
        doc="`tubes` bends glass tubes of even width along the long edges, and lights the picture with them. `edges` "
        "is cheaper, and lights every pixel that is on an edge.",
    )

    def inactive(self) -> dict[str, str]:
        unused = ("tint", "far_tint") if self.stays_at(glow=0) else ()
        return dict.fromkeys(unused, "It applies only while Brightness is above 0.")

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        depth, normal = passes.optional_image(self.depth), passes.optional_image(self.normal)
        return tubes(passes, passes.image(self.color), depth, normal)
