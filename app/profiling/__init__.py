"""Profiling: times frames, reports the timings, compares two presets, and tests and fits time budgets."""
