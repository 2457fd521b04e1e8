"""The detail node. Every picture is of a row of panels, one for each kind, so that few shaders are compiled."""

from functools import cache

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from frameloom.gpu.device import open_device
from frameloom.gpu.readback import Reader
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.offline.tracing import with_reference
from frameloom.passes.scene import detail, detail_textures
from frameloom.scene.detail_pages import Marks
from frameloom.scene.detail_recipes import RECIPES
from frameloom.scene.objects import owners_of
from support.graphs import changed, draw, plan_of, shared_engine
from support.models import SQUARE, Model, surface

SIDE, PATCH = 144, 12  # the pixels across a panel, and along each of its patches
PANELS = *RECIPES, "coat_wobble"  # the last has a clearcoat
GREY, ROUGHNESS = 0.4, 0.3
RED, ROUGH, SLOPE_X, SLOPE_Y = range(4)


def edited(document, **nodes):
    """With these scene edits in a row after the scene node. Each is a detail node, unless it has a `type`."""
    source = Socket("scene", "scene")
    sinks = [Socket(n, port) for n, entry in document.nodes.items() for port, s in entry.inputs.items() if s == source]
    for name, values in nodes.items():
        document = document.with_node(name, values.get("type", "detail")).with_wire(source, Socket(name, "scene"))
        document = changed(document, **{f"{name}__{key}": value for key, value in values.items() if key != "type"})
        source = Socket(name, "scene")
    for sink in sinks:
        document = document.with_wire(source, sink)
    return presets.checked(document)


def minimal(path):
    return presets.with_scene(presets.load("minimal"), path)


@pytest.fixture(scope="module")
def panels(tmp_path_factory):
    """Makes the row of panels.

    If `scattered`, each panel is a mosaic of thin patches that a morph target has gathered from far and wide, so that
    a small picture is a fair sample of its pattern.
    """
    folder = tmp_path_factory.mktemp("panels")

    @cache
    def made(scattered=False, rotation=(0, 0, 0, 1), scale=(1, 1, 1), lift=0):
        model, halves = Model(), np.float32([PATCH, 1, 0]) / SIDE
        x, y = np.meshgrid(*(np.arange(half - 1, 1, 2 * half) for half in halves[:2]))
        corners = np.float32(np.stack([x, y, 0 * x], -1).reshape(-1, 1, 3) + SQUARE * halves)
        away = np.float32(np.random.default_rng(0).uniform(-300, 300, (len(corners), 1, 3)) * [scattered, scattered, 0])
        indices = (4 * np.arange(len(corners))[:, None] + [0, 1, 2, 0, 2, 3]).astype(np.uint32).ravel()
        rests = corners + away
        normals = np.broadcast_to(np.float32([0, 0, 1]), rests.shape)
        rests, moves, normals = (model.accessor(each.reshape(-1, 3)) for each in (rests, corners - rests, normals))
        shape = {"indices": model.accessor(indices), "targets": [{"POSITION": moves}]}
        for index, name in enumerate(PANELS):
            coat = {"clearcoat": {"clearcoatFactor": 1}} if index == len(RECIPES) else {}
            material = surface([GREY] * 3, 0, ROUGHNESS, name=name, **coat)
            mesh = model.mesh(material, {"POSITION": rests, "NORMAL": normals}, **shape)
            model.node(mesh=mesh, weights=[1], translation=[2 * index - 5, lift, 0], rotation=rotation, scale=scale)
        return minimal(model.head_on(1).write(folder / f"{scattered}{rotation}{scale}{lift}.gltf"))

    return made


def surfaces(document, method="hashes", texels=1, **values):
    """The panels' red, roughness and normal's x and y, as panel x row x column x 4. A pixel spans so many `texels` of
    an atlas page."""
    scales = {kind: 2 / SIDE / (texels * recipe.page[1] / 1024) for kind, recipe in RECIPES.items()}
    nodes = {kind: {"name": kind, "kind": kind, "method": method, "scale": scales[kind], **values} for kind in RECIPES}
    document, size = edited(document, **nodes), (len(PANELS) * SIDE, SIDE)
    draw(document, size=size, port="materials.normal", share_textures=False)
    albedo, orm, normal = (written(f"materials.{name}") for name in ("albedo", "surface", "normal"))
    return by_panel(np.dstack([albedo[..., 0], orm[..., 1], normal[..., :2]]))


