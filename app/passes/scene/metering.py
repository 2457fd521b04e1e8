"""The exposure of a camera that follows the daylight."""

from __future__ import annotations

import math

from ...graph.nodes.contracts.daylight import DaylightState
from ...scene.model import Interior
from ...sdk import LightState

# A room's light, as a multiple of its `Interior.daylight`: what the sky and the ground give, and what a sun that faces
# the window adds. Both are fitted to the built-in room's mean luminance, so that the sum is 1 at four in the afternoon.
_FROM_SKY, _FROM_SUN = 0.2, 1.73
_WHEN_DIMMER, _WHEN_BRIGHTER = 0.92, 0.25  # the share of a change, in stops, that exposure makes up for


def adaptation(light: LightState, interior: Interior | None) -> float:
    """The stops by which exposure brightens. Indoors that depends also on how much sun the window lets in."""
    if interior is None or not isinstance(light, DaylightState) or not light.metering:
        return light.adaptation
    lost = -math.log2(_FROM_SKY + _FROM_SUN * max(float(light.sun @ interior.window), 0) ** 2)
    return light.adaptation + light.metering * lost * (_WHEN_DIMMER if lost > 0 else _WHEN_BRIGHTER)
