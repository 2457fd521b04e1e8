from __future__ import annotations

from ....sdk import Categories, PixelNode, param


class Flicker(
    PixelNode,
    type="flicker",
    category=Categories.LENS,
    keywords=("projector", "brightness flicker", "film damage", "old film"),
):
    """Brightness flicker, as from the unsteady lamp of an old projector.

    An amount above about 0.06 can count as flashing, which `frameloom check` tests for.
    """

    animated = True

    amount: float = param(
        0.04, range=(0, 1), slider=(0, 0.3), doc="The largest change in brightness, as a fraction of the light."
    )
    rate: float = param(
        12.0, range=(0.1, 60), slider=(1, 30), unit="Hz", doc="How often the brightness moves to a new random level."
    )

    def is_identity(self) -> bool:
        return self.amount == 0
