from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from typing import Any, Self

from ...graph.nodes.contracts.lighting import Site
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.traits import Role
from ...paths import version_of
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
    section,
    switch,
)
from .environment import STUDIO, SUFFIXES, Environment, load_environment
from .panorama import out_of_panorama
from .physical_sky import WHITE, PhysicalSky

SKY = Struct("Sky", turn="vec2f", scale="f32", shows_sun="f32", is_panorama="f32", cube_size="vec2u")

_CUBE_LEVELS, _LEAST_FACE = 9, 16  # as in shaders/lib/cube.wgsl
_JUMP_DEGREES, _JUMP_RATIO = 3, 1.5  # a larger turn or change of strength between two frames counts as a jump
_OF_AN_ENVIRONMENT = "sun_from", "metered", "environment_luminance", "rotation"
_OF_THE_HOUR = "hour", "heading", "day", "latitude"
_OF_THE_NIGHT = "moon", "moon_phase", "moon_radius", "stars", "skyglow", "night_boost"


class _EnvironmentMap(SceneNode):
    """The parameters of an environment map. As a base class, they come before the physical sky's in the inspector."""

    environment: str = file(
        "",
        STUDIO,
        suffixes=SUFFIXES,
        label="HDRI",
        doc="An environment map that replaces the sky: a latitude-longitude .hdr or .exr file, or the word studio for "
        "a generated room of softboxes.",
    )
    rotation: float = param(
        0.0,
        range=(-360, 360),
        slider=(-180, 180),
        unit="°",
        doc="Turns the environment map, anticlockwise as seen from above.",
    )
    sun_from: str = choice(
        "auto",
        "environment",
        "hour",
        structural=True,
        labels=("Auto", "Environment map", "Time of day"),
        doc="Which sun shines beside an environment map. environment: the map's own, if it has one, which then casts "
        "shadows. hour: the sun of the hour. auto: that of the hour, or the map's own while `sun` is 0.",
    )
    metered: bool = switch(
        False,
        label="Auto level",
        doc="Scales the environment map until a light meter reads `environment_luminance` in it, and has the camera "
        "show that as white. Any map then shows base colours at about their own brightness.",
    )
    environment_luminance: float = param(
        10_000.0,
        range=(0, 1e6),
        slider=(0, 30_000),
        logarithmic=True,
        unit="cd/m²",
        label="Luminance",
        doc="The luminance that a value of 1 in the environment map stands for.",
    )


class Daylight(
    PhysicalSky,
    _EnvironmentMap,
    type="daylight",
    category=Categories.LIGHTING,
    role=Role.SUN,
    title="Sky and Environment",
    keywords=(
        "hdri",
        "sun",
        "sky",
        "ibl",
        "environment map",
        "world",
        "skybox",
        "time of day",
        "atmosphere",
        "night",
        "moon",
        "stars",
        "dome light",
        "sky light",
    ),
):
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

    sections = (
        section("Sun position", "heading", "day", "latitude", "sun_radius", folded=True),
        section("Environment map", "environment", "rotation", "sun_from", "metered", "environment_luminance"),
        section("Night", "night", "moon", "moon_phase", "moon_radius", "stars", "skyglow", "night_boost", folded=True),
        section("Camera", "adaptation", folded=True),
    )

    def build(self, passes: Builder) -> None:
        source, scale = self._environment_map(passes) if self.environment else self._sky(passes)
        # The physical sky is smooth, and is filtered again whenever the hour moves, so it gets the cheaper cube map.
        face, samples = {"": (32, 64), STUDIO: (64, 128)}.get(self.environment, (128, 512))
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
            **({} if self.environment else self._moon_and_stars(passes)),
        }
        has_sun = not self.finds_sun() or self._loaded().sun is not None
        info = LightInfo(texels if isinstance(texels := source["sky_source"], StaticTexture) else None, has_sun)
        passes.provide_value(self.light, members, shader=self.shader_name(), info=info, state=Daylight.state)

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
            of_the_night = dict.fromkeys(() if self.night else _OF_THE_NIGHT, "It applies only while Night sky is on.")
            return dict.fromkeys(_OF_AN_ENVIRONMENT, "It needs an HDRI.") | of_the_night
        unused = "adaptation", "night", *_OF_THE_NIGHT, *(_OF_THE_HOUR if self.finds_sun() else ())
        return dict.fromkeys(unused, "The HDRI gives the light.")

    def warnings(self) -> list[str]:
        is_set = self.hour != self.params["hour"].default and self.environment and self.sun_from == "environment"
        return ['hour has no effect while the environment map gives the light. Set environment = "".'] if is_set else []

    def bypassed(self) -> Self:
        """A metered map gives way to the generated one, which keeps the exposure for any lamps and needs no file."""
        return self.replace(sun=0.0, sky=0.0, environment=STUDIO if self.environment and self.metered else "")

    def jumps(self, before: Self, last: Frame, frame: Frame) -> bool:
        suns = [moment.once(Daylight.state).direction for moment in (last, frame)]
        suns = [before._sun, self._sun] if self.night and not self.environment else suns  # the moon takes over unseen
        levels = [(getattr(before, name), getattr(self, name)) for name in ("sun", "sky", "environment_luminance")]
        turned = max(math.degrees(math.dist(*suns)), abs(self.rotation - before.rotation))
        return turned > _JUMP_DEGREES or any(max(pair) > _JUMP_RATIO * min(pair) for pair in levels)

    def state(self, frame: Frame) -> LightState:
        """The sun's direction and strength in one frame."""
        return self._in_environment() if self.environment else self._state

    def _in_environment(self) -> LightState:
        """The light of an environment map. It is not cached, as the map's file may change."""
        site = Site(self.heading, self.day, self.latitude, self.environment, self.rotation)
        state = replace(self._sunlight(), site=site)
        if self.metered:
            state = replace(state, adaptation=math.log2(WHITE / max(self.environment_luminance, 1e-6)))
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
            site=replace(site, has_pictured_sun=True),
        )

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
