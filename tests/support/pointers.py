"""Adds KHR_animation_pointer channels to a `Model`."""

import numpy as np

LIGHT = "/extensions/KHR_lights_punctual/lights/0"


def point_at(model, pointer, values, times=(0, 1), interpolation="LINEAR", dtype=np.float32):
    """All the channels are of one animation."""
    animation = model.json.setdefault("animations", [{"samplers": [], "channels": []}])[0]
    keys = {"input": model.accessor(np.float32(times)), "output": model.accessor(np.array(values, dtype))}
    target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
    animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
    animation["samplers"].append({**keys, "interpolation": interpolation})
    model.json["extensionsUsed"] = model.json["extensionsRequired"] = ["KHR_animation_pointer"]
    return model


def blink(model, node):
    """The node is visible from 0.5 s to 1 s."""
    pointer = f"/nodes/{node}/extensions/KHR_node_visibility/visible"
    return point_at(model, pointer, [0, 255, 0], (0, 0.5, 1), "STEP", np.uint8)
