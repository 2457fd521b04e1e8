"""A shader node's ports, its reduced resolution, its kinds of parameter, and its place in the frame."""

import numpy as np
import pytest
import tomlkit

import frameloom
from frameloom import FrameloomWarning, PresetError
from frameloom.cli.main import main
from frameloom.export.preset import export_preset
from frameloom.gpu.device import open_device
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.resources import StaticTexture
from frameloom.inspection.frame_inspector import FrameInspector
from frameloom.inspection.view import View
from frameloom.runtime.engine import Engine
from support.graphs import chain, changed, draw, feed, names, parse, plan_of, plate_feed, seen_from, shared_engine
from support.models import Model
from support.shaders import EXAMPLES, bilinear, gather, per_pixel

WIDTH, HEIGHT = 16, 8
RANDOM = np.random.default_rng(3)
PLATE = np.float32(RANDOM.integers(0, 64, (HEIGHT, WIDTH, 3)) / 64)
DEPTH = np.float32(RANDOM.integers(1, 64, (HEIGHT, WIDTH)) / 4)
HALF_FLOAT = 2**-10  # the relative step of a stored colour


def shaded(*nodes, plate=PLATE, **options):
    return draw(chain(*({"type": "shader", **node} for node in nodes)), plate, linear=True, **options)[..., :3]


@pytest.mark.parametrize("filters_float32", [True, False])
def test_a_depth_is_read_bilinearly_whether_or_not_the_adapter_filters_it(filters_float32):
    engine = shared_engine() if filters_float32 else Engine(open_device().adapter.request_device_sync())
    code = gather(
        "let between = read_at(far, pixel.uv + vec2f(0.25, 0.0) / pixel.size).r;"
        "return vec4f(between, via(far, pixel.uv), read_at(source, pixel.uv).b, 1.0);"
    )
    code += "fn via(image: texture_2d<f32>, uv: vec2f) -> f32 { return read_at(image, uv).r; }"
    node = {"code": code, "ports": {"far": "depth"}, "inputs": {"far": "input.depth"}}
    picture = shaded(node, feeds=feed("depth", DEPTH), engine=engine)
    right = np.hstack([DEPTH[:, 1:], DEPTH[:, -1:]])
    assert picture == pytest.approx(np.dstack([0.75 * DEPTH + 0.25 * right, DEPTH, PLATE[..., 2]]), rel=HALF_FLOAT)


def test_the_sky_does_not_leak_into_the_depth_beside_it():
    depth = np.where(np.indices((7, 13)).sum(axis=0) % 2, 1e9, 2).astype(np.float32)
    node = {"code": per_pixel("return vec3f(min(read_at(far, pixel.uv).r, 9.0));"), "ports": {"far": "depth"}}
    picture = shaded(node | {"inputs": {"far": "input.depth"}}, plate=np.ones((7, 13, 3)), feeds=feed("depth", depth))
    assert np.array_equal(picture[..., 0], np.minimum(depth, 9))


def test_the_fourth_channel_of_a_normal_does_not_weigh_its_filtering():
    normal = np.float16([[[1, 0, 0, 1], [0, 1, 0, 0]]])
    node = {"code": gather("return read_at(n, vec2f(0.5));"), "ports": {"n": "normal"}, "inputs": {"n": "input.normal"}}
    feeds = {"normal": StaticTexture("normal", "rgba16float", (normal[None],))}
    assert shaded(node, plate=np.ones((1, 2, 3)), feeds=feeds)[0, 0] == pytest.approx([0.5, 0.5, 0])


def test_a_port_on_which_nothing_arrives_is_neutral_and_is_warned_of_only_if_it_is_read():
    ports = {"far": "depth", "cover": "mask", "unused": "velocity"}
    code = per_pixel("return vec3f(read_at(cover, pixel.uv).r, read_at(far, pixel.uv).r / 1e9, color.b);")
    with pytest.warns(FrameloomWarning) as said:
        picture = shaded({"code": code, "ports": ports, "inputs": {"far": "input.depth"}})
    assert picture == pytest.approx(np.dstack([np.ones((HEIGHT, WIDTH, 2)), PLATE[..., 2]]))
    assert [str(each.message).split("its input ")[1].split(",")[0] for each in said] == ["far", "cover"]


