from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from ...graph.builder import Builder
from ...graph.frame import Frame
from ...graph.node import Node
from ...graph.params import param
from ...graph.ports import LIGHT, Output
from ...graph.resources import Bundle
from ...scene.model import Floats
from ...wgsl.layout import Struct
from .sky import sky_for, sun_direction, sun_illuminance

SUN = Struct("Sun", direction="vec3f", illuminance="vec3f")
SKY = Struct("Sky", zenith="vec3f", horizon="vec3f", ground="vec3f", level="vec3f", slope="vec3f", curve="vec3f")


@dataclass(frozen=True)
class Sunlight:
    direction: Floats  # toward the sun
    illuminance: Floats


class Daylight(Node, type="daylight"):
    """The sun and the sky at an hour of the day. Bypassed, it is dark."""

    light = Output(LIGHT)

    hour: float = param(16.0, range=(0, 24), slider=(4, 21), unit="h", doc="Solar time; the sun is highest at 12.")
    sun: float = param(1.0, range=(0, 10), slider=(0, 2), doc="Scales the sun; 0 is off.")
    sky: float = param(1.0, range=(0, 10), slider=(0, 2), doc="Scales the sky and the ground below it; 0 is off.")
    heading: float = param(28.0, range=(-180, 180), unit="°", doc="Turns the compass. At 0, north is -Z.")
    day: int = param(172, range=(1, 366), doc="Day of the year; 172 is midsummer in the north.")
    latitude: float = param(45.0, range=(-90, 90), unit="°", doc="North of the equator.")

    def build(self, passes: Builder) -> None:
        blocks = {"sun": passes.uniform(SUN, Daylight.sun_of), "sky": passes.uniform(SKY, Daylight.sky_of)}
        passes.provide(self.light, Bundle(blocks))

    def bypassed(self) -> Self:
        return self.replace(sun=0.0, sky=0.0)

    def evaluate(self, frame: Frame) -> Sunlight:
        direction = sun_direction(self.hour, self.day, self.latitude, self.heading)
        return Sunlight(direction, self.sun * sun_illuminance(direction[1]))

    def sun_of(self, frame: Frame) -> dict[str, Any]:
        return vars(frame.own(Sunlight))

    def sky_of(self, frame: Frame) -> dict[str, Any]:
        sunlight = frame.own(Sunlight)
        sky = sky_for(sunlight.direction[1], sunlight.illuminance)
        colors = (sky.zenith, sky.horizon, sky.ground, *sky.irradiance())
        return {name: self.sky * color for name, color in zip(SKY.fields, colors, strict=True)}
