"""Finding plug-ins, importing them once, and surviving those that fail."""

import importlib
import json
import os
import subprocess
import sys

import pytest

import frameloom
from frameloom.cli.doctor import _plugin_states
from frameloom.cli.main import main
from frameloom.graph.document.entry import Entry
from frameloom.graph.formats import presets, saving
from frameloom.graph.nodes.node import NODE_TYPES, PLUGINS
from frameloom.paths import user_plugin_folder
from frameloom.plugins import discovery
from support.graphs import chain_text
from support.plugins import HEADER, pixel_class

IN_A_NEW_PROCESS = """
import json, sys, warnings
with warnings.catch_warnings(record=True, action="always") as caught:
    import frameloom
    at_import = [name for name in sys.modules if name.startswith(("frameloom_plugins", "frameloom.sdk.testing"))]
    import early
    frameloom.load(sys.argv[1])
    frameloom.load("film")
import frameloom.sdk.testing
from frameloom.graph.nodes.node import NODE_TYPES
said = [(each.category.__name__, str(each.message)) for each in caught]
print(json.dumps([at_import, NODE_TYPES["early"] is early.Look, said, "pytest" in sys.modules]))
"""


def test_the_api_loads_plugins_at_first_use_and_warns_once_of_a_broken_one(plugins, tmp_path):
    plugins.add("early", "import sys; print('ran', file=sys.stderr)")
    plugins.add("late")
    broken = plugins.write("broken.py", "\n1 / 0\n")
    (tmp_path / "a.toml").write_text(chain_text("early", "late"))
    command = [sys.executable, "-c", IN_A_NEW_PROCESS, tmp_path / "a.toml"]
    ran = subprocess.run(command, cwd=plugins.path, capture_output=True, text=True, check=True)
    warning = f"the plug-in broken failed to load: {broken}, line 2: ZeroDivisionError: division by zero"
    assert json.loads(ran.stdout) == [[], True, [["FrameloomWarning", warning]], False]
    assert ran.stderr.count("ran") == 1


def test_a_module_that_is_imported_directly_after_loading_replaces_its_own_type(plugins, monkeypatch):
    plugins.add("twice")
    plugins.load()
    count = len(NODE_TYPES)
    monkeypatch.syspath_prepend(plugins.path)
    module = importlib.import_module("twice")
    del sys.modules["twice"]
    assert (NODE_TYPES["twice"], len(NODE_TYPES), plugins.load()) == (module.Look, count, [])


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("import good", "Import a file of the same folder with `from . import good`."),
        ("def (", "SyntaxError: invalid syntax"),
        ("class B(PixelNode, type='bloom'): pass", "B cannot be the node type 'bloom', as frameloom.passes"),
        ("class Look(PixelNode, type='half'): pass", "Look cannot be the node type 'half', as Look in"),
        ("class B(PixelNode, type='My Look'): pass", "the type name 'My Look' must be a lower-case letter"),
        ("class B(PixelNode): a = param(1.0, range=(0, 1))", "missing 1 required keyword-only argument: 'doc'"),
        ("class B(PixelNode): a = param(1.0, range=(0, 1), doc='')", "the parameter `a` needs a `doc`"),
        ("class B(PixelNode): a = param(2.0, range=(0, 1), doc='A.')", "2.0 is outside the range 0 to 1."),
        ("class B(PixelNode): a = param(0, range=(0, 0.5), doc='A.')", "its range is not. Write 0.0."),
        ("class B(PixelNode): color = color('#ff0000', doc='A.')", "a parameter cannot be called `color`"),
        ("class B(PixelNode): enabled = switch(True, doc='A.')", "a parameter cannot be called `enabled`"),
        ("class B(PixelNode): a = param(1, range=(0, 4), quality=(8, 1), doc='A.')", "8 is outside the range 0 to 4."),
        ("class B(PixelNode): a = param(1, range=(0, 4), quality=(4, 1, 2), doc='A.')", "only rise or only fall"),
        ("class B(PixelNode): a = param(1, range=(0, 4), quality=2, doc='A.')", "must list two values or more"),
        ("class B(PixelNode): a = switch(True, quality=(True, True), doc='A.')", "lists a value twice"),
    ],
)
def test_a_plugin_that_fails_says_where_and_leaves_nothing_registered(plugins, ending, cause):
    path, bloom = plugins.write("bad.py", pixel_class("half") + ending), NODE_TYPES["bloom"]
    plugins.add("good")
    (failure,) = plugins.load()
    assert failure.startswith(f"the plug-in bad failed to load: {path}, line 5: ")
    assert cause in failure
    assert ("half" in NODE_TYPES, "good" in NODE_TYPES, NODE_TYPES["bloom"]) == (False, True, bloom)


def test_of_two_plugins_with_one_type_name_the_first_keeps_it_until_it_goes(plugins):
    first, second = plugins.add("same"), plugins.another().add("same")
    (failure,) = plugins.load()
    assert f"{second}, line 2: Look cannot be the node type 'same', as Look in {first} already is." in failure
    first.unlink()
    assert plugins.load() == []
    assert PLUGINS.plugin_of("same").file == second


def test_a_plugin_that_imports_its_neighbour_and_then_fails_leaves_the_neighbour_whole(plugins):
    plugins.write("a.py", "from . import b\n1 / 0")
    plugins.write("aa.py", "from . import b")
    plugins.add("b")
    assert len(plugins.load()) == 1
    assert PLUGINS.plugin_of("b").name == "b"


