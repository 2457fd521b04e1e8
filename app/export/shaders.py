"""Exports a finish as plain WGSL and a JSON manifest, for other engines. docs/export.md describes the manifest."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from ..errors import UnsupportedError, warn
from ..graph.compiler.bindings import Binding
from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import Pass, Plan
from ..graph.compiler.resolve import resolve
from ..graph.compiler.stages import compile_graph
from ..graph.document.model import Document
from ..graph.faults import Fault, PresetError
from ..graph.nodes.resources import (
    Buffer,
    DynamicBuffer,
    External,
    Image,
    Sampler,
    StaticBuffer,
    StaticTexture,
    Texture,
    is_array,
)
from ..graph.nodes.settings import Settings
from ..graph.nodes.work import Groups, Raster

MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1


@dataclass
class _Folder:
    """The files and the manifest's texture entries, as they are collected during an export."""

    plan: Plan
    files: dict[str, bytes] = field(default_factory=dict)
    textures: dict[Image, dict[str, Any]] = field(default_factory=dict)

    def texture_name(self, image: Image) -> str:
        """Returns a texture's name in the manifest, adding its entry on first use. Aliased textures share one."""
        image = cast(Texture, self.plan.aliases[image]) if isinstance(image, Texture) else image
        if image not in self.textures:
            name, role, more = f"texture_{len(self.textures)}", "scratch", {}
            if isinstance(image, External):
                name, role = image.name, "input"
            elif isinstance(image, StaticTexture):
                role, more = "constant", {"file": f"{name}.bin"}
                self.files[more["file"]] = np.ascontiguousarray(image.levels[0]).tobytes()
            elif image == self.plan.result:
                name, role = "output", "output"
            elif image in self.plan.histories:
                role = "history"
            self.textures[image] = {"name": name, "role": role, "format": image.format, "size": image.size, **more}
        return str(self.textures[image]["name"])


def export_shaders(document: Document, settings: Settings) -> dict[str, bytes]:
    """Compiles a finish, and returns the contents of each file of its export, by name.

    `settings` must feed the input node with textures, so that no scene passes are compiled. Raises UnsupportedError
    for a pass that the manifest cannot describe, as a plug-in's may be.
    """
    settings = replace(settings, is_edited=False)
    graph = resolve(document, settings)
    plan = compile_graph(graph, settings)
    for step in plan.passes:
        if step.shader.is_glsl:
            cause = "this shader is GLSL, which an export of WGSL cannot hold. Rewrite it in WGSL, or bypass the node."
            raise PresetError([Fault(cause, step.nodes[0], "code")], document.origin)
    for warning in plan.hints.warnings:
        warn(warning)
    frame = plan.frame(graph.nodes, document.time, seed=document.seed, first_number=document.first_frame)
    folder = _Folder(plan)
    passes = [_pass(folder, step, f"pass_{index:02}", frame) for index, step in enumerate(plan.passes)]
    manifest = {
        "format": MANIFEST_FORMAT,
        "name": document.name,
        "size": settings.size,
        "textures": list(folder.textures.values()),
        "passes": passes,
    }
    return {**folder.files, MANIFEST: (json.dumps(manifest, indent=1) + "\n").encode()}


def exported_files(folder: Path) -> set[str]:
    """Returns the names of the files of an earlier export in `folder`, going by its manifest, which is included.

    The set is empty if the folder has no valid manifest.
    """
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        bindings = [binding for step in manifest["passes"] for binding in step["bindings"]]
        stored = {entry["file"] for entry in (*manifest["textures"], *bindings) if "file" in entry}
        shaders = {step["shader"] for step in manifest["passes"]}
        return {MANIFEST, *shaders, *stored} if shaders and manifest["format"] else set()
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return set()


def _pass(folder: _Folder, step: Pass, stem: str, frame: GraphFrame) -> dict[str, Any]:
    """Adds a pass's shader and uniform data to the folder, and returns the pass's entry in the manifest."""
    if isinstance(step.work, Raster):
        raise _refusal(step, "is a render pass")
    groups = step.work if isinstance(step.work, Groups) else Groups.over(step.work.size, each=step.shader.workgroup)
    folder.files[f"{stem}.wgsl"] = step.shader.source.text.encode()
    bindings = [
        {"binding": slot, **_binding(folder, step, binding)} for slot, binding in enumerate(step.shader.bindings, 1)
    ]
    if step.shader.blocks:
        data, fields = b"", []
        for block in step.shader.blocks:
            for name, type_name in block.struct.fields.items():
                offset = len(data) + block.struct.offsets[name]
                fields.append({"node": block.node, "name": name, "type": type_name, "offset": offset})
            data += frame.pack(block)
        folder.files[f"{stem}.bin"] = data
        bindings.insert(
            0, {"binding": 0, "type": "uniform", "size": len(data), "file": f"{stem}.bin", "fields": fields}
        )
    return {
        "name": step.name,
        "nodes": step.nodes,
        "shader": f"{stem}.wgsl",
        "entry_point": "main",
        "workgroups": [groups.x, groups.y, groups.z],
        "bindings": bindings,
    }


def _binding(folder: _Folder, step: Pass, binding: Binding) -> dict[str, Any]:
    resource = binding.resource
    if isinstance(resource, StaticBuffer | DynamicBuffer | Buffer):
        raise _refusal(step, f"binds the storage buffer `{binding.name}`")
    if isinstance(resource, Sampler):
        if resource.compare:
            raise _refusal(step, f"binds the comparison sampler `{binding.name}`")
        return {"type": "sampler", "filter": resource.magnify, "address_mode": resource.wrap[0]}
    levels = len(resource.levels) if isinstance(resource, StaticTexture) else getattr(resource, "mip_levels", 1)
    if is_array(resource) or levels > 1:
        raise _refusal(step, f"binds `{binding.name}`, a texture with {'mip levels' if levels > 1 else 'layers'}")
    if binding.written:
        return {"type": "storage_texture", "texture": folder.texture_name(resource)}
    sample_type = "unfilterable-float" if resource.format.endswith("32float") else "float"
    sample_type = "uint" if resource.format.endswith("uint") else sample_type
    return {"type": "texture", "texture": folder.texture_name(resource), "sample_type": sample_type}


def _refusal(step: Pass, cause: str) -> UnsupportedError:
    return UnsupportedError(
        f"the pass '{step.name}' {cause}, which a WGSL export cannot describe. To export the rest, bypass it: "
        f"--set {step.nodes[0]}.bypass=true"
    )