@pytest.mark.parametrize(("scale", "size"), [(0.5, (8, 4)), (0.75, (12, 6)), (0.333, (6, 3))])
def test_a_reduced_node_runs_at_its_size_and_a_built_in_node_after_it_gets_the_whole_picture(scale, size):
    node = {"type": "shader", "scale": scale, "code": per_pixel("return color * pixel.size.x;")}
    picture = draw(chain(node, {"type": "exposure", "stops": 1}), PLATE, linear=True)[..., :3]
    expected = 2 * size[0] * bilinear(bilinear(PLATE, size), (WIDTH, HEIGHT))
    assert picture == pytest.approx(expected, abs=2 * size[0] / 128)  # a sampler's weights have 8 bits


def test_two_nodes_of_one_scale_hand_over_exact_texels():
    stripes = {"id": "stripes", "scale": 0.5, "code": per_pixel("return vec3f(f32(pixel.texel.x % 2u));")}
    check = per_pixel("return vec3f(f32(color.r == f32(pixel.texel.x % 2u)));")
    assert (shaded(stripes, {"scale": 0.5, "code": check}) == 1).all()


def test_nodes_after_a_shader_with_ports_join_its_pass():
    ported = {"type": "shader", "ports": {"other": "color"}, "inputs": {"other": "input.color"}}
    ported["code"] = per_pixel("return color + read_at(other, pixel.uv).rgb;")
    document = chain("exposure", ported, {"type": "shader", "id": "plain"}, "vignette")
    assert names(plan_of(document, feeds=plate_feed())) == ["exposure", "shader + plain + vignette + output"]


KINDS = {
    "n": 3,
    "count": {"type": "int", "default": 7, "min": -8},
    "at": [0.25, 0.5],
    "mode": {"choices": ["Add", "soft light"], "default": "soft light"},
}
USES_KINDS = per_pixel(
    "let n: f32 = params.n; let count: i32 = params.count;"
    "return vec3f(n / 2.0 + f32(count / 2), params.at.x + 10.0 * params.at.y, f32(params.mode == MODE_SOFT_LIGHT));"
)


def test_integers_pairs_and_choices_reach_the_code_and_numbers_take_keyframes():
    node = {"code": USES_KINDS, "parameters": KINDS}
    assert shaded(node)[0, 0] == pytest.approx([4.5, 5.25, 1])
    keys = {"count": [[0, 0], [1, 10]], "at": [[0, [0, 0]], [1, [1, 0.5]]]}
    assert shaded(node | {"mode": "add", "keyframes": keys}, time=0.5)[0, 0] == pytest.approx([3.5, 3, 0])


def test_the_choices_of_two_fused_shaders_keep_their_own_numbers():
    code = per_pixel("return color + f32(MODE_B) * select(0.0, 1.0, params.mode == MODE_B);")
    first, second = ({"code": code, "parameters": {"mode": {"choices": list(each)}}} for each in ("ab", "acb"))
    assert shaded(first | {"id": "first", "mode": "b"}, second | {"mode": "b"}) == pytest.approx(PLATE + 3)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"ports": {"far": "deep"}}, "ports.far: 'deep' is not a kind of port. Did you mean 'depth'"),
        ({"ports": {"previous": "color"}}, "ports.previous: .*own use"),
        ({"ports": {"a": "camera", "b": "camera"}}, "ports.b: .*only one camera"),
        ({"ports": {"far": "depth"}, "inputs": {"far": "input.color"}}, "inputs.far: .*takes depth"),
        ({"ports": dict.fromkeys("abcdefghijklm", "mask")}, "ports: .*at most 12"),
        ({"scale": 0}, "scale: 0 is outside the range"),
        ({"parameters": {"n": {"type": "integer"}}}, "parameters.n: .*Did you mean 'int'"),
        ({"parameters": {"n": {"type": "int", "default": 0.5}}}, "parameters.n: expected a whole number"),
        ({"parameters": {"m": {"choices": ["a", "A"]}}}, "parameters.m: two of the choices"),
        ({"parameters": {"m": {"choices": ["a"], "max": 1}}}, "parameters.m: a choice has no max"),
        ({"parameters": {"at": [0, 0]}, "at": [0, 0, 0]}, "at: expected two numbers"),
    ],
)
def test_a_bad_declaration_names_its_key_and_cause(values, cause):
    with pytest.raises(PresetError, match=f"nodes.shader.{cause}"):
        chain({"type": "shader", **values})


