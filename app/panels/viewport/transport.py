"""The playback controls under the picture."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent, QResizeEvent
from qtpy.QtWidgets import QSizePolicy, QWidget

from ...editor.preview.preview import Preview
from ...editor.session.session import Session
from ...graph.nodes.params import TIME, Param
from .. import icons, theme
from ..actions import button_for, make_action, make_toggle
from ..inline_editor import InlineEditor
from ..number_field import NumberField
from .camera_actions import CameraActions
from .key_rows import KeyRows
from .timeline import Timeline

_FRAME = Param("int", 0, "The frame shown.", range=(-(10**9), 10**9))
_LONG_STEP = 10  # frames
_FULL_WIDTH = 680


class Transport(QWidget):
    """The play button, the frame and time fields, the ruler and the keyframe editor, and the Playback menu's actions.

    The `camera`'s turntable and reset get buttons, which are hidden while a plate is shown.
    """

    def __init__(self, session: Session, preview: Preview, camera: CameraActions) -> None:
        super().__init__()
        self._session, self._preview, self._playhead = session, preview, preview.playhead
        self.timeline = Timeline(session, self._playhead)
        self.keys = KeyRows(session, self.timeline)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # never widens the dock
        self._shows_playing = False
        self._build_actions()
        self._build_fields()
        about = "Back to the first view. Drag orbits, Shift-drag pans, the wheel zooms, a click picks, and F frames."
        self._camera_buttons = (
            button_for(camera.turntable, "Turntable", "Turns the camera around its target, in a loop"),
            button_for(camera.reset, about=about),
        )
        camera.turntable.triggered.connect(lambda: self.loop.setChecked(self.loop.isChecked() or preview.playing))
        self._curves, self.play = button_for(self.curves), button_for(self._play)
        self.play.setAutoRaise(False)
        self.play.setMinimumWidth(38)
        self._step_buttons = [button_for(action) for action in self._steps]
        buttons = button_for(self.mark_in), button_for(self.mark_out), button_for(self.loop)
        playing = *self._step_buttons[:2], self.play, *self._step_buttons[2:]
        line = theme.line_of(
            *playing, self.frame, self.time, self.timecode, self.timeline, *buttons, self._curves, *self._camera_buttons
        )
        line.setSpacing(2)
        theme.stack(self, line, self.keys)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Leaves stepping to the keys and the menu where the ruler would otherwise have no room."""
        is_wide, styles = self.width() >= _FULL_WIDTH, Qt.ToolButtonStyle
        for button in self._step_buttons:
            button.setVisible(is_wide)
        self._camera_buttons[0].setAutoRaise(not is_wide)
        self._camera_buttons[0].setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if is_wide else styles.ToolButtonIconOnly
        )

    def toggle_playing(self) -> None:
        self._preview.play(not self._preview.playing)

    def step_by_key(self, event: QKeyEvent) -> bool:
        """Steps through frames for a left or right arrow key, and returns whether the event was one.

        The arrows are not shortcuts, because a field or a list with the focus must get them first.
        """
        direction = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()), 0)
        if direction:
            self._playhead.step(
                direction * (_LONG_STEP if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            )
        return bool(direction)

    def refresh(self) -> None:
        playhead, last_frame = self._playhead, self._preview.last_frame
        self.timeline.refresh()
        if playhead.playing != self._shows_playing:
            self._shows_playing = playhead.playing
            self._play.setIcon(icons.icon("pause" if playhead.playing else "play"))
        self.frame.show_value(playhead.frame)
        self.time.show_value(round(self._session.time, 3))
        if not self.timecode.isModified():
            self.timecode.setText(playhead.clock.timecode(playhead.frame))
        self.time.setVisible(playhead.timeline is None)
        self.timecode.setVisible(playhead.timeline is not None)
        for button in self._camera_buttons:
            button.setVisible(not (last_frame and last_frame.source_size))
        self._curves.setVisible(bool(self._session.document.tracks()))

    def _build_actions(self) -> None:
        playhead, action = self._playhead, partial(make_action, self.timeline)

        def marking(change: Callable[[], None]) -> Callable[[], None]:
            def run() -> None:
                change()
                self.refresh()

            return run

        self.loop = make_toggle(
            self, "&Loop the Timeline", partial(setattr, playhead, "looping"), "Ctrl+L", icon="repeat"
        )
        self.curves = make_toggle(
            self, "Show Keys as C&urves", self.keys.show_curves, "C", icon="chart-bell-curve-cumulative"
        )
        self.mark_in = action("Set the I&n Point", marking(playhead.mark_in), "I", icon="format-horizontal-align-left")
        self.mark_out = action(
            "Set the Out Poin&t", marking(playhead.mark_out), "O", icon="format-horizontal-align-right"
        )
        self._play = action("&Play or Pause", self.toggle_playing, "Space", icon="play")
        self._steps = (
            action("Go to the &Start", lambda: playhead.go_to(playhead.ends()[0]), "Shift+Home", icon="skip-previous"),
            action("Pre&vious Frame\tLeft", partial(playhead.step, -1), icon="chevron-left"),
            action("Next &Frame\tRight", partial(playhead.step, 1), icon="chevron-right"),
            action("Go to the En&d", self._go_to_the_end, "Shift+End", icon="skip-next"),
        )
        self.menu_entries = [
            self._play,
            self.loop,
            None,
            *self._steps,
            None,
            self.mark_in,
            self.mark_out,
            action("&Clear the In and Out Points", marking(playhead.clear_points), "Shift+X"),
            None,
            action("&Earlier Key", lambda: self.timeline.go_to_key(-1), "J"),
            action("L&ater Key", lambda: self.timeline.go_to_key(1), "K"),
            self.curves,
        ]

    def _build_fields(self) -> None:
        session, playhead = self._session, self._playhead
        self.frame, self.time = NumberField(_FRAME), NumberField(Param("float", 0.0, TIME.doc, TIME.range, unit="s"))
        for field, width, about, seek in (
            (self.frame, 56, _FRAME.doc, playhead.go_to),
            (self.time, 72, "The moment shown. It is saved with the preset.", session.seek),
        ):
            field.setFixedWidth(width)
            field.setToolTip(theme.tooltip(about))
            field.dragged.connect(seek)
            field.entered.connect(seek)
            field.reset.connect(partial(playhead.go_to, 0))
            field.refused.connect(self._preview.notify)
        self.timecode = InlineEditor()
        self.timecode.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.timecode.setFixedWidth(self.fontMetrics().horizontalAdvance("00:00:00:00") + 16)
        for control, name in ((self.frame, "Frame"), (self.time, "Time"), (self.timecode, "Timecode")):
            control.setAccessibleName(name)
        self.timecode.setToolTip(theme.tooltip("The frame's timecode. Type one to go there."))
        self.timecode.editingFinished.connect(self._go_to_typed)

    def _go_to_typed(self) -> None:
        typed, changed = self.timecode.text(), self.timecode.isModified()
        self.timecode.setModified(False)
        if self.timecode.hasFocus():
            self.timeline.setFocus()
        try:
            if changed:
                self._playhead.go_to(self._playhead.clock.frame_of(typed))
        except ValueError as error:
            self._preview.notify(str(error))
        self.refresh()

    def _go_to_the_end(self) -> None:
        last, timeline = self._playhead.ends()[1], self.timeline
        self._session.seek(timeline.start + timeline.span) if last is None else self._playhead.go_to(last)
