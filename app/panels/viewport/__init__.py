"""The live picture and its controls."""
