"""Writes a plan as plain WGSL files and a JSON manifest. docs/export.md describes the manifest."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from ..errors import UnsupportedError
from ..graph.compiler.bindings import Binding
from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import Pass, Plan
from ..graph.nodes.resources import (
    Buffer,
    DynamicBuffer,
    External,
    Image,
    Sampler,
    StaticBuffer,
    StaticTexture,
    Stored,
    Texture,
    is_array,
)
from ..graph.nodes.work import Groups, Raster, Threads
from .formulas.terms import Formula, Term, formula, formulas_in, is_constant
from .frame_data import FrameFormulas


@dataclass(frozen=True)
class Rule:
    """A place in the manifest that holds a formula. If that turns out to be constant, an optional one is left out."""

    term: Term
    is_optional: bool = True  # another key, or a file, has its value as exported


@dataclass
class PlanWriter:
    """Collects a plan's files and its manifest's entries."""

    plan: Plan
    frame: GraphFrame  # gives the uniforms' initial bytes
    formulas: FrameFormulas
    files: dict[str, bytes] = field(default_factory=dict)
    textures: dict[Image, dict[str, Any]] = field(default_factory=dict)
    _cached: set[Stored] = field(default_factory=set)  # what the cacheable passes so far have written

    def add_pass(self, step: Pass, stem: str) -> dict[str, Any]:
        """Adds a pass's shader and uniform data to the files, and returns its entry in the manifest."""
        work = step.work
        if isinstance(work, Raster):
            raise _refusal(step, "is a render pass")
        self.files[f"{stem}.wgsl"] = step.shader.source.text.encode()
        uniforms = [self._uniforms(step, f"{stem}.bin")] if step.shader.blocks else []
        bindings = [{"binding": slot, **self._binding(step, each)} for slot, each in enumerate(step.shader.bindings, 1)]
        groups = work if isinstance(work, Groups) else Groups.over(work.size, each=step.shader.workgroup)
        return {
            "name": step.name,
            "nodes": step.nodes,
            "shader": f"{stem}.wgsl",
            "entry_point": "main",
            "workgroups": [groups.x, groups.y, groups.z],
            **({"workgroups_rule": self._dispatch_rule(step, work)} if isinstance(work, Threads) else {}),
            **({"condition": Rule(self.formulas.applies(step.nodes[0]), is_optional=False)} if step.idles else {}),
            **({"cacheable": True} if self._is_cacheable(step) else {}),
            "bindings": [*uniforms, *bindings],
        }

    def _dispatch_rule(self, step: Pass, work: Threads) -> Rule:
        sides = zip(
            cast(tuple[Term, ...], self.formulas.size_of(work.extent, step.nodes[0])),
            step.shader.workgroup,
            strict=True,
        )
        return Rule((*(formula("ceil", formula("div", side, float(each))) for side, each in sides), 1.0))

    def _is_cacheable(self, step: Pass) -> bool:
        """Whether a pass reads no picture, and writes what no other pass does. Call it for each pass in order."""
        images = [each.resource for each in step.shader.bindings if not each.written]
        if any(isinstance(image, External | Texture) and image not in self._cached for image in images):
            return False
        owners = list(self.plan.aliases.values())
        if any(owners.count(self.plan.aliases[target]) > 1 for target in step.writes):
            return False
        self._cached.update(step.writes)
        return True

    def _uniforms(self, step: Pass, file: str) -> dict[str, Any]:
        data, fields = b"", []
        for block in step.shader.blocks:
            packed = self.frame.pack(block)  # first, as it reports a plug-in's mistakes
            for name, term in self.formulas.fields_of(block).items():
                place = {"type": block.struct.fields[name], "offset": len(data) + block.struct.offsets[name]}
                fields.append({"node": block.node, "name": name, **place, "value": Rule(term)})
            data += packed
        self.files[file] = data
        return {"binding": 0, "type": "uniform", "size": len(data), "file": file, "fields": fields}

    def _binding(self, step: Pass, binding: Binding) -> dict[str, Any]:
        resource = binding.resource
        if isinstance(resource, StaticBuffer | DynamicBuffer | Buffer):
            raise _refusal(step, f"binds the storage buffer `{binding.name}`")
        if isinstance(resource, Sampler):
            if resource.compare:
                raise _refusal(step, f"binds the comparison sampler `{binding.name}`")
            filters, (across, down) = {"filter": resource.magnify, "min_filter": resource.minify}, resource.wrap
            return {"type": "sampler", **filters, "address_mode": across, "address_mode_v": down}
        levels = len(resource.levels) if isinstance(resource, StaticTexture) else getattr(resource, "mip_levels", 1)
        if is_array(resource) or levels > 1:
            raise _refusal(step, f"binds `{binding.name}`, a texture with {'mip levels' if levels > 1 else 'layers'}")
        if isinstance(resource, StaticTexture) and resource.stream:
            raise _refusal(step, f"binds `{binding.name}`, a moving picture")
        texture = self._texture_name(resource, step.nodes[0])
        if binding.written:
            return {"type": "storage_texture", "texture": texture}
        sample_type = "unfilterable-float" if resource.format.endswith("32float") else "float"
        sample_type = "uint" if resource.format.endswith("uint") else sample_type
        return {"type": "texture", "texture": texture, "sample_type": sample_type}

    def _texture_name(self, image: Image, node_id: str) -> str:
        """Returns a texture's name in the manifest, adding its entry on first use. Aliased textures share one."""
        image = cast(Texture, self.plan.aliases[image]) if isinstance(image, Texture) else image
        if image not in self.textures:
            name, role, more = f"texture_{len(self.textures)}", "scratch", {}
            if isinstance(image, External):
                name, role = image.name, "input"
            elif isinstance(image, StaticTexture):
                plain = image.decoded()  # a host's device may lack block compression
                role, more = "constant", {"format": plain.format, "file": f"{name}.bin"}
                self.files[more["file"]] = np.ascontiguousarray(plain.levels[0]).tobytes()
            elif image == self.plan.result:
                name, role = "output", "output"
            elif image in self.plan.histories:
                role = "history"
            sizes = {"size": image.size, "size_rule": Rule(self.formulas.size_of(image.extent, node_id))}
            self.textures[image] = {"name": name, "role": role, "format": image.format, **sizes, **more}
        return str(self.textures[image]["name"])


