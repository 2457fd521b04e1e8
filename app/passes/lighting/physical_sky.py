"""The part of the daylight node that follows the hour: the sun, the atmosphere, the moon and the stars."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...graph.nodes.contracts.daylight import DaylightState
from ...graph.nodes.contracts.lighting import Site
from ...graph.nodes.symbols import Symbols
from ...scene.model import Floats
from ...scene.transforms import unit
from ...sdk import (
    Builder,
    Fixed,
    Frame,
    LightState,
    Module,
    SceneNode,
    Struct,
    param,
    switch,
)
from . import atmosphere, dusk
from .sun import EQUINOX, celestial_pole, sun_direction

AIR = Struct("Air", sun_height="f32", sun_scale="f32", scale="f32", glow="f32", moonlight="vec3f")
NIGHT = Struct(
    "NightSky",
    moon="vec3f",  # the direction toward it
    moon_radius="f32",
    moon_lit_from="vec3f",
    faintest_star="f32",  # its illuminance
    moon_luminance="vec3f",
    moonlight="vec3f",
    equinox="vec3f",  # this point and the celestial pole are axes that turn with the stars
    pole="vec3f",
)

_SKY_SIZE = 64, 128
# The sky's texture holds 1 for this many cd/m². For half floats' sake that falls with the light, below `_DIM` lux.
_SKY_UNIT, _DIM = atmosphere.SOLAR_ILLUMINANCE / 128, 500
WHITE = 1.2 * 2**13.5  # the luminance, in cd/m², that a camera's default exposure shows as white


class PhysicalSky(SceneNode):
    """The parameters and the passes of a physical sky, for the daylight node to derive from."""

    hour: float = param(
        16.0,
        range=(0, 24),
        unit="h",
        label="Time of day",
        doc="The time of day, in solar time: the sun is highest at 12.",
    )
    sun: float = param(
        1.0,
        range=(0, 10),
        slider=(0, 2),
        label="Sun strength",
        doc="Scales the light of the sun and the moon. 0 turns it off.",
    )
    sky: float = param(
        1.0,
        range=(0, 10),
        slider=(0, 2),
        label="Sky strength",
        doc="Scales the luminance of the sky and the ground, or of the environment map. 0 turns it off.",
    )
    heading: float = param(
        28.0,
        range=(-180, 180),
        unit="°",
        label="North offset",
        doc="Turns the compass, and so the sun's path, about the vertical. At 0, north is -Z.",
    )
    day: int = param(
        172,
        range=(1, 366),
        label="Day of year",
        doc="The day of the year. Day 172 is midsummer in the northern hemisphere.",
    )
    latitude: float = param(
        45.0, range=(-90, 90), unit="°", doc="The scene's latitude, north of the equator. It sets the sun's path."
    )
    sun_radius: float = param(
        0.267,
        range=(0, 5),
        slider=(0, 2),
        unit="°",
        doc="The angular radius of the sun's disc. A larger sun casts softer shadows.",
    )
    adaptation: float = param(
        0.0,
        range=(0, 1),
        label="Auto exposure",
        doc="How far exposure follows the hour, in a camera whose `light` input is wired. At 1, every hour is well "
        "exposed and night still looks dark.",
    )
    night: bool = switch(
        False,
        structural=True,
        label="Night sky",
        doc="Gives the sky a blue twilight, stars, and a moon that casts shadows. Off, it goes black after sunset.",
    )
    moon: float = param(
        1.0, range=(0, 10), slider=(0, 3), label="Moonlight", doc="Scales the moon's light. 0 removes the moon."
    )
    moon_phase: float = param(
        0.35,
        range=(0, 1),
        doc="The moon's phase: 0 is new, 0.25 the first quarter and 0.5 full. The moon follows the sun's path, this "
        "share of a day behind it.",
    )
    moon_radius: float = param(
        0.5,
        range=(0.01, 10),
        slider=(0.1, 3),
        unit="°",
        doc="The angular radius of the moon's disc. The real one's is 0.26°, which looks small in a picture.",
    )
    stars: float = param(1.0, range=(0, 20), slider=(0, 4), doc="Scales the light of the stars and the Milky Way.")
    skyglow: float = param(
        0.01,
        range=(0, 1),
        slider=(0, 0.1),
        unit="lx",
        label="Sky glow",
        doc="The light of a moonless night sky on the ground, before `night_boost`. Far from any town it is 0.002.",
    )
    night_boost: float = param(
        dusk.BOOST,
        range=(0, 12),
        unit="EV",
        doc="The stops by which night is lit more brightly than it really is, so that it shows beside lamps. 0 gives "
        "true illuminances.",
    )

    def _sky(self, passes: Builder) -> tuple[Symbols, float]:
        """Adds the pass that renders the physical sky.

        Returns the symbols that `source_luminance` needs, and the factor from the stored values to cd/m².
        """
        sky = passes.texture("sky", "rgba16float", Fixed(*_SKY_SIZE))
        ozone = atmosphere.TWILIGHT_OZONE if self.night else atmosphere.OZONE
        air: Symbols = {
            **atmosphere.air_tables(ozone),
            "air": passes.uniform(AIR, PhysicalSky.air_uniforms, steady=True),
        }
        reads = air, atmosphere.wgsl_constants(ozone)
        passes.compute("lighting/sky", reads=reads, writes={"result": sky}, label="sky")
        return {"sky_source": sky}, _SKY_UNIT

    def _moon_and_stars(self, passes: Builder) -> Symbols:
        """Returns the symbols that draw the moon and the stars. By day there are none, so that they cost nothing."""
        if not (self.night and passes.specialise_on(lambda node, _: node._state.darkness > 0)):
            return {}
        night = passes.uniform(NIGHT, PhysicalSky.night_uniforms, steady=True)
        return {"night": night, "lighting/no_night_sky": Module.at("lighting/night_sky")}

    def _on_path(self, hour: float) -> Floats:
        return sun_direction(hour, self.day, self.latitude, self.heading)

    @cached_property
    def _sun(self) -> Floats:
        """The direction toward the sun."""
        return self._on_path(self.hour)

    @property
    def _elevation(self) -> float:
        """The sun's elevation, in degrees."""
        return math.degrees(math.asin(min(max(self._sun[1], -1), 1)))

    @property
    def _moon_hour(self) -> float:
        """The hour at which the sun stands where the moon does now."""
        return (self.hour - 24 * self.moon_phase) % 24

    @cached_property
    def _dusk(self) -> dusk.SkyLight:
        if not self.night:
            return dusk.SkyLight(self._sun[1])
        moon = dusk.Moon(self._on_path(self._moon_hour)[1], self.moon_phase, self.moon * self.sun)
        return dusk.sky_light(self._elevation, moon, self.skyglow, self.night_boost)

    def _sunlight(self) -> LightState:
        """The light of the hour's sun alone."""
        illuminance = self.sun * atmosphere.sun_illuminance(self._sun[1])
        site = Site(self.heading, self.day, self.latitude, "", 0.0)
        is_dark = not (self.sun or self.sky)
        return LightState(self._sun, illuminance, math.radians(self.sun_radius), self.hour, site, is_dark)

    @cached_property
    def _state(self) -> DaylightState:
        """The light under the physical sky. It is worked out once for each set of values, as no frame changes it."""
        light, elevation, sky = self._sunlight(), self._elevation, self._dusk
        is_moonlit = self.night and elevation <= 0
        if is_moonlit:
            light = replace(light, direction=self._on_path(self._moon_hour), illuminance=sky.moonlight)
        boost = self.night_boost if self.night else dusk.BOOST
        nightglow = sky.glow / (sky.glow + sky.twilight)
        return DaylightState(
            **vars(replace(light, adaptation=self.adaptation * dusk.adaptation(elevation, boost))),
            has_night=self.night,
            sun=self._sun,
            path_hour=self._moon_hour if is_moonlit else self.hour,
            darkness=dusk.darkness(elevation),
            twilight=(1 - nightglow) * dusk.twilight_share(elevation) if self.night else 0,
            nightglow=nightglow,
            daytime=dusk.daylight_share(elevation),
            ground_change=(self.sun - 1) * self.sky * sky.twilight_scale * atmosphere.sunlit_ground(self._sun[1]),
            adapts=self.adaptation,
        )

    @property
    def _dimming(self) -> float:
        """The factor by which the unit of the sky's texture has fallen with the light."""
        return min((self._dusk.twilight + self._dusk.glow + self._dusk.moonlight[1]) / _DIM, 1)

    def air_uniforms(self, frame: Frame) -> dict[str, Any]:
        """The values of `AIR`, from which the physical sky is rendered."""
        sky, stored = self._dusk, _SKY_UNIT * self._dimming
        return {
            "sun_height": sky.sun_height,
            "sun_scale": self.sun,
            "scale": sky.twilight_scale * atmosphere.SOLAR_ILLUMINANCE / stored,
            "glow": sky.glow / (math.pi * stored),
            "moonlight": sky.moonlight * max(self._state.direction[1], 0) / (math.pi * stored),
        }

    def night_uniforms(self, frame: Frame) -> dict[str, Any]:
        """The values of `NIGHT`, from which the moon and the stars are drawn."""
        moon, pole = self._on_path(self._moon_hour), celestial_pole(self.latitude, self.heading)
        # The sunlit side faces along the path, as it would if the moon's orbit were in the plane of that path.
        ahead, turn = unit(np.cross(moon, pole)), 2 * math.pi * self.moon_phase
        # The stars gain a turn on the sun in a year, and stand as it does at the March equinox.
        sidereal_hour = self.hour + 24 * (self.day - EQUINOX) / 365
        # The real disc would be a white blot at night's exposure, so it is dimmed to show its face.
        white = WHITE / 2 ** dusk.adaptation(self._elevation, self.night_boost)
        moonlight = self._dusk.moonlight
        through_air = atmosphere.sun_illuminance(max(moon[1], 0.03)) / atmosphere.SOLAR_ILLUMINANCE
        return {
            "moon": moon,
            "moon_radius": math.radians(self.moon_radius),
            "moon_lit_from": math.cos(turn) * moon + math.sin(turn) * ahead,
            "faintest_star": self.sky * self.stars * self._dusk.faintest_star,
            "moon_luminance": 1.5 * white * self._state.darkness * min(self.moon * self.sun, 1) * np.sqrt(through_air),
            "moonlight": self.sky * moonlight / max(3 * moonlight[1] / white, 1),  # so the halo never outshines it
            "equinox": sun_direction(sidereal_hour, EQUINOX, self.latitude, self.heading),
            "pole": pole,
        }
