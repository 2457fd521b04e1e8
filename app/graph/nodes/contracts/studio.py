"""The contracts of the ports that carry a ground and a backdrop, which the live frame and the path tracer share."""

from __future__ import annotations

from dataclasses import dataclass

from ....scene.model import Vec3
from ....wgsl.layout import Struct
from ..contract import Contract, Member


@dataclass(frozen=True)
class GroundState:
    """A level plane that catches a scene's shadows and reflections, in one frame."""

    center: Vec3  # its point under the scene's middle, in the world space of shaders
    radius: float  # of the scene, in metres
    shadow: float  # how dark its shadows are; 1 is physically right
    reflection: float  # scales its Fresnel reflectance
    roughness: float
    lamplight: float  # scales the light of lamps on it


@dataclass(frozen=True)
class BackdropInfo:
    """What is known of a backdrop at compile time."""

    is_transparent: bool = False


GROUND_PLANE = Struct(
    "GroundPlane", center="vec3f", radius="f32", shadow="f32", reflection="f32", roughness="f32", lamplight="f32"
)

GROUND = Contract(
    "ground",
    "ground",
    "#a89f8a",
    doc="A shadow catcher: a level plane that shows only the shadows and the reflections that fall on it. "
    "shaders/studio/ground.wgsl has functions that work with it.",
    members={"ground": Member(GROUND_PLANE, "The plane, with the fields of `GroundState`.")},
    interface="interfaces/ground",
    optional_interfaces=("interfaces/ground_sky",),
    state=GroundState,
)
BACKDROP = Contract(
    "backdrop",
    "backdrop",
    "#9aa7b8",
    doc="What the camera sees behind a scene, in place of the sky.",
    interface="interfaces/backdrop",
    context="the members and the interfaces of the light port, and the members of the camera port",
    info=BackdropInfo,
)
