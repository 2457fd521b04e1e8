"""Anisotropy, diffuse transmission, dispersion and glass's layers, from a glTF file to the live and the traced picture.

All are swatches of one scene, too far apart to light each other, so that each shader is compiled once.
"""

import numpy as np
import pytest

from frameloom.graph.nodes.ports import Socket
from frameloom.offline.tracing import with_reference
from frameloom.scene.gltf.reader import read_gltf
from support.graphs import changed, decode, draw, frame, seen_from
from support.images import write_high_depth
from support.models import LAMBERT, Model, surface
from support.shading import anisotropic_brdf, hemisphere
from support.volumes import glass, with_block

SWATCHES = ["white", "brushed", "leaf", "shaded leaf", "wax", "coated glass", "open glass", "slab"]
APART, AWAY = 40, 10  # metres between swatches, and from a swatch to the camera
ROWS, SAMPLES = 8, 16
PIXEL = 2 * np.tan(np.radians(0.5)) / ROWS  # in radians
TILT = 30  # degrees by which swatches face up to the sun, which is overhead, or down
COSINE = np.sin(np.radians(TILT))
LEAF, LEAF_SHARE = np.array([0.5, 1, 0.25]) * decode([255, 188, 255]), 0.8 * 153 / 255
ABSORPTION = np.array([2.0, 0.5, 0.1])
ABBE_NUMBER, SLAB = 1.25, 2.0  # far more dispersive than any glass, to part the colours by pixels


def turned(axis, degrees):
    return [*np.sin(np.radians(degrees / 2)) * np.array(axis), np.cos(np.radians(degrees / 2))]


def swatch_model():
    model, no_specular = Model(), {"specular": {"specularFactor": 0}}
    model.json["extensionsUsed"] = [f"KHR_materials_{x}" for x in ("anisotropy", "diffuse_transmission", "dispersion")]

    def at(name, y=0, z=0, x=0):
        return {"translation": [APART * SWATCHES.index(name) + x, y, z]}

    def texel(*channels):
        return model.texture([[[*channels, 255][:4]]])

    up, down = ({"rotation": turned([1, 0, 0], degrees)} for degrees in (-TILT, TILT))
    model.square(LAMBERT, **up, **at("white"))
    # The map points at 45°, and the rotation adds 20°.
    brushing = {
        "anisotropyStrength": 0.9,
        "anisotropyRotation": np.radians(20),
        "anisotropyTexture": texel(218, 218, 204),
    }
    model.square(surface(metallic=1, roughness=0.4, anisotropy=brushing), **up, **at("brushed"))
    translucency = {
        "diffuseTransmissionFactor": 0.8,
        "diffuseTransmissionTexture": texel(0, 0, 0, 153),
        "diffuseTransmissionColorFactor": [0.5, 1, 0.25],
        "diffuseTransmissionColorTexture": texel(255, 188, 255),
    }
    leaf = surface([0.5] * 3, diffuse_transmission=translucency, doubleSided=True, **no_specular)
    model.square(leaf, **down, **at("leaf")).square(leaf, **down, **at("shaded leaf"))
    model.square(LAMBERT, rotation=turned([1, 0, 0], -90), **at("shaded leaf", y=2))

    def volume(thickness):
        """For a mesh that is scaled by 2."""
        mapped = {"thicknessFactor": thickness / 2 / 0.4, "thicknessTexture": texel(255, 102, 255)}
        return glass(ABSORPTION)["extensions"]["KHR_materials_volume"] | mapped

    wax = surface(diffuse_transmission={"diffuseTransmissionFactor": 1}, volume=volume(0.5), **no_specular)
    with_block(model, (2, 2, 0.25), wax, scale=[2] * 3, **down, **at("wax"))

    emissive = {"emissiveFactor": [1, 1, 0.5], "emissiveTexture": texel(255, 0, 188)}
    model.square(glass(solid=False, clearcoat={"clearcoatFactor": 1}) | emissive, **at("coated glass"))
    model.square(glass(solid=False, volume=volume(0.7)), scale=[2] * 3, **at("open glass"))
    slab = glass(dispersion={"dispersion": 20 / ABBE_NUMBER})
    with_block(model, (8, 2, SLAB), slab, rotation=turned([0, 1, 0], 45), **at("slab"))
    glowing = surface([0] * 3, emissiveFactor=[1, 1, 1], **no_specular)
    for name, x in (("coated glass", 0), ("open glass", 0), ("slab", 2)):  # the slab's wall is black left of its middle
        model.square(glowing, scale=[2] * 3, **at(name, z=-5, x=x))
    return model.square(surface([0] * 3, **no_specular), scale=[2] * 3, **at("slab", z=-5, x=-2))


@pytest.fixture(scope="module")
def swatches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swatches")
    write_high_depth(folder / "even.exr", np.ones((4, 8, 3), np.float32))
    sky = {"environment": str(folder / "even.exr"), "environment_luminance": 1, "latitude": 23.44, "hour": 12}
    sky["sun_from"] = "hour"  # or the sky would be filtered again whenever the sun is switched
    spared = {f"{node}__bypass": True for node in ("taa", "ssr", "occlusion", "glass_shadows", "probes")}
    document = frame(
        swatch_model().write(folder / "swatches.gltf"),
        **{f"daylight__{name}": value for name, value in sky.items()},
        **spared,
        cascades__size=256,
        glass__layers=1,
    )
    return document.with_wire(Socket("materials", "layers"), Socket("glass", "scales"))


