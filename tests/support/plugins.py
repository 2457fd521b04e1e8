"""Writes small plug-ins into folders. The `plugins` fixture gives a `PluginFolder`."""

import os
from textwrap import dedent

from frameloom.graph.nodes.node import PLUGINS

HEADER = "from frameloom.sdk import *\n"


def pixel_class(type_name, body=""):
    """A PixelNode with the parameter `amount`. Its `body` starts on line 5."""
    lines = ['"""A look."""', 'amount: float = param(1.0, range=(0, 1), doc="How much.")', *dedent(body).splitlines()]
    return f'{HEADER}class Look(PixelNode, type="{type_name}"):\n' + "".join(f"    {each}\n" for each in lines)


def pixel_function(type_name, result="mix(color, 1.0 - color, params.amount)"):
    """The WGSL of a `pixel_class`, with its `result` on line 2."""
    return f"fn {type_name}(color: vec3f, pixel: Pixel, params: LookParams) -> vec3f {{\n    return {result};\n}}\n"


def pass_class(type_name, build='passes.compute("main", reads=[self.color], writes=[self.result])'):
    """A Node from colour to colour, whose `build` starts on line 7."""
    lines = [
        '"""A pass."""',
        "color = Input(COLOR)",
        'result = Output(COLOR, like=color, name="color")',
        "def build(self, passes):",
        *(f"    {line}" for line in dedent(build).strip().splitlines()),
    ]
    return f'{HEADER}class Look(Node, type="{type_name}"):\n' + "".join(f"    {each}\n" for each in lines)


def compute_shader(result="value", size="WORKGROUP, WORKGROUP", name="main"):
    """The WGSL of a `pass_class`, whose `result` may use the input's `value`."""
    return (
        f"@compute @workgroup_size({size})\nfn {name}(@builtin(global_invocation_id) id: vec3u) {{\n"
        f"    let value = textureLoad(color, id.xy, 0).rgb;\n"
        f"    textureStore(color_out, id.xy, vec4f({result}, 1.0));\n}}\n"
    )


class PluginFolder:
    """A folder that FRAMELOOM_PLUGINS lists."""

    def __init__(self, path, monkeypatch):
        self.path, self.monkeypatch = path.resolve(), monkeypatch
        path.mkdir(parents=True)
        listed = [*filter(None, [os.environ.get("FRAMELOOM_PLUGINS")]), str(path)]
        monkeypatch.setenv("FRAMELOOM_PLUGINS", os.pathsep.join(listed))

    def another(self):
        """A second listed folder, of the same name."""
        return PluginFolder(self.path.parent / "elsewhere" / self.path.name, self.monkeypatch)

    def write(self, name, text):
        """Writes a file. A rewritten one is a millisecond newer, however coarse the clock is."""
        path = self.path / name
        before = path.stat().st_mtime_ns if path.exists() else None
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        if before:
            os.utime(path, ns=(before + 10**6, before + 10**6))
        return path

    def add(self, type_name, body="", **function):
        """Writes the two files of a PixelNode, which by default inverts."""
        self.write(f"{type_name}.wgsl", pixel_function(type_name, **function))
        return self.write(f"{type_name}.py", pixel_class(type_name, body))

    def load(self):
        """Brings this process's plug-ins up to date, and returns their failures."""
        PLUGINS.refresh()
        return PLUGINS.failures
