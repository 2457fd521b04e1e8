from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from ...graph.nodes.contracts.daylight import DaylightState
from ...graph.nodes.contracts.lighting import Site
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.traits import Role
from ...paths import version_of
from ...scene.model import Floats
from ...scene.transforms import unit
from ...sdk import (
    COLOR,
    LIGHT,
    SUN,
    Builder,
    Categories,
    Fixed,
    Frame,
    LightInfo,
    LightState,
    Module,
    Output,
    Sampler,
    SceneNode,
    StaticTexture,
    Struct,
    choice,
    constants,
    file,
    param,
    switch,
)
from . import atmosphere, dusk
from .environment import STUDIO, SUFFIXES, Environment, load_environment
from .panorama import out_of_panorama
from .sun import EQUINOX, celestial_pole, sun_direction

SKY = Struct("Sky", turn="vec2f", scale="f32", shows_sun="f32", is_panorama="f32", cube_size="vec2u")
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
_CUBE_LEVELS, _LEAST_FACE = 9, 16  # as in shaders/lib/cube.wgsl
_JUMP_DEGREES, _JUMP_RATIO = 3, 1.5  # a larger turn or change of strength between two frames counts as a jump
_OF_AN_ENVIRONMENT = "sun_from", "metered", "environment_luminance", "rotation"
_OF_THE_HOUR = "hour", "heading", "day", "latitude"
_OF_THE_NIGHT = "moon", "moon_phase", "moon_radius", "stars", "skyglow", "night_boost"
_WHITE = 1.2 * 2**13.5  # the luminance, in cd/m², that a camera's default exposure shows as white


