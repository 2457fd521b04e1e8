"""Exports a finish as a folder of plain WGSL and a manifest, for other engines and for browsers."""

from __future__ import annotations

import json
from pathlib import Path
from typing import cast

from ..errors import FrameloomError, warn
from ..graph.compiler.resolve import resolve
from ..graph.compiler.stages import compile_graph
from ..graph.document.model import Document
from ..graph.formats import presets
from ..graph.formats.frames import frame_ids
from ..graph.nodes.node import InputNode
from ..graph.nodes.resources import External
from ..graph.nodes.settings import Settings
from ..graph.nodes.sizes import FULL_SCREEN, Size
from ..outputs import names_in, write_folder
from ..runtime.engine import DEFAULT_SIZE, check_size
from ..runtime.source import source_size
from ..wgsl.source import link
from .finish import finish_graph
from .frame_data import FrameFormulas
from .losses import lost_behaviour, lost_inputs, lost_numbering, refuse_what_cannot_run
from .manifest import PlanWriter, manifest_text
from .parameters import parameters_of
from .web import PAGE, WEB_FILES, with_page

MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1  # raised only for a change that a host of this format could not ignore

_LARGEST_SIDE = 16384  # what desktop GPUs allow


def export_folder(
    document: Document,
    folder: Path,
    *,
    size: Size | None = None,
    web: bool = False,
    geometry: bool = False,
    linear: bool = False,
    fuse: bool = True,
) -> None:
    """Writes a finish to a folder, in place of an earlier export there, and warns of whatever that cannot hold.

    `web` adds frameloom.js and a page. Raises FrameloomError if the folder holds any other file.
    """
    outdated = earlier_export_in(folder)
    settings = export_settings(document, size, geometry=geometry, linear=linear, fuse=fuse)
    files = export_shaders(document, settings, also=WEB_FILES if web else ())
    write_folder(folder, with_page(files) if web else files, outdated)
    if web and geometry:
        warn(f"the export needs depth and normals, so frameloom.js can run it, but {PAGE} cannot.")
    if not web and (removed := sorted(outdated.intersection(WEB_FILES))):
        warn(f"the earlier export's {', '.join(removed)} were removed. --web writes them again.")


def export_settings(
    document: Document, size: Size | None = None, *, geometry: bool = False, linear: bool = False, fuse: bool = True
) -> Settings:
    """The settings that feed a finish with a host's textures. A plate only gives the size, and whether it is HDR."""
    probe = Settings(max_texture_side=_LARGEST_SIDE)
    size = check_size(size or source_size(document, probe) or DEFAULT_SIZE, _LARGEST_SIDE)
    hdr = _input_node(document).plate_is_hdr(probe)
    formats = {"color": "rgba16float", **({"depth": "r32float", "normal": "rgba16float"} if geometry else {})}
    return Settings(
        size,
        "rgba16float" if linear else "rgba8unorm",
        fuse=fuse,
        is_edited=False,
        is_exported=True,
        feeds={name: External(name, format, size, hdr, rule=FULL_SCREEN) for name, format in formats.items()},
        time=document.time,
        max_texture_side=_LARGEST_SIDE,
    )


def export_shaders(document: Document, settings: Settings, also: tuple[str, ...] = ()) -> dict[str, bytes]:
    """Compiles a finish under `export_settings`, and returns the contents of each file of its export, by name.

    The manifest lists the files that `also` names as part of the export. Raises UnsupportedError for a pass that the
    manifest cannot describe, as a plug-in's may be.
    """
    graph = resolve(document, settings)
    plan = compile_graph(graph, settings)
    scene = frame_ids(document)
    exported = {node_id: node for node_id, node in graph.nodes.items() if node_id not in scene}
    refuse_what_cannot_run(document, graph, plan, exported)
    frame = plan.frame(graph.nodes, document.time, seed=document.seed, first_number=document.first_frame)
    color_space = _input_node(document).source_space()
    formulas = FrameFormulas(frame, exported, hdr_varies=not color_space)
    writer = PlanWriter(plan, frame, formulas)
    passes = [writer.add_pass(step, f"pass_{index:02}") for index, step in enumerate(plan.passes)]
    for guard in plan.guards:
        formulas.keep_to(guard)
    parameters = parameters_of(document, exported, formulas.held)
    losses = [*lost_inputs(document, graph, plan, exported), *parameters.losses, *lost_behaviour(plan, formulas)]
    if timeline := _input_node(document).timeline(Settings(max_texture_side=_LARGEST_SIDE)):
        losses += lost_numbering(plan, frame, timeline.clock)
    for warning in (*plan.hints.warnings, *losses):
        warn(warning)
    manifest = {
        "format": MANIFEST_FORMAT,
        "name": document.name,
        "size": settings.size,
        "resizable": not formulas.size_is_held,
        "time": document.time,
        "seed": document.seed,
        "color_space": color_space,
        "left_out": losses,
        "files": also,
        "parameters": parameters.settable,
        "fixed": parameters.fixed,
        "textures": list(writer.textures.values()),
        "passes": passes,
        "host_wgsl": link("io/host").text,  # not a file, as a host of 0.1 may take every shader there for a pass
    }
    return {**writer.files, MANIFEST: manifest_text(manifest, formulas).encode()}


def earlier_export_in(folder: Path) -> set[str]:
    """Returns the files of an earlier export in `folder`. Raises FrameloomError if the folder holds any other file."""
    names, exported = names_in(folder), _exported_files(folder)
    if MANIFEST in names - exported:
        raise FrameloomError(
            f"{folder}: its {MANIFEST} is damaged, or is not part of an export. Empty the folder, or choose another."
        )
    if unrelated := names - exported:
        raise FrameloomError(
            f"{folder}: the folder holds {min(unrelated)}, which is not part of an export. Choose another."
        )
    return names


def _exported_files(folder: Path) -> set[str]:
    """The names of the files that a folder's manifest lists, and its own. It is empty without a valid manifest."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        bindings = [binding for step in manifest["passes"] for binding in step["bindings"]]
        stored = {entry["file"] for entry in (*manifest["textures"], *bindings) if "file" in entry}
        shaders = {step["shader"] for step in manifest["passes"]}
        return {MANIFEST, *shaders, *stored, *manifest.get("files", ())} if shaders and manifest["format"] else set()
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return set()


def _input_node(document: Document) -> InputNode:
    input_id = presets.input_of(document)
    return cast(InputNode, finish_graph(document).nodes.get(input_id) or document.nodes[input_id].node)
