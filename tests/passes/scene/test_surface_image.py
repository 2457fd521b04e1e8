"""The surface_image node, against closed forms and numpy. One scene is drawn at one size, mostly to the G-buffer."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from frameloom.editor.session.splicing import with_scene_edit
from frameloom.graph.faults import PresetError
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.resources import Buffer, DynamicBuffer, StaticBuffer
from frameloom.graph.nodes.resources import Image as AnyImage
from frameloom.offline.tracing import with_reference
from frameloom.passes.scene.surface_image.atlas import packed
from frameloom.runtime.schedule import Schedule
from support.graphs import chain, changed, decode, draw, frame, names, plan_of, played, seen_from, shared_engine
from support.models import SQUARE, SQUARE_UVS, Model, surface

SIZE = 48, 24
BASE = np.array([0.5, 0.25, 0.125])
QUARTERS = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]])
RED, GREEN, BLUE, WHITE = decode(QUARTERS).reshape(4, 3)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds pictures, and a model of a 2:1 screen that fills the view, with a square that has no UVs behind it."""
    folder, model = tmp_path_factory.mktemp("screens"), Model()
    model.square({"name": "panel", **surface(BASE)}, name="screen", scale=[2, 1, 1])
    model.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = model.accessor(0.5 * SQUARE_UVS[:, ::-1])
    bare = model.mesh(
        {"name": "bare", **surface(BASE, doubleSided=True)}, {"POSITION": model.accessor(SQUARE[[0, 1, 2, 0, 2, 3]])}
    )
    model.node(mesh=bare, name="card", translation=[0, 0, -1], rotation=[0, 0, np.sin(0.15), np.cos(0.15)])
    model.head_on().write(folder / "screen.gltf")
    pictures = {
        "quarters": QUARTERS.repeat(30, 0).repeat(30, 1),
        "half": np.tile(np.uint8([[[0, 255, 0, 255], [255, 0, 0, 0]]]), (95, 96, 1)),
        "stripes": np.tile(np.uint8([[0], [255]]).repeat(8, 0), (6, 1530)),
        **{f"shot.{n + 7:04}": np.full((60, 60), 50 * n, np.uint8) for n in range(4)},
        **{f"dots.{n:04}": np.uint8(255 * ((np.indices((24, 48)).sum(axis=0) + n) % 2)) for n in range(2)},
    }
    for name, pixels in pictures.items():
        Image.fromarray(pixels).save(folder / f"{name}.png")
    return folder


def showing(folder, picture="quarters", document=None, **values):
    document = document or frame(folder / "screen.gltf")
    path = {"path": str(folder / f"{picture}.png")} if picture else {}
    return with_scene_edit(document, "surface_image", **{"objects": "screen", **path, **values})[0]


def wired(document, source, sink):
    return document.with_wire(Socket.parse(source), Socket.parse(sink))


def with_side_chain(folder, picture, *finish, **values):
    """A footage node, and then these types of node, on their way to the screen."""
    document = showing(folder, "", **values).with_node("clip", "footage")
    document, last = changed(document, clip__path=str(folder / f"{picture}.png")), "clip"
    for name in finish:
        document, last = (
            wired(document.with_node(f"side_{name}", name), f"{last}.color", f"side_{name}.color"),
            f"side_{name}",
        )
    return wired(document, f"{last}.color", "surface_image.color")


def albedo(document, port="materials.albedo", **options):
    return draw(document, size=SIZE, port=port, linear=True, **options)[..., :3]


def assert_colors(picture, expected):
    """`expected` has the colours at some (column, row)."""
    np.testing.assert_allclose([picture[y, x] for x, y in expected], list(expected.values()), atol=0.004)


@pytest.mark.parametrize("projection", ["uv0", "planar"])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"fit": "stretch"}, {(0, 0): RED, (47, 0): GREEN, (22, 13): BLUE, (47, 23): WHITE}),
        ({"fit": "fit"}, {(11, 3): BASE, (12, 0): RED, (35, 0): GREEN, (36, 3): BASE, (13, 23): BLUE}),
        ({"fit": "fit", "outside": "black"}, {(11, 3): 0 * RED, (12, 3): RED}),
        ({"fit": "fit", "outside": "repeat"}, {(6, 3): GREEN, (18, 3): RED, (42, 20): BLUE}),
        ({"scale": 0.25}, {(17, 8): BASE, (18, 6): RED, (18, 5): BASE, (29, 17): WHITE, (30, 17): BASE}),
        ({"fit": "fit", "x": 0.25, "y": 0.25}, {(23, 8): BASE, (24, 6): RED, (24, 5): BASE, (47, 23): WHITE}),
        ({"fit": "fit", "rotation": 90}, {(11, 3): BASE, (14, 3): BLUE, (33, 3): RED}),
        ({"fit": "stretch", "quarter_turns": 1}, {(0, 0): BLUE, (47, 0): RED, (47, 23): GREEN}),
        ({"fit": "stretch", "mirror": True}, {(0, 0): GREEN, (47, 23): BLUE}),
        ({"mode": "multiply"}, {(5, 5): BASE * RED, (40, 20): BASE}),
        ({"opacity": 0.25}, {(5, 5): 0.75 * BASE + 0.25 * RED}),
    ],
)
def test_a_picture_lies_where_its_values_put_it(folder, projection, values, expected):
    assert_colors(albedo(showing(folder, projection=projection, **values)), expected)


