"""The dialogs that ask how a still or a clip is to be exported."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

from qtpy.QtCore import QSettings
from qtpy.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from ..editor.preview.preview import Preview
from ..editor.session.scene_choices import model_files
from ..editor.session.session import Session
from ..editor.session.staging import plate_of
from ..errors import FrameloomError
from ..export.cube import source_space_of
from ..export.pictures import QUALITY, Export
from ..graph.document.cameras import turn_seconds
from ..graph.formats.preset_file import parse_size
from ..graph.nodes.frame import FPS, parse_rate
from ..graph.nodes.params import TIME
from ..graph.nodes.settings import Settings
from ..graph.nodes.sizes import Size
from ..media.numbering import Numbering
from ..media.timecode import rate_text
from ..media.video.codecs import CODECS, DEFAULT_QUALITY, Codec
from ..media.video.delivery import Choices, plan_delivery, sequence_losses
from ..media.writing import OUTPUT_SUFFIXES, check_image_path
from ..outputs import check_writable
from ..runtime.engine import DEFAULT_SIZE, check_size
from ..runtime.source import encoded_as
from . import theme
from .dialogs import Form, LossList, ask_for_file
from .number_field import typed_number

Start = Callable[[Export, range | None], None]  # starts an export; the range holds a clip's frames

_DEFAULT_FPS, _DEFAULT_SECONDS = Fraction(30), 4
_IMAGES = {
    "Numbered PNG images": (".png",),
    "Numbered JPEG images": (".jpg", ".jpeg"),
    "Numbered EXR images": (".exr",),
}
_IMAGES_WITH_ALPHA = ".png", ".exr"
_MOST_PROFILES = 6  # a codec with no more levels of quality than this has them listed by name


class _ExportDialog(Form):
    """The base of the export dialogs. On OK it validates the fields, asks for a file, and calls `start`."""

    def __init__(self, parent: QWidget, title: str, session: Session, preview: Preview, start: Start) -> None:
        super().__init__(parent, title)
        self._start, self._stem = start, proposed_stem(session)
        self._max_side = largest_side(preview)
        self.fields = {"Size": size_field(preview)}

    def accept(self) -> None:
        try:
            job = self._ask()
        except (ValueError, FrameloomError) as error:
            self.refuse(str(error))
            return
        if job:
            super().accept()
            self._start(*job)

    def _ask(self) -> tuple[Export, range | None] | None:
        """Validates the fields, asks for the file, and returns the export and its frames, or None if cancelled.

        Raises ValueError or FrameloomError with the reason if the input is invalid.
        """
        raise NotImplementedError

    def _size(self) -> Size:
        return check_size(parse_size(self.fields["Size"].text()), self._max_side)

    def _ask_for_file(self, kind: str, suffixes: tuple[str, ...]) -> Path | None:
        return ask_for_file(self, self.windowTitle(), f"{self._stem}{suffixes[0]}", {kind: suffixes}, saving=True)


class StillDialog(_ExportDialog):
    """Asks for the size and the file of a single image."""

    def __init__(self, parent: QWidget, session: Session, preview: Preview, start: Start) -> None:
        super().__init__(parent, "Export a Still", session, preview, start)
        self._rate = preview.playhead.clock.rate
        self.fields["Size"].selectAll()
        formats = theme.label("The file's name chooses the format: .png, .jpg or .exr.", muted=True)
        self.lay_out(self.fields.items(), formats, verb="Export…")

    def _ask(self) -> tuple[Export, None] | None:
        size = self._size()
        if path := self._ask_for_file("Images", OUTPUT_SUFFIXES):
            check_image_path(path)
            return Export(path, size, self._rate), None
        return None


class ClipDialog(_ExportDialog):
    """Asks for the format, size and frame range of a video or an image sequence.

    It lists what the chosen format will lose before anything is written. `settings` remembers the last format and
    quality.
    """

    def __init__(self, parent: QWidget, session: Session, preview: Preview, start: Start, settings: QSettings) -> None:
        super().__init__(parent, "Export a Clip", session, preview, start)
        self._settings, self._document = settings, session.document
        self._timeline, self._clock = preview.playhead.timeline, preview.playhead.clock
        self._clip = self._timeline.clip if self._timeline else None
        self._is_transparent = bool(preview.last_frame and preview.last_frame.is_transparent)
        self._has_keys = bool(session.document.tracks())
        self.format, self.profile, self.bits = QComboBox(), QComboBox(), QComboBox()
        for name, codec in CODECS.items() if find_spec("av") else ():
            self.format.addItem(codec.title, name)
        self.format.addItems(list(_IMAGES))
        self.format.setCurrentText(str(settings.value("export/format", "")))
        self._format_key = "export/transparent_format" if self._is_transparent else "export/format"
        if self._is_transparent:
            self._choose_format_with_alpha()
        self.motion = theme.label(_about_motion(session, preview), muted=True, wrap=True)
        self.sound, self.rec709 = QCheckBox(), QCheckBox()
        self.sound.setChecked(True)
        self.rec709.setToolTip(theme.tooltip("Otherwise the clip keeps its own colour space, HDR too."))
        self.length, self.losses = theme.label(muted=True), LossList()
        self.fields |= {name: QLineEdit(text) for name, text in _timing(session, preview).items()}
        self.quality = QLineEdit(str(settings.value("export/quality", DEFAULT_QUALITY)))
        self.setting, self._quality_row = theme.label(muted=True), QWidget()
        self.setting.setMinimumWidth(self.fontMetrics().horizontalAdvance("CRF 50.5") + 8)
        self._quality_row.setLayout(theme.line_of(self.quality, self.setting, margins=(0, 0, 0, 0)))
        clip_fields = {"Sound": self.sound} if self._clip and self._clip.sound_tracks else {}
        is_managed = bool(source_space_of(self._document))  # the clip's own colour space is then never written
        clip_fields |= {"Convert to Rec. 709": self.rec709} if self._clip and not is_managed else {}
        self.setMinimumWidth(440)
        format_fields = {"Quality, 0 to 100": self._quality_row, "Profile": self.profile, "Bit depth": self.bits}
        fields = {"Format": self.format} | self.fields | format_fields | clip_fields
        self.lay_out(fields.items(), self.length, self.motion, self.losses, verb="Export…")
        self.show_field(self.motion, bool(self.motion.text()))
        self.format.currentIndexChanged.connect(self._format_chosen)
        changes = [self.bits.currentIndexChanged, self.sound.toggled, self.rec709.toggled, self.quality.textChanged]
        for signal in (*changes, *(field.textChanged for field in self.fields.values())):
            signal.connect(self._show_losses)
        self._format_chosen()

    def _ask(self) -> tuple[Export, range] | None:
        self._plan(Path(f"clip{self._suffixes()[0]}"))
        if not (path := self._ask_for_file(self.format.currentText(), self._suffixes())):
            return None
        if path.suffix.lower() not in self._suffixes():
            raise ValueError(
                f"{self.format.currentText()}: the file's name must end in {' or '.join(self._suffixes())}."
            )
        if self.format.currentData() is None:
            check_image_path(path, self.bits.currentData() or 8)
            path = path if Numbering.of(path) else path.with_suffix(f".####{path.suffix}")
        check_writable(path)
        self._settings.setValue(self._format_key, self.format.currentText())
        if self.profile.count():
            self._settings.setValue("export/profile", self.profile.currentText())
        elif (quality := self._quality()) is not None:
            self._settings.setValue("export/quality", quality)
        return self._plan(path)[:2]

    def _choose_format_with_alpha(self) -> None:
        """Chooses the last format that was used, or else the first, of those that keep a picture's transparency."""
        titles = [codec.title for codec in CODECS.values() if codec.has_alpha]
        titles += [title for title, suffixes in _IMAGES.items() if suffixes[0] in _IMAGES_WITH_ALPHA]
        last = str(self._settings.value(self._format_key, self.format.currentText()))
        self.format.setCurrentText(
            next(title for title in (last, *titles) if title in titles and self.format.findText(title) >= 0)
        )

    def _suffixes(self) -> tuple[str, ...]:
        return _IMAGES.get(self.format.currentText()) or CODECS[self.format.currentData()].suffixes

    def _format_chosen(self) -> None:
        codec = CODECS.get(self.format.currentData())
        depths = codec.depths if codec else {".png": (8, 16), ".jpg": (8,), ".exr": (32,)}[self._suffixes()[0]]
        self._list_profiles(codec)
        self.quality.setEnabled(bool(codec and codec.options) and not self.profile.count())
        self.show_field(self._quality_row, self.quality.isEnabled())
        self.sound.setEnabled(bool(codec and codec.sound))
        self.rec709.setEnabled(codec is not None)
        self.bits.clear()
        self.bits.addItem(str(depths[0]) if len(depths) == 1 else "Automatic")
        for depth in depths if len(depths) > 1 else ():
            self.bits.addItem(str(depth), depth)
        self.bits.setEnabled(len(depths) > 1)
        self._show_losses()

    def _list_profiles(self, codec: Codec | None) -> None:
        """Lists the codec's levels of quality, if they are a few named ones, each with a quality that gives it."""
        levels = {codec.setting_for(quality): quality for quality in range(101)} if codec else {}
        self.profile.clear()
        if codec and 1 < len(levels) <= _MOST_PROFILES:
            for name, quality in levels.items():
                self.profile.addItem(name, quality)
            self.profile.setCurrentText(codec.setting_for(DEFAULT_QUALITY))
            self.profile.setCurrentText(str(self._settings.value("export/profile", "")))
        self.show_field(self.profile, self.profile.count() > 0)

    def _show_losses(self) -> None:
        self.setting.clear()
        self.length.clear()
        try:
            if (quality := self._quality()) is not None:
                self.setting.setText(CODECS[self.format.currentData()].setting_for(quality))
            (export, frames, losses), cause = self._plan(Path(f"clip{self._suffixes()[0]}")), ""
            seconds = float(len(frames) / export.rate)
            self.length.setText(f"{len(frames):,} frame{'s' * (len(frames) != 1)}, {seconds:.4g} s long.")
        except (ValueError, FrameloomError) as error:
            losses, cause = [], str(error)
        self.losses.show_losses(losses)
        self.refuse(cause)

    def _quality(self) -> int | None:
        if self.profile.count():
            return int(self.profile.currentData())
        return int(QUALITY.parse_number(typed_number(self.quality.text(), ""))) if self.quality.isEnabled() else None

    def _plan(self, path: Path) -> tuple[Export, range, list[str]]:
        """Returns the export that the fields describe, its frames, and warnings about what it will lose."""
        size, rate = self._size(), parse_rate(self.fields["Frames a second"].text().strip().removesuffix("fps"))
        frames, name, depth = self._frames(rate), self.format.currentData(), self.bits.currentData()
        sound = self.sound.isChecked() or not self.sound.isEnabled()  # so that a silent format warns of the loss
        if name is None:
            export, holds_alpha = Export(path, size, rate, depth or 8), path.suffix.lower() in _IMAGES_WITH_ALPHA
            losses = sequence_losses(self._clip, sound, path.suffix.lower() == ".exr")
        else:
            encoded = encoded_as(self._document, Settings())
            choices = Choices(name, self._quality(), depth, sound, self.rec709.isChecked(), encoded)
            delivery = plan_delivery(path, choices, size, rate, frames, self._clip)
            export = Export(path, size, rate, 8, delivery, bool(self._timeline and self._timeline.has_alpha))
            losses, holds_alpha = list(delivery.losses), delivery.can_hold_alpha
        if self._is_transparent and not holds_alpha:
            losses.append("the picture's transparency will be lost. ProRes 4444, VP9, FFV1, PNG and EXR keep it.")
        if self._timeline and not self._clip and self._has_keys and rate != self._clock.rate:
            losses.append("at this rate the keys fall on other frames. Set the input node's fps, which moves them too.")
        return export, frames, losses

    def _frames(self, rate: Fraction) -> range:
        """Returns the frame numbers to export. Frame n is at time n / rate, as in `frameloom render`."""
        if self._timeline is None:
            start, end = (
                TIME.parse_number(typed_number(self.fields[name].text(), "s")) for name in ("From, s", "To, s")
            )
            frames = range(round(start * rate), math.ceil(round(end * rate, 2)))
            if start < 0 or not frames:
                raise ValueError("A clip starts at 0 or later, and ends after it starts.")
            return frames
        texts, whole = (
            [self.fields[name].text().strip() for name in ("First frame", "Last frame")],
            self._timeline.frames,
        )
        first, last = (int(text) if text.isdecimal() else self._clock.frame_of(text) for text in texts)
        if first not in whole or last not in whole:
            raise ValueError(f"The plate has the frames {whole[0]} to {whole[-1]}.")
        if last < first:
            raise ValueError("The last frame is before the first.")
        scale = rate / self._clock.rate if self._clip else 1
        return range(round(first * scale), max(round((last + 1) * scale), round(first * scale) + 1))


