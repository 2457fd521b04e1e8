"""The room's materials."""

from __future__ import annotations

from dataclasses import replace

from ....threads import core_count, in_background
from ...material import Image, Material, TextureMap
from ...model import Vec3
from . import textures


def _tiled(image: Image, along: float = 1, across: float = 1) -> TextureMap:
    """Returns a map that repeats an image every `along` metres in U and every `across` metres in V."""
    return TextureMap(image, transform=((1 / along, 0, 0), (0, 1 / across, 0)))


def _plain(name: str, color: Vec3, roughness: float, metallic: float = 0, double_sided: bool = False) -> Material:
    return Material(name, (*color, 1), metallic, roughness, double_sided=double_sided)


class MaterialLibrary:
    """The materials that the room's parts share, as attributes. Creating the library generates their textures."""

    def __init__(self) -> None:
        with in_background(core_count(), most_waiting=6) as start:
            timber, wall = start(textures.wood), start(textures.plaster)
            prints = textures.drawing, textures.print_of_hills, textures.book_atlas, textures.weave
            drawing, hills, spines, weave = map(start, prints)
            grain, grain_roughness, grain_normals = timber.result()
            boards, board_normals = textures.planks(grain)
        mottle, trowel_marks = wall.result()

        def wood(name: str, tint: Vec3, roughness: float) -> Material:
            color, rough, normals = (_tiled(image, 1.7, 0.42) for image in (grain, grain_roughness, grain_normals))
            return Material(
                name, (*tint, 1), 0, roughness, base_color_map=color, metallic_roughness_map=rough, normal_map=normals
            )

        def plaster(name: str, tint: Vec3) -> Material:
            return Material(name, (*tint, 1), 0, 0.9, base_color_map=_tiled(mottle), normal_map=_tiled(trowel_marks))

        def printed(name: str, image: Image, roughness: float, metres: float = 1) -> Material:
            return Material(name, metallic=0, roughness=roughness, base_color_map=_tiled(image, metres, metres))

        self.oak = wood("oak", (1, 0.9, 0.74), 0.66)
        self.varnished_oak = replace(self.oak, name="varnished oak", clearcoat=1, clearcoat_roughness=0.13)
        self.walnut = wood("walnut", (0.55, 0.42, 0.34), 0.55)
        self.floor = Material(
            "floor",
            (0.8, 0.72, 0.66, 1),
            metallic=0,
            roughness=0.5,
            base_color_map=_tiled(boards, 2.6, 0.84),
            normal_map=_tiled(board_normals, 2.6, 0.84),
        )
        self.plaster = plaster("plaster", (0.88, 0.74, 0.55))
        self.green_plaster = plaster("green plaster", (0.19, 0.32, 0.28))
        self.terracotta = plaster("terracotta", (0.55, 0.2, 0.1))
        self.paint = _plain("paint", (0.74, 0.71, 0.64), 0.45)
        self.paper = _plain("paper", (0.76, 0.71, 0.6), 0.85, double_sided=True)
        self.drawing = printed("drawing", drawing.result(), 0.85)
        self.picture = printed("picture", hills.result(), 0.6)
        self.books = printed("book", spines.result(), 0.65)
        self.rug = printed("rug", weave.result(), 1, metres=1.1)
        self.chrome = _plain("chrome", (0.78, 0.79, 0.8), 0.08, metallic=1)
        self.gold = _plain("gold", (1, 0.72, 0.29), 0.36, metallic=1)
        self.red_lacquer = _plain("red lacquer", (0.42, 0.018, 0.012), 0.14)
        self.black_lacquer = _plain("black lacquer", (0.012, 0.012, 0.014), 0.16)
        self.celadon = _plain("celadon", (0.36, 0.55, 0.46), 0.2)
        self.cobalt = _plain("cobalt glaze", (0.03, 0.09, 0.36), 0.18)
        self.porcelain = _plain("porcelain", (0.8, 0.78, 0.72), 0.2)
        self.leaf = _plain("leaf", (0.07, 0.2, 0.035), 0.45, double_sided=True)
        self.foliage = _plain("foliage", (0.2, 0.32, 0.04), 0.55, double_sided=True)
        self.soil = _plain("soil", (0.03, 0.02, 0.014), 1)
        self.peel = Material("peel", (0.85, 0.27, 0.015, 1), 0, 0.42, normal_map=_tiled(trowel_marks, 0.25, 0.25))
        self.grille = Material(
            "grille",
            self.gold.base_color,
            roughness=0.4,
            base_color_map=_tiled(textures.perforations(), 0.09, 0.09),
            alpha_cutoff=0.5,
            double_sided=True,
        )
