from __future__ import annotations

from ...graph.builder import Builder
from ...graph.node import Node
from ...graph.params import param
from ...graph.ports import CAMERA, COARSE_NORMAL, COLOR, NORMAL, SCENE, SURFACE, TRIANGLE_IDS, Input, Output


class Materials(Node, type="materials"):
    """Looks up the material of the triangle at each pixel, once, however much is hidden behind it."""

    scene = Input(SCENE)
    camera = Input(CAMERA)
    ids = Input(TRIANGLE_IDS)
    albedo = Output(COLOR, "The base colour.")
    normal = Output(NORMAL, "The shading normal in view space, with its map applied.")
    face_normal = Output(COARSE_NORMAL, "The triangle's own normal, which shadows need.")
    surface = Output(SURFACE, "Occlusion, roughness and metallic.")
    emissive = Output(COLOR, "Light given off, in cd/m².")

    bumps: float = param(1.0, range=(0, 4), doc="Scales every normal map.")
    occlusion: float = param(1.0, range=(0, 1), doc="Scales every occlusion map.")
    emission: float = param(
        1.0,
        range=(0, 60_000),
        slider=(0, 20_000),
        doc="Scales all emission. glTF's is in cd/m², and by day it takes thousands to be seen.",
    )

    def build(self, passes: Builder) -> None:
        # Two passes, as WebGPU lets a shader write only four textures.
        surface = self.albedo, self.normal, self.face_normal, self.surface
        passes.compute("geometry/materials", reads=self.inputs.values(), writes=surface)
        passes.compute("geometry/emission", reads=self.inputs.values(), writes=[self.emissive], label="emission")
