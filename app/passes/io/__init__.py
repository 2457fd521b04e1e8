"""The two ends of a finish."""