class Daylight(SceneNode, type="daylight", category=Categories.LIGHTING, role=Role.SUN):
    """The sun at an hour of the day, and a sky for image-based lighting (IBL; Karis 2013).

    The sky is a physical atmosphere (Hillaire 2020), with twilight, a moon and stars, or an HDR environment map (HDRI).
    Bypassed, the sun and the sky are dark.
    """

    light = Output(LIGHT)
    cube = Output(
        COLOR,
        "A debug view of the prefiltered cube map, as rows of six faces: the sky at eight roughnesses, then its "
        "irradiance.",
    )

    hour: float = param(16.0, range=(0, 24), unit="h", doc="The time of day, in solar time: the sun is highest at 12.")
    sun: float = param(
        1.0, range=(0, 10), slider=(0, 2), doc="Scales the light of the sun and the moon. 0 turns it off."
    )
    sky: float = param(
        1.0,
        range=(0, 10),
        slider=(0, 2),
        doc="Scales the luminance of the sky and the ground, or of the environment map. 0 turns it off.",
    )
    heading: float = param(
        28.0,
        range=(-180, 180),
        unit="°",
        doc="Turns the compass, and so the sun's path, about the vertical. At 0, north is -Z.",
    )
    day: int = param(172, range=(1, 366), doc="The day of the year. Day 172 is midsummer in the northern hemisphere.")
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
        doc="How far exposure follows the hour, in a camera whose `light` input is wired. At 1, every hour is well "
        "exposed and night still looks dark.",
    )
    night: bool = switch(
        False,
        structural=True,
        doc="Gives the sky a blue twilight, stars, and a moon that casts shadows. Off, it goes black after sunset.",
    )
    moon: float = param(1.0, range=(0, 10), slider=(0, 3), doc="Scales the moon's light. 0 removes the moon.")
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
        doc="The light of a moonless night sky on the ground, before `night_boost`. Far from any town it is 0.002.",
    )
    night_boost: float = param(
        dusk.BOOST,
        range=(0, 12),
        unit="EV",
        doc="The stops by which night is lit more brightly than it really is, so that it shows beside lamps. 0 gives "
        "true illuminances.",
    )
    environment: str = file(
        "",
        STUDIO,
        suffixes=SUFFIXES,
        doc="An environment map that replaces the sky: a latitude-longitude .hdr or .exr file, or the word studio for "
        "a generated room of softboxes.",
    )
    sun_from: str = choice(
        "auto",
        "environment",
        "hour",
        structural=True,
        doc="Which sun shines beside an environment map. environment: the map's own, if it has one, which then casts "
        "shadows. hour: the sun of the hour. auto: that of the hour, or the map's own while `sun` is 0.",
    )
    metered: bool = switch(
        False,
        doc="Scales the environment map until a light meter reads `environment_luminance` in it, and has the camera "
        "show that as white. Any map then shows base colours at about their own brightness.",
    )
    environment_luminance: float = param(
        10_000.0,
        range=(0, 1e6),
        slider=(0, 30_000),
        unit="cd/m²",
        doc="The luminance that a value of 1 in the environment map stands for.",
    )
    rotation: float = param(
        0.0,
        range=(-360, 360),
        slider=(-180, 180),
        unit="°",
        doc="Turns the environment map, anticlockwise as seen from above.",
    )

    def build(self, passes: Builder) -> None:
        source, scale = self._environment_map(passes) if self.environment else self._sky(passes)
        # The physical sky is smooth, and is filtered again whenever the hour moves, so it gets the cheaper cube map.
        face, samples = {"": (32, 64), STUDIO: (64, 256)}.get(self.environment, (128, 512))
        harmonics = passes.texture("harmonics", "rgba32float", Fixed(9, 1))
        passes.compute("lighting/harmonics", reads=[source], writes={"result": harmonics}, label="harmonics")
        height = sum(max(face >> level, _LEAST_FACE) for level in range(_CUBE_LEVELS))
        cube = passes.texture("cube", "rgba16float", Fixed(6 * face, height))
        more = {"harmonics": harmonics, **constants(SAMPLES=samples)}
        passes.compute("lighting/prefilter", reads=[source, more], writes={"result": cube}, label="cube")
        passes.provide(self.cube, cube)
        members: Symbols = {
            "sun": passes.uniform(SUN, lambda _, frame: vars(frame.once(Daylight.state)), steady=True),
            "sky": passes.uniform(SKY, partial(Daylight.sky_uniforms, scale=scale, cube_size=cube.size), steady=True),
            "sky_cube": cube,
            "interfaces/panorama": Module.at("lighting/daylight_panorama"),
            **source,
            **self._moon_and_stars(passes),
        }
        has_sun = not self.finds_sun() or self._loaded().sun is not None
        info = LightInfo(texels if isinstance(texels := source["sky_source"], StaticTexture) else None, has_sun)
        passes.provide_value(self.light, members, shader=self.shader_name(), info=info, state=Daylight.state)

    def _sky(self, passes: Builder) -> tuple[Symbols, float]:
        """Adds the pass that renders the physical sky.

        Returns the symbols that `source_luminance` needs, and the factor from the stored values to cd/m².
        """
        sky = passes.texture("sky", "rgba16float", Fixed(*_SKY_SIZE))
        ozone = atmosphere.TWILIGHT_OZONE if self.night else atmosphere.OZONE
        air: Symbols = {**atmosphere.air_tables(ozone), "air": passes.uniform(AIR, Daylight.air_uniforms, steady=True)}
        reads = air, atmosphere.wgsl_constants(ozone)
        passes.compute("lighting/sky", reads=reads, writes={"result": sky}, label="sky")
        return {"sky_source": sky}, _SKY_UNIT

    def _moon_and_stars(self, passes: Builder) -> Symbols:
        """Returns the symbols that draw the moon and the stars. By day there are none, so that they cost nothing."""
        if not (self._has_night and passes.specialise_on(lambda node, _: node._state.darkness > 0)):
            return {}
        night = passes.uniform(NIGHT, Daylight.night_uniforms, steady=True)
        return {"night": night, "lighting/no_night_sky": Module.at("lighting/night_sky")}

    def _environment_map(self, passes: Builder) -> tuple[Symbols, float]:
        """Returns the symbols that make `source_luminance` read the environment map, and the scale of its texels."""
        passes.specialise_on(Daylight.finds_sun)
        loaded = self._loaded()
        members: Symbols = {
            "sky_source": loaded.texture,
            "around_the_horizon": Sampler(("repeat", "clamp-to-edge")),
            "lighting/sky_source": Module.at("lighting/environment_source"),
        }
        return members, loaded.scale

    def finds_sun(self, _: Frame | None = None) -> bool:
        """Whether the sun is the environment map's own."""
        is_off = self.sun == 0 and "sun" not in self.keyframes
        return bool(self.environment) and (self.sun_from == "environment" or (self.sun_from == "auto" and is_off))

    def _loaded(self) -> Environment:
        return load_environment(self.environment, version_of(self.environment), self.finds_sun())

    def _environment_scale(self) -> float:
        """The luminance, in cd/m², of a value of 1 in the environment map."""
        return self.environment_luminance / (self._loaded().level or 1 if self.metered else 1)

    def inactive(self) -> dict[str, str]:
        if not self.environment:
            of_the_night = dict.fromkeys(() if self.night else _OF_THE_NIGHT, "This applies only while night is on.")
            return dict.fromkeys(_OF_AN_ENVIRONMENT, "This applies only to an environment map.") | of_the_night
        unused = "adaptation", "night", *_OF_THE_NIGHT, *(_OF_THE_HOUR if self.finds_sun() else ())
        return dict.fromkeys(unused, "The environment map gives the light.")

    def warnings(self) -> list[str]:
        is_set = self.hour != self.params["hour"].default and self.environment and self.sun_from == "environment"
        return ['hour has no effect while the environment map gives the light. Set environment = "".'] if is_set else []

    def bypassed(self) -> Self:
        return self.replace(sun=0.0, sky=0.0, environment="")

    def jumps(self, before: Self, last: Frame, frame: Frame) -> bool:
        suns = [moment.once(Daylight.state).direction for moment in (last, frame)]
        suns = [before._sun, self._sun] if self._has_night else suns  # the moon takes over unseen
        levels = [(getattr(before, name), getattr(self, name)) for name in ("sun", "sky", "environment_luminance")]
        turned = max(math.degrees(math.dist(*suns)), abs(self.rotation - before.rotation))
        return turned > _JUMP_DEGREES or any(max(pair) > _JUMP_RATIO * min(pair) for pair in levels)

    def state(self, frame: Frame) -> LightState:
        """The sun's direction and strength in one frame."""
        return self._in_environment() if self.environment else self._state

    def _in_environment(self) -> LightState:
        """The light of an environment map. It is not cached, as the map's file may change."""
        state = self._sunlight()
        if self.metered:
            state = replace(state, adaptation=math.log2(_WHITE / max(self.environment_luminance, 1e-6)))
        if not self.finds_sun():
            return state
        if (sun := self._loaded().sun) is None:
            return replace(state, illuminance=0 * state.illuminance)
        strength = self._environment_scale() * (self.sun if self.sun_from == "environment" else self.sky)
        return replace(
            state,
            direction=out_of_panorama(sun.direction, self.rotation),
            illuminance=strength * sun.illuminance,
            radius=max(sun.radius, state.radius),
            site=state.site and replace(state.site, has_pictured_sun=True),
        )

    @property
    def _has_night(self) -> bool:
        return self.night and not self.environment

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
        if not self._has_night:
            return dusk.SkyLight(self._sun[1])
        moon = dusk.Moon(self._on_path(self._moon_hour)[1], self.moon_phase, self.moon * self.sun)
        return dusk.sky_light(self._elevation, moon, self.skyglow, self.night_boost)

    def _sunlight(self) -> LightState:
        """The light of the hour's sun alone."""
        illuminance = self.sun * atmosphere.sun_illuminance(self._sun[1])
        site = Site(self.heading, self.day, self.latitude, self.environment, self.rotation if self.environment else 0.0)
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
        white = _WHITE / 2 ** dusk.adaptation(self._elevation, self.night_boost)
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

    def sky_uniforms(self, frame: Frame, scale: float, cube_size: tuple[int, int]) -> dict[str, Any]:
        """The values of `SKY`. The physical sky is stored with the sun toward +Z, so it is turned to follow the sun."""
        east, _, south = self._sun
        turn = math.radians(self.rotation) if self.environment else math.atan2(east, south)
        scale *= self.sky * (self._environment_scale() if self.environment else self._dimming)
        return {
            "turn": (math.cos(turn), math.sin(turn)),
            "scale": scale,
            "shows_sun": self.finds_sun() if self.environment else not self.night or self._elevation > 0,
            "is_panorama": bool(self.environment),
            "cube_size": cube_size,
        }
