from __future__ import annotations

from typing import Any

import numpy as np

from ....scene.model import Vec3
from ....sdk import Categories, Frame, Maskable, switch, vector

_ROWS = "red", "green", "blue"


def _row(name: str) -> Any:
    default = float(name == "red"), float(name == "green"), float(name == "blue")
    doc = f"The shares of the incoming red, green and blue that make up the outgoing {name}."
    return vector(default, range=(-4, 4), slider=(-1, 2), label=f"{name.title()} output", doc=doc)


class ChannelMixer(
    Maskable,
    type="channel_mixer",
    category=Categories.GRADE,
    keywords=("rgb mixer", "colour matrix", "color matrix", "swap channels"),
):
    """An RGB mixer: makes each channel from all three, by a 3x3 matrix on linear light."""

    color_only = True

    red: Vec3 = _row("red")
    green: Vec3 = _row("green")
    blue: Vec3 = _row("blue")
    offset: Vec3 = vector(
        (0.0, 0.0, 0.0), range=(-1, 1), slider=(-0.05, 0.05), doc="The light that is added to each channel afterwards."
    )
    keep_grey: bool = switch(
        False, doc="Adjusts each channel's share of itself so that its shares add up to 1, which keeps greys neutral."
    )

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        rows = np.array([self.red, self.green, self.blue])
        rows += np.diag(1 - rows.sum(axis=1)) * self.keep_grey
        return super().uniforms(frame) | dict(zip(_ROWS, rows, strict=True))

    def is_identity(self) -> bool:
        return all(self.value_of(name) == self.params[name].default for name in (*_ROWS, "offset"))
