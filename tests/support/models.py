"""Writes small glTF files."""

import base64
import io
import json

import numpy as np
from PIL import Image

_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
MATT = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0}}

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)  # facing +Z
SQUARE_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
FACING_UP = [-(0.5**0.5), 0, 0, 0.5**0.5]  # the rotation that lays the square flat


def surface(color=(1, 1, 1, 1), metallic=0, roughness=1, **more):
    pbr = {"baseColorFactor": [*color, 1][:4], "metallicFactor": metallic, "roughnessFactor": roughness}
    extensions = {f"KHR_materials_{name}": value for name, value in more.items() if isinstance(value, dict)}
    plain = {name: value for name, value in more.items() if not isinstance(value, dict)}
    return {"pbrMetallicRoughness": pbr, "extensions": extensions, **plain}


def flat(color, **more):
    """Unlit, so that it is drawn in exactly this colour."""
    return surface(color, unlit={}, **more)


LAMBERT = surface(specular={"specularFactor": 0})


class Model:
    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}

    def add(self, collection, item):
        self.json.setdefault(collection, []).append(item)
        return len(self.json[collection]) - 1

    def view(self, data, **extra):
        self.data += b"\0" * (-len(self.data) % 4)
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **extra})
        self.data += data
        return index

    def accessor(self, array, **extra):
        shape = "SCALAR" if array.ndim == 1 else "MAT4" if array.shape[1] == 16 else f"VEC{array.shape[1]}"
        described = {"componentType": _COMPONENTS[array.dtype.name], "count": len(array), "type": shape, **extra}
        return self.add("accessors", {"bufferView": self.view(array.tobytes()), **described})

    def texture(self, pixels, **sampler):
        png = io.BytesIO()
        Image.fromarray(np.asarray(pixels, np.uint8)).save(png, "PNG")
        image = self.add("images", {"bufferView": self.view(png.getvalue()), "mimeType": "image/png"})
        return {"index": self.add("textures", {"source": image, "sampler": self.add("samplers", sampler)})}

    def node(self, **node):
        self.json["scenes"][0]["nodes"].append(self.add("nodes", node))
        return self

    def mesh(self, material=MATT, attributes=None, **primitive):
        """A square of side 2 unless other attributes are given."""
        if attributes is None:
            normals = np.tile(np.float32([0, 0, 1]), (4, 1))
            arrays = {"POSITION": SQUARE, "NORMAL": normals, "TEXCOORD_0": SQUARE_UVS}
            attributes = {name: self.accessor(array) for name, array in arrays.items()}
            primitive["indices"] = self.accessor(np.uint16([0, 1, 2, 0, 2, 3]))
        primitive |= {"attributes": attributes, "material": self.add("materials", material)}
        return self.add("meshes", {"primitives": [primitive]})

    def square(self, material=MATT, **node):
        return self.node(mesh=self.mesh(material), **node)

    def floor(self, material=MATT, half_side=4):
        return self.square(material, rotation=FACING_UP, scale=[half_side] * 3)

    def lamp(self, light, **node):
        lights = self.json.setdefault("extensions", {}).setdefault("KHR_lights_punctual", {"lights": []})["lights"]
        lights.append(light)
        return self.node(extensions={"KHR_lights_punctual": {"light": len(lights) - 1}}, **node)

    def animate(self, path, times, values, interpolation="LINEAR"):
        """The node that was added last."""
        keys = {"input": self.accessor(np.float32(times)), "output": self.accessor(np.float32(values))}
        channel = {"sampler": 0, "target": {"node": len(self.json["nodes"]) - 1, "path": path}}
        self.add("animations", {"samplers": [{**keys, "interpolation": interpolation}], "channels": [channel]})
        return self

    def head_on(self, half_height=1):
        """An orthographic camera that the square exactly fills."""
        lens = {"xmag": half_height, "ymag": half_height, "znear": 0.01, "zfar": 100}
        return self.node(
            camera=self.add("cameras", {"type": "orthographic", "orthographic": lens}), translation=[0, 0, 5]
        )

    def finished(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return {**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]}

    def write(self, path):
        path.write_text(json.dumps(self.finished()))
        return path


def floor_and_roof(path):
    """A floor of side 8, and a roof of side 1 hanging a metre above its middle."""
    floor = Model().square(rotation=FACING_UP, scale=[4, 4, 4])
    return floor.square(rotation=FACING_UP, scale=[0.5, 0.5, 0.5], translation=[0, 1, 0]).write(path)