def test_a_released_shader_keeps_its_own_use_of_the_new_names_also_once_exported():
    code = per_pixel("return vec3f(params.scale + params.ports, f32(params.history) * previous, size_of(color));")
    code += "const previous = 0.5;\nfn size_of(color: vec3f) -> f32 { return color.b; }"
    node = {"type": "shader", "code": code, "parameters": {"scale": 0.5, "history": False, "ports": 2}, "history": True}
    expected = np.dstack([np.full((HEIGHT, WIDTH), 2.5), np.full((HEIGHT, WIDTH), 0.5), PLATE[..., 2]])
    for document in (chain(node), parse(export_preset(chain(node)))):
        assert names(plan_of(document, feeds=plate_feed())) == ["shader + output"]
        assert draw(document, PLATE, linear=True)[..., :3] == pytest.approx(expected)


@pytest.fixture(scope="module")
def corner(tmp_path_factory):
    """The SSAO example, looking at a floor at y = 0 that meets a wall at z = 0."""
    path = Model().floor().square(scale=[4, 4, 4]).write(tmp_path_factory.mktemp("corner") / "corner.gltf")
    document = presets.with_scene(frameloom.load(EXAMPLES / "shader_ssao.toml"), path)
    return changed(document, cascades__size=256, **seen_from((0, 2, 2), fov=30))


def with_nodes(document, **tables):
    for node_id, table in tables.items():
        entry = parse(tomlkit.dumps({"nodes": {node_id: table}})).nodes[node_id]
        document = document.with_entry(node_id, entry)
    return document


def surface_points(size):
    """Where each pixel's ray meets that corner, by plain geometry."""
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side * 2 - 1 for side in size))
    half = np.tan(np.radians(15))
    rays = np.dstack([x * half * size[0] / size[1], (-1 - y * half) / 2**0.5, (-1 + y * half) / 2**0.5])
    return np.array([0, 2, 2]) + rays * (2 / np.abs(rays[..., 1:]).max(axis=2, keepdims=True))


GEOMETRY = {"ports": {"depth": "depth", "camera": "camera"}}
GEOMETRY["inputs"] = {"depth": "visibility.depth", "camera": "camera.camera"}


def test_a_camera_port_goes_from_depth_to_position_and_back(corner):
    code = gather(
        "let point = view_position(pixel.uv, read_at(depth, pixel.uv).r);"
        "return vec4f(world_position(point), 1.0 + distance(screen_uv(point), pixel.uv));"
    )
    picture = draw(with_nodes(corner, probe={"type": "shader", "code": code, **GEOMETRY}), port="probe.color")
    assert picture[..., :3] == pytest.approx(surface_points((64, 36)), abs=2e-3)
    assert picture[..., 3] == pytest.approx(1, abs=HALF_FLOAT)


def test_the_ssao_example_matches_the_closed_form_of_a_corner_and_leaves_a_plane_open(corner):
    size, radius = (96, 128), 0.5
    found = draw(changed(corner, ssao__radius=radius), size=size, port="ssao_blur.color")[:, 32:64, 0].mean(axis=1)
    # Cosine-weighted rays of length R cover a disc. A wall at distance d blocks the segment of it beyond d / R.
    reach = np.minimum(surface_points(size)[:, 48, 1:].max(axis=1) / radius, 1)
    expected = 1 - (np.arccos(reach) - reach * np.sqrt(1 - reach**2)) / np.pi
    assert np.abs(found - expected)[reach > 0.15].max() < 0.04
    assert found.min() == pytest.approx(0.5, abs=0.1)
    assert found[:16] == pytest.approx(1, abs=HALF_FLOAT)