def written(name):
    """The first layer of a texture of the last frame."""
    engine = shared_engine()
    texture = next(each for each in engine.plan.aliases if each.name == name)
    texels = Reader(open_device()).read(engine.executor.pool.texture(engine.plan.aliases[texture]))
    return texels / (255 if texels.dtype == np.uint8 else 1.0)


def by_panel(picture):
    return np.stack(np.split(picture.astype(float), len(PANELS), axis=1))


def spreads(panels):
    """Of each panel's colour, roughness and slope."""
    deviations = panels.std(axis=(1, 2))
    return np.stack([deviations[:, RED], deviations[:, ROUGH], np.hypot(*deviations[:, SLOPE_X:].T)], 1)


@pytest.mark.parametrize("texels", [1, 6])
def test_hashes_tiles_and_the_atlas_agree_in_mean_and_spread(panels, texels):
    hashes, tiles, atlas = (surfaces(panels(True), method, texels)[:-1] for method in ("hashes", "tiles", "atlas"))
    assert (spreads(hashes)[:, 1:] > 0.003).all()
    assert (spreads(hashes)[:-1, 0] > 0.005).all()  # coat wobble has no colour
    # The tile holds the very noise that is hashed, so those two agree pixel by pixel.
    assert (spreads(tiles - hashes) <= 0.05 * spreads(hashes) + 1e-6).all()
    for other in tiles, atlas:
        assert spreads(other) == pytest.approx(spreads(hashes), rel=0.2, abs=1e-6)
        assert (np.abs((other - hashes).mean(axis=(1, 2))) < [0.004, 0.02, 0.005, 0.005]).all()


@pytest.mark.parametrize("method", ["hashes", "tiles", "atlas"])
def test_far_detail_is_even_and_its_bumps_have_become_roughness(panels, method):
    near = surfaces(panels(True), "hashes", 0.1, roughness=0, bump=2)[:-1]
    far = surfaces(panels(True), method, 5000, roughness=0, bump=2)[:-1]
    assert spreads(far).max() < 1e-3
    assert far[:, 0, 0, RED] == pytest.approx(near[..., RED].mean(axis=(1, 2)), abs=0.005)
    tangents = np.sum(near[..., SLOPE_X:] ** 2, axis=-1)
    variance = np.mean(tangents / (1 - tangents), axis=(1, 2))  # of the slopes, which adds to α², or roughness⁴
    assert far[:, 0, 0, ROUGH] == pytest.approx((ROUGHNESS**4 + variance) ** 0.25, abs=0.012)


def shimmer(panels, method, texels):
    """How far a picture that has moved by half a pixel is from an interpolation of the one before, as `spreads`."""
    before, after = (surfaces(panels(lift=lift), method, texels)[:-1] for lift in (0, 1 / SIDE))
    offsets = np.arange(-3.5, 4)
    lanczos = np.sinc(offsets) * np.sinc(offsets / 4)
    return spreads(sliding_window_view(before, 8, axis=1) @ (lanczos / lanczos.sum()) - after[:, 3:-4])


def test_detail_does_not_shimmer(panels):
    """Unfiltered, the pictures would be unrelated, and so differ by more than the pattern's whole spread."""
    whole = spreads(surfaces(panels(True), "hashes", 0.1)[:-1])
    for texels in 5, 40:
        assert (shimmer(panels, "hashes", texels) <= 0.3 * whole + 1e-6).all()


def test_the_pattern_and_its_bumps_turn_and_mirror_with_their_object(panels):
    upright = surfaces(panels())
    turned = surfaces(panels(rotation=(0, 0, 0.5**0.5, 0.5**0.5)))
    mirrored = surfaces(panels(scale=(-1, 1, 1)))
    assert np.abs(np.rot90(upright, axes=(1, 2))[..., [0, 1, 3, 2]] * [1, 1, -1, 1] - turned).mean() < 2e-4
    assert np.abs(upright[:, :, ::-1] * [1, 1, -1, 1] - mirrored).mean() < 2e-4
    assert np.abs(surfaces(panels(), seed=1) - upright).mean() > 0.01


