"""4x MSAA against triangles that numpy samples, and against a supersampled frame."""

import numpy as np
import pytest

from frameloom.graph.faults import PresetError
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.passes.raster import fragments
from frameloom.runtime.queries import gpu_counters
from support.graphs import changed, draw, names, plan_of, played, shared_engine
from support.models import Model, flat, surface
from support.volumes import spliced

SIDE = 64
SIZE = SIDE, SIDE
SAMPLES = np.array([[6, 2], [14, 6], [2, 10], [10, 14]]) / 16  # the standard pattern, from a pixel's top left corner
RASTERISERS = "hardware", "compute"

# The parts of the picture, as its rows. Coordinates below are in pixels, with y down.
SHARDS, WIRES, CARDS, SLIT = slice(0, 16), slice(16, 40), slice(40, 56), slice(56, 64)
WIRE_WIDTH = 0.3


def quad(left, top, right, bottom, z=0.0, fall=0.0):
    a, b, c, d = [left, top, z], [right, top + fall, z], [right, bottom + fall, z], [left, bottom, z]
    return np.array([[a, d, c], [a, c, b]], float)


def shards():
    """Overlapping triangles of every size, each at its own depth and in its own colour."""
    rng = np.random.default_rng(0)
    corners = rng.uniform([6, 4], [58, 12], (400, 1, 2)) + rng.uniform(-4, 4, (400, 3, 2)) * rng.random((400, 1, 1))
    depths = np.broadcast_to(np.linspace(0, 1, 400)[:, None, None], (400, 3, 1))
    return np.dstack([(256 * corners).round() / 256, depths]), rng.random((400, 3))


def add(model, triangles, colors, material=None, **attributes):
    points = (triangles.reshape(-1, 3) * [2 / SIDE, -2 / SIDE, 1] + [-1, 1, 0]).astype(np.float32)
    tints = np.broadcast_to(np.reshape(colors, (-1, 1, 3)), triangles.shape).reshape(-1, 3)
    arrays = {"POSITION": points, "COLOR_0": tints, **attributes}
    accessors = {name: model.accessor(np.float32(array)) for name, array in arrays.items()}
    model.node(mesh=model.mesh(material or flat((1, 1, 1), doubleSided=True), accessors))


def add_card(model, left, alphas):
    card = flat((1, 1, 1), alphaMode="MASK")
    card["pbrMetallicRoughness"]["baseColorTexture"] = model.texture(
        np.dstack([255 + 0 * alphas] * 3 + [alphas]), wrapS=33071
    )
    corners = quad(left, 40, left + 16, 56)
    add(model, corners, (1, 1, 1), card, TEXCOORD_0=(corners.reshape(-1, 3)[:, :2] - [left, 40]) / 16)


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    """Shapes that are unlit, but for one sheet of slivers. Only the shards have the sky behind them."""
    model = Model()
    add(model, *shards())
    add(model, quad(0, 16, 64, 56, z=-1), (0, 0, 0))
    add(model, quad(0, 17, 64, 17 + WIRE_WIDTH, fall=5.3), (1, 0, 0))
    add(model, quad(0, 24, 64, 24 + WIRE_WIDTH, fall=0.5), (0, 1, 0))
    add(model, np.concatenate([quad(0, y, 64, y + WIRE_WIDTH) for y in 26.01 + 1.05 * np.arange(10)]), (0, 0, 1))
    add_card(model, 0, np.tile([255, 0], (2, 1)))  # its alpha falls through the cutoff halfway across
    add_card(model, 20.5, np.tile([255, 0], (2, 1)))
    add_card(model, 48, 255 * (np.random.default_rng(1).random((256, 256)) < 0.3))
    slivers = np.concatenate([quad(x, 40, x + 0.4, 56) for x in np.arange(38, 46, 0.4)])
    add(model, slivers, (1, 0.5, 0.2), surface(roughness=0.5, clearcoat={"clearcoatFactor": 1}))
    # A wall with a slit that only the first sample of one row sees through, and a small square behind it.
    add(model, np.concatenate([quad(0, 56, 64, 60.05), quad(0, 60.2, 64, 64)]), (0, 0, 0))
    add(model, quad(0, 56, 64, 64, z=-2), (0, 0, 0))
    add(model, quad(8, 60.01, 12, 60.24, z=-1), (1, 0, 0))
    add(model, quad(20, 56, 24.5, 58, z=1), (0, 1, 0))
    scene = model.head_on().write(tmp_path_factory.mktemp("msaa") / "shapes.gltf")
    bare = presets.with_scene(presets.load("minimal"), scene).without_nodes({"cascades", "probes"})
    return changed(bare, visibility__samples=4, visibility__highlights=0, visibility__rasteriser="hardware")


