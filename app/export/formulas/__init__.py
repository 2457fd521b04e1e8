"""Turns the Python that computes uniforms and sizes into formulas, which any host of an export can evaluate."""
