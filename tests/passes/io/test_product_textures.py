"""A product's hardware depth and its kinds of alpha, against closed forms."""

from functools import cache

import numpy as np
import pytest

import frameloom
from frameloom.gpu.device import adapters, is_opengl, open_device, request_device
from support.graphs import chain, difference, encode
from support.textures import target_of, texture_of

WIDTH, HEIGHT = SIZE = 64, 36
NEAR, FAR = 0.5, 50.0
# Two tilted squares in right-handed view space, each a centre and two half sides. The second hides part of the first.
SQUARES = np.array([[[0, 0, -5], [2, 0, 1], [0, 1.2, -0.8]], [[1, 0.3, -3], [0.7, 0, -0.4], [0, 0.5, 0.3]]])

RASTER = """
@group(0) @binding(0) var<storage> corners: array<vec4f>;
@vertex fn main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f { return corners[index]; }
"""
SHOW = {
    "type": "shader",
    "ports": {"far": "depth", "facing": "normal"},
    "inputs": {"far": "input.depth", "facing": "input.normal"},
    "code": """fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
        return vec4f(textureLoad(facing, pixel.texel, 0).xyz, textureLoad(far, pixel.texel, 0).r);
    }""",
}


def perspective(scale, offset, centre=(0, 0)):
    return np.array([[1, 0, centre[0], 0], [0, 16 / 9, centre[1], 0], [0, 0, scale, offset], [0, 0, -1, 0]])


def orthographic(near, far):
    return np.array([[0.3, 0, 0, 0.1], [0, 0.5, 0, 0], [0, 0, 1 / (near - far), near / (near - far)], [0, 0, 0, 1]])


STANDARD = perspective(FAR / (NEAR - FAR), NEAR * FAR / (NEAR - FAR))
# Each with the depth of its far plane.
PROJECTIONS = {
    "standard": (STANDARD, 1),
    "reversed": (perspective(NEAR / (FAR - NEAR), NEAR * FAR / (FAR - NEAR)), 0),
    "infinite": (perspective(-1, -NEAR), 1),
    "infinite and reversed": (perspective(0, NEAR), 0),
    "a near plane at 1, like its transpose": (perspective(0, 1), 0),
    "off centre": (perspective(0, NEAR, (0.3, -0.2)), 0),
    "orthographic": (orthographic(NEAR, FAR), 1),
    "orthographic and reversed": (orthographic(FAR, NEAR), 0),
    "orthographic from behind the camera": (orthographic(-FAR, FAR), 1),
}


@cache
def raster_pipeline(device, format, samples, far):
    return device.create_render_pipeline(
        layout="auto",
        vertex={"module": device.create_shader_module(code=RASTER)},
        depth_stencil={"format": format, "depth_write_enabled": True, "depth_compare": "less" if far else "greater"},
        multisample={"count": samples},
    )


def drawn_depth(device, projection, far, format="depth32float", samples=1, size=SIZE):
    """The squares, as the hardware rasteriser draws them."""
    signs = np.array([(1, -1, -1), (1, 1, -1), (1, 1, 1), (1, -1, -1), (1, 1, 1), (1, -1, 1)])
    corners = np.pad(np.concatenate(signs @ SQUARES), ((0, 0), (0, 1)), constant_values=1) @ projection.T
    buffer = device.create_buffer_with_data(data=np.float32(corners), usage="STORAGE")
    usage, pipeline = "RENDER_ATTACHMENT | TEXTURE_BINDING", raster_pipeline(device, format, samples, far)
    texture = device.create_texture(size=(*size, 1), format=format, usage=usage, sample_count=samples)
    clear = {"view": texture.create_view(), "depth_clear_value": far, "depth_load_op": "clear"}
    clear |= {"stencil_load_op": "clear", "stencil_store_op": "store"} if "stencil" in format else {}
    encoder = device.create_command_encoder()
    render = encoder.begin_render_pass(
        color_attachments=[], depth_stencil_attachment={**clear, "depth_store_op": "store"}
    )
    render.set_pipeline(pipeline)
    entries = [{"binding": 0, "resource": {"buffer": buffer}}]
    render.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
    render.draw(len(corners))
    render.end()
    device.queue.submit([encoder.finish()])
    return texture


def traced(projection, at=(0.5, 0.5)):
    """The normal and the depth of each pixel, by intersecting its ray with the squares; and where that is clear."""
    x, y = np.meshgrid(2 * (np.arange(WIDTH) + at[0]) / WIDTH - 1, 1 - 2 * (np.arange(HEIGHT) + at[1]) / HEIGHT)
    (wide, _, shift_x, move_x), (_, tall, shift_y, move_y) = projection[:2]
    origins, rays = np.zeros((2, HEIGHT, WIDTH, 3))
    rays[..., 2] = -1
    if projection[3, 3]:
        origins[..., :2] = np.dstack([(x - move_x) / wide, (y - move_y) / tall])
    else:
        rays[..., :2] = np.dstack([(x + shift_x) / wide, (y + shift_y) / tall])
    result, clear = np.full((HEIGHT, WIDTH, 4), (0, 0, 0, 1e9)), np.ones((HEIGHT, WIDTH), bool)
    for centre, across, up in SQUARES:
        matrices = np.stack(np.broadcast_arrays(across, up, -rays), axis=-1)
        u, v, metres = np.moveaxis(np.linalg.solve(matrices, (origins - centre)[..., None])[..., 0], -1, 0)
        reach, normal = np.maximum(abs(u), abs(v)), np.cross(across, up)
        hit = (reach < 1) & (metres < result[..., 3])
        result[hit, :3], result[hit, 3] = normal / np.linalg.norm(normal), metres[hit]
        clear &= abs(reach - 1) > 0.003
    return result, clear


