"""Checks the textures and the work that a plug-in declared, whose mistakes would otherwise surface only on the GPU."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...errors import suggest
from ...media.blocks import chain_fault
from ...wgsl.source import LinkError
from ..nodes.declarations import PixelStep
from ..nodes.resources import TEXEL_BYTES, StaticTexture, Stored, Texture
from ..nodes.work import Groups
from .plan import Pass


def check_resources(node_id: str, steps: Sequence[Pass | PixelStep]) -> None:
    """Raises LinkError for the first mistake in one node's steps."""
    written: set[Stored] = set()
    for step in steps:
        bound = [each.resource for each in step.shader.bindings] if isinstance(step, Pass) else step.reads
        for resource in (*bound, *step.writes):
            if isinstance(resource, StaticTexture):
                _check_texels(resource)
            elif isinstance(resource, Texture) and resource.format not in TEXEL_BYTES:
                raise LinkError(f"'{resource.format}' is not a texture format. {suggest(resource.format, TEXEL_BYTES)}")
        for each in step.reads:
            is_own = isinstance(each, Stored) and each.name.startswith(f"{node_id}.")
            if is_own and each not in written and not (isinstance(each, Texture) and each.is_history):
                raise LinkError(f"a pass reads {each.name}, which no earlier pass writes.")
        written.update(step.writes)
        groups = step.work if isinstance(step, Pass) else None
        if isinstance(groups, Groups) and not all(isinstance(n, int | np.integer) for n in vars(groups).values()):
            raise LinkError(f"{groups} needs whole numbers. Divide with //.")


def _check_texels(texture: StaticTexture) -> None:
    levels: object = texture.levels
    if not (isinstance(levels, tuple | list) and levels and all(np.ndim(level) == 4 for level in levels)):
        raise LinkError(f"the levels of {texture.name} must be a tuple of arrays, layers x height x width x channels.")
    if texture.is_compressed and (fault := chain_fault(texture.format, levels)):
        raise LinkError(f"in {texture.name}, {fault}.")
    given, wanted = levels[0].shape[3] * levels[0].itemsize, TEXEL_BYTES.get(texture.format)
    if wanted and given != wanted and not texture.stream:
        raise LinkError(
            f"a texel of {texture.format} has {wanted} bytes, but one of {texture.name} has {given}: "
            f"{levels[0].shape[3]} channels of {levels[0].dtype}."
        )