def _refusal(step: Pass, cause: str) -> UnsupportedError:
    return UnsupportedError(
        f"the pass '{step.name}' {cause}, which a WGSL export cannot describe. To export the rest, bypass it: "
        f"--set {step.nodes[0]}.bypass=true"
    )


def manifest_text(manifest: Mapping[str, Any], formulas: FrameFormulas) -> str:
    """Returns the manifest as JSON, with an operand in place of each `Rule`, and the `formulas` that those name."""
    rules = _rules_in(manifest)
    terms = cast(tuple[Term, ...], formulas.without_held(tuple(rule.term for rule in rules)))
    pairs = zip(rules, terms, strict=True)
    written = {id(rule): term for rule, term in pairs if not (rule.is_optional and is_constant(term))}
    steps = [each for each in formulas_in(tuple(written.values())) if each.operands]
    names = {each: f"${number}" for number, each in enumerate(steps, 1)}

    def operand(term: Term) -> Any:
        if isinstance(term, tuple):
            return [*map(operand, term)]
        if isinstance(term, Formula):
            return names.get(term, term.name)
        return int(term) if term.is_integer() and abs(term) < 2**53 else np.nan_to_num(term)  # JSON has no infinity

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            kept = (key for key, each in value.items() if not isinstance(each, Rule) or id(each) in written)
            return {key: filled(value[key]) for key in kept}
        if isinstance(value, list):
            return [*map(filled, value)]
        return operand(written[id(value)]) if isinstance(value, Rule) else value

    whole = {**filled(manifest), "formulas": {names[each]: [each.name, *operand(each.operands)] for each in steps}}
    return _lined(whole, "") + "\n"


def _rules_in(value: Any) -> list[Rule]:
    if isinstance(value, dict | list):
        return [rule for each in (value.values() if isinstance(value, dict) else value) for rule in _rules_in(each)]
    return [value] if isinstance(value, Rule) else []


def _lined(value: Any, indent: str, is_table: bool = False) -> str:
    """JSON with a line for each entry of a table or a list of tables. `json.dumps` would give each number a line."""
    if not (
        _lists_tables(value)
        or (isinstance(value, dict) and value and (is_table or any(map(_lists_tables, value.values()))))
    ):
        return json.dumps(value, allow_nan=False)
    entries = (
        [(f"{json.dumps(key)}: ", each) for key, each in value.items()]
        if isinstance(value, dict)
        else [("", each) for each in value]
    )
    lines = (f"{indent} {key}{_lined(each, indent + ' ', is_table=not indent)}" for key, each in entries)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"


def _lists_tables(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)
