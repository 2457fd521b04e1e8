"""The exposure of a camera that follows the daylight."""

from __future__ import annotations

import math

from ...graph.nodes.contracts.daylight import DaylightState
from ...scene.model import Scene
from ...sdk import LightState

# A room's light, as a multiple of its `Interior.daylight`: what the sky and the ground give, and what a sun that faces
# the window adds. Both are fitted to the built-in room's mean luminance, so that the sum is 1 at four in the afternoon.
_FROM_SKY, _FROM_SUN = 0.2, 1.73
_WHEN_DIMMER, _WHEN_BRIGHTER = 0.92, 0.25  # the share of a change, in stops, that exposure makes up for
_LOW_SUN = 0.14  # the sine of the elevation below which the sun fades from the room
# Further stops after dusk. With lamps they are fewer, so that the night is dark beyond the window.
_INDOORS_WITH_LAMPS, _INDOORS_WITHOUT = -0.9, 0.0
_BY_MOONLIGHT = 1.3  # more stops again, once night has fallen on a scene that has no lamps


def adaptation(light: LightState, scene: Scene) -> float:
    """The stops by which exposure brightens. Indoors that depends also on how much sun the window lets in."""
    if not isinstance(light, DaylightState) or not light.adapts:
        return light.adaptation
    moonlit = 0 if scene.dimmer else light.adapts * light.nightglow * _BY_MOONLIGHT
    if (interior := scene.interior) is None:
        return light.adaptation + moonlit
    risen = min(max(light.sun[1] / _LOW_SUN, 0), 1)
    sunshine = risen * (2 - risen) * max(float(light.sun @ interior.window), 0) ** 2
    lost = -math.log2(_FROM_SKY + _FROM_SUN * sunshine)
    by_day = lost * (_WHEN_DIMMER if lost > 0 else _WHEN_BRIGHTER)
    after_dusk = _INDOORS_WITH_LAMPS if scene.dimmer else _INDOORS_WITHOUT
    outdoors = max(light.adaptation, 0)  # a high sun glares outdoors, but does not get in
    return outdoors + moonlit + light.adapts * (light.daytime * by_day + (1 - light.daytime) * after_dusk)
