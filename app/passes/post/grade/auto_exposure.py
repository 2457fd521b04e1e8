from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

from ....sdk import SCENE_COLOR, Argument, Builder, Categories, Fixed, Frame, Input, Maskable, Output, param
from ..filters import Filters

_METER_ROWS = 36


class AutoExposure(
    Maskable,
    type="auto_exposure",
    category=Categories.GRADE,
    keywords=("eye adaptation", "metering", "auto brightness", "ae"),
):
    """Auto exposure (eye adaptation): meters the picture and brings its average luma to a chosen grey."""

    derived: ClassVar[dict[str, str]] = {"catch_up": "f32"}

    color = Input(SCENE_COLOR)
    result = Output(SCENE_COLOR, like=color, name="color")

    amount: float = param(1.0, range=(0, 1), doc="The fraction of the exposure correction that is applied. 0 is off.")
    grey: float = param(
        0.18,
        range=(0.01, 1),
        label="Target grey",
        doc="The target grey, to which the geometric mean of the picture's luma is brought.",
    )
    limit: float = param(
        6.0, range=(0, 16), unit="stops", label="Max correction", doc="The largest exposure correction, up or down."
    )
    centered: float = param(
        0.5,
        range=(0, 1),
        label="Centre weight",
        doc="How centre-weighted the metering is. At 0 all pixels count equally, and at 1 the corners are ignored.",
    )
    adaptation: float = param(
        0.5,
        range=(0, 10),
        unit="s",
        label="Adapt time",
        at_zero="Instant",
        doc="The time constant with which the exposure adapts during playback. A frame that is rendered on its own is "
        "metered without delay.",
    )

    def is_identity(self) -> bool:
        return self.amount == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        source, extracted = passes.image(self.color), "auto_exposure_reading(color.rgb, uv, u.params)"
        readings = Filters(passes, self.shader_name()).reduced_color("readings", source, _METER_ROWS, extracted)
        level = passes.texture("level", "rgba32float", Fixed(1, 1))
        reads = {"readings": readings, "last": passes.previous(level, settles_in=1)}
        passes.compute("post/grade/auto_exposure_meter", reads=[reads], writes={"result": level}, label="meter")
        return [level]

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        # After a cut, or when time stands still, the exposure adapts at once.
        catch_up = 1 - math.e ** (-frame.elapsed / self.adaptation) if frame.elapsed and self.adaptation else 1
        return {**super().uniforms(frame), "catch_up": catch_up}
