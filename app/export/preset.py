"""A finish as one TOML file that names no other."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..errors import FileError, FrameloomError
from ..graph.document import Document, Entry
from ..graph.finish import as_finish, split
from ..graph.preset_file import MAX_BYTES
from ..graph.saving import dumps
from ..media.cube import read_cube_text
from ..passes.compose.image import Pictured, embedded
from ..passes.compose.shader import Shader
from ..passes.grade.lut import Lut
from ..passes.io.input import Input
from ..passes.lettering import Lettering


def export_preset(document: Document) -> str:
    """In the long form, with every value written out. The scene, the plate and the recorded look stay behind."""
    framed = as_finish(document)
    parts = split(framed) if framed else None
    if parts is None:
        raise FrameloomError("there is no finish to export: a finish starts at an input node.")
    finish = parts[0]
    positions = {node_id: position for node_id, position in finish.positions.items() if node_id in finish.nodes}
    nodes = {node_id: _self_contained(finish, node_id) for node_id in finish.nodes}
    text = dumps(replace(finish, nodes=nodes, positions=positions, look=None, text="", origin=""), Path())
    if len(text.encode()) > MAX_BYTES:
        raise FrameloomError(
            f"with its files inside it, this preset would be over the limit of {MAX_BYTES // 10**6} MB."
        )
    return text


def _self_contained(finish: Document, node_id: str) -> Entry:
    entry = finish.nodes[node_id]
    values = {**finish.with_node(node_id, entry.type.lower()).nodes[node_id].values, **entry.values}
    match entry.node:
        case Input():
            del values["plate"], values["layer"]
        case Lut(path=path) if path:
            values |= {"path": "", "cube": read_cube_text(Path(path))}
        case Shader() as shader:
            values |= {"path": "", "code": shader.source()}
        case Lettering(font=font, fallback=fallback) if font or fallback:
            raise FrameloomError(
                f"{node_id} names a font file, which a preset cannot hold. Ship that file beside the preset instead."
            )
        case Pictured(path=path) if path:
            try:
                values |= {"path": "", "data": embedded(Path(path))}
            except OSError as error:
                raise FileError(f"{path}: cannot read: {error.strerror}.") from error
    return replace(entry, values=values)
