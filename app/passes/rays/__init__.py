"""Ray tracing in compute shaders: the scene's BVH, and the real-time shadows, indirect light and reflections on it."""
