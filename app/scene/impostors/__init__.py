"""Octahedral impostors: which objects get one, the capture of their atlas, and the tables that shaders draw them by."""
