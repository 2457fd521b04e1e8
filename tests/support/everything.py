"""One small glTF that uses every feature at once."""

import DracoPy
import numpy as np

from support.models import SQUARE, Model, surface


def draco_square(model):
    data = DracoPy.encode(SQUARE, np.uint32([[0, 1, 2], [0, 2, 3]]))
    packed = {"bufferView": model.view(data), "attributes": {"POSITION": 0}}
    positions = model.add("accessors", {"componentType": 5126, "count": 4, "type": "VEC3"})
    return model.mesh(attributes={"POSITION": positions}, extensions={"KHR_draco_mesh_compression": packed})


def rich_model():
    model = Model()
    texture, wide = model.texture([[0, 255]], wrapS=33071), model.texture(np.full((4, 32, 3), 200))
    placed = {**wide, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}
    child = model.add(
        "nodes", {"mesh": model.mesh({"normalTexture": texture, "alphaMode": "MASK"}), "scale": [1, 2, 3]}
    )
    model.node(children=[child], matrix=np.eye(4).ravel().tolist()).head_on(3)
    layers = {
        "clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": texture},
        "sheen": {"sheenColorFactor": [1, 0, 0], "sheenColorTexture": placed},
        "specular": {"specularFactor": 0.5},
        "ior": {"ior": 1.4},
        "iridescence": {"iridescenceFactor": 1, "iridescenceThicknessTexture": wide},
        "emissive_strength": {"emissiveStrength": 500},
    }
    pane = surface([1, 1, 1, 0.5], alphaMode="BLEND", emissiveFactor=[1, 1, 1], emissiveTexture=texture, **layers)
    attributes = {
        "POSITION": model.accessor(SQUARE),
        "COLOR_0": model.accessor(np.full((4, 4), 200, np.uint8), normalized=True),
        "JOINTS_0": model.accessor(np.zeros((4, 4), np.uint8)),
        "WEIGHTS_0": model.accessor(np.full((4, 4), 0.25, np.float32)),
    }
    mesh = model.mesh(pane, attributes, mode=6, targets=[{"POSITION": model.accessor(SQUARE)}])
    model.node(translation=[0, 0, 1]).animate("rotation", [0, 1], [[0, 0, 0, 1], [0, 0, 1, 0]])
    skin = {"joints": [3], "inverseBindMatrices": model.accessor(np.eye(4, dtype=np.float32).reshape(1, 16))}
    model.node(mesh=mesh, skin=model.add("skins", skin), weights=[0.5])
    model.animate("weights", [0, 1], [0, 0, 0, 0, 1, 0], "CUBICSPLINE")
    copies = {"attributes": {"TRANSLATION": model.accessor(3 * SQUARE)}}
    model.node(mesh=draco_square(model), extensions={"EXT_mesh_gpu_instancing": copies})
    spot = {"type": "spot", "intensity": 9000, "range": 9, "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.6}}
    return model.lamp(spot, translation=[0, 0, 3])
