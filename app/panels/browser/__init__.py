"""The Presets panel, which lists, finds, previews and applies presets."""

from .grid import PRESET_MIME_TYPE, mime_data_of
from .panel import Browser

__all__ = ["PRESET_MIME_TYPE", "Browser", "mime_data_of"]