def test_an_object_without_uvs_gets_a_plane_that_follows_its_edges(folder):
    document = showing(folder, objects="card", projection="uv0", scale=0.5)
    picture = albedo(with_scene_edit(document, "hide", objects="screen")[0])
    assert "uv0 is of no use on card" in shared_engine().plan.hints.warnings[0]
    x, y = np.meshgrid((np.arange(48) - 23.5) / 12, (11.5 - np.arange(24)) / 12)
    right, up = x * np.cos(0.3) + y * np.sin(0.3), y * np.cos(0.3) - x * np.sin(0.3)
    assert np.abs(picture[(abs(right + 0.28) < 0.07) & (abs(up - 0.28) < 0.07)] - RED).max() < 0.004
    assert np.abs(picture[(abs(right - 0.75) < 0.15) & (abs(up) < 0.9)] - BASE).max() < 0.004


def test_the_second_uv_set_is_fitted_or_taken_as_it_is(folder):
    """It is the first, transposed, in a quarter of the unit square."""
    assert_colors(albedo(showing(folder, projection="uv1", fit="stretch")), {(47, 0): BLUE, (0, 23): GREEN})
    assert_colors(albedo(showing(folder, projection="uv1", fit="uvs")), {(0, 0): RED, (44, 20): RED})


def test_a_plane_reaches_only_the_side_that_it_comes_from_and_backs_are_optional(folder):
    assert_colors(albedo(showing(folder, projection="planar", side="front")), {(5, 5): RED})
    for side in "back", "top", "left":
        assert_colors(albedo(showing(folder, projection="planar", side=side)), {(5, 5): BASE})
    behind = changed(showing(folder, objects="card"), **seen_from((0, 0, -5)))
    assert_colors(albedo(behind), {(29, 9): RED})
    assert_colors(albedo(changed(behind, surface_image__backs=False)), {(29, 9): BASE})


def test_footage_is_cropped_to_a_shape_and_a_file_keeps_its_colour_space(folder):
    document = changed(with_side_chain(folder, "quarters", fit="fit", resolution=60), clip__aspect=0.5)
    assert_colors(albedo(document), {(17, 3): BASE, (18, 3): RED, (29, 20): WHITE, (30, 20): BASE})
    linear = showing(folder, "shot.0009", color_space="Linear Rec.709 (sRGB)", mode="emit", luminance=1.0)
    assert_colors(albedo(linear, "materials.emissive"), {(5, 5): 100 / 255 * WHITE})


def test_pictures_stack_in_order_and_filter_with_premultiplied_alpha(folder):
    picture = albedo(showing(folder, "half", showing(folder), fit="stretch"))
    assert_colors(picture, {(5, 5): (RED + GREEN) / 2, (5, 20): (BLUE + GREEN) / 2})


def test_emission_is_in_candelas_or_follows_the_exposure_and_darkens_the_surface(folder):
    document = changed(showing(folder, mode="emit", luminance=300.0, darkening=0.5), materials__emission=7)
    assert_colors(albedo(document, "materials.emissive") / 300, {(5, 5): RED, (40, 20): WHITE})
    assert_colors(albedo(document), {(40, 20): BASE / 2})
    automatic = changed(document.without_wire(Socket("camera", "light")), surface_image__luminance=0, camera__ev100=5)
    assert_colors(albedo(automatic, "materials.emissive") / (1.2 * 2**5), {(40, 20): WHITE})


def test_no_neighbour_in_the_atlas_bleeds_in_at_any_level_or_anisotropy(folder):
    """A black picture is tiled, so that every texel of its rim is read, beside very bright ones."""
    crowded = changed(
        with_side_chain(folder, "quarters", "exposure", objects="card", resolution=60), side_exposure__stops=8
    )
    document = showing(folder, "shot.0007", crowded, outside="repeat")
    document = showing(folder, "stripes", document, objects="card")
    for fit, scale in [("fill", 1), *(("stretch", 0.37**power) for power in range(7))]:
        assert albedo(changed(document, surface_image_2__fit=fit, surface_image_2__scale=scale)).max() == 0