@pytest.fixture(scope="module", params=RASTERISERS)
def picture(request, document):
    return draw(changed(document, visibility__rasteriser=request.param), size=SIZE, port="lit.color")[..., :3]


def sampled_shards(sky):
    """The colour at each sample of the shards' rows, as rows x columns x samples x RGB."""
    places = np.stack(np.meshgrid(np.arange(SIDE), np.arange(16)), -1)[:, :, None] + SAMPLES
    seen = np.broadcast_to(sky, (*places.shape[:3], 3)).copy()
    for corners, color in zip(*shards(), strict=True):
        edges, offsets = np.roll(corners[:, :2], -1, 0) - corners[:, :2], places[..., None, :] - corners[:, :2]
        sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
        seen[(sides > 0).all(-1) | (sides < 0).all(-1)] = color
    return seen


def share_alike(found, expected):
    return np.isclose(found, expected, atol=0.003).all(-1).mean()


def test_a_pixel_is_the_mean_of_its_four_standard_samples(picture):
    samples = sampled_shards(picture[0, 0])
    assert (np.ptp(samples, axis=2) > 0).any(-1).mean() > 0.3
    assert share_alike(picture[SHARDS], samples.mean(axis=2)) > 0.998


def test_a_wire_under_a_pixel_wide_keeps_its_coverage(document, picture):
    """An exactly level wire covers whole rows of samples, so ten of those at different heights are summed."""
    single = changed(document, visibility__samples=1)
    finer = draw(single, size=(10 * SIDE, 10 * SIDE), port="lit.color")[160:400, :, :3].sum(axis=(0, 1)) / 100
    assert finer == pytest.approx(np.array([1, 1, 10]) * SIDE * WIRE_WIDTH, rel=0.02)
    assert picture[WIRES].sum(axis=(0, 1)) == pytest.approx(finer, rel=0.1)
    assert picture[WIRES][..., 1].any(axis=0).all()  # the nearly level one is wider than the gaps between samples


def test_a_cut_out_covers_samples_by_its_alpha(picture):
    cards = picture[CARDS][..., 0]
    assert (cards[:, :16] == (np.arange(16) < 8)).all()
    assert (cards[:, 26:31] == [1, 1, 0.5, 0, 0]).all()
    assert cards[:, 48:].mean() == pytest.approx(0.3, abs=0.03)
    assert np.isin(cards[:, 48:], [0.25, 0.5]).mean() > 0.8  # a dither of whole pixels would have none of these


def test_extra_fragments_are_lit_as_whole_pixels_are(document, picture):
    whole = draw(changed(document, visibility__samples=1), size=SIZE, port="lit.color")[CARDS, 38:46, :3]
    assert whole.min() > 0.01
    np.testing.assert_allclose(picture[CARDS, 38:46], whole, rtol=0.003)


def test_a_highlight_counts_for_less_only_above_the_limit(document):
    found = draw(changed(document, visibility__highlights=0.25), size=SIZE, port="lit.color")[..., :3]
    samples = sampled_shards(found[0, 0])
    weights = np.minimum(1, 0.25 / samples.max(axis=3, keepdims=True))
    assert share_alike(found[SHARDS], (weights * samples).sum(axis=2) / weights.sum(axis=2)) > 0.998


