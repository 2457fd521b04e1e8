"""Image and LUT files."""
