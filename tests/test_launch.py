"""launch.py, on made-up machines: a copy of it runs no program, and each command that it would run is recorded."""

import importlib.util
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import browser

ROOT = Path(__file__).resolve().parents[1]
DEBIAN, UBUNTU = {"ID": "debian"}, {"ID": "ubuntu", "ID_LIKE": "debian"}
APT = {"apt-get", "dpkg-query"}


@pytest.fixture
def launch(tmp_path):
    specification = importlib.util.spec_from_file_location("launch", shutil.copy(ROOT / "launch.py", tmp_path))
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    module.WEB_EXAMPLES.mkdir(parents=True)
    (module.WEB_EXAMPLES / "package.json").write_text('{"dependencies": {"three": "0.1.0"}}')
    return module


@pytest.fixture
def run_on(launch):
    """Runs launch.py on a machine that has everything else. Returns what apt-get installed, and the other commands."""

    def run(release, programs, task="--test", user=0, failing=()):
        on_path, installed, commands = set(programs), [], []

        def call(command, **_):
            words = [Path(word).name for word in command]
            if "install" in words and "apt-get" in words and words[-1] not in failing:
                installed.append(words[-1])
                on_path.add(words[-1])
            elif "apt-get" not in words:
                commands.append(" ".join(words))
            return 100 if set(words) & set(failing) else 0

        def os_release():
            if release is None:
                raise FileNotFoundError
            return release

        launch.subprocess = SimpleNamespace(call=call)
        launch.shutil = SimpleNamespace(which=lambda name: name if name in on_path else None, copyfile=shutil.copyfile)
        launch.platform = SimpleNamespace(freedesktop_os_release=os_release)
        launch.os = SimpleNamespace(geteuid=lambda: user)
        launch.sys = SimpleNamespace(**{**vars(launch.sys), "platform": "linux" if release else "darwin"})
        launch.install_system_packages = launch.install_python_packages = lambda _: None
        assert launch.main([task]) == 0
        assert any("pytest" in command for command in commands) == (task == "--test")
        return installed, commands

    return run


def test_it_looks_for_the_browsers_that_the_tests_use(launch):
    assert launch.BROWSERS == browser._NAMES


@pytest.mark.parametrize(
    ("release", "programs", "more", "wanted"),
    [
        (DEBIAN, APT, {}, ["chromium", "npm"]),
        (DEBIAN, APT | {"sudo"}, {"user": 1000}, ["chromium", "npm"]),
        ({"ID": "raspbian", "ID_LIKE": "debian"}, APT | {"npm"}, {}, ["chromium"]),
        (DEBIAN, APT | {"google-chrome", "npm"}, {}, []),
        (DEBIAN, APT, {"task": "--lint"}, []),
        (DEBIAN, APT, {"user": 1000}, []),
        (DEBIAN, APT | {"sudo"}, {"user": 1000, "failing": ["sudo", "chromium", "npm"]}, []),
        (DEBIAN, APT, {"failing": ["chromium"]}, ["npm"]),
        (UBUNTU, APT, {}, ["npm"]),
        ({"ID": "pop", "ID_LIKE": "ubuntu debian"}, APT | {"npm"}, {}, []),
        ({"ID": "fedora"}, {"sudo"}, {}, []),
        (None, set(), {}, []),
    ],
)
def test_the_tests_start_whether_or_not_a_browser_can_be_installed(run_on, capsys, release, programs, more, wanted):
    assert run_on(release, programs, **more)[0] == wanted
    lacks_a_browser = "task" not in more and not {"chromium", "google-chrome"} & {*programs, *wanted}
    assert ("neither Chromium nor Chrome is on PATH" in capsys.readouterr().err) == lacks_a_browser


def test_npm_runs_until_it_has_succeeded_and_again_when_package_json_changes(launch, run_on):
    def npm_commands(**more):
        return [each for each in run_on(DEBIAN, APT | {"chromium", "npm"}, **more)[1] if each.startswith("npm")]

    assert len(npm_commands(failing=["npm"])) == 1
    (command,) = npm_commands()
    assert {"--ignore-scripts", "--no-package-lock"} < set(command.split())
    assert npm_commands() == []
    (launch.WEB_EXAMPLES / "package.json").write_text('{"dependencies": {"three": "0.2.0"}}')
    assert npm_commands() == [command]
