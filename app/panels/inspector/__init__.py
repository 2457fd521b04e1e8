"""The selected node's parameters."""
