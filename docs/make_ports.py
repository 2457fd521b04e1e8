"""Writes docs/ports.md from the declarations of the port kinds. A test holds the page to them.

python docs/make_ports.py
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from frameloom.graph.nodes import ports
from frameloom.graph.nodes.contract import Contract
from frameloom.graph.nodes.contracts import images, lighting, scene, studio
from frameloom.graph.nodes.node import node_types
from frameloom.graph.nodes.resources import UniformBlock
from frameloom.graph.nodes.uniforms import ALWAYS_OFFERED
from frameloom.wgsl.source import read_module

INTRODUCTION = '''\
# Ports

`python docs/make_ports.py` writes this page from the declarations in `app/graph/nodes/`.

A wire carries either one image or the value of a **contract**. A contract declares three things:

- **Members**: textures, buffers and uniform blocks that a consumer may use by name. A block `sun` is `u.sun` in WGSL.
- **CPU-side data**: an `info` dataclass for what is known at compile time, and a `state` for what changes each frame.
- **WGSL interfaces**: files in `shaders/interfaces/` that consumers import. A provider defines all that the file
  declares, with the same types. The file's own bodies are the default, for while the port is unwired.

## Writing a provider

```python
from frameloom.sdk import SHADOW, Module, Output, SceneNode, param

OVERCAST = """
fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 { return sun_reaching(position); }
fn sun_reaching(position: vec3f) -> f32 { return 1.0 - u.clouds.cover; }
"""


class Overcast(SceneNode, type="overcast"):
    """Dims the sun evenly, as a layer of cloud does."""

    shadow = Output(SHADOW)
    cover: float = param(0.5, range=(0, 1), doc="The share of the sun that the cloud hides.")

    def build(self, passes):
        passes.provide_value(self.shadow, {"clouds": passes.params()}, shader=Module(OVERCAST))
```

Defining the class registers the type, and `inputs = { shadow = "overcast.shadow" }` wires it to `lit` in a preset.

| Argument of `provide_value` | What it takes |
|---|---|
| `members` | The declared members by name, and any others that the provider's own WGSL uses. |
| `shader` | The main interface's implementation: a `Module` of text, or a file's name such as `lighting/cascades`. |
| `info` | An instance of the contract's `info` class. It is required if there is such a class. |
| `state` | A function `(node, frame)` that gives the contract's `state` class, if it has one. |

`passes.params()` is a block of the node's parameters. `passes.uniform(struct, fill)` makes any other block, where
`fill(node, frame)` gives a dictionary of its fields; the structs below are constants of the contract's module, such as
`SUN`. Take values from that `node`, not from `self`, as an edit replaces the node without building it again. A
`Constant` or a `Function` from `symbols` is declared in any shader that names it.

A member that is a `Module`, under an optional interface's whole name (`"interfaces/shadow_debug"`), implements it.
Any module may `#import` others, and a [plug-in](plugins.md)'s files are found beside its Python.

A provider's members and top-level WGSL names share one shader with those of the consumer and of its other inputs. A
clash, a missing member and a missing or mistyped function are each a compile error that names both sides.

## Writing a consumer

A consumer lists the input among a pass's `reads`, and imports the interface in its shader. In Python,
`passes.value(port)` gives the declared members, `passes.info(port, Class)` the info, and
`frame.state(port, Class)` the state.

## Spaces and units

- **World space** has +Y up and is in metres. To keep 32-bit floats precise, its origin is near the scene's centre:
  adding `u.camera.origin` gives the scene's own coordinates. For a scene near its own origin the two are the same.
- **View space** has x to the right, y up and z toward the viewer. `scene/view` converts between the two.
- Light is in lux, candela and cd/m², in linear Rec. 709.
'''


def page() -> str:
    kinds = {name: kind for module in (ports, scene, lighting, studio) for name, kind in vars(module).items()}
    contracts = {name: kind for name, kind in kinds.items() if isinstance(kind, Contract)}
    lines = [INTRODUCTION, *_always_offered(), *_images()]
    for name, contract in contracts.items():
        lines += _contract(
            name, contract, next(_name_of(m) for m in (images, scene, lighting, studio) if name in vars(m))
        )
    return "\n".join(lines)


def _always_offered() -> Iterator[str]:
    yield "## What every shader may name\n"
    yield "- `u.params`: the parameters of the node whose pass it is. In a provider's WGSL that is the consumer."
    yield "- `size_of_NAME()`: the size of the part of the texture `NAME` that dynamic resolution uses."
    for name, symbol in ALWAYS_OFFERED.items():
        is_block = isinstance(symbol, UniformBlock)
        yield f"- `u.{name}`: `{symbol.struct.wgsl()}`" if is_block else f"- `{name}`: a sampler."
    yield ""


def _images() -> Iterator[str]:
    yield "## Images\n\nThese are in `frameloom.graph.nodes.ports`. Kinds of one family can be wired together.\n"
    yield "| Kind | Family | Format written | Holds |\n|---|---|---|---|"
    for name, kind in vars(ports).items():
        if isinstance(kind, ports.Kind) and kind.format:
            yield f"| `{name}` | {kind.family} | `{kind.format}` | {kind.doc} |"
    yield ""


def _name_of(module: ModuleType) -> str:
    return module.__name__.rpartition(".")[2]


def _contract(name: str, contract: Contract, module: str) -> Iterator[str]:
    yield f"## The `{contract.family}` port\n\n{contract.doc}\n"
    yield f"- Kind: `{name}`, in `frameloom.graph.nodes.contracts.{module}`."
    for title, side in (("Provided by", "outputs"), ("Read by", "inputs")):
        users = (each for each in node_types() if any(port.kind is contract for port in getattr(each, side).values()))
        yield f"- {title}: {', '.join(f'`{each.type_name}`' for each in users) or 'none'}."
    if contract.context:
        yield f"- A provider's WGSL may also use {contract.context}."
    yield ""
    if contract.members:
        yield "| Member | Type | Meaning |\n|---|---|---|"
        for key, member in contract.members.items():
            yield f"| `{key}`{' (optional)' * member.optional} | {member.describe()} | {member.doc} |"
        yield ""
    for title, data in (("info", contract.info), ("state", contract.state)):
        if data:
            yield f"Its `{title}`, from `{data.__module__}`:\n\n```python\n{_fields_of(data)}\n```\n"
    for interface in filter(None, (contract.interface, *contract.optional_interfaces)):
        role = "Every provider implements" if interface == contract.interface else "A provider may implement"
        yield f"{role} `{interface}`:\n\n```wgsl\n{read_module(interface)}```\n"


def _fields_of(data: type) -> str:
    """A dataclass's source as far as its first method, which keeps the comments on its fields."""
    return re.split(r"\n\n    (?:@|def )", inspect.getsource(data).partition("\n")[2])[0].rstrip()


if __name__ == "__main__":
    Path(__file__).with_name("ports.md").write_text(page(), "utf-8")
