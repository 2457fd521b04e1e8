from __future__ import annotations

from typing import Any, ClassVar, Self

from ...graph.nodes.builder import Readable
from ...graph.nodes.contracts.studio import BackdropInfo
from ...graph.nodes.ports import Kind
from ...graph.nodes.symbols import Symbols
from ...media.alpha import Alpha
from ...sdk import (
    BACKDROP,
    CAMERA,
    GROUND,
    LUMINANCE,
    Builder,
    Categories,
    Fixed,
    Frame,
    Input,
    Module,
    Output,
    Struct,
    choice,
    constants,
    param,
    switch,
)
from .tracer import Tracing

# The most paths in one submission. They take at most a second on a slow adapter, so no GPU watchdog fires.
_PATHS_ON_A_GPU, _PATHS_ON_THE_CPU = 2**20, 2**16
_BAND = Struct("Band", top="u32", bottom="u32")  # the rows that are traced


class Reference(
    Tracing,
    type="reference",
    category=Categories.LIGHTING,
    follows_viewport=False,
    title="Path Tracer",
    keywords=("ray tracing", "path tracing", "ground truth", "offline render", "cycles", "panorama"),
):
    """Path tracing (Kajiya 1986), as the ground truth to compare the real-time frame with.

    The path tracer uses a BVH, next-event estimation and multiple importance sampling (MIS; Veach and Guibas 1995).
    Wire its colour to the input node to see it.
    """

    camera = Input(CAMERA)
    ground = Input(GROUND, "A ground that catches shadows and reflections. It needs a backdrop.", optional=True)
    backdrop = Input(BACKDROP, "What is seen behind the scene. Without one, the sky is.", optional=True)
    color = Output(LUMINANCE, "The path-traced picture: luminance times the camera's exposure.")
    mean = Output(
        Kind("exact luminance", "exact", "#fff0d8", "rgba32float", "Luminance in cd/m², at 32 bits."),
        "The mean luminance of each pixel's paths, in cd/m². Alpha is the mean number of rays in a path, or with a "
        "transparent backdrop the coverage.",
    )

    samples: int = param(
        256,
        range=(1, 2**20),
        slider=(1, 4096),
        structural=True,
        doc="The samples per pixel (spp): how many paths are traced through each pixel before tracing stops.",
    )
    bounces: int = param(
        32, range=(0, 64), label="Max bounces", doc="The most bounces in a path. 1 gives direct light only."
    )
    projection: str = choice(
        "camera",
        "equirectangular",
        doc="The projection: the camera's own, perspective or orthographic, or a panorama of all around the camera.",
    )
    caustic_blur: float = param(
        0.3,
        range=(0, 1),
        doc="The least roughness of any surface after a diffuse bounce (path regularisation). At 0, caustics are "
        "exact but noisy.",
    )
    multiple_scattering: bool = switch(
        False,
        label="Multiscatter",
        doc="Compensates for multiple scattering on rough metals. Set it as on the lit node, for a fair comparison.",
    )

    derived: ClassVar[dict[str, str]] = {"seed": "u32"}

    def build(self, passes: Builder) -> None:
        width, whole_height = passes.pixels()
        band = passes.settings.rows or range(whole_height)
        height = len(band)
        rows = min(-(-width * height // (_PATHS_ON_THE_CPU if passes.settings.is_cpu else _PATHS_ON_A_GPU)), height)
        passes.ask_for_frames(self.samples * rows)
        mean = passes.output(self.mean)
        traced = passes.uniform(_BAND, lambda *_: {"top": band.start, "bottom": band.stop})
        own = {"last": passes.previous(mean), "band": traced, **constants(ROWS=rows)}
        is_transparent = self._has_backdrop(passes) and passes.info(self.backdrop, BackdropInfo).is_transparent
        own |= constants(HAS_BACKDROP=self._has_backdrop(passes), COUNTS_RAYS=not is_transparent)
        reads = self.traced_scene(passes, animated=True), self.camera, self.backdrop, self._ground(passes), own
        threads = Fixed(width, -(-height // rows))
        passes.compute("gi/reference/accumulate", reads=reads, writes={"mean_out": mean}, threads=threads)
        exposing = passes.with_alpha(Alpha.PREMULTIPLIED) if is_transparent else passes
        exposing.compute(
            "gi/reference/expose", reads=[self.camera, {"mean": mean}], writes=[self.color], label="expose"
        )

    def _has_backdrop(self, passes: Builder) -> bool:
        return passes.optional(self.backdrop) is not None

    def _ground(self, passes: Builder) -> Readable:
        """What the tracer needs of the ground, which it lights by its own rays."""
        if not (passes.optional(self.ground) and self._has_backdrop(passes)):
            return ()
        modules: Symbols = {
            "gi/reference/catching": Module.at("gi/reference/catching_ground"),
            "gi/tracer/escape": Module.at("gi/reference/escape_past_ground"),
        }
        return passes.value(self.ground).only("ground"), modules

    def jumps(self, before: Self, last: Frame, frame: Frame) -> bool:
        return True  # any change restarts the mean, as a mean over two pictures matches neither

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return {**super().uniforms(frame), "seed": frame.seed}