def seen(depth, projection, device=None, renderer=None, format="rgba32float", **more):
    """The normal and the depth that a node gets."""
    device = device or open_device()
    renderer = renderer or frameloom.Renderer(chain(SHOW), device=device)
    inputs = {"color": texture_of(device, np.zeros((HEIGHT, WIDTH, 4), np.float16)), "depth": depth, **more}
    renderer.submit(inputs=inputs, projection=projection, target=target_of(device, SIZE, format))
    return renderer.read()


def assert_close(pixels, projection, depth_error=2e-4, normal_error=0.005, at=(0.5, 0.5)):
    expected, clear = traced(projection, at)
    assert 0.1 < (expected[..., 3] < 1e9).mean() < 0.9
    np.testing.assert_allclose(pixels[clear, 3], expected[clear, 3], rtol=depth_error)
    for axis in (0, 1):  # where a surface is one pixel wide, it has no slope to measure
        alike = [(np.roll(expected, step, axis) == expected)[..., 0] for step in (1, -1)]
        clear &= alike[0] | alike[1]
    assert clear.mean() > 0.98
    np.testing.assert_allclose(pixels[clear, :3], expected[clear, :3], atol=normal_error)


@pytest.mark.parametrize("name", PROJECTIONS)
def test_hardware_depth_becomes_metres_and_normals_whichever_way_the_matrix_is_written(name):
    projection, far = PROJECTIONS[name]
    depth, renderer = drawn_depth(open_device(), projection, far), frameloom.Renderer(chain(SHOW))
    pixels = seen(depth, projection, renderer=renderer)
    assert_close(pixels, projection)
    plan, left_handed = renderer._engine.plan, projection * (1, 1, -1, 1)
    others = [projection.T, projection.T.ravel().tolist(), *[left_handed][: "behind" not in name]]
    for other in others:
        assert np.array_equal(seen(depth, other, renderer=renderer), pixels)
    assert not np.array_equal(seen(depth, perspective(0, 0.1), renderer=renderer), pixels)
    assert renderer._engine.plan is plan


VIEWED = {
    "type": "shader",
    "ports": {"far": "depth", "lens": "camera"},
    "inputs": {"far": "input.depth", "lens": "camera.camera"},
    "code": """fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
        let point = view_position(pixel.uv, min(textureLoad(far, pixel.texel, 0).r, 100.0));
        return vec4f(point, 1.0 + distance(screen_uv(point), pixel.uv));
    }""",
}


@pytest.mark.parametrize(("name", "size"), [("off centre", SIZE), ("orthographic", SIZE), ("standard", (96, 36))])
def test_a_shaders_camera_follows_the_products_projection(name, size, small_scene):
    projection, far = PROJECTIONS[name]
    depth = drawn_depth(open_device(), projection, far, size=size)
    pixels = seen(depth, projection, renderer=frameloom.Renderer(chain(VIEWED), scene=small_scene))
    points = pixels[pixels[..., 2] > -99][:, :3]
    normals = np.cross(SQUARES[:, 1], SQUARES[:, 2])
    off_the_planes = abs(((points[:, None] - SQUARES[:, 0]) * normals).sum(axis=2)) / np.linalg.norm(normals, axis=1)
    assert len(points) > 300
    assert off_the_planes.min(axis=1).max() < 0.005
    np.testing.assert_allclose(pixels[..., 3], 1, atol=1e-3)


@pytest.mark.parametrize("as_view", [False, True])
@pytest.mark.parametrize("format", ["depth24plus", "depth24plus-stencil8", "depth16unorm"])
def test_every_depth_format_is_read(format, as_view):
    depth = drawn_depth(open_device(), STANDARD, 1, format)
    pixels = seen(depth.create_view() if as_view else depth, STANDARD)
    assert_close(pixels, STANDARD, *((4e-4, 0.02) if "16" in format else ()))


def test_of_multisampled_depth_the_first_sample_is_read():
    pixels = seen(drawn_depth(open_device(), STANDARD, 1, samples=4), STANDARD)
    assert_close(pixels, STANDARD, normal_error=0.01, at=(0.375, 0.125))  # the standard pattern's first position


