"""Slow work that is done only on request: tracing, baking, and judging the live frame by the trace."""
