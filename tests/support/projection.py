"""A pinhole camera, written apart from the renderer's."""

import numpy as np


def on_screen(view, aspect, points):
    """Each point's x and y, from -1 to 1 across the picture, with y up."""
    forward = np.subtract(view.target, view.position)
    right = np.cross(forward, view.up)
    axes = np.array([right, np.cross(right, forward), forward])
    x, y, depth = (
        axes / np.linalg.norm(axes, axis=1, keepdims=True) @ np.subtract(points, view.position).reshape(-1, 3).T
    )
    assert (depth > 0).all()
    return np.column_stack([x / aspect, y]) / depth[:, None] / np.tan(np.radians(view.fov) / 2)
