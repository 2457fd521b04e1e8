"""The Viewport panel."""

from __future__ import annotations

from functools import partial

from qtpy.QtGui import QResizeEvent
from qtpy.QtWidgets import QLayout, QWidget

from ...editor.preview.preview import Preview
from ...editor.session.session import Session
from ...graph.document.model import Document
from ...graph.nodes.params import Param
from ...graph.nodes.ports import Socket
from ...inspection.view import CHANNELS, OVERLAYS, View
from .. import theme
from ..actions import Choices, button_for, make_action, make_toggle
from ..number_field import NumberField
from .camera_actions import CameraActions
from .picture import ZOOMS, Picture
from .transport import Transport

_RANGE_END = Param("float", 0.0, "", range=(-1e9, 1e9))
_SIZES = (960, 540), (1280, 720), (1920, 1080), (2560, 1440), (3840, 2160)
_MAX_PORTS_LISTED = 200
_FULL_BAR = 96  # its width, in average characters


def image_ports(document: Document) -> dict[str, Socket]:
    """Returns the output ports that carry images, by their "node.port" names, up to a limit that suits a menu."""
    ports = [
        Socket(node_id, name)
        for node_id, entry in document.nodes.items()
        for name, port in (entry.node_type.outputs.items() if entry.node_type else ())
        if port.kind.format
    ]
    return {str(port): port for port in ports[:_MAX_PORTS_LISTED]}


class Viewport(QWidget):
    """The live picture, with a bar of display options above it and the transport below."""

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self._session = session
        self._preview = preview
        self.picture = Picture(session, preview)
        self._build_choices()
        action = partial(make_action, self)
        self.fit_range = action(
            "Fit the &Range to the Picture",
            lambda: preview.want("range", preview.showing.view),
            "Ctrl+Shift+R",
            icon="contrast-circle",
        )
        self.plain = action("Show the Plain &Output", lambda: preview.show(view=View()), "Ctrl+0", icon="undo-variant")
        self.camera = CameraActions(session, preview, self.picture)
        self.handles = make_toggle(self, "Show Ha&ndles", self._show_handles, "Ctrl+Shift+H", on=True)
        self.transport = Transport(session, preview, self.camera)
        column = theme.stack(self, self._build_view_bar(), self.picture, self.transport)
        column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)

    def show_source(self, source: Socket | str | None) -> None:
        """Shows a port, a texture by its name, or the final output for None."""
        self._preview.view(source=source, range=None)

    def refresh(self) -> None:
        preview, last_frame = self._preview, self._preview.last_frame
        view = preview.showing.view
        if not preview.showing.override:
            self._session.shot = last_frame.shot if last_frame else None
        self.picture.refresh()
        self.transport.refresh()
        self.camera.refresh()
        self.source.show_current(str(view.source or "Output"))
        self.sizes.show_current(f"{last_frame.size[0]} × {last_frame.size[1]}" if last_frame else "Size")
        for choices in (self.channels, self.overlays, self.zooms):
            choices.show_current()
        for field, end in zip(self.range, view.range or (last_frame.range if last_frame else (0, 1)), strict=True):
            field.show_value(end)
        self.plain.setEnabled(view != View())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Leaves the overlay and the range to the View menu where the bar has no room for them."""
        for widget in self._rarer:
            widget.setVisible(self.width() >= _FULL_BAR * self.fontMetrics().averageCharWidth())

    def _show_handles(self, shown: bool) -> None:
        self.picture.handles.are_shown = self.picture.scene_handles.are_shown = shown
        self.picture.refresh()

    def _build_choices(self) -> None:
        preview = self._preview

        def view_choices(title: str, name: str, labels: dict[str, str], keys: dict[str, str]) -> Choices:
            def current() -> object:
                return getattr(preview.showing.view, name)

            def choose(value: str) -> None:  # choosing the current value again restores the default
                preview.view(**{name: getattr(View(), name) if value == current() else value})

            return Choices(self, title, labels, choose, current, keys)

        self.source = Choices(
            self,
            "Por&t",
            lambda: {"Output": None, **image_ports(self._session.document)},
            self.show_source,
            lambda: preview.showing.view.source,
        )
        channels = {"RGB" if name == "all" else name.capitalize(): name for name in CHANNELS}
        self.channels = view_choices(
            "C&hannel", "channel", channels, dict(zip(list(channels)[1:], "RGBAY", strict=True))
        )
        overlays = dict(zip(("No Overlay", "False Colour", "Clipping", "NaN"), OVERLAYS, strict=True))
        self.overlays = view_choices(
            "O&verlay", "overlay", overlays, {"False Colour": "F6", "Clipping": "F7", "NaN": "F8"}
        )
        zooms = {"Fit": None, **{f"{zoom}:1": zoom for zoom in ZOOMS}}
        self.zooms = Choices(
            self, "&Zoom", zooms, self.picture.set_zoom, lambda: self.picture.zoom, {"Fit": "Ctrl+9", "1:1": "Ctrl+1"}
        )
        sizes = {"As the Window": None, **{f"{width} × {height}": (width, height) for width, height in _SIZES}}
        self.sizes = Choices(
            self, "Preview S&ize", sizes, lambda size: preview.show(size=size), lambda: preview.showing.size
        )

    def _build_view_bar(self) -> QLayout:
        self.range = [NumberField(_RANGE_END, prefix=shade) for shade in ("Black", "White")]
        for index, (field, shade) in enumerate(zip(self.range, ("black", "white"), strict=True)):
            field.setMinimumWidth(58)
            field.setMaximumWidth(80)
            field.setToolTip(theme.tooltip(f"The value shown as {shade}. Depth runs the other way."))
            for signal in (field.dragged, field.entered):
                signal.connect(partial(self._set_range, index))
            field.reset.connect(lambda: self._preview.view(range=None))
            field.refused.connect(self._preview.notify)
        self._rarer = [self.overlays.button(), *self.range, button_for(self.fit_range)]
        return theme.line_of(
            *(choices.button() for choices in (self.source, self.channels)),
            *self._rarer,
            button_for(self.plain),
            None,
            *(choices.button() for choices in (self.zooms, self.sizes)),
        )

    def _set_range(self, index: int, value: float) -> None:
        low, high = (value if end == index else field.value for end, field in enumerate(self.range))
        self._preview.view(range=(low, high))
