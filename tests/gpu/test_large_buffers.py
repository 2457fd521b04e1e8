"""Scenes whose buffers are larger than the adapter can bind."""

import numpy as np
import pytest

from frameloom.errors import FileError
from frameloom.gpu import large_buffers
from frameloom.gpu.device import open_device
from frameloom.runtime.engine import Engine
from frameloom.scene.gltf import read_gltf
from support.graphs import draw, frame
from support.models import Model, surface

LIMIT = 2**16


def hills(side=72):
    """A grid with vertex colours, each of whose tables is over `LIMIT`."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    points = np.dstack([x, y, 0.2 * np.sin(5 * x) * np.cos(3 * y)]).reshape(-1, 3)
    first = np.arange(side * side, dtype=np.uint32).reshape(side, side)[:-1, :-1].ravel()
    indices = first[:, None] + np.uint32([0, 1, side + 1, 0, side + 1, side])
    arrays = {"POSITION": points, "NORMAL": points + np.float32([0, 0, 2]), "COLOR_0": np.abs(points)}
    model = Model()
    attributes = {name: model.accessor(array) for name, array in arrays.items()}
    return model.node(mesh=model.mesh(surface(), attributes, indices=model.accessor(indices.ravel()))).head_on()


@pytest.fixture
def small_engine(monkeypatch):
    """An engine on a device that binds only `LIMIT` bytes, and whose textures for buffers have several layers."""
    monkeypatch.setattr(large_buffers, "SIDE", 32)
    adapter = open_device().adapter
    limits = {"max-storage-buffer-binding-size": LIMIT}
    return Engine(adapter.request_device_sync(required_features=["float32-filterable"], required_limits=limits))


def test_a_model_past_the_binding_limit_gives_the_same_picture(tmp_path, small_engine):
    document = frame(hills().write(tmp_path / "a.gltf"))
    for port in ("materials.albedo", "materials.normal"):
        expected = draw(document, size=(32, 32), port=port)
        assert expected[..., :3].std() > 0.1
        np.testing.assert_array_equal(draw(document, size=(32, 32), port=port, engine=small_engine), expected)


def test_a_model_past_the_scenes_limit_is_refused_before_its_data_is_read(tmp_path):
    model = Model().square()
    for accessor in model.json["accessors"]:
        accessor["count"] = 60_000_000
    with pytest.raises(FileError, match="60,000,000 vertices, which is over the limit of 40,000,000"):
        read_gltf(model.write(tmp_path / "a.gltf"))
