"""Finds, imports and reloads plug-ins: Python modules from outside Frameloom that define node types."""
