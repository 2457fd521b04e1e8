"""Looks into a frame that has been drawn: its ports, its pixels, its scopes and its textures."""
