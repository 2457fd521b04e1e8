"""A reader for glTF 2.0."""

from .fingerprint import content_hash
from .reader import read_gltf

__all__ = ["content_hash", "read_gltf"]
