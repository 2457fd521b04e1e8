"""Frameloom."""
