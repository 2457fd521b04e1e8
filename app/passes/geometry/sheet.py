"""What is to be drawn, and onto what: the screen with its triangle ids, or a few square maps of depth alone."""

from __future__ import annotations

from dataclasses import dataclass

from ...graph.builder import Builder
from ...graph.moments import NO_JITTER
from ...graph.resources import Bundle, Size
from ..world.eyes import Eyes, eyes_block


@dataclass(frozen=True)
class Sheet:
    scene: Bundle
    size: Size
    is_screen: bool
    reads: Bundle  # the scene, `u.eyes`, `u.jitter`, `u.sheet.size` and the module `drawn/sheet`
    each_eye: tuple[Eyes, ...] = ()  # of maps

    @property
    def views(self) -> int:
        return len(self.each_eye) or 1


def screen_sheet(passes: Builder, scene: Bundle, camera: Bundle) -> Sheet:
    own = Bundle({"sheet": passes.extent()}, {"drawn/sheet": "const ON_SCREEN = true;"})
    return Sheet(scene, passes.settings.size, True, passes.joined(scene, camera, own))


def map_sheet(passes: Builder, scene: Bundle, side: int, each_eye: list[Eyes]) -> Sheet:
    eyes = eyes_block(passes, len(each_eye), lambda node, frame: [eye(node, frame)[0] for eye in each_eye])
    members = {"sheet": passes.extent((side, side)), "eyes": eyes, "jitter": NO_JITTER}
    own = Bundle(members, {"drawn/sheet": "const ON_SCREEN = false;"})
    return Sheet(scene, (side, side), False, passes.joined(scene, own), tuple(each_eye))
