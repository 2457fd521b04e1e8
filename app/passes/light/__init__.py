"""Sun, sky, shadows and shading."""