def size_field(preview: Preview) -> QLineEdit:
    """Creates the field for an export's size, which starts as the plate's, or else as the picture's."""
    size = (preview.last_frame and preview.last_frame.source_size) or preview.showing.size or DEFAULT_SIZE
    return QLineEdit(f"{size[0]}x{size[1]}")


def largest_side(preview: Preview) -> int:
    """Returns the most pixels that an export may have on a side."""
    return preview.adapter.max_texture_side if preview.adapter else 8192


def proposed_stem(session: Session) -> Path:
    """Returns the default output path, without a suffix.

    It is the preset's own path or, for an unsaved preset, the model's name, or a name beside the plate that cannot
    be mistaken for the plate.
    """
    document = session.document
    if session.path:
        return session.path.with_suffix("")
    if not plate_of(document):
        model = Path(next(iter(model_files(document)), "untitled"))
        return Path((model.stem == "scene" and model.parent.name) or model.stem)  # Sketchfab calls every model scene
    plate = Path(plate_of(document))
    numbering = Numbering.of(plate)
    name = numbering.before.rstrip("._- ") if numbering else plate.stem
    return plate.with_name(f"{name or 'sequence'}_finished")


def _about_motion(session: Session, preview: Preview) -> str:
    """Says that a turntable sets the clip's length, or how to get one for a scene in which nothing moves."""
    playhead, last_frame = preview.playhead, preview.last_frame
    if playhead.timeline or not (last_frame and last_frame.camera):
        return ""
    if seconds := turn_seconds(session.document):
        is_whole = playhead.ends() == (0, None)
        return f"The length is one turn of the turntable, which takes {seconds:g} s." if is_whole else ""
    if last_frame.scene_seconds or session.document.tracks():
        return ""
    return "Nothing in this scene moves. To go around it, cancel and press Turntable under the picture."


def _timing(session: Session, preview: Preview) -> dict[str, str]:
    """Returns the labels and initial texts of the frame range and rate fields, from the in and out points."""
    playhead, last_frame = preview.playhead, preview.last_frame
    (first, last), clock = playhead.ends(), playhead.clock
    if playhead.timeline:
        return {"First frame": str(first), "Last frame": str(last), "Frames a second": rate_text(clock.rate)}
    last_key = max((track.keys[-1].time for track in session.document.tracks().values()), default=0)
    seconds = max(last_key, (last_frame and last_frame.scene_seconds) or 0)
    start, end = clock.time_of(first), turn_seconds(session.document) or seconds
    end = clock.time_of(last + 1) if last is not None else end if end > start else start + _DEFAULT_SECONDS
    rate = _DEFAULT_FPS if clock.rate == FPS.default else clock.rate
    return {"From, s": f"{start:.6g}", "To, s": f"{end:.6g}", "Frames a second": rate_text(rate)}
