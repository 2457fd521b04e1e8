"""The SDK's names: the built-in nodes use them, and the manual has them all."""

import ast
import re
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

from frameloom import sdk
from frameloom.graph.nodes.node import NODE_TYPES
from frameloom.sdk import shadows, testing

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = (ROOT / "docs" / "sdk.md").read_text("utf-8")


def imports_of(path):
    """Yields the module and the name of each relative import in a file of app/."""
    package = ".".join(("frameloom", *path.relative_to(ROOT / "app").parts[:-1]))
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((module, alias.name) for alias in node.names)


def test_built_in_nodes_take_from_the_sdk_every_name_that_it_offers():
    offered = set(imports_of(ROOT / "app" / "sdk" / "__init__.py"))
    offered |= {tuple(module.rsplit(".", 1)) for module, _ in offered}  # or a whole module could be imported instead
    files = (ROOT / "app" / "passes").rglob("*.py")
    assert [(path.name, name) for path in files for module, name in imports_of(path) if (module, name) in offered] == []


def test_a_plugin_can_have_a_port_of_every_kind_that_built_in_nodes_read():
    offered = [getattr(sdk, name) for name in sdk.__all__]
    built_in = [each for each in NODE_TYPES.values() if each.__module__.startswith("frameloom.passes.")]
    kinds = {port.kind for each in built_in for port in each.inputs.values()}
    assert {
        kind.name for kind in kinds if not any(kind.fits(each) for each in offered if type(each) is type(kind))
    } == set()


def test_the_reference_has_every_name_of_the_sdk_and_no_other():
    names = REFERENCE.partition("## Names")[2].partition("\n## ")[0]
    listed = [
        name for cell in re.findall(r"^\| (`.*?) \|", names, re.MULTILINE) for name in re.findall(r"`(\w+)", cell)
    ]
    assert sorted(listed) == sorted([*sdk.__all__, *shadows.__all__, *testing.__all__])


def test_the_members_that_the_reference_promises_exist():
    for title in ("Node", "Builder", "Frame"):
        table = REFERENCE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]
        names = [
            name
            for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
            for name in re.findall(r"`(\w+)[^`]*`", cell)
        ]
        owner = sdk.PixelNode if title == "Node" else getattr(sdk, title)
        assert names
        assert [name for name in names if not (hasattr(owner, name) or name in owner.__annotations__)] == []


def test_the_examples_import_only_the_sdk():
    files = [*(ROOT / "examples" / "plugins").glob("*.py"), *(ROOT / "examples" / "variance_shadows").rglob("*.py")]
    found = [re.findall(r"^(?:from|import) (frameloom\S*)", path.read_text("utf-8"), re.MULTILINE) for path in files]
    assert {import_module(name) for names in found for name in names} == {sdk, shadows, testing}
