"""What an export says of the plug-ins that its nodes come from."""

from __future__ import annotations

from ..errors import warn
from ..graph.document.model import Document
from ..graph.nodes.node import PLUGINS
from ..plugins.origins import origin_of


def note_on_plugins(document: Document) -> str:
    """Warns of each plug-in that an exported preset needs, and returns the same as comment lines for the top of it."""
    types = {entry.type.lower() for entry in document.nodes.values() if entry.node_type and origin_of(entry.node_type)}
    comments = ""
    for type_name in sorted(types):
        plugin = PLUGINS.plugin_of(type_name)
        # A file is named without its folder, which means nothing to whoever gets the preset.
        name = plugin and (plugin.file.name if plugin.file else plugin.provider)
        needs = f"needs {f'the plug-in {name}' if name else 'a plug-in'} for the node type '{type_name}'."
        warn(f"the exported preset {needs}")
        comments += f"# This preset {needs}\n"
    return comments
