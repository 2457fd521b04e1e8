"""Generated tangents, against those of the reference implementation of MikkTSpace."""

from pathlib import Path

import numpy as np

from frameloom.scene.bounds import deformed_points
from frameloom.scene.gltf import read_gltf
from frameloom.scene.model import Mesh
from support.models import Model, surface

# What npm's mikktspace 1.1.1 gives for each corner of `mirrored_barrel`, with V flipped to run upward.
REFERENCE = Path(__file__).with_name("mikktspace_barrel.txt")


def mirrored_barrel():
    """A lumpy barrel whose halves mirror each other in UV. It has a UV seam around its waist, one triangle whose UVs
    have no area, one with no area of its own, and a fin that makes an edge of three triangles."""
    rng = np.random.default_rng(3)
    row, column = np.indices((4, 8)).reshape(2, -1)
    turn, height = column * np.pi / 4, np.array([0, 1, 1, 2])[row]
    normals = np.column_stack([np.sin(turn), 0.4 * (height - 1), np.cos(turn)])
    lumps = rng.uniform(-0.15, 0.15, (3, 8, 3))[height, column]
    positions = np.column_stack([np.sin(turn), height, np.cos(turn)]) + lumps
    folded = np.minimum(column, 8 - column)
    uvs = np.column_stack([folded / 4, 1 - row / 3]) + rng.uniform(-0.06, 0.06, (4, 5, 2))[row, folded]
    uvs[row > 1] = uvs[row > 1, ::-1] * [1, -1]  # the upper island is turned by a right angle
    a = np.flatnonzero(row % 2 == 0)
    b = a - column[a] + (column[a] + 1) % 8
    triangles = np.vstack([np.column_stack([a, b, b + 8]), np.column_stack([a, b + 8, a + 8])])
    triangles = np.vstack([triangles, [[2, 1, 32], [3, 3, 4], [2, 10, 33]]])
    positions = np.vstack([positions, [[1, -1, 0.3], [2, 0.5, 0]]])
    normals, uvs = np.vstack([normals, normals[[2, 2]]]), np.vstack([uvs, uvs[1], [0.9, 0.8]])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return Mesh(np.float32(positions), np.float32(normals), np.uint32(triangles), (np.float32(uvs),))


def read_back(tmp_path, mesh, model=None, material=None, **more):
    model = model or Model()
    arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs[0], **more.pop("arrays", {})}
    material = material or surface() | {"normalTexture": model.texture([[[128, 128, 255]]])}
    attributes = {name: model.accessor(array) for name, array in arrays.items()}
    node = more.pop("node", {})
    model.node(mesh=model.mesh(material, attributes, indices=model.accessor(mesh.triangles.ravel()), **more), **node)
    return read_gltf(model.write(tmp_path / "a.gltf"))


def assert_matches_reference(mesh):
    found, expected = mesh.tangents[mesh.triangles], np.loadtxt(REFERENCE).reshape(-1, 3, 4)
    # The triangle with no area is never seen, and the tip of the one whose UVs have none gets no tangent from either.
    compared = np.ones((len(found), 3), bool)
    compared[-2] = compared[-3, 2] = False
    np.testing.assert_allclose(found[compared], expected[compared], atol=2e-5)
    assert set(found[compared][:, 3]) == {-1, 1}


def test_tangents_match_mikktspace_across_seams_and_mirrored_halves(tmp_path):
    barrel = mirrored_barrel()
    mesh = read_back(tmp_path, barrel).parts[0].mesh
    assert_matches_reference(mesh)
    np.testing.assert_array_equal(mesh.positions[mesh.triangles], barrel.positions[barrel.triangles])
    assert (
        len(barrel.positions) + 8 <= len(mesh.positions) <= len(barrel.positions) + 10
    )  # the mirror's line, and the fin


def test_a_mesh_that_shares_no_vertices_gets_the_same(tmp_path):
    barrel = mirrored_barrel()
    each = barrel.triangles.ravel()
    apart = np.arange(len(each), dtype=np.uint32).reshape(-1, 3)
    mesh = Mesh(barrel.positions[each], barrel.normals[each], apart, (barrel.uvs[0][each],))
    assert_matches_reference(read_back(tmp_path, mesh).parts[0].mesh)


def test_tangents_follow_the_normal_maps_uv_set_and_replace_those_of_no_length(tmp_path):
    barrel, model = mirrored_barrel(), Model()
    material = surface(clearcoat={"clearcoatNormalTexture": model.texture([[[128, 128, 255]]]) | {"texCoord": 1}})
    arrays = {"TEXCOORD_0": barrel.positions[:, :2].copy(), "TEXCOORD_1": barrel.uvs[0]}
    arrays["TANGENT"] = np.tile(np.float32([0, 0, 0, 1]), (len(barrel.positions), 1))
    assert_matches_reference(read_back(tmp_path, barrel, model, material, arrays=arrays).parts[0].mesh)


def test_a_material_that_needs_none_gets_none(tmp_path):
    assert read_back(tmp_path, mirrored_barrel(), material=surface()).parts[0].mesh.tangents is None


def test_split_vertices_keep_their_skin_and_morphs(tmp_path):
    barrel, model = mirrored_barrel(), Model()
    count = len(barrel.positions)
    offsets = np.float32(np.arange(count)[:, None] % 2 * barrel.positions[::-1])
    joints, weights = np.zeros((count, 4), np.uint8), np.tile(np.float32([1, 0, 0, 0]), (count, 1))
    joints[:, 0] = np.arange(count) % 3 == 0
    model.node().node(translation=[5, 0, 0]).add("skins", {"joints": [0, 1]})
    scene = read_back(
        tmp_path,
        barrel,
        model,
        arrays={"JOINTS_0": joints, "WEIGHTS_0": weights},
        targets=[{"POSITION": model.accessor(offsets)}],
        node={"skin": 0, "weights": [0.5]},
    )
    mesh, expected = scene.parts[0].mesh, barrel.positions + 0.5 * offsets + joints[:, :1] * [5, 0, 0]
    assert len(mesh.positions) > count
    np.testing.assert_allclose(
        deformed_points(mesh, scene.pose(0))[mesh.triangles], expected[barrel.triangles], atol=1e-6
    )
