"""The editor's windows and widgets: the only Qt code."""
