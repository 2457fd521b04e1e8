"""The stages of a lightmap bake that need no GPU: charts, regions, texels, denoising and seams."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from frameloom import FrameloomError, FrameloomWarning
from frameloom.offline.lightmaps.charts import charts_of
from frameloom.offline.lightmaps.denoising import Layer, denoised
from frameloom.offline.lightmaps.packing import Packing, packed
from frameloom.offline.lightmaps.seams import Seams
from frameloom.offline.lightmaps.surfaces import surfaces_of
from frameloom.offline.lightmaps.texels import Page, texels_of
from frameloom.passes.gi.bakes.lightmap_tables import coarser_corners
from frameloom.scene.material import Material
from frameloom.scene.model import Part
from frameloom.scene.shapes import joined, quad, sphere
from frameloom.scene.transforms import translation

SQUARE = quad((0, 0, 0), (1, 0, 0), (0, 1, 0))
TWO_SQUARES = joined([SQUARE, quad((0, 0, 1), (1, 0, 0), (0, 1, 0))])


def part_of(mesh, *transforms, name="a"):
    return Part(name, mesh, Material(), np.array(transforms or [np.eye(4)]))


def laid_out(parts, size=64, spacing=0, detail=1):
    surfaces = surfaces_of(parts, charts_of(parts, use_second_uvs=True))
    return surfaces, packed(surfaces, [part.name for part in parts], size, spacing, detail)


def test_a_second_uv_set_gives_the_charts_unless_it_overlaps(monkeypatch):
    stacked = np.float32(TWO_SQUARES.positions[:, :2])
    apart = stacked * (0.4, 0.3) + (0.5, 0) * TWO_SQUARES.positions[:, 2:]
    apart[3] = 0.2, 0.2  # a corner that no unwrapper would put there
    usable, overlapping = (replace(TWO_SQUARES, uvs=(stacked, second)) for second in (apart, stacked))
    with pytest.warns(FrameloomWarning, match="second UV set of 'a' overlaps itself, so xatlas"):
        assert charts_of([part_of(overlapping)], use_second_uvs=True)[0].total == 2

    monkeypatch.setitem(sys.modules, "xatlas", None)
    ((ids, uvs),) = charts_of([part_of(usable)], use_second_uvs=True)
    assert ids.tolist() == [0, 0, 1, 1]
    assert uvs[:2] / 65535 == pytest.approx(apart[usable.triangles[:2]] / (0.4, 0.3), abs=1e-4)
    with pytest.raises(FrameloomError, match="needs the package xatlas"):
        charts_of([part_of(usable)], use_second_uvs=False)


def test_each_instance_has_whole_blocks_of_its_own_in_proportion_to_its_size():
    parts = [part_of(SQUARE, np.diag([4, 2, 1, 1]), translation(0, 0, 1), translation(0, 0, 2))]
    rectangles = laid_out(parts, spacing=0.1)[1].rectangles
    assert not rectangles[1::2].any()  # their backs cannot be seen
    assert np.sort(rectangles[::2, 2:]).tolist() == [[24, 44], [12, 12], [12, 12]]
    assert laid_out(parts, spacing=0.1, detail=4)[1].rectangles[2, 2] == 20  # 8 ** 0.25 times as fine
    for size in (32, 2048):
        packing = laid_out([*parts, part_of(sphere(0.5, 8))], size)[1]
        owners = np.zeros((size, size), int)
        for left, top, width, height in packing.rectangles:
            owners[top : top + height, left : left + width] += 1
        assert not (packing.rectangles % 4).any()
        assert owners.max() == 1
        assert owners.sum() == packing.rectangles[:, 2:].prod(axis=1).sum() > size**2 / 2


def test_what_does_not_fit_the_page_is_refused_or_named():
    with pytest.raises(FrameloomError, match=r"texels of 0\.001 m do not fit a page of 64x64"):
        laid_out([part_of(SQUARE)], spacing=0.001)
    leaves = part_of(SQUARE, *[np.diag([0.1, 0.1, 1, 1])] * 40, name="leaves")
    with pytest.warns(FrameloomWarning, match="the probes light 'leaves'"):
        assert np.count_nonzero(laid_out([part_of(SQUARE), leaves], 32)[1].rectangles[:, 2]) == 1


def test_a_texels_points_lie_where_a_lookup_finds_that_texel_and_seams_are_stitched():
    """Each region of a ball gets a smooth field with an error of its own, which makes a step along every seam."""
    surfaces, packing = laid_out([part_of(sphere(1, 12))], 96)
    texels, page = texels_of(surfaces, packing), Page(packing)
    field = 3 + texels.points[..., 0].mean(axis=1)
    errors = np.random.default_rng(0).uniform(0.8, 1.2, len(packing.rectangles))[page.regions[texels.places]]
    sources = page.dilated(texels.places, field)
    is_solid = np.linalg.norm(surfaces.faces, axis=1) > 1e-9
    middles, points = (
        (each + np.roll(each, 1, axis=1))[is_solid].reshape(-1, each.shape[2]) / 2
        for each in (surfaces.texel_corners(packing.rectangles), surfaces.corners)
    )

    def at_edges(texture):
        (x, y), (across, down) = (each.T for each in np.divmod(middles - 0.5, 1))
        image, x, y = np.pad(texture.reshape(page.height, -1), (0, 1)), x.astype(int), y.astype(int)
        upper, lower = (image[row, x] * (1 - across) + image[row, x + 1] * across for row in (y, y + 1))
        return upper * (1 - down) + lower * down

    def largest_steps(texture):
        edges = np.unique(points.round(5) + 0.0, axis=0, return_inverse=True)[1].ravel()
        values = at_edges(texture)
        return np.sort(np.abs(values / (np.bincount(edges, values) / np.bincount(edges))[edges] - 1))[-40:].mean()

    assert np.percentile(np.abs(at_edges(field[sources]) - 3 - points[:, 0]), 95) < packing.spacing
    texture = np.float32(field * errors)[None, sources]
    before = largest_steps(texture)
    Seams(surfaces, packing.rectangles, page.width).stitch(texture)
    assert before > 0.05
    assert largest_steps(texture) < before / 5


def test_denoising_keeps_the_mean_and_a_shadows_edge_and_stays_within_a_region():
    page = Page(Packing(np.array([[0, 0, 32, 32], [32, 0, 16, 32]]), (48, 32), 1))
    truth = np.tile(np.repeat(np.float32([0.1, 1, 1.2]), 16), 32)
    noisy = truth * np.random.default_rng(0).normal(1, 0.15, (2, 1, len(truth))).astype(np.float32)
    layers = [Layer(np.repeat(each, 3, axis=0) / 3, np.zeros((3, len(truth))), (0.15 * truth) ** 2) for each in noisy]
    for families in ([], [[0, 1]]):
        ratios = denoised(layers, families, page.neighbours(np.arange(len(truth))))[0].light.sum(axis=0) / truth
        assert ratios.std() < 0.15 / 4
        assert ratios.reshape(32, 48).mean(axis=0) == pytest.approx(1, abs=0.06)


def test_a_simplified_triangle_takes_a_chart_that_all_its_corners_lie_in():
    triangles, charts = np.array([[0, 1, 2], [1, 2, 3], [2, 3, 4]]), np.array([0, 1, 1])
    corners = np.uint32(np.stack([10 * triangles + charts[:, None], np.tile(charts[:, None], 3)], axis=2))
    assert coarser_corners(triangles, corners, np.array([[1, 2, 4], [0, 3, 4]])).tolist() == [
        [[11, 1], [21, 1], [41, 1]],
        [[0, 0], [31, 1], [41, 1]],
    ]
