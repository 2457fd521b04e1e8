"""The preset that a `Renderer` draws, which follows its files on disk and keeps the product's own settings."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import TypeVar

from ..errors import FrameloomError, warn
from ..graph.document.model import Document
from ..graph.faults import PresetError
from ..graph.formats import presets
from ..graph.formats.loading import Sources, relinked
from ..graph.formats.preset_file import read_text
from ..paths import version_of
from .file_copies import FileCopies

POLL_SECONDS = 0.2  # files are polled, as many programs save by replacing a file, which a watch on it would miss

Result = TypeVar("Result")
Versions = Mapping[str, object]  # what `version_of` gave for each path


@dataclass(frozen=True)
class _Reading:
    """The preset as it was read at one time."""

    base: Document  # before the product's settings
    document: Document
    assets: Versions  # of the files that its nodes read when they are compiled, such as LUTs and shaders


class LivePreset:
    """A document with a product's settings on top, which can be read again when its files have changed.

    What is read is on trial until it has been compiled. If it fails, the last good document is drawn instead.
    """

    def __init__(
        self, preset: Document | str | os.PathLike[str], scene: str | os.PathLike[str] | None, *, watch: bool
    ) -> None:
        if isinstance(preset, Document):
            base, self._path, version = presets.checked(preset), _file_of(preset), None
        else:
            self._path = presets.locate(preset).absolute()
            version, base = version_of(str(self._path)), presets.load(preset)
        self._is_from_file = None if isinstance(preset, Document) else True  # None until it matters
        self._scene = scene
        self._settings: dict[str, object] = {}  # by name, the latest last
        document = base if scene is None else presets.with_scene(base, scene)
        self._now = _Reading(base, document, _versions_of(_assets_of(document)))
        self._first: Document | None = None  # the document as it was before any reload, once there has been one
        self._good: _Reading | None = None  # set while `_now` is on trial
        self._seen = {**_sources_of(base), **self._now.assets, **({str(self._path): version} if self._path else {})}
        self._copies = FileCopies()
        self._is_followed, self._next_poll = watch, 0.0 if watch else math.inf
        self._must_reread = False  # whether the engine's plan was compiled from other versions of the assets
        self._is_copied = False  # whether `_copies` has the present assets
        self._said: set[str] = set()  # the warnings since the last good reload
        self._lost: set[str] = set()  # the names of the settings that do not apply
        if scene is not None and os.path.exists(scene):  # noqa: PTH110 (Path.exists raises on an overlong name)
            self._scene = Path(scene).absolute()
        if watch:
            self._follows_file()

    @property
    def document(self) -> Document:
        return self._now.document

    def set(self, name: str, value: object) -> None:
        """Sets a parameter, now and after every reload. Raises PresetError, and changes nothing, if it is refused.

        A setting that only a reload has made invalid is warned of instead, as an artist must not stop the product.
        """
        before = self._now.document
        try:
            document = changed = presets.with_setting(before, name, value)
            self._lost.discard(name)
        except PresetError as error:
            if not (self._first and _accepts(self._first, name, value)):
                raise
            document, changed = before, presets.with_setting(self._first, name, value)
            self._warn_of_lost({name: error})
        if isinstance(value, str | os.PathLike):
            node_id, key = presets.parameter_named(changed, name)
            entry = changed.nodes[node_id]
            value = entry.values[key] if entry.values.get(key) in entry.files else value  # a path, made absolute
            if added := _versions_of(_assets_of(document) - _assets_of(before)):
                self._now, self._is_copied = replace(self._now, assets={**self._now.assets, **added}), False
            self._seen |= {**_sources_of(document), **self._seen, **added}
        self._now = _Reading(self._now.base, document, self._now.assets)
        self._settings.pop(name, None)
        self._settings[name] = value
        if self._good:
            with suppress(PresetError):
                self._good = replace(self._good, document=presets.with_setting(self._good.document, name, value))

    def reload(self) -> bool:
        """Reads the files again if any has changed, and returns whether that gave a new document to try."""
        self._is_followed = True
        self._follows_file()
        versions = _versions_of(self._seen)
        if versions == self._seen:
            return False
        self._seen = versions  # from before they are read, so that a file that is still being written is read again
        try:
            reading = self._read()
        except FrameloomError as error:
            self._complain(error)
            return False
        self._must_reread |= any(self._now.assets.get(path, new) != new for path, new in reading.assets.items())
        self._first = self._first or self._now.document
        self._good, self._now = self._good or self._now, reading
        return True

    def draw(self, work: Callable[[Document, bool], Result]) -> Result:
        """Calls `work(document, reread)`, which compiles or draws, and again with the last good document if it fails.

        `reread` says that a file which the document names has changed since the last call.
        """
        if (now := monotonic()) >= self._next_poll:
            self._next_poll = now + POLL_SECONDS
            self.reload()
        try:
            result = work(self._now.document, self._must_reread)
        except FrameloomError as error:
            if self._next_poll < math.inf and self.reload():  # it changed since the last poll
                return self.draw(work)
            return self._fall_back(work, error)
        if self._good:
            self._good, self._is_copied, self._said = None, False, set()
            used = {str(self._path), *_sources_of(self._now.base), *_sources_of(self.document), *self._now.assets}
            self._seen = {path: version for path, version in self._seen.items() if path in used}
        self._must_reread = False
        if self._is_followed and not self._is_copied:
            self._copies.keep(self._now.assets)
            self._is_copied = True
        return result

    @property
    def is_on_trial(self) -> bool:
        """Whether the document has been reloaded, and not yet compiled."""
        return self._good is not None

    @property
    def is_refused(self) -> bool:
        """Whether the files have had a fault since a reloaded document was last compiled."""
        return bool(self._said)

    def close(self) -> None:
        self._copies.close()

    def _fall_back(self, work: Callable[[Document, bool], Result], error: FrameloomError) -> Result:
        """Does the work with the last good document and assets. If that fails too, the fault is not in the files."""
        good = self._good or self._now
        document = self._copies.in_place_of_changed(good.document)
        if self._good is None and document is good.document:
            raise error
        try:
            result = work(document, False)
        except FrameloomError:
            raise error from None
        self._now, self._good, self._must_reread = replace(good, document=document), None, False
        self._complain(error)
        return result

    def _read(self) -> _Reading:
        if self._path and self._is_from_file:
            base = presets.parse_preset(read_text(self._path), self._path.parent, self._now.base.origin)
        else:
            base = relinked(self._now.base, Sources())
        self._seen = {**_sources_of(base), **_versions_of(_assets_of(base)), **self._seen}  # it may lack one of them
        document = (
            presets.checked(base) if self._scene is None else presets.with_scene(presets.checked(base), self._scene)
        )
        lost: dict[str, PresetError] = {}
        for name, value in self._settings.items():
            try:
                document = presets.with_setting(document, name, value)
            except PresetError as error:
                lost[name] = error
        self._lost.intersection_update(lost)
        self._warn_of_lost(lost)
        assets = _versions_of(_assets_of(document))
        wanted = {**_sources_of(base), **_sources_of(document), **assets}
        self._seen = {**wanted, **self._seen}
        return _Reading(base, document, assets)

    def _follows_file(self) -> None:
        """Finds out whether a preset that was given as an object is what its file held, and warns if it is not."""
        if self._is_from_file is None:
            base, path = self._now.base, self._path
            self._is_from_file = bool(path) and _is_as_read(base, path)
            if path and not self._is_from_file:
                del self._seen[str(path)]
                warn(
                    f"{base.origin}: the preset was edited after it was loaded, so only the files that it names are "
                    "reloaded. To follow its own file, give the Renderer the path, and make the edits with `set`."
                )
            elif path and _holds(path, base.text):
                self._seen[str(path)] = version_of(str(path))

    def _warn_of_lost(self, refusals: Mapping[str, PresetError]) -> None:
        for name in (name for name in refusals if name not in self._lost):
            cause = refusals[name].faults[0].message
            warn(f"The preset was reloaded, and what is set for {name} does not apply: {cause}")
        self._lost.update(refusals)

    def _complain(self, error: FrameloomError) -> None:
        if str(error) not in self._said:
            self._said.add(str(error))
            warn(f"The preset was not reloaded, and stays as it was. {error}")


def _file_of(document: Document) -> Path | None:
    with suppress(PresetError):
        if document.origin and os.path.isfile(path := presets.locate(document.origin)):  # noqa: PTH113
            return path.absolute()
    return None


def _accepts(document: Document, name: str, value: object) -> bool:
    with suppress(PresetError):
        presets.with_setting(document, name, value)
        return True
    return False


def _is_as_read(document: Document, path: Path | None) -> bool:
    """Whether a document has had no edit, leaving aside the members of linked groups that have changed on disk."""
    assert path is not None
    fresh = presets.parse_preset(document.text, path.parent, document.origin)
    return relinked(document, Sources()).nodes == fresh.nodes


def _holds(path: Path, text: str) -> bool:
    with suppress(PresetError):
        return read_text(path) == text
    return False


def _assets_of(document: Document) -> set[str]:
    return {path for entry in document.nodes.values() if not entry.group for path in entry.files}


def _sources_of(document: Document) -> dict[str, object]:
    """The versions of the other presets that a document was put together from."""
    links = (group.link for group in document.groups.values() if group.link)
    versions = {path: version for link in links for path, version in link.versions.items()}
    return {**_versions_of([document.frame] if Path(document.frame).is_absolute() else []), **versions}


def _versions_of(paths: Iterable[str]) -> dict[str, object]:
    return {path: version_of(path) for path in paths}