def test_the_ssao_example_darkens_the_lit_corner_and_needs_no_colour(corner):
    assert "color" not in corner.nodes["ssao"].inputs
    shaded, plain = (
        draw(each, port="lit.color")[..., 1] for each in (corner, corner.without_wire(Socket("lit", "occlusion")))
    )
    assert np.array_equal(shaded[:3], plain[:3])
    assert (shaded[17:19] < 0.99 * plain[17:19]).all()


def upscaled(document, source, scale):
    """The document with `source` enlarged by dynamic resolution, straight into the output."""
    upscale = {"type": "upscale", "scale": scale, "inputs": {"color": source}}
    return with_nodes(document, upscale=upscale, output={"type": "output", "inputs": {"color": "upscale.color"}})


GLSL_MIRROR = """void mainImage(out vec4 c, vec2 p) {
    vec2 uv = 1. - p / iResolution.xy;
    c = .5 * texture(iChannel0, uv) + .1 * texture(depth, uv).r + .1 * view_position(uv, 1.).y + iResolution.x / 999.;
}"""


@pytest.mark.parametrize("language", ["WGSL", "GLSL"])
def test_before_upscale_shaders_draw_what_they_would_in_a_smaller_picture(corner, language):
    wgsl = gather(
        "return read_at(source, 1.0 - pixel.uv) + 0.1 * read_at(depth, pixel.uv * 1.5).r + size_of(depth).x / 99.0;"
    )
    mirror = {"type": "shader", **GEOMETRY, "scale": 0.5, "code": wgsl if language == "WGSL" else GLSL_MIRROR}
    mirror["inputs"] = {**GEOMETRY["inputs"], "color": "ssao_blur.color"}
    document = with_nodes(corner, mirror=mirror, plain={"type": "shader", "inputs": {"color": "mirror.color"}})
    small = draw(document, size=(30, 18), port="plain.color")

    engine = shared_engine()
    ports = Socket("mirror", "color"), Socket("plain", "color")
    draw(upscaled(document, "plain.color", 0.5), size=(60, 36), share_textures=False, also=ports)
    assert engine.plan.scaler == "upscale"
    part = engine.executor.pool.texture(engine.plan.hints.images[Socket("plain", "color")])
    layout = {"bytes_per_row": 60 * 8}
    stored = np.frombuffer(engine.device.queue.read_texture({"texture": part}, layout, part.size), np.float16)
    assert stored.reshape(36, 60, 4)[:18, :30] == pytest.approx(small, rel=0.01)

    # The editor's view of a port inside the fused run stretches that part over the picture.
    inspector = FrameInspector(engine)
    inside, last = (
        inspector.picture(inspector.tap(Socket(name, "color")), View(range=(0, 4)), name)
        for name in ("mirror", "plain")
    )
    assert np.abs(inside.astype(int) - last).max() <= 1


def test_a_shader_that_mixes_enlarged_and_small_images_turns_scaling_off_and_says_so(corner):
    late = {"type": "shader", **GEOMETRY, "inputs": {**GEOMETRY["inputs"], "color": "upscale.color"}}
    document = with_nodes(upscaled(corner, "ssao_blur.color", 0.5), late=late)
    plan = plan_of(document.with_wire(Socket("late", "color"), Socket("output", "color")))
    assert plan.scaler is None
    assert "'late' reads visibility.depth, which it does not enlarge" in plan.hints.warnings[0]


def test_the_passes_of_one_node_have_names_of_their_own():
    reduced = {"type": "shader", "scale": 0.5, "code": gather("return read_at(source, pixel.uv);")}
    document = chain(reduced, "blur")
    timed = frameloom.measure(document, plate=np.zeros((36, 64, 3), np.uint8), frames=1)["passes"]
    assert [step["name"] for step in timed][:2] == ["shader", "shader (2)"]


def test_an_export_names_the_shaders_of_the_scene_stage_that_it_leaves_out(tmp_path, capsys):
    assert main(["export", str(EXAMPLES / "shader_ssao.toml"), "-o", str(tmp_path / "a.toml")]) == 0
    assert "so it leaves out ssao, ssao_blur." in capsys.readouterr().err
