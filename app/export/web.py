"""Adds frameloom.js to a WGSL export, and a web page that plays the finish on the visitor's own picture or clip."""

from __future__ import annotations

import json
import zlib
from base64 import b64encode
from hashlib import sha256
from string import Template

from ..paths import WEB

PAGE = "index.html"
_MODULE_FILES = "frameloom.js", "frameloom.d.ts"
_SCRIPTS = "page_sample.js", "page_settings.js", "page.js"  # the last one starts the page
WEB_FILES = (*_MODULE_FILES, PAGE)


def with_page(files: dict[str, bytes]) -> dict[str, bytes]:
    """Returns an export's files with `WEB_FILES` added. Those come first, so that the manifest stays last."""
    return {**{name: _source(name).encode() for name in _MODULE_FILES}, PAGE: _page(files).encode(), **files}


def _page(files: dict[str, bytes]) -> str:
    """Returns a page that holds all that it needs, since one that is opened from disk may not import or fetch."""
    module = _source("frameloom.js") + "\nglobalThis.frameloom = { load };\n"
    script, style = "\n".join(map(_source, _SCRIPTS)), _source("page.css")
    # In base64, no text from the preset can be taken for markup.
    packed = [[name, b64encode(zlib.compress(data)).decode()] for name, data in files.items()]
    return Template(_source("page.html")).substitute(
        module=module,
        script=script,
        style=style,
        script_hashes=f"{_hash(module)} {_hash(script)}",
        style_hash=_hash(style),
        files=json.dumps(packed).replace("<", "\\u003c"),
    )


def _source(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")  # which turns CRLF into LF, as a browser does before it hashes


def _hash(text: str) -> str:
    """Returns the Content-Security-Policy source that allows an inline script or style with exactly this text."""
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