def test_wood_grain_follows_its_axis_and_its_angle(panels):
    def across_over_along(**values):
        wood = surfaces(panels(), **values)[0, ..., RED]
        return np.diff(wood, axis=0).std() / np.diff(wood, axis=1).std()

    assert across_over_along() > 3 > 1 / 3 > across_over_along(axis="y")
    assert across_over_along(axis="y", angle=90) > 3


def test_coat_wobble_bends_the_clearcoat_if_there_is_one(panels):
    *_, bare, coated = surfaces(panels())
    coat = by_panel(written("materials.layers"))[-1]
    assert not coated[..., SLOPE_X:].any()
    assert bare[..., SLOPE_X:].std() > 0.005
    assert coat[..., 2:] == pytest.approx(bare[..., SLOPE_X:], abs=0.003)  # near z, octahedral x and y are the normal's


def test_an_amount_of_0_changes_nothing(panels):
    assert np.abs(surfaces(panels(), amount=0) - [GREY, ROUGHNESS, 0, 0]).max() < 0.003


def shader_of(document, node_id):
    return next(step.shader for step in plan_of(document).passes if step.name == node_id)


def textures_of(shader):
    return [
        each.resource.format
        for each in shader.bindings
        if each.name.startswith("detail_") and "sampler" not in each.name
    ]


def test_layers_outlast_later_edits_and_the_tracer_hashes_them(panels):
    document = edited(
        panels(),
        first={"method": "atlas"},
        age={"type": "age"},
        second={"kind": "plaster", "method": "tiles"},
        paint={"type": "material", "roughness": 0.2},
    )
    live, traced = shader_of(document, "materials"), shader_of(with_reference(document)[0], "reference")
    assert sorted(textures_of(live)) == ["bc4-r-unorm", "bc5-rg-unorm", "bc7-rgba-unorm", "rgba8snorm"]
    assert not textures_of(traced)
    for shader in live, traced:
        assert {"first", "age", "second"} <= {block.node for block in shader.blocks}


def test_it_selects_by_material_and_object_and_tells_of_wrong_names(tmp_path):
    model = Model()
    mesh = model.mesh(surface(name="oak"))
    model.node(mesh=mesh, name="door").node(mesh=mesh, name="shelf")
    document = minimal(
        model.square(surface(name="pane", transmission={"transmissionFactor": 1}), name="window").write(
            tmp_path / "a.gltf"
        )
    )

    def detailed(**values):
        hints = plan_of(edited(changed(document, scene__glass=True), grain=values)).hints
        parts = hints.pickable[0][1].scene.parts
        return sorted(name for part in parts if part.material.tags for name, _ in owners_of(part)), hints.warnings

    assert detailed() == (["door", "shelf"], ())
    assert detailed(name="P*") == (["window"], ())
    assert detailed(name="oak", objects="door") == (["door"], ())
    assert "no material is named 'oek'" in detailed(name="oek")[1][0]
    assert "changes nothing" in detailed(name="pane", objects="door")[1][0]


def test_it_falls_back_to_hashes_and_says_why(panels, tmp_path, monkeypatch):
    model = Model()
    for side in range(1, 11):
        model.square({"normalTexture": model.texture(np.zeros((side, 4, 3)))})
    crowded = edited(minimal(model.write(tmp_path / "crowded.gltf")), a={"method": "tiles"}, b={"method": "atlas"})
    assert textures_of(shader_of(crowded, "materials")) == ["rgba8snorm"]
    assert "too few bindings" in plan_of(crowded).hints.warnings[0]
    monkeypatch.setattr(detail, "can_encode", lambda: False)
    assert "ispc-texcomp" in plan_of(edited(panels(), a={"method": "atlas"})).hints.warnings[0]


def test_a_page_is_baked_once_and_again_if_its_files_are_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path))
    level = Marks(*(np.random.default_rng(0).random((channels, 4, 4)) for channels in (4, 2, 1)))
    bakes = []
    monkeypatch.setattr(detail_textures, "page_levels", lambda recipe: bakes.append(recipe) or [level])
    page = detail_textures.atlas_page.__wrapped__
    assert (page("wood").ranges, len(bakes)) == (page("wood").ranges, 1)
    file = next(tmp_path.glob("detail/*slope.ktx2"))
    whole = file.read_bytes()
    for count, damaged in enumerate([whole[:50], whole[:-4] + bytes(4)], 2):
        file.write_bytes(damaged)
        page("wood")
        assert (len(bakes), file.read_bytes()) == (count, whole)
