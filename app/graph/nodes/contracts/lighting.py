"""The contracts of the ports that carry light: the sun and the sky, shadows, lamps, probes and a lighting context."""

from __future__ import annotations

from dataclasses import dataclass

from ....scene.model import Floats
from ....wgsl.layout import Struct
from ..contract import Contract, Member
from ..ports import COLOR, DEPTH, NORMAL, SURFACE, Kind
from ..resources import StaticTexture
from .scene import CAMERA


@dataclass(frozen=True)
class Site:
    """What fixes the sun's path and the sky's look. A bake of daylight holds for one site, at any hour."""

    heading: float  # in degrees; at 0, north is -Z
    day: int  # of the year
    latitude: float  # in degrees north
    environment: str  # the file of a panorama that replaces the sky; else empty
    rotation: float  # of that panorama, in degrees
    has_pictured_sun: bool = False  # the sun was taken out of that panorama, and stands still all day


@dataclass(frozen=True)
class LightState:
    """The sun and the sky in one frame."""

    direction: Floats  # a unit vector toward the sun
    illuminance: Floats  # RGB, in lux on a surface that faces the sun
    radius: float  # of the sun's disc, in radians
    hour: float = 12  # in solar time
    site: Site | None = None  # without one, no bake of daylight fits
    is_dark: bool = False  # both the sun and the sky are off
    adaptation: float = 0  # the stops by which a camera that follows this light brightens its exposure


@dataclass(frozen=True)
class LightInfo:
    """What is known of the sky at compile time."""

    panorama: StaticTexture | None = None  # a latitude-longitude sky with mips, for importance sampling
    has_sun: bool = True  # False if the sun cannot shine, so that its shadows need no pass


@dataclass(frozen=True)
class LampsState:
    """The scene's punctual lights in one frame."""

    intensity: float  # scales every light


@dataclass(frozen=True)
class ProbesInfo:
    """What is known of the indirect light at compile time."""

    finest_spacing: float = 0  # metres between the closest probes, below which ambient occlusion takes over; 0 is none
    lookup_rows: int = 0  # the most rows of pixels that need a lookup of their own; 0 is all


@dataclass(frozen=True)
class LayersState:
    """The scales of the G-buffer's material properties in one frame."""

    emission: float  # scales every material's emission


SUN = Struct("Sun", direction="vec3f", radius="f32", illuminance="vec3f")
LAMP_SCALE = Struct("LampScale", intensity="f32")
MATERIAL_SCALES = Struct("MaterialScales", bumps="f32", occlusion="f32", emission="f32")
BRDF_OPTIONS = Struct("Shading", multiple_scattering="u32")
GLOSS = Kind("packed reflection", "gloss", "#b9d36a", "rg32uint")
FROXELS = Kind("a bit for each light", "froxels", "#ffd0a0", "rgba32uint")

LIGHT = Contract(
    "light",
    "light",
    "#f6e27a",
    covers_screen=False,
    doc="The sun, as one directional light, and the sky, as image-based lighting (IBL).",
    members={"sun": Member(SUN, "The sun, with the fields of `LightState`.")},
    interface="interfaces/light",
    optional_interfaces=("interfaces/panorama",),
    info=LightInfo,
    state=LightState,
)
SHADOW = Contract(
    "shadow",
    "shadow",
    "#7f93c9",
    doc="The sun's shadows.",
    interface="interfaces/shadow",
    optional_interfaces=("interfaces/sun_transmittance", "interfaces/sun_caustics", "interfaces/shadow_debug"),
    context="the members of the camera and light ports, and the texture `depth`",
)
LIGHTS = Contract(
    "lights",
    "lights",
    "#ffd0a0",
    doc="The direct light of a scene's point, spot, directional and area lights, with their shadows.",
    members={
        "lamp_scale": Member(LAMP_SCALE, "Scales the intensity of every light."),
        "froxels": Member(
            FROXELS,
            "The lights that reach each froxel. With it, the provider offers what shaders/lighting/froxels.wgsl reads, "
            "and takes its shadows from the module lighting/lamp_visibility, which a later node may replace.",
            optional=True,
        ),
    },
    interface="interfaces/lights",
    optional_interfaces=("interfaces/light_counts", "interfaces/lamp_illuminance"),
    context="the members of the camera port",
    state=LampsState,
)
PROBES = Contract(
    "probes",
    "probes",
    "#8fe0c8",
    doc="Indirect light, or global illumination (GI): diffuse irradiance and specular reflections at any point.",
    interface="interfaces/probes",
    optional_interfaces=("interfaces/probes_debug", "interfaces/probes_packing"),
    context="the members and the interfaces of the light port, and the members of the camera port",
    info=ProbesInfo,
)
LAYERS = Contract(
    "material layers",
    "layers",
    "#d9a6a0",
    doc="The part of the G-buffer that only some scenes need: glTF's material extensions, such as clearcoat.",
    members={"scales": Member(MATERIAL_SCALES, "The scales that the G-buffer was made with, for the path tracer.")},
    interface="interfaces/layers",
    optional_interfaces=("interfaces/extra_layers",),
    state=LayersState,
)
GBUFFER = Contract(
    "G-buffer",
    "gbuffer",
    "#d98f5f",
    doc="The whole G-buffer on one wire. A node that takes it also has an input for each member that it reads, and a "
    "wire into that input replaces the member.",
    members={
        "depth": Member(DEPTH, "The depth of the opaque surfaces.", optional=True),
        "albedo": Member(COLOR, "The base colour."),
        "normal": Member(NORMAL, "The shading normal in view space."),
        "face_normal": Member(NORMAL, "The geometric normal in view space."),
        "surface": Member(SURFACE, "The material's ambient occlusion, roughness and metallic."),
        "emissive": Member(COLOR, "The emitted light, in cd/m².", optional=True),
        "layers": Member(LAYERS, "The layers of glTF's material extensions.", optional=True),
    },
)
SHADING = Contract(
    "shading",
    "shading",
    "#b9d36a",
    doc="The lighting context: all that the picture was lit with, for the nodes that light something more in it.",
    members={
        "camera": Member(CAMERA, "The camera."),
        "light": Member(LIGHT, "The sun and the sky."),
        "shadow": Member(SHADOW, "The sun's shadows.", optional=True),
        "lights": Member(LIGHTS, "The punctual lights.", optional=True),
        "probes": Member(PROBES, "The indirect light.", optional=True),
        "shading": Member(BRDF_OPTIONS, "The BRDF's options."),
        "depth": Member(DEPTH, "The depth of the opaque surfaces."),
        "normal": Member(NORMAL, "Their shading normals."),
        "face_normal": Member(NORMAL, "Their geometric normals."),
        "layers": Member(LAYERS, "Their material layers, which hold the clearcoat's normal.", optional=True),
        "gloss": Member(GLOSS, "Each pixel's sharpest reflection, as shaders/lib/gloss.wgsl packs it."),
    },
)