def test_an_edit_of_a_helper_reloads_and_a_broken_one_keeps_the_last_good_version(plugins):
    plugins.write("_shared.py", "LEVEL = 1")
    plugins.add("look", "from ._shared import LEVEL")
    assert (plugins.load(), NODE_TYPES["look"].LEVEL, PLUGINS.have_changed()) == ([], 1, False)
    helper = plugins.write("_shared.py", "LEVEL = x")
    assert PLUGINS.have_changed()
    assert plugins.load() == [
        f"the plug-in look keeps its last good version: {helper}, line 1: NameError: name 'x' is not defined"
    ]
    assert NODE_TYPES["look"].LEVEL == 1
    plugins.write("_shared.py", "LEVEL = 2")
    assert (plugins.load(), NODE_TYPES["look"].LEVEL) == ([], 2)
    assert not (plugins.path / "__pycache__").exists()


def test_an_installed_package_is_found_by_its_entry_point_and_reloaded_despite_its_bytecode(plugins):
    plugins.monkeypatch.delenv("FRAMELOOM_PLUGINS")
    plugins.monkeypatch.syspath_prepend(plugins.path)
    plugins.monkeypatch.setattr(sys, "dont_write_bytecode", False)
    plugins.write("looks-2.0.dist-info/METADATA", "Name: looks\nVersion: 2.0\n")
    plugins.write(
        "looks-2.0.dist-info/entry_points.txt", "[frameloom.nodes]\nmine = some_looks.nodes:Look\nlost = gone"
    )
    plugins.write("some_looks/__init__.py", "")
    plugins.write("some_looks/nodes.py", pixel_class("mine", "LEVEL = 1"))
    direct = importlib.import_module("some_looks.nodes")
    assert plugins.load() == ["the plug-in lost failed to load: looks 2.0: ModuleNotFoundError: No module named 'gone'"]
    assert (NODE_TYPES["mine"], PLUGINS.plugin_of("mine").provider) == (direct.Look, "looks 2.0")
    plugins.write("some_looks/nodes.py", pixel_class("mine", "LEVEL = 2"))
    plugins.load()
    assert NODE_TYPES["mine"].LEVEL == 2


def test_the_users_folder_is_searched_unless_it_is_skipped_as_it_is_in_these_tests(plugins):
    assert str(user_plugin_folder()) in discovery.skipped()
    plugins.add("mine")
    plugins.add("other")
    plugins.monkeypatch.delenv("FRAMELOOM_PLUGINS")
    plugins.monkeypatch.setattr(discovery, "user_plugin_folder", lambda: plugins.path)
    always = os.environ["FRAMELOOM_SKIP_PLUGINS"]
    for skipped, found in (("", {"mine", "other"}), ("other", {"mine"}), (str(plugins.path), set())):
        plugins.monkeypatch.setenv("FRAMELOOM_SKIP_PLUGINS", always + os.pathsep + skipped)
        plugins.load()
        assert NODE_TYPES.keys() & {"mine", "other"} == found


def test_commands_report_failures_and_run_and_doctor_lists_every_plugin(plugins, capsys):
    good, helper = plugins.add("good"), plugins.write("untyped.py", HEADER + "class Look(PixelNode): pass")
    plugins.write("bad.py", "raise SystemExit")
    plugins.write("test_good.py", "raise SystemExit")
    absent = plugins.another().path
    absent.rmdir()
    assert main(["nodes", "--json"]) == 0
    out, err = capsys.readouterr()
    assert "good" in [each["type"] for each in json.loads(out)]
    failures = [
        f"FRAMELOOM_PLUGINS lists {absent}, which is not a folder.",
        f"the plug-in bad failed to load: {plugins.path / 'bad.py'}, line 1: SystemExit",
    ]
    assert err.splitlines() == [f"frameloom: warning: {failure}" for failure in failures]
    *listed, _, folder = _plugin_states()
    assert listed[:2] == [f"good ({good}): good", f"untyped ({helper}): no class with a `type`, so no node types"]
    assert listed[2:] == [f"FAILED: {failure}" for failure in failures]
    assert folder == f"Your plug-in folder: {user_plugin_folder()}"


@pytest.mark.parametrize(("name", "advised"), [("vignete", False), ("vignette2", True), ("my_bloom", True)])
def test_only_a_plain_slip_in_a_type_name_gets_no_word_of_plugins(name, advised):
    assert ("A plug-in may provide it" in Entry(name).faults[0].message) is advised


def test_a_preset_that_needs_a_missing_plugin_says_so_keeps_its_text_and_loads_no_code(plugins, tmp_path):
    text = "# Mine.\n" + chain_text({"type": "absent", "amount": 0.5, "table": "luts/a.cube"})
    path = tmp_path / "a.toml"
    path.write_text(text)
    (tmp_path / "absent.py").write_text(pixel_class("absent"))
    plugins.write("absent.py", "import torch_like")
    plugins.load()
    with pytest.raises(frameloom.PresetError) as raised:
        frameloom.load(path)
    for part in ("unknown node type 'absent'", "A plug-in may provide it", "frameloom.nodes", "named 'torch_like'"):
        assert part in str(raised.value)
    assert f"FRAMELOOM_PLUGINS ({plugins.path}) and {user_plugin_folder()}" in str(raised.value)
    saving.save(presets.open_preset(path), path)
    assert path.read_text() == text
