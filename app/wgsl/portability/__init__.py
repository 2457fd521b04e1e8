"""Finds WGSL that naga, wgpu's compiler, accepts and a browser refuses. docs/shaders.md lists the rules.

Each rule reports only what is certain, and tests/web/test_portability.py holds them to Chromium's verdicts.
"""
