"""Meshes, materials, glTF and the built-in scenes. No GPU."""
