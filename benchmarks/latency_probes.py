"""The parts of latency.py that run inside the process that is measured. Each prints its results as JSON.

They import Frameloom by the name that they are given, and as late as the command itself does.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from time import perf_counter, sleep, time
from types import SimpleNamespace
from typing import Any

_TICK_SECONDS = 0.001
_CHOOSING_SECONDS = 0.5  # from highlighting a node type to pressing Enter
_WARMING_SECONDS, _IDLE_SECONDS = 1.5, 2  # once the editor is idle: left for warming, and then watched for CPU use
_CUT = ("lit.occlusion", "lit.shadow", "lit.lights", "occlusion.probes", "ssr.velocity", "taa.reactive")
_INSERTED = {"bloom": "exposure", "grain": "tone", "sharpen": "tone", "sepia": "tone", "halation": "exposure"}
_PASTED = {"duotone": "tone", "posterize": "tone"}  # nothing announces these, so they cannot be warmed


def run(package: str, main: Callable[[list[str]], int], probe: str, option: str, *flags: str) -> int:
    def module(name: str) -> Any:
        return import_module(f"{package}.{name}")

    if option == "bytecode":
        for name in ("cli.editor", "cli.render", "editor.preview.preview", "gpu.executor"):
            module(name)
        return 0
    if probe == "product":
        print(json.dumps(product(import_module(package), module, option == "warmed", *flags)))
        return 0
    events: dict[str, float] = {}
    watch_opening(module("editor.preview.preview").Preview, events, ends=option == "window")

    def run_editor(session: Any, *arguments: Any) -> int:  # older checkouts pass an adapter and a size, not a preview
        preview = next((each for each in arguments if hasattr(each, "tick")), None)
        preview = preview or module("editor.preview.preview").Preview(session, *arguments[:2])
        tick_until(preview, lambda: preview.pixels is not None)
        print(json.dumps(events if probe == "opening" else edits(module, session, preview, float(option))))
        preview.close()
        return 0

    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if option != "window":
        stand_in: Any = SimpleNamespace(run_editor=run_editor, take_screenshot=None)
        sys.modules[f"{package}.panels.application"] = stand_in
    return main(list(flags))


def watch_opening(preview_type: Any, events: dict[str, float], ends: bool) -> None:
    """Records the seconds to each stage of opening. If it `ends`, the first picture ends the process."""
    create, tick = preview_type.__init__, preview_type.tick

    def note(event: str) -> None:
        events.setdefault(event, time() - float(os.environ["LATENCY_STARTED"]))

    def watched_create(preview: Any, *arguments: Any, **more: Any) -> None:
        create(preview, *arguments, **more)
        note("preview made")

    def watched_tick(preview: Any) -> None:
        note("event loop")
        tick(preview)
        if preview.adapter:
            note("adapter open")
        if preview.pixels is not None:
            note("first picture")
            if ends:
                print(json.dumps(events), flush=True)
                preview.close()
                os._exit(0)

    preview_type.__init__, preview_type.tick = watched_create, watched_tick


def tick_until(preview: Any, done: Callable[[], bool]) -> None:
    preview.tick()
    while not done():
        if preview.faults:
            raise SystemExit(str(preview.faults[0]))
        sleep(_TICK_SECONDS)
        preview.tick()


def rest(preview: Any, seconds: float) -> None:
    end = perf_counter() + seconds
    tick_until(preview, lambda: perf_counter() > end)


def settle(preview: Any) -> None:
    """Waits until the editor has refined and timed its picture."""
    tick_until(preview, lambda: not preview.busy)


def wiring_edits(module: Callable[[str], Any], document: Any) -> Iterator[tuple[str, str, str, Any]]:
    """Yields the name of each edit and of its opposite, the node or the port that it is about, and its result."""
    for node_id, entry in document.nodes.items():
        if node_id not in document.groups and entry.node_type.can_bypass():
            yield "bypass", "unbypass", node_id, document.with_bypass(node_id, True)
    for port in _CUT:
        yield "disconnect", "connect", port, document.without_wire(module("graph.nodes.ports").Socket.parse(port))
    for kind, nodes in (("insert", _INSERTED), ("paste", _PASTED)):
        for name, before in nodes.items():
            inserted = module("editor.session.splicing").following(document.with_node(name, name), name, before)
            yield kind, "remove", name, inserted


def edits(module: Callable[[str], Any], session: Any, preview: Any, pause: float) -> dict[str, Any]:
    """Makes each edit and then its opposite, and times each from the session to the first picture that shows it."""
    original, times, shown, started = session.document, [], watch_pictures(preview), perf_counter()
    settle(preview)
    settling = perf_counter() - started
    rest(preview, _WARMING_SECONDS)
    for kind, opposite, about, edited in wiring_edits(module, original):
        if kind == "insert" and hasattr(preview, "expect"):
            settle(preview)
            preview.expect(edited)  # as the Add a node pop-up does with its highlighted row
            rest(preview, _CHOOSING_SECONDS)
        for name, document in ((kind, edited), (opposite, original)):
            started = perf_counter()
            session.apply(document)
            tick_until(preview, lambda document=document: shown.nodes == document.nodes)
            times.append((name, about, 1000 * (perf_counter() - started)))
            rest(preview, pause)
    settle(preview)
    rest(preview, _WARMING_SECONDS)
    before = cpu_seconds(preview.link.pid)
    rest(preview, _IDLE_SECONDS)
    after = cpu_seconds(preview.link.pid)
    idle = None if before is None or after is None else (after - before) / _IDLE_SECONDS
    return {"edits": times, "idle": idle, "settling": settling}


def watch_pictures(preview: Any) -> SimpleNamespace:
    """Keeps the `nodes` of the picture on show, since frames that time the graph before an edit may arrive after it."""
    show, shown = preview._show, SimpleNamespace(nodes=None)

    def watched(drawn: Any, *pictures: Any) -> None:
        shown.nodes = (preview._sent if pictures else drawn.request).document.nodes  # older checkouts pass pictures
        show(drawn, *pictures)

    preview._show = watched
    return shown


def cpu_seconds(pid: int) -> float | None:
    """The CPU time that a process has taken, where /proc gives it."""
    status = Path(f"/proc/{pid}/stat")
    if not status.exists():
        return None
    user, system = status.read_text(encoding="utf-8").rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def product(frameloom: Any, module: Callable[[str], Any], warms: bool, *flags: str) -> dict[str, dict[str, float]]:
    """Times a product's first frame, a steady one and that after a bypass, of a finish and of the room."""
    chosen = dict(zip(flags[::2], flags[1::2], strict=True))
    size = module("graph.formats.preset_file").parse_size(chosen["--size"])
    device, results = module("gpu.device").open_device(chosen.get("--adapter")), {}
    color = device.create_texture(size=(*size, 1), format="rgba16float", usage="TEXTURE_BINDING")
    target = device.create_texture(size=(*size, 1), format="bgra8unorm-srgb", usage="RENDER_ATTACHMENT").create_view()
    for preset, inputs, bypassed in (
        ("film", {"color": color}, "grain.bypass"),
        ("standard", None, "occlusion.bypass"),
    ):
        renderer, times, started = frameloom.Renderer(preset, size, device), {}, perf_counter()
        if warms:
            renderer.warm(inputs, target, later=[{bypassed: True}])
            times["warm"] = 1000 * (perf_counter() - started)
        for number, name in enumerate(("first frame", "second", "third", "after a bypass")):
            started = perf_counter()
            renderer.set(bypassed, number == 3)
            renderer.submit(number / 60, inputs, target)
            renderer.flush()
            times[name] = 1000 * (perf_counter() - started)
        results[preset] = times
    return results
