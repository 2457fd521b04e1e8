"""A picture from a file, as side A of a comparison and as what a grade is matched to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ...graph.document.entry import Entry
from ...graph.document.model import Document
from ...graph.nodes.ports import Socket


@dataclass(frozen=True)
class ReferencePicture:
    """An image or a clip that is shown as it is, with none of the open document's finish."""

    path: Path

    @property
    def document(self) -> Document:
        """The graph that draws the picture. It tone maps an HDR file, as the shipped finishes do."""
        return _document_of(self.path)


@lru_cache(maxsize=1)  # an engine that is given the same object again has nothing to check
def _document_of(path: Path) -> Document:
    return Document(
        {
            "reference": Entry("input", {"plate": str(path)}),
            "tone": Entry("tone", {"hdr_only": True}, inputs={"color": Socket("reference", "color")}),
            "output": Entry("output", {}, inputs={"color": Socket("tone", "color")}),
        }
    )
