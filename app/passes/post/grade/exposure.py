from __future__ import annotations

from ....sdk import Categories, Maskable, param


class Exposure(
    Maskable,
    type="exposure",
    category=Categories.GRADE,
    keywords=("brightness", "brighten", "darken", "ev", "stops", "gain"),
):
    """Exposure compensation: brightens or darkens the picture, in stops."""

    color_only = True

    stops: float = param(
        0.0,
        range=(-16, 16),
        slider=(-4, 4),
        unit="stops",
        label="Exposure",
        doc="The change in exposure. Each stop doubles the light, and 0 changes nothing.",
    )

    def is_identity(self) -> bool:
        return self.stops == 0
