"""The image node, and the loading and embedding of an image file, which the overlay node shares."""

from __future__ import annotations

import base64
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ....graph.nodes.settings import Settings
from ....graph.nodes.side_picture import OwnPicture
from ....graph.nodes.textures import LoadedTexture, fit, load_texture
from ....media.plates import PLATE_SUFFIXES, read_plate
from ....sdk import COLOR, Builder, Categories, FileError, Node, Output, StaticTexture, file, section, text


class ImageSource:
    """A mixin with the parameters that give a node an image, from a file or embedded in the preset."""

    path: str = file(suffixes=PLATE_SUFFIXES, label="Image file", doc="The image file to load.")
    data: str = text(
        label="Embedded image",
        doc="An embedded image, used if `path` is empty: a file's extension, a colon, and its bytes in Base64.",
    )

    def inactive(self) -> dict[str, str]:
        return {"data": "The image file is used instead."} if self.path else {}

    def warnings(self) -> list[str]:
        return [] if self.path or self.data else ["no image is chosen, so it adds nothing."]

    def embedded_values(self) -> dict[str, Any]:
        try:
            return {"path": "", "data": embedded(Path(self.path))} if self.path else {}
        except OSError as error:
            raise FileError(f"{self.path}: cannot read: {error.strerror}.") from error

    def picture(self, passes: Builder) -> StaticTexture | None:
        """Loads the image and reports its warnings. Returns None if no image is chosen."""
        settings = passes.settings
        if not (self.path or self.data):
            return None
        limits = settings.max_texture_side, settings.filters_float32
        loaded = load_texture(self.path, settings) if self.path else _decoded(self.data, *limits)
        loaded.warn_through(passes, Path(self.path).name or "data")
        return loaded.texture


class Image(
    ImageSource,
    Node,
    type="image",
    category=Categories.COMPOSE,
    keywords=("picture", "texture", "still", "read", "load", "photo"),
):
    """Loads a second picture, to blend in or to use as a mask. It is scaled and cropped to cover the frame."""

    color = Output(COLOR, neutral=True)

    sections = (section("Advanced", "data", folded=True),)

    def own_picture(self, settings: Settings) -> OwnPicture | None:
        texture = load_texture(self.path, settings).texture if self.path else None
        return OwnPicture(texture.size, texture.hdr) if texture else None

    def build(self, passes: Builder) -> None:
        picture = self.picture(passes)
        if picture is None:
            return
        passes = passes.with_alpha(picture.alpha)
        fitted = passes.output(self.color)
        fit(passes, picture, fitted)
        passes.keep(fitted)


def embedded(path: Path) -> str:
    """Returns the value of the `data` parameter that embeds a file."""
    return f"{path.suffix[1:].lower()}:{base64.b64encode(path.read_bytes()).decode()}"


@lru_cache(maxsize=3)
def _decoded(data: str, max_side: int, filters_float32: bool) -> LoadedTexture:
    extension, _, encoded = data.partition(":")
    if f".{extension}" not in PLATE_SUFFIXES:
        raise FileError("data: expected an extension and a colon first, as in png:iVBOR…")
    with TemporaryDirectory() as folder:  # OpenImageIO reads only from files
        path = Path(folder, f"data.{extension}")
        try:
            path.write_bytes(base64.b64decode(encoded))
        except ValueError as error:
            raise FileError("data: this is not whole Base64.") from error
        return LoadedTexture.of(read_plate(path, max_side), filters_float32)
