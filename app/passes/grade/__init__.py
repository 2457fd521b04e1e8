"""Colour and tone."""
