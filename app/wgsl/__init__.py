"""Shader imports, struct layout and line maps."""