def test_a_small_picture_is_its_mean_and_a_squeezed_one_stays_sharp(folder):
    for scale in 0.11, 0.013, 0.001:
        far = albedo(showing(folder, "stripes", fit="stretch", outside="repeat", scale=scale))
        assert np.abs(far - 0.5).max() < 0.02
    # A pixel spans 32 texels across, and 4 down. Without anisotropy, stripes of 8 would be an even grey.
    column = albedo(showing(folder, "stripes", fit="stretch"))[:, 20, 0]
    np.testing.assert_allclose(column, np.arange(24) // 2 % 2, atol=0.01)


def test_cells_never_overlap_and_a_full_atlas_halves_the_largest():
    sizes = [(1920, 1080)] * 20 + [tuple(each) for each in np.random.default_rng(0).integers(1, 500, (44, 2)).tolist()]
    size, cells = packed(sizes, 8192)
    boxes = [np.array([cell.corner, np.add(cell.corner, cell.size)]) for cell in cells]
    assert max(size) <= 8192
    assert all((box[1] <= size).all() for box in boxes)
    assert not any((a[0] < b[1]).all() and (b[0] < a[1]).all() for a, b in combinations(boxes, 2))
    assert {cell.first_level for cell in cells[:20]} == {0, 1}
    assert not any(cell.first_level for cell in cells[20:])


@pytest.mark.parametrize(
    ("values", "time", "number"),
    [({}, 0.05, 1), ({}, 0.25, 2), ({"loop": False}, 9, 3), ({"start": 0.5, "speed": 2.0, "fps": 2.0}, 0.3, 2)],
)
def test_a_clip_follows_the_time(folder, values, time, number):
    assert_colors(albedo(showing(folder, "shot.####", **values), time=time), {(5, 5): decode(50 * number) * WHITE})


def test_only_the_cell_of_a_picture_that_has_changed_is_written(folder):
    document = showing(folder, "half", showing(folder, "shot.####", showing(folder)))
    plan, nodes = plan_of(document), {name: entry.node for name, entry in document.nodes.items()}
    schedule, contents = Schedule(plan), {}

    def run(time):
        now = plan.frame(nodes, time)
        values = {item: now.pack(item) for step in plan.passes for item in step.frame_data}
        running = schedule.advance(values, contents, 0, False)
        return [plan.passes[index].name for index in running if plan.passes[index].name.startswith("surface_image")]

    assert len([name for name in run(0) if "atlas" in name]) == 3
    assert run(0.01) == []
    assert [name for name in run(0.05) if "surface_image_2" not in name] == []
    assert "surface_image_3 atlas of surface_image_2" in run(0.1)
    nodes["surface_image"] = nodes["surface_image"].replace(x=0.5)
    assert run(0.1) == []


def test_a_finish_on_its_way_to_a_screen_is_drawn_as_on_a_plate(folder):
    """It has its source's shape, whatever the output's is, and tone mapping is skipped for it alone."""
    document = with_side_chain(folder, "quarters", "tone", "vignette", resolution=60, fit="fit")
    document = changed(document, side_tone__hdr_only=True, upscale__scale=0.5)
    plate = changed(chain({"type": "tone", "hdr_only": True}, "vignette"), input__plate=str(folder / "quarters.png"))
    expected = draw(plate, size=(60, 60), linear=True)[..., :3].reshape(12, 5, 12, 5, 3).mean(axis=(1, 3))
    found = albedo(document)[:, 12:36].reshape(12, 2, 12, 2, 3).mean(axis=(1, 3))
    inner = np.ix_(*[[0, 1, 2, 3, 4, 7, 8, 9, 10, 11]] * 2)
    np.testing.assert_allclose(found[inner], expected[inner], atol=0.01)
    plan = plan_of(document)
    assert plan.hdr_source
    assert plan.scaler == "upscale"


def test_taa_leaves_little_of_a_clips_last_frame(folder):
    """Each pixel swaps black and white, which clipping to its neighbours cannot catch."""
    document = showing(folder, "dots.####", fps=60.0, loop=False)
    document = wired(document, "materials.albedo", "taa.color")
    wanted = (np.indices((24, 48)).sum(axis=0) + 1) % 2
    errors = [
        np.abs(
            played([changed(document, surface_image__responsive=on)] * 2, SIZE, "taa.color")[1][..., 0] - wanted
        ).mean()
        for on in (True, False)
    ]
    assert errors[0] < 0.12
    assert errors[1] > 0.4


def test_mistakes_are_named(folder):
    assert "Did you mean" in plan_of(showing(folder, objects="scren")).hints.warnings[0]
    assert "no surface of such a material" in plan_of(showing(folder, materials="bare")).hints.warnings[0]
    plan = plan_of(showing(folder, ""))
    assert "no file is chosen" in plan.hints.warnings[0]
    assert names(plan) == names(plan_of(frame(folder / "screen.gltf")))
    assert plan.hints.options[Socket("surface_image", "materials")] == ("panel", "bare")
    with pytest.raises(PresetError, match=r"the wires form a cycle: .*surface_image"):
        plan_of(wired(showing(folder, ""), "tone.color", "surface_image.color"))


def test_the_example_and_its_trace_stay_within_the_default_limits(request):
    document = changed(
        presets.load(str(request.config.rootpath / "examples" / "screen_in_room.toml")), daylight__hour=23
    )
    for plan in plan_of(document), plan_of(with_reference(document, 1)[0]):
        assert not plan.hints.warnings
        bound = [[each.resource for each in step.shader.bindings if not each.written] for step in plan.passes]
        assert max(sum(isinstance(each, AnyImage) for each in items) for items in bound) <= 16
        assert (
            max(sum(isinstance(each, Buffer | StaticBuffer | DynamicBuffer) for each in items) for items in bound) <= 8
        )
        assert any(each.name == "image_atlas" for step in plan.passes for each in step.shader.bindings)
