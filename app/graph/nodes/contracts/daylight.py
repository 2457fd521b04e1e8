"""What a light port's state adds when the light follows the hour of the day."""

from __future__ import annotations

from dataclasses import dataclass

from ....scene.model import Floats
from .lighting import LightState


@dataclass(frozen=True, kw_only=True)
class DaylightState(LightState):
    """The light at an hour of the day. Its direction, illuminance and radius are the moon's while the moon shines."""

    has_night: bool  # the sky has a twilight and a glow at night
    sun: Floats  # a unit vector toward the sun, even when it has set
    path_hour: float  # the hour at which the sun stands in `direction`, as the moon follows the sun's path
    darkness: float  # how far dusk has fallen, from 0 by day to 1 at night; lamps follow it
    twilight: float  # the share of the sky's light that is the glow of a sun near or below the horizon
    nightglow: float  # the share that is the even glow of the night sky
    daytime: float  # from 1 while daylight is what lights a room, to 0 when it no longer does
    ground_change: Floats  # RGB, in cd/m²: the ground beyond the scene, less what it is under a sun of strength 1
    adapts: float  # from 0 to 1: how far exposure follows the hour; `adaptation` is already scaled by it