def row(document, name, traced, *, sun=0, sky=0, emission=0, bounces=2, width=12):
    """The mean row of pixels across a swatch, in cd/m²."""
    middle, ev100 = APART * SWATCHES.index(name), 15 if sun else 0
    lights = {"daylight__sun": sun, "daylight__sky": sky, "materials__emission": emission, "camera__ev100": ev100}
    document = changed(document, **seen_from((middle, 0, AWAY), (middle, 0, 0), fov=1), **lights)
    if traced:
        document = changed(with_reference(document, SAMPLES)[0], reference__bounces=bounces)
    picture = draw(document, size=(width, ROWS), port="reference.color" if traced else "glass.color")
    return picture[..., :3].mean(axis=0) * 1.2 * 2**ev100


def seen(*arguments, **settings):
    """The colour of a swatch's middle."""
    return row(*arguments, **settings).mean(axis=0)


both_ways = pytest.mark.parametrize("traced", [False, True], ids=["live", "traced"])


def test_no_extension_is_reported_as_ignored(tmp_path):
    assert not read_gltf(swatch_model().write(tmp_path / "swatches.gltf")).warnings


@both_ways
def test_brushed_metal_has_the_lobe_of_its_map_and_its_rotation(swatches, traced):
    sine = np.cos(np.radians(TILT))
    sun, view = np.array([0, sine, COSINE]), np.array([0, -COSINE, sine])  # in the swatch's tangent space
    brushed, white = (seen(swatches, name, traced, sun=1) for name in ("brushed", "white"))
    assert brushed / white == pytest.approx([np.pi * anisotropic_brdf(0.4, 0.72, 65, sun, view)[0]] * 3, rel=0.02)
    lights, solid_angles = hemisphere()
    albedo = (anisotropic_brdf(0.4, 0.72, 65, lights, view) * lights[:, 2:] * solid_angles).sum()
    assert seen(swatches, "brushed", traced, sky=1) == pytest.approx([albedo] * 3, rel=0.04)


@both_ways
def test_a_leaf_is_lit_from_behind_and_shadowed_only_by_other_things(swatches, traced):
    leaf, shaded, white = (seen(swatches, name, traced, sun=1, bounces=1) for name in ("leaf", "shaded leaf", "white"))
    assert leaf / white == pytest.approx(LEAF_SHARE * LEAF, rel=0.02)
    assert (shaded / white).max() < 0.001
    assert seen(swatches, "leaf", traced, sky=1) == pytest.approx(0.5 * (1 - LEAF_SHARE) + LEAF_SHARE * LEAF, rel=0.04)


def test_a_translucent_volume_absorbs_over_its_mapped_thickness_or_each_path(swatches):
    wax, white = (seen(swatches, name, False, sun=1) for name in ("wax", "white"))
    assert wax / white == pytest.approx(np.exp(-0.5 * ABSORPTION), rel=0.02)
    lights, solid_angles = hemisphere()
    slanted = (np.exp(-0.5 * ABSORPTION / lights[:, 2:]) * lights[:, 2:] * solid_angles).sum(axis=0) / np.pi
    assert seen(swatches, "wax", True, sky=1, bounces=3) == pytest.approx(slanted, rel=0.06)


@both_ways
def test_glass_glows_by_its_map_and_the_scale_beneath_its_clearcoat(swatches, traced):
    glow, wall = np.array([1, 1, 0.5]) * decode([255, 0, 188]), 1
    assert seen(swatches, "coated glass", traced, emission=3) == pytest.approx(
        3 * 0.96 * (glow + 0.96 * wall), rel=0.02
    )
    reflected = 0.04 + 0.96 * 0.04
    assert seen(swatches, "coated glass", traced, sky=1) == pytest.approx([reflected] * 3, rel=0.2 if traced else 0.03)


def test_glass_with_no_back_is_as_deep_as_its_thickness_map_says(swatches):
    assert seen(swatches, "open glass", False, emission=1) == pytest.approx(0.96 * np.exp(-0.7 * ABSORPTION), rel=0.02)


@both_ways
def test_red_green_and_blue_each_follow_snells_law_with_their_own_index(swatches, traced):
    iors = 1.5 + np.array([-0.5, 0, 0.5]) * (1.5 - 1) / ABBE_NUMBER
    angles = np.arange(-48, 48, 0.1)[:, None] * PIXEL
    incidence = np.pi / 4 + angles
    inside = np.arcsin(np.sin(incidence) / iors)
    shift = SLAB * np.sin(incidence - inside) / np.cos(inside)
    on_the_wall = (AWAY + 5) * np.sin(angles) - shift > 0
    transmitted = (0.96 * (1 - (1 - np.cos(incidence)) ** 5)) ** 2
    expected = 0.1 * (on_the_wall * transmitted).sum(axis=0)  # the lit pixels of a row
    assert -np.diff(expected).max() > 3
    assert row(swatches, "slab", traced, emission=1, bounces=3, width=96).sum(axis=0) == pytest.approx(expected, abs=1)
