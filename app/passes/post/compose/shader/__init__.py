"""The shader node, which runs a user's own WGSL or GLSL. docs/shaders.md is its manual."""

from .node import Shader

__all__ = ["Shader"]
