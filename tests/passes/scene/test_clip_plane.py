"""Cutaways, against rays that numpy casts at a box."""

from dataclasses import replace

import numpy as np
import pytest

from frameloom.editor.session.scene_gizmo import Projection, SceneGizmo
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.runtime.queries import pick
from frameloom.scene.model import Viewpoint
from frameloom.scene.samples.town.meshes import cuboid
from frameloom.scene.shapes import sphere
from frameloom.scene.solids import is_closed
from support.graphs import changed, draw, frame, plan_of, shared_engine
from support.models import Model, surface
from support.volumes import glass, spliced, with_block

SIZE = 32, 32
RED, GREEN, BLUE = np.eye(3)
X, Y = np.meshgrid((np.arange(32) + 0.5) / 16 - 1, 1 - (np.arange(32) + 0.5) / 16)  # of each pixel's ray
EYE, WALL = 5, -2  # along z
PLANE_Z = 0.03 - X  # the first plane
IN_BOX = (np.abs(X) < 0.75) & (np.abs(Y) < 0.75)  # which reaches from -0.5 to 0.5 in z


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    """A red box before a green wall. A slanted plane cuts the box, with blue caps."""
    model = with_block(Model(), (1.5, 1.5, 1), surface(RED.tolist()), name="box")
    model.square(surface(GREEN.tolist()), name="wall", translation=[0, 0, WALL], scale=[4, 4, 4])
    scene = presets.with_scene(
        presets.load("minimal"), model.head_on().write(tmp_path_factory.mktemp("cut") / "a.gltf")
    )
    plane = {"point": [0, 0, 0.03], "normal": [2, 0, 2], "objects": "box", "cap_color": BLUE.tolist()}
    return changed(spliced(scene, "clip_plane", "scene.scene", **plane), visibility__rasteriser="hardware")


def seen(document):
    """The z and the base colour at each pixel."""
    albedo = draw(document, size=SIZE, port="materials.albedo")[..., :3]
    return EYE - draw(document, size=SIZE, port="visibility.depth")[..., 0], albedo


def expected(in_box=IN_BOX, caps=True):
    is_left, is_cut = in_box & (PLANE_Z > -0.5), PLANE_Z < 0.5
    z = np.where(is_left, np.where(is_cut, PLANE_Z if caps else -0.5, 0.5), WALL)
    return z, np.where(is_left[..., None], np.where(is_cut[..., None] & caps, BLUE, RED), GREEN)


def assert_seen(document, **how):
    for found, wanted in zip(seen(document), expected(**how), strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-3)


def with_another(document, name, **values):
    """With a further plane before the first."""
    source = document.nodes["clip_plane"].inputs["scene"]
    document = document.with_node(name, "clip_plane").with_wire(source, Socket(name, "scene"))
    document = document.with_wire(Socket(name, "scene"), Socket("clip_plane", "scene"))
    return changed(document, **{f"{name}__{key}": value for key, value in values.items()})


@pytest.mark.parametrize(("rasteriser", "samples"), [("hardware", 4), ("compute", 4)])
def test_planes_in_a_chain_cut_and_cap_what_they_name(document, rasteriser, samples):
    both = with_another(document, "top", point=[0, 0.25, 0], normal=[0, 1, 0], objects="box")
    assert_seen(
        changed(both, visibility__rasteriser=rasteriser, visibility__samples=samples), in_box=IN_BOX & (Y < 0.25)
    )


def test_without_a_cap_the_inside_shows(document):
    assert_seen(changed(document, clip_plane__cap=False), caps=False)


@pytest.mark.parametrize(
    ("node", "material"), [("glass", glass()), ("blend", surface((1, 1, 1, 0.5), alphaMode="BLEND"))]
)
def test_glass_and_blended_surfaces_are_cut(tmp_path, node, material):
    pane = frame(Model().square(material).head_on().write(tmp_path / "pane.gltf"), **{f"{node}__layers": 1})
    pane = changed(pane, **{f"{each}__rasteriser": "hardware" for each in ("visibility", node)}, ssr__bypass=True)
    pane = spliced(pane, "clip_plane", "scene.scene", normal=[1, 0, 0])
    pane = pane.without_nodes({"cascades", "glass_shadows", "lights", "probes", "occlusion"})
    covered = draw(pane, size=SIZE, port=f"{node}.reactive")[..., 0] > 0
    assert (covered == (X < 0)).all()


def test_an_edit_compiles_nothing_and_picking_follows_it(document):
    draw(document, size=SIZE, port="visibility.ids")
    plan = shared_engine().plan
    assert [pick(shared_engine(), across, 0.5).name for across in (0.5, 0.85)] == ["box", "wall"]
    draw(changed(document, clip_plane__point=[-0.9, 0, 0]), size=SIZE, port="visibility.ids")
    assert shared_engine().plan is plan
    assert pick(shared_engine(), 0.5, 0.5).name == "wall"


def test_a_later_edit_keeps_the_plane(document):
    assert_seen(spliced(document, "hide", "clip_plane.scene", objects="nothing"))


@pytest.mark.parametrize("rasteriser", ["hardware", "compute"])
def test_what_is_cut_away_casts_no_shadow(document, rasteriser):
    """Seen from the sun, which is what a map holds, a wall without its upper half is half as large."""
    halved = {"objects": "", "point": [0, 0, 0], "normal": [0, 1, 0]}
    document = changed(document, cascades__rasteriser=rasteriser, cascades__count=1, cascades__size=128)
    areas = [
        (draw(changed(document, **values), size=SIZE, port="cascades.maps")[..., 0] > 0).sum()
        for values in ({"clip_plane__point": [0, 0, -9]}, {f"clip_plane__{n}": value for n, value in halved.items()})
    ]
    assert areas[1] / areas[0] == pytest.approx(0.5, abs=0.06)


def test_the_handle_of_the_normal_is_at_its_tip(document):
    node = document.nodes["clip_plane"].node.replace(point=(1, 0, 0), normal=(0, 0.5, 0))
    gizmo = SceneGizmo(node, Projection(Viewpoint((0, 0, 5), (0, 0, 0), orthographic_height=4), 1))
    _, tip = gizmo.grips
    assert tip.point.tolist() == [1, 0.5, 0]
    assert gizmo.dragged(tip, 0.25)["normal"] == pytest.approx((1, 0.5, 0))


def test_what_is_ignored_is_said(document):
    assert (
        "no object or material is named 'bx'" in plan_of(changed(document, clip_plane__objects="bx")).hints.warnings[0]
    )
    for number in range(8):
        document = with_another(document, f"plane_{number}")
    assert plan_of(document).hints.warnings == (
        "clip_plane: it cuts nothing, as a scene can have only 8 clipping planes.",
    )


def test_only_a_mesh_that_encloses_a_volume_is_closed():
    box = cuboid((1, 2, 3), (5, 0, 0))
    sides = box.triangles[box.normals[box.triangles[:, 0], 1] == 0]
    assert is_closed(box)
    assert is_closed(sphere(0.01))
    for triangles in box.triangles[:-2], sides, box.triangles[:, ::-1], box.triangles[:2]:
        assert not is_closed(replace(box, triangles=triangles))
