from __future__ import annotations

from dataclasses import replace

from ...graph.nodes.symbols import Symbols
from ...scene.model import Scene
from ...scene.naming import is_among
from ...sdk import Builder, Categories, Module, line, param, section
from .posing import SceneEdit


class Age(
    SceneEdit,
    type="age",
    category=Categories.SCENE,
    title="Age and Wear",
    keywords=("weathering", "grunge", "dirt", "grime", "scratches", "worn", "old", "yellowing"),
):
    """Procedural wear: yellowed paper, faded ink, dulled gloss, scratches and grime, on every material but glass.

    The marks are fixed to each object, and the path tracer sees them too.
    """

    age: float = param(0.5, range=(0, 1), label="Amount", doc="The overall amount of wear. At 0 everything is new.")
    paper: str = line(
        "*paper*, *print*, *page*, drawing, picture, scroll",
        label="Paper materials",
        doc="The names of the materials that age as paper, separated by commas; * stands for anything.",
    )
    yellowing: float = param(1.0, range=(0, 4), slider=(0, 2), doc="How much paper turns yellow.")
    fading: float = param(1.0, range=(0, 4), slider=(0, 2), doc="How much the ink on paper fades.")
    roughening: float = param(
        1.0, range=(0, 4), slider=(0, 2), doc="How much glossy surfaces and clearcoats are roughened."
    )
    scratches: float = param(
        1.0, range=(0, 8), slider=(0, 4), doc="The density of scratches, on every material but paper."
    )
    grime: float = param(1.0, range=(0, 4), slider=(0, 2), doc="How dark the patches of grime are.")
    scale: float = param(
        1.0,
        range=(0.01, 1000),
        slider=(0.2, 10),
        doc="The size of the scratches and the grime; 1 suits things on a table.",
    )
    seed: int = param(
        0, range=(0, 2**31 - 1), slider=(0, 100), doc="The random seed. Each value gives different marks."
    )

    sections = (
        section("Surfaces", "roughening", "scratches", "grime"),
        section("Paper", "paper", "yellowing", "fading"),
        section("Pattern", "scale", "seed", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        unused = self.params.keys() - {"age"} if self.stays_at(age=0) else ()
        return dict.fromkeys(unused, "It applies only while Amount is above 0.")

    def build(self, passes: Builder) -> None:
        wear: Symbols = {"wear": passes.params(), "interfaces/wear": Module.at(self.shader_name())}
        self.provide_edited(passes, self.paper, self._with_paper, **wear)

    def _with_paper(self, scene: Scene) -> tuple[Scene, None]:
        """Tags the materials that the `paper` parameter names. This edit adds no motion."""
        materials = dict.fromkeys(part.material for part in scene.parts)
        papers = {
            each: replace(each, tags=each.tags | {"paper"}) for each in materials if is_among(each.name, self.paper)
        }
        parts = tuple(replace(part, material=papers.get(part.material, part.material)) for part in scene.parts)
        return replace(scene, parts=parts, material_tags=tuple(dict.fromkeys((*scene.material_tags, "paper")))), None
