from dataclasses import replace

import numpy as np
import pytest

from frameloom.graph.nodes.ports import Socket
from support.graphs import changed, decode, draw, frame, luminance, names, seen_from, shared_engine
from support.models import FACING_UP, SQUARE, SQUARE_UVS, Model, surface

NEAREST = 9728


@pytest.fixture
def port(tmp_path):
    def of(model, name, size=(8, 8), half_height=1, **settings):
        path = model.head_on(half_height).write(tmp_path / f"{len(list(tmp_path.iterdir()))}.gltf")
        return draw(frame(path, **settings), size=size, port=name)[..., :3]

    return of


def textured(model, pixels, **sampler):
    return {"pbrMetallicRoughness": {"baseColorTexture": model.texture(pixels, **sampler)}}


def test_a_texture_lies_the_right_way_up_and_is_decoded(port, photo):
    model = Model()
    model.square(textured(model, photo[:8, :8, :3], magFilter=NEAREST))
    np.testing.assert_allclose(
        port(model, "materials.albedo", (16, 16))[::2, ::2], decode(photo[:8, :8, :3]), atol=4e-3
    )


def test_a_distant_checkerboard_averages_to_half_the_light(port):
    model = Model()
    model.square(textured(model, np.indices((64, 64)).sum(axis=0) % 2 * 255))
    assert port(model, "materials.albedo") == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("wrap", "expected"), [(10497, [0, 1, 0, 1]), (33071, [0, 1, 1, 1]), (33648, [0, 1, 1, 0])])
def test_wrap_modes_and_texture_transforms(port, wrap, expected):
    model = Model()
    material = textured(model, [[0, 255]], magFilter=NEAREST, wrapS=wrap)
    material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {"KHR_texture_transform": {"scale": [2, 1]}}
    assert port(model.square(material), "materials.albedo")[4, ::2, 0].tolist() == expected


def test_hundreds_of_textures_of_mixed_sizes_each_reach_their_own_material(port):
    model, random = Model(), np.random.default_rng(0)
    colors = random.integers(0, 256, (18, 18, 3))
    for row, column in np.ndindex(18, 18):
        material = textured(model, np.broadcast_to(colors[row, column], (*random.integers(1, 40, 2), 3)))
        model.square(material, translation=[2 * column - 17, 17 - 2 * row, 0])
    np.testing.assert_allclose(port(model, "materials.albedo", (18, 18), half_height=18), decode(colors), atol=4e-3)


def test_factors_multiply_their_maps(port):
    model = Model()
    packed = model.texture([[[51, 102, 204]]])
    pbr = {"metallicRoughnessTexture": packed, "roughnessFactor": 0.5, "metallicFactor": 0.25}
    model.square({"pbrMetallicRoughness": pbr, "occlusionTexture": {**packed, "strength": 0.5}})
    np.testing.assert_allclose(port(model, "materials.surface")[0, 0], [0.6, 0.2, 0.2], atol=1e-3)


@pytest.mark.parametrize("with_tangents", [False, True])
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_normal_map_leans_right_with_red_and_up_with_green(port, with_tangents, mirror):
    model = Model()
    mesh = model.mesh({"normalTexture": model.texture([[[189, 209, 204]]])})
    if with_tangents:
        attributes = model.json["meshes"][mesh]["primitives"][0]["attributes"]
        attributes["TANGENT"] = model.accessor(np.tile(np.float32([1, 0, 0, 1]), (4, 1)))
    normal = port(model.node(mesh=mesh, scale=[mirror, 1, 1]), "materials.normal")[3, 5]
    np.testing.assert_allclose(normal, [0.48 * mirror, 0.64, 0.6], atol=0.01)


def test_normals_stay_perpendicular_under_uneven_scale(port):
    model = Model()
    tilted = model.add("nodes", {"mesh": model.mesh(), "rotation": [0, np.sin(np.pi / 8), 0, np.cos(np.pi / 8)]})
    normal = port(model.node(children=[tilted], scale=[2, 1, 1]), "materials.normal")[4, 4]
    np.testing.assert_allclose(normal, np.array([1, 0, 2]) / 5**0.5, atol=2e-3)


@pytest.mark.parametrize("double_sided", [False, True])
def test_a_back_face_is_culled_or_else_faces_the_viewer(port, double_sided):
    model = Model().square({"doubleSided": double_sided}, rotation=[0, 1, 0, 0])
    np.testing.assert_allclose(port(model, "materials.normal")[4, 4], [0, 0, double_sided], atol=1e-3)


