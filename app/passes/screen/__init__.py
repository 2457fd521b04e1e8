"""Screens, tape and print."""
