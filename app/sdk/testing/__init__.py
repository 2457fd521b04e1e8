"""Tests for a node type: the sweep that every built-in type gets, and a way to draw one node. Any test runner will do.

Example:
    def test_invert():
        check_node("invert")
        assert apply_node("invert", [[[0.25, 0.25, 0.25]]])[0, 0, 0] == 0.75
"""

from .checks import check_node
from .drawing import apply_node

__all__ = ["apply_node", "check_node"]