def test_a_mask_cuts_at_its_cutoff_and_depth_is_in_metres(port):
    model = Model().square(translation=[0, 0, -2])
    alphas = np.dstack([np.full((1, 4, 3), 255), [[0, 70, 80, 255]]])
    model.square({**textured(model, alphas, magFilter=NEAREST), "alphaMode": "MASK", "alphaCutoff": 0.3})
    np.testing.assert_allclose(port(model, "visibility.depth")[4, ::2, 0], [7, 7, 5, 5], rtol=1e-5)


def test_packed_interleaved_sparse_and_strip_data_draw_alike(port):
    def packed(model):
        return {"POSITION": model.accessor(SQUARE), "COLOR_0": model.accessor(SQUARE_UVS[:, [0, 1, 1]].copy())}

    def interleaved(model):
        view = model.view(np.hstack([SQUARE, SQUARE_UVS[:, [0, 1, 1]]]).tobytes(), byteStride=24)
        shape = {"bufferView": view, "componentType": 5126, "count": 4, "type": "VEC3"}
        return {
            "POSITION": model.add("accessors", shape),
            "COLOR_0": model.add("accessors", {**shape, "byteOffset": 12}),
        }

    def sparse(model):
        indices = {"bufferView": model.view(bytes([1, 2])), "componentType": 5121}
        patch = {"count": 2, "indices": indices, "values": {"bufferView": model.view(SQUARE[1:3].tobytes())}}
        colors = np.uint16(65535 * SQUARE_UVS[:, [0, 1, 1, 1]])
        positions = model.accessor(SQUARE * np.float32([[1], [0], [0], [1]]), sparse=patch)
        return {"POSITION": positions, "COLOR_0": model.accessor(colors, normalized=True)}

    pictures = []
    for attributes, mode, order in [
        (packed, 4, [0, 1, 2, 0, 2, 3]),
        (interleaved, 5, [1, 2, 0, 3]),
        (sparse, 6, [0, 1, 2, 3]),
    ]:
        model = Model()
        mesh = model.mesh({}, attributes(model), mode=mode, indices=model.accessor(np.uint8(order)))
        pictures.append(port(model.node(mesh=mesh), "materials.albedo"))
    np.testing.assert_allclose(pictures[0][0, :, 0], (np.arange(8) + 0.5) / 8, atol=1e-3)
    np.testing.assert_allclose(pictures[1:], [pictures[0]] * 2, atol=1e-3)


def test_a_mirrored_node_lights_and_shadows_as_a_mirror_image(tmp_path):
    pictures = []
    for mirror, hour in ((1, 9), (-1, 15)):
        model = Model()
        parts = [
            model.add("nodes", {"mesh": model.mesh(), "rotation": FACING_UP, "scale": [3, 3, 3]}),
            model.add(
                "nodes", {"mesh": 0, "rotation": [-0.5, 0.2, 0, 0.84], "translation": [0.7, 1, 0], "scale": [0.5] * 3}
            ),
        ]
        path = model.node(children=parts, scale=[mirror, 1, 1]).write(tmp_path / f"{hour}.gltf")
        document = frame(
            path, daylight__hour=hour, daylight__heading=0, camera__view="free", camera__position=[0, 4, 4]
        )
        pictures.append(luminance(document))
    assert (np.abs(pictures[0] / pictures[1][:, ::-1] - 1) < 0.02).mean() > 0.99
    assert not np.allclose(pictures[1], luminance(document.without_wire(Socket("lit", "shadow"))), rtol=0.3)


def test_an_empty_scene_shows_the_sky(tmp_path):
    document = changed(frame(Model().write(tmp_path / "empty.gltf")), daylight__hour=12)
    assert luminance(document).min() > 1000


def test_layers_are_the_same_from_either_pass_and_can_be_left_out(tmp_path):
    coated, plain = (
        frame(
            Model().floor(surface((0.2,) * 3, **layers)).write(tmp_path / f"{len(layers)}.gltf"), **seen_from([0, 1, 3])
        )
        for layers in ({"clearcoat": {"clearcoatFactor": 1}}, {})
    )
    engine, pictures = shared_engine(), []
    for limit in (4, 5):
        engine.load(coated, replace(engine.settings(size=(64, 36)), max_storage_textures=limit))
        engine.settle(0, 0)
        pictures.append(engine.read().copy())
        assert ("materials layers" in names(engine.plan)) == (limit == 4)
    assert np.array_equal(*pictures)
    assert not np.array_equal(pictures[0], draw(plain))
    assert np.array_equal(draw(changed(coated, materials__extensions=False)), draw(plain))