def test_depth_of_another_size_is_cropped_like_the_colour_and_never_blended():
    wider = STANDARD * np.array([[0.5], [1], [1], [1]])
    assert_close(seen(drawn_depth(open_device(), wider, 1, size=(6 * WIDTH, 3 * HEIGHT)), wider), STANDARD, 2e-4, 0.01)


def test_opengl_reads_depth_too():
    adapter = next(filter(is_opengl, adapters()), None) or pytest.skip("there is no OpenGL adapter")
    device = request_device(adapter)
    pixels = np.float32(seen(drawn_depth(device, STANDARD, 1), STANDARD, device, format="rgba16float"))
    assert_close(np.where(pixels > 6e4, 1e9, pixels), STANDARD, depth_error=2e-3)  # it cannot draw to 32-bit floats


def test_a_products_own_normals_win_and_what_no_node_reads_is_not_computed():
    device = open_device()
    depth, normal = drawn_depth(device, STANDARD, 1), texture_of(device, np.full((HEIGHT, WIDTH, 4), 0.5, np.float16))
    assert (seen(depth, STANDARD, normal=normal)[..., :3] == 0.5).all()
    renderer = frameloom.Renderer(chain())
    seen(depth, STANDARD, renderer=renderer)
    assert [step.name for step in renderer._engine.plan.passes] == ["output"]


TURNED = np.array([[0.8, 0, 0.6, 0], [0, 1, 0, 0], [-0.6, 0, 0.8, -3], [0, 0, 0, 1]])


@pytest.mark.parametrize(
    ("projection", "cause"),
    [
        (None, "needs its `projection`"),
        (np.eye(3), "4 x 4 finite"),
        ("camera", "4 x 4 finite"),
        (np.full((4, 4), np.nan), "4 x 4 finite"),
        (np.zeros((4, 4)), "neither perspective"),
        (STANDARD @ TURNED, "without the view matrix"),
        (perspective(-2, 2), "in front of the camera"),
    ],
)
def test_what_is_no_projection_is_refused(projection, cause):
    with pytest.raises(frameloom.FrameloomError, match=cause):
        seen(drawn_depth(open_device(), STANDARD, 1), projection)


def test_a_projection_is_refused_with_depth_that_is_linear_already():
    with pytest.raises(frameloom.FrameloomError, match="in a depth format"):
        seen(texture_of(open_device(), np.ones((HEIGHT, WIDTH, 4), np.float16)), STANDARD)


def bytes_texture(pixels, format):
    device = open_device()
    texture = device.create_texture(size=(*SIZE, 1), format=format, usage="TEXTURE_BINDING | COPY_DST")
    device.queue.write_texture({"texture": texture}, np.uint8(pixels.round()), {"bytes_per_row": 256}, texture.size)
    return texture


def finished(texture, input_alpha, size=None):
    renderer = frameloom.Renderer(chain("tone"), size, input_alpha=input_alpha)
    renderer.set("tone.hdr_only", True)
    renderer.submit(inputs={"color": texture})
    return renderer.read()


@pytest.mark.parametrize("size", [None, (32, 18)])
def test_an_opaque_inputs_alpha_is_ignored(photo, size):
    clean, garbage = np.float16(photo / 64), np.float16(photo / 64)
    clean[..., 3], garbage[::2, :, 3] = 1, np.nan
    expected = finished(texture_of(open_device(), clean), "straight", size)
    assert difference(finished(texture_of(open_device(), garbage), "opaque", size), expected).max() <= 1


def test_a_premultiplied_input_is_divided_in_the_values_that_it_was_blended_in(photo):
    photo[..., 3] |= 128
    color, alpha, linear = (
        photo[..., :3],
        photo[..., 3:],
        frameloom.render(chain("tone"), plate=np.float32(photo / 255)),
    )
    floats = texture_of(open_device(), np.float32(np.dstack([color * (alpha / 255), alpha]) / 255))
    assert difference(finished(floats, "premultiplied"), linear).max() <= 1
    canvas = bytes_texture(np.dstack([color * (alpha / 255), alpha]), "rgba8unorm")
    assert difference(finished(canvas, "premultiplied"), photo).max() <= 1
    blended = bytes_texture(np.dstack([encode(color / 255 * alpha / 255), alpha]), "rgba8unorm-srgb")
    assert difference(finished(blended, "premultiplied"), np.dstack([encode(color / 255), alpha])).max() <= 2


def test_alpha_is_dealt_with_before_a_colour_space(photo):
    codes, preset = np.float32(photo / 255), chain().with_values("input", color_space="ACEScct")
    pictures = []
    for kind, pixels in (("opaque", codes), ("straight", np.dstack([codes[..., :3], np.ones((36, 64), np.float32)]))):
        renderer = frameloom.Renderer(preset, input_alpha=kind)
        renderer.submit(inputs={"color": texture_of(open_device(), pixels)})
        pictures.append(renderer.read())
    assert np.array_equal(*pictures)


def test_an_unknown_kind_of_alpha_is_refused():
    with pytest.raises(frameloom.FrameloomError, match="Did you mean 'premultiplied'"):
        frameloom.Renderer(chain(), input_alpha="premult")