def test_occlusion_culling_keeps_what_only_one_sample_sees(document):
    culled = changed(document.with_node("culling", "culling"), culling__occlusion="on")
    for source, sink in (("scene", "culling"), ("camera", "culling"), ("culling", "visibility")):
        culled = culled.with_wire(Socket(source, source), Socket(sink, source))
    later = played([culled] * 2, SIZE, "lit.color")[-1]
    assert later[SLIT][..., 0].sum() == 4 * 0.25


def test_a_full_list_merges_fragments_and_says_so(document, monkeypatch):
    whole = draw(document, size=(8, 8), port="lit.color")
    needed = gpu_counters(shared_engine())
    monkeypatch.setattr(fragments, "capacity_for", lambda pixels: round(pixels * needed["fragments_per_pixel"]) - 65)
    merged = draw(changed(document, visibility__rasteriser="compute"), size=(8, 8), port="lit.color")
    counted = gpu_counters(shared_engine())
    assert needed["fragments_merged"] == 0 < counted["fragments_merged"]
    assert counted["fragments_merged"] == 64 * (needed["fragments_per_pixel"] - counted["fragments_per_pixel"])
    assert 0 < (merged != whole).any(axis=-1).sum() <= counted["fragments_merged"]


def test_a_transparent_backdrop_has_the_coverage_as_its_alpha(document):
    before = document.with_node("backdrop", "backdrop")
    for port in "color", "shading":
        before = before.with_wire(Socket("lit", port), Socket("backdrop", port))
    found = draw(changed(before, backdrop__transparent=True), size=SIZE, port="backdrop.color")[SHARDS]
    samples = sampled_shards(np.zeros(3))
    assert share_alike(found, np.dstack([samples.mean(axis=2), samples.any(axis=3).mean(axis=2)])) > 0.998


def test_haze_dims_each_fragment_by_its_own_depth(document):
    hazy = spliced(document, "haze", "lit.color", amount=3, tint=[0, 0, 0], center=[0, 0, 0], size=[4, 4, 4])
    found = draw(hazy, size=SIZE, port="haze.color")
    assert found[57, 22:26, 1] == pytest.approx(np.exp(-3 / 6 * 1) * np.array([1, 1, 0.5, 0]), abs=0.003)
    assert found[WIRES][..., 1].sum(axis=0).min() == pytest.approx(0.25 * np.exp(-3 / 6 * 2), abs=0.003)


def test_a_blended_surface_has_smooth_edges_and_stays_behind_what_is_in_front(document, tmp_path):
    model = Model()
    add(model, quad(0, 0, 64, 64, z=-1), (0, 0, 0))
    add(model, quad(8.25, 8, 40.75, 56), (1, 0, 0), flat((1, 1, 1, 0.5), alphaMode="BLEND"))
    add(model, quad(20.25, 0, 30.5, 64, z=1), (0, 1, 0))
    scene = presets.with_scene(document, model.head_on().write(tmp_path / "pane.gltf"))
    blended = changed(scene.with_node("blend", "blend"), blend__layers=1, blend__rasteriser="hardware")
    for source in "lit.color", "lit.shading", "scene.scene":
        blended = blended.with_wire(Socket.parse(source), Socket("blend", source.partition(".")[2]))
    row = draw(blended, size=SIZE, port="blend.color")[32]

    def covered(left, right):
        return np.clip(np.minimum(np.arange(SIDE) + 1, right) - np.maximum(np.arange(SIDE), left), 0, 1)

    assert row[:, 1] == pytest.approx(covered(20.25, 30.5), abs=0.002)
    assert row[:, 0] == pytest.approx(0.5 * (covered(8.25, 40.75) - covered(20.25, 30.5)), abs=0.002)


def test_one_sample_adds_no_pass_and_other_counts_are_refused(document):
    assert not [name for name in names(plan_of(changed(document, visibility__samples=1))) if "extra" in name]
    assert "lit extra" in names(plan_of(document))
    with pytest.raises(PresetError, match="expected 1 or 4, found 2"):
        changed(document, visibility__samples=2)


def test_the_multisampled_frame_has_no_jitter(small_scene):
    plan = plan_of(presets.with_scene(presets.load("multisampled"), small_scene))
    assert "lit resolve" in names(plan)
    assert not plan.jittered
