"""A Frameloom finish over a pygfx scene, using pygfx's own command encoder, depth buffer and camera.

python examples/pygfx_finish.py              opens a window; drag to orbit
python examples/pygfx_finish.py toys.png     draws off screen, and saves the picture

It needs `pip install pygfx`, and glfw or Qt for the window. While that is open, run
`frameloom examples/pygfx_finish.toml`: each save in the editor shows here.
"""

import argparse
import math
from pathlib import Path
from time import perf_counter

import numpy as np
import pygfx as gfx
from PIL import Image
from pygfx.renderers.wgpu import EffectPass
from rendercanvas import offscreen

import frameloom

PRESET = Path(__file__).with_suffix(".toml")
SUBJECT = 0, 1.2, 0  # the point that the camera looks at, and keeps in focus
COLORS = "#e8604c", "#f2b440", "#3fa796", "#4f7fd0"


class Finish(EffectPass):
    """A pygfx effect pass that draws a Frameloom renderer's preset."""

    USES_DEPTH = True

    def __init__(self, renderer: frameloom.Renderer, camera: gfx.Camera) -> None:
        super().__init__()
        self.renderer, self.camera, self.started = renderer, camera, perf_counter()

    def render(self, command_encoder, color_tex, depth_tex, target_tex) -> None:
        self.renderer.submit(
            time=perf_counter() - self.started,
            inputs={"color": color_tex, "depth": depth_tex},
            projection=self.camera.projection_matrix,
            target=target_tex,
            encoder=command_encoder,
        )


def toys() -> gfx.Scene:
    """Returns a knot on a floor, in a ring of blocks and balls."""
    scene = gfx.Scene()

    def add(geometry: gfx.Geometry, color: str, position: tuple[float, float, float]) -> gfx.Mesh:
        mesh = gfx.Mesh(geometry, gfx.MeshPhongMaterial(color=color, shininess=60))
        mesh.local.position, mesh.cast_shadow, mesh.receive_shadow = position, True, True
        scene.add(mesh)
        return mesh

    add(gfx.box_geometry(120, 0.2, 70), "#e9dfcb", (0, -0.1, 0))
    add(gfx.torus_knot_geometry(0.75, 0.24, 192, 32), COLORS[0], SUBJECT)
    for index in range(14):
        angle, radius = 2 * math.pi * (index + 0.5) / 14, 3.2 + 0.9 * (index % 2)
        geometry = gfx.sphere_geometry(0.4, 48, 24) if index % 3 == 0 else gfx.box_geometry(0.8, 0.8, 0.8)
        toy = add(geometry, COLORS[1 + index // 2 % 3], (radius * math.sin(angle), 0.4, radius * math.cos(angle)))
        toy.local.euler_y = index
    sun = gfx.DirectionalLight("#fff2df", 2.2, cast_shadow=True)
    sun.local.position = -5, 9, 6
    sun.shadow.camera.width = sun.shadow.camera.height = 11
    return scene.add(sun, gfx.AmbientLight("#dfe8ff", 1.3), gfx.Background.from_color("#dcecf5", "#7fb2e0"))


def main(picture: Path | None, size: tuple[int, int], preset: Path = PRESET) -> None:
    if picture:
        canvas = offscreen.RenderCanvas(size=size)
    else:
        from rendercanvas.auto import RenderCanvas, loop

        canvas = RenderCanvas(size=size, title="Frameloom over pygfx")
    scene, renderer = toys(), gfx.WgpuRenderer(canvas)
    camera = gfx.PerspectiveCamera(38, depth_range=(0.5, 100))
    camera.local.position = 0.6, 3.8, 9.0
    camera.show_pos(SUBJECT)
    gfx.OrbitController(camera, register_events=renderer)

    with frameloom.Renderer(preset, device=renderer.device, input_alpha="opaque", watch=True) as finish:
        renderer.effect_passes = [Finish(finish, camera)]

        def draw() -> None:
            finish.set("lens.focus", math.dist(camera.world.position, SUBJECT))
            renderer.render(scene, camera)
            canvas.request_draw()

        canvas.request_draw(draw)
        if picture:
            Image.fromarray(np.asarray(canvas.draw())).save(picture)
        else:
            loop.run()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture", type=Path, nargs="?", help="a PNG to write, in place of opening a window")
    parser.add_argument("--size", type=int, nargs=2, default=(960, 540), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--preset", type=Path, default=PRESET, help="a finish that has a depth_of_field node, `lens`")
    arguments = parser.parse_args()
    main(arguments.picture, tuple(arguments.size), arguments.preset)
