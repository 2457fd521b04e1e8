"""Small scenes with closed shapes, and the showcase's nodes around any scene."""

import numpy as np

from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.scene.samples.town.meshes import cuboid
from support.graphs import changed
from support.models import surface


def glass(absorption=(0, 0, 0), roughness=0, color=(1, 1, 1), solid=True, **more):
    volume = {
        "thicknessFactor": 1,
        "attenuationDistance": 1,
        "attenuationColor": np.exp(-np.array(absorption)).tolist(),
    }
    return surface(
        color, 0, roughness, transmission={"transmissionFactor": 1}, **({"volume": volume} if solid else {}), **more
    )


def with_mesh(model, mesh, material, name="", **node):
    arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals}
    attributes = {key: model.accessor(np.float32(array)) for key, array in arrays.items()}
    return model.node(
        mesh=model.mesh(material, attributes, indices=model.accessor(mesh.triangles.ravel())), name=name, **node
    )


def with_block(model, size, material, **node):
    """Centred on its node."""
    return with_mesh(model, cuboid(size, (0, -size[1] / 2, 0)), material, **node)


def spliced(document, type_name, after, node_id=None, **values):
    """With a new node in every wire from the port `after`, and its other inputs as the standard frame has them."""
    source, node_id = Socket.parse(after), node_id or type_name
    sinks = [
        Socket(name, port) for name, entry in document.nodes.items() for port, s in entry.inputs.items() if s == source
    ]
    document = document.with_node(node_id, type_name)
    usual = {"scene": "scene.scene", "shading": "lit.shading", "camera": "camera.camera", "depth": "visibility.depth"}
    usual |= {"normal": "materials.normal", "velocity": "motion.velocity", "light": "daylight.light"}
    for port in (port for port in document.nodes[node_id].node_type.inputs if port != "ground"):
        document = document.with_wire(
            source if port == source.port else Socket.parse(usual[port]), Socket(node_id, port)
        )
    for sink in sinks:
        document = document.with_wire(Socket(node_id, source.port), sink)
    if "within" in document.nodes[node_id].node_type.params:
        values = {"within": "", **values}  # so that boxes are given from the origin
    return presets.checked(changed(document, **{f"{node_id}__{name}": value for name, value in values.items()}))
