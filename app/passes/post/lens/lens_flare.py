from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from ....media.alpha import Alpha
from ....scene.model import Vec3
from ....sdk import (
    SCENE_COLOR,
    Argument,
    Builder,
    Categories,
    Frame,
    Image,
    Input,
    Output,
    PixelNode,
    Rows,
    color,
    param,
    section,
)
from ..filters import Filters

_ROWS = 270  # of the highlights; each shape that is made from them has as few as its sharpness allows
_SOURCES, _SHAPES = "post/lens/lens_flare_sources", "post/lens/lens_flare_shapes"
# The parts of the flare that each parameter shapes.
_SHAPED_BY = {
    "ghost_size": ("ghosts",),
    "halo_radius": ("halo",),
    "starburst_length": ("starburst",),
    "streak_length": ("streak",),
    "streak_tint": ("streak",),
    "blades": ("ghosts", "starburst"),
    "rotation": ("ghosts", "starburst"),
    "dispersion": ("ghosts", "halo", "starburst"),
}


class LensFlare(
    PixelNode,
    type="lens_flare",
    category=Categories.LENS,
    keywords=("glare", "anamorphic", "streak", "starburst", "ghosts", "halo", "sun flare"),
):
    """Lens flare: ghosts, a halo, a starburst and an anamorphic streak, made from the picture's own highlights.

    Small lights flare more than large bright areas, and the flare of a very bright one levels off. It belongs before
    tone mapping.
    """

    strength: float = param(1.0, range=(0, 16), slider=(0, 4), doc="The brightness of the whole flare.")
    threshold: float = param(
        1.0,
        range=(0, 64),
        slider=(0, 8),
        doc="The linear level above which light flares. In an 8 or 16-bit plate, white counts as 16.",
    )
    ghosts: float = param(
        1.0,
        range=(0, 16),
        slider=(0, 4),
        doc="The brightness of the ghosts: images of the aperture, in a row from each light through the centre.",
    )
    ghost_size: float = param(1.0, range=(0.25, 1.5), doc="A factor on the size of the ghosts.")
    halo: float = param(1.0, range=(0, 16), slider=(0, 4), doc="The brightness of the rainbow ring around each light.")
    halo_radius: float = param(210.0, range=(40, 400), unit="px", doc="The radius of the halo.")
    starburst: float = param(
        1.0, range=(0, 16), slider=(0, 4), doc="The brightness of the spikes and soft rays around each light."
    )
    starburst_length: float = param(
        200.0, range=(20, 400), unit="px", label="Spike length", doc="How far each spike reaches from its light."
    )
    streak: float = param(
        1.0, range=(0, 16), slider=(0, 4), doc="The brightness of the horizontal streak of an anamorphic lens."
    )
    streak_length: float = param(700.0, range=(100, 2000), unit="px", doc="How far the streak reaches on each side.")
    streak_tint: Vec3 = color("#6ea5ff", label="Streak colour", doc="The colour of the streak.")
    blades: int = param(
        6,
        range=(3, 12),
        doc="The number of the aperture's blades, which is that of a ghost's sides. An even number gives as many "
        "spikes, and an odd one twice as many.",
    )
    rotation: float = param(15.0, range=(-180, 180), unit="°", doc="The angle of the aperture, clockwise.")
    dispersion: float = param(
        1.0, range=(0, 4), slider=(0, 2), doc="How far the colours of the ghosts, the halo and the spikes separate."
    )

    sections = (
        section("Ghosts and halo", "ghosts", "ghost_size", "halo", "halo_radius"),
        section("Starburst and streak", "starburst", "starburst_length", "streak", "streak_length", "streak_tint"),
        section("Aperture", "blades", "rotation", "dispersion", folded=True),
    )

    # These come last, as the port's name hides the function `color`.
    color = Input(SCENE_COLOR)
    result = Output(SCENE_COLOR, like=color, name="color")

    derived: ClassVar[dict[str, str]] = {"is_display": "u32"}

    def is_identity(self) -> bool:
        return self.strength == 0 or not any((self.ghosts, self.halo, self.starburst, self.streak))

    def inactive(self) -> dict[str, str]:
        return {
            name: f"It applies only while {' or '.join(part.title() for part in parts)} is above 0."
            for name, parts in _SHAPED_BY.items()
            if self.stays_at(**dict.fromkeys(parts, 0))
        }

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return super().uniforms(frame) | {"is_display": not frame.hdr_source}

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        light = "vec4f(lens_flare_light(color.rgb, u.params) * alpha_weight(color.a), 1.0)"
        reduced = Filters(passes, _SOURCES).reduced("reduce", passes.image(self.color), 2 * _ROWS, light)
        opaque = passes.with_alpha(Alpha.OPAQUE)

        def drawn(module: str, name: str, rows: int, **images: Image) -> Image:
            """Fills a texture with the WGSL function `lens_flare_NAME`, which takes these images in this order."""
            call = f"lens_flare_{name}({', '.join(images)}, pixel, u.params)"
            return Filters(opaque, module).computed(name.replace("_", " "), Rows(rows), call, **images)

        bright = drawn(_SOURCES, "highlights", _ROWS, reduced=reduced)
        near = drawn(_SOURCES, "near", _ROWS // 4, bright=bright)
        wide = drawn(_SOURCES, "wide", _ROWS // 8, near=near)
        sources = drawn(_SOURCES, "sources", _ROWS, bright=bright, near=near, wide=wide)
        soft = drawn(_SOURCES, "softened", _ROWS // 2, sources=sources)

        small = drawn(_SHAPES, "small_aperture", 180, sources=sources)
        large = drawn(_SHAPES, "large_aperture", 108, soft=soft)
        glare = drawn(_SHAPES, "glare", 120, soft=soft)
        smeared = drawn(_SHAPES, "smeared", _ROWS, sources=sources)
        rays = drawn(_SHAPES, "rays", _ROWS, sources=sources, smeared=smeared, glare=glare)
        return [drawn(_SHAPES, "sum", 2 * _ROWS, small=small, large=large, rays=rays)]
