import numpy as np
import pytest

from frameloom.graph import presets
from frameloom.graph.node import NODE_TYPES
from support.graphs import chain, changed, draw, shared_engine
from support.models import FACING_UP, Model

PARAMS = [
    (type_name, name)
    for type_name, node in NODE_TYPES.items()
    for name, spec in node.params.items()
    if spec.kind != "path"
]


def extremes(spec):
    if spec.kind in ("vector", "color"):
        return [[end] * 3 for end in spec.range]
    return list(spec.range or spec.choices or (False, True))


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """Small, but with a shadow and every kind of map."""
    model = Model()
    noise = model.texture(np.random.default_rng(0).integers(60, 200, (4, 4, 3)))
    material = {"normalTexture": noise, "occlusionTexture": noise, "emissiveFactor": [1, 0.5, 0]}
    model.square({**material, "pbrMetallicRoughness": {"metallicFactor": 0}}, rotation=FACING_UP, scale=[2, 2, 2])
    for step in range(8):
        model.square(rotation=[-0.6, 0.1 * step, 0, 0.8], scale=[0.3, 0.1, 0.3], translation=[0.3 * step - 1, 0.4, 0])
    return model.write(tmp_path_factory.mktemp("scene") / "maps.gltf")


@pytest.mark.parametrize(("type_name", "name"), PARAMS)
def test_a_parameter_does_something_and_is_finite_at_both_ends(scene, photo, type_name, name):
    node_type = NODE_TYPES[type_name]
    if node_type.family == "post":
        document, plate = chain(type_name), photo
    else:
        document, plate = (
            changed(presets.with_scene(chain(), scene), camera__view="free", camera__target=[0, 0, 0]),
            None,
        )
    pictures = []
    spec = node_type.params[name]
    for value in [
        *extremes(spec),
        spec.default,
        *([np.interp(0.05, [0, 1], spec.slider).item()] if spec.slider else []),
    ]:
        pictures.append(draw(presets.with_setting(document, f"{type_name}.{name}", value), plate, linear=True))
        assert np.isfinite(pictures[-1]).all()
    assert any(not np.array_equal(picture, pictures[0]) for picture in pictures)


@pytest.mark.parametrize("type_name", [name for name, node in NODE_TYPES.items() if node.family == "post"])
@pytest.mark.parametrize("end", [0, -1])
def test_a_post_node_is_finite_with_everything_at_one_end_on_hostile_light(type_name, end):
    values = {name: extremes(spec)[end] for name, spec in NODE_TYPES[type_name].params.items() if spec.kind != "path"}
    plate = np.random.default_rng(0).choice(np.float32([0, -1, 1e-30, 1, 65504, 1e30, np.inf, np.nan]), (18, 32, 3))
    assert np.isfinite(draw(chain({"type": type_name, **values}), plate, linear=True)).all()


def test_a_camera_on_its_own_target_or_looking_straight_down_is_finite(scene):
    for position in ([0, 0, 0], [0, 3, 0]):
        document = changed(presets.with_scene(chain(), scene), camera__view="free", camera__target=[0, 0, 0])
        assert np.isfinite(draw(changed(document, camera__position=position), linear=True)).all()
        assert np.isfinite(shared_engine().lens().view_projection()).all()


def test_exposure_and_vignette_match_their_closed_forms():
    plate = np.full((36, 64, 3), 0.25, np.float32)
    assert draw(chain({"type": "exposure", "stops": 1.5}), plate, linear=True)[..., :3] == pytest.approx(0.25 * 2**1.5)
    y, x = np.mgrid[:36, :64] + 0.5
    t = np.clip((np.hypot(x - 32, y - 18) / np.hypot(32, 18) - 0.2) / 0.8, 0, 1)
    darkened = draw(chain({"type": "vignette", "strength": 0.9, "radius": 0.2}), plate, linear=True)[..., 0]
    np.testing.assert_allclose(darkened, 0.25 * (1 - 0.9 * t * t * (3 - 2 * t)), atol=1e-5)
