"""A reader for glTF 2.0."""

from .reader import read_gltf

__all__ = ["read_gltf"]
