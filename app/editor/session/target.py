"""The binding between a widget and one node parameter in the session."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...graph.document.controls import drivers_of, is_following
from ...graph.document.group import SEPARATOR
from ...graph.document.grouping import refusal_of_link
from ...graph.document.model import Document
from ...graph.nodes.keyframes import Track
from ...graph.nodes.node import InputNode, Node
from ...graph.nodes.params import Param
from ...graph.nodes.ports import Socket
from ...graph.nodes.traits import Categories
from .draft import Draft
from .session import Session


@dataclass(frozen=True)
class Target:
    """Reads and edits one parameter of one node.

    If the parameter has keyframes, its value is the one at the session's time, and setting a value sets a key there.
    """

    session: Session
    node_id: str
    name: str
    spec: Param
    on_refused: Callable[[str], None]
    row: int | None = None  # in a list of colours or points, the index of the one row that is edited
    draft: Draft | None = None  # adds the node at the first edit, if the document lacks it
    inherited: Mapping[str, Any] = field(default_factory=dict)  # the node's `inherited_values`, as they become known

    @property
    def label(self) -> str:
        return self.spec.labelled(self.name)

    @property
    def key(self) -> str:
        """The parameter as `--set` and the Python API name it."""
        return f"{self.node_id}.{self.name}"

    @property
    def components(self) -> str:
        """A letter for each of the value's numbers: R, G and B for a colour or a grade's vector, or else X, Y and Z."""
        document, where = self.document, Socket(self.node_id, self.name)
        while (group := document.groups.get(where.node)) and where.port in group.controls:
            where = next(iter(group.controls[where.port].drives), Socket("", ""))
        is_grade = where.node in document.nodes and document.nodes[where.node].traits.category == Categories.GRADE
        return "RGB" if self.spec.kind == "color" or (is_grade and self.spec.kind == "vector") else "XYZ"

    @property
    def value(self) -> Any:
        return self._whole if self.row is None else self._whole[self.row]

    @property
    def track(self) -> Track:
        return self._node.keyframes.get(self.name, Track())

    @property
    def is_changed(self) -> bool:
        """Whether the parameter has keyframes or differs from its default, or overrides what it would inherit."""
        if self.can_inherit:
            return not self._node.inherits(self.name)
        return bool(self.track.keys) or self._whole != self._node.params[self.name].default

    @property
    def can_inherit(self) -> bool:
        return self.name in self._node.inheriting

    @property
    def document(self) -> Document:
        """The session's document, with the node in it even if that is only a draft."""
        return self._with_node(self.session.document)

    def written_out(self) -> Document:
        """Returns the document with an inherited value made the parameter's own."""
        values = {self.name: self._whole} if self._node.inherits(self.name) else {}
        return self.document.with_values(self.node_id, **values)

    @property
    def driver(self) -> str:
        """A sentence on the control that drives the parameter, or nothing if none does."""
        document = self.document
        for drive in drivers_of(document, Socket(self.node_id, self.name))[-1:]:
            if is_following(document, drive):
                return f"{drive.control} drives this. A value set here holds until that control next changes."
            return f"This has been set apart from {drive.control}, until that control next changes."
        return ""

    @property
    def _node(self) -> Node:
        node = self.document.nodes[self.node_id].node
        assert node is not None
        return node

    @property
    def _whole(self) -> Any:
        """The parameter's value at the session's time, with all its rows if it is a list."""
        node = self._node
        if not (node.inherits(self.name) and self.name in self.inherited):
            return node.at(self.session.time).value_of(self.name)
        value = self.inherited[self.name]
        if self.spec.range:  # a model may have more digits than are worth saving, or be out of range
            numbers = [float(f"{number:.5g}") for number in np.clip(np.atleast_1d(value), *self.spec.range)]
            return tuple(numbers) if isinstance(value, tuple) else numbers[0]
        return value

    @property
    def _is_given_by_link(self) -> bool:
        """Whether the file of a linked group gives the value, which a preset can replace but not take away."""
        group_id = self.document.link_around(self.node_id)
        link = self.document.groups[group_id].link if group_id else None
        entry = link and link.original.nodes.get(self.node_id.removeprefix(f"{group_id}{SEPARATOR}"))
        return bool(entry and not entry.node.inherits(self.name))

    def _with_node(self, document: Document) -> Document:
        return self.draft.within(document) if self.draft else document

    def part(self, index: int, spec: Param) -> Target:
        """Returns a target for one row of a list parameter."""
        return replace(self, spec=spec, row=index)

    def preview(self, value: Any) -> None:
        """Shows a value as part of a drag, without adding an undo step."""
        if self.node_id in self.document.nodes:
            if self.row is not None:
                value = (*self._whole[: self.row], value, *self._whole[self.row + 1 :])
            document = self._with_node(self.session.committed).with_values_at(
                self.node_id, self.session.time, **{self.name: value}
            )
            self.session.preview(self._keeping_keys_on_their_frames(document))

    def set(self, value: Any) -> None:
        """Sets the value, as one undo step."""
        self.preview(value)
        self.session.commit()

    def remove_row(self, index: int) -> None:
        """Removes one row of a list parameter, unless it would then have too few."""
        rows, spec = self._whole, self.spec
        if len(rows) > spec.fewest:
            self.set(rows[:index] + rows[index + 1 :])
        else:
            self.on_refused(f"{self.name} needs at least {spec.fewest} {spec.kind}.")

    def reset(self) -> None:
        """Removes the parameter's keyframes and restores its default, or lets it inherit again."""
        if self.is_changed and self.can_inherit:
            if self._is_given_by_link:
                self.on_refused(refusal_of_link(self.document.link_around(self.node_id) or ""))
                return
            self.session.apply(self.document.without_value(self.node_id, self.name))
        elif self.is_changed:
            document = self.document.with_track(self.node_id, self.name, Track())
            document = document.with_values(self.node_id, **{self.name: self._node.params[self.name].default})
            self.session.apply(self._keeping_keys_on_their_frames(document))

    def toggle_key(self) -> None:
        """Adds a key at the session's time, or removes the one there."""
        track, time = self.track, self.session.time
        self.set_track(track.without_key(time) if track.key_at(time) else track.with_key(time, self._whole))

    def set_track(self, track: Track) -> None:
        """Replaces the parameter's keyframes. With an empty track, the parameter keeps its current value."""
        document = self.document.with_track(self.node_id, self.name, track)
        if track.keys and not self.track.keys:
            written = document.nodes[self.node_id].values
            unset = {name: value for name, value in self.spec.when_keyed if name not in written}
            document = document.with_values(self.node_id, **unset)
        self.session.apply(document if track.keys else document.with_values(self.node_id, **{self.name: self._whole}))

    def _keeping_keys_on_their_frames(self, edited: Document) -> Document:
        """Retimes all keys if the edit changed a sequence's frame rate, since keys are stored in seconds."""
        nodes = (document.nodes[self.node_id].node for document in (self._with_node(self.session.committed), edited))
        before, after = (node.sequence_rate() if isinstance(node, InputNode) else None for node in nodes)
        if before and after and before != after:
            for where, track in edited.tracks().items():
                edited = edited.with_track(*where, track.retimed(before, after))
        return edited
