"""Writes a finish in forms that other programs can use."""
