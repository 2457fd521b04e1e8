"""Questions about where nodes lie on the canvas."""

from itertools import combinations

from frameloom.editor.layout.placement import shapes_of
from frameloom.editor.layout.scope import Scope


def levels_of(document):
    """The view of the top level, and of the inside of each group."""
    return [
        Scope(document, level).view for level in (None, *document.groups) if not level or level != document.controls_id
    ]


def piled(view):
    """The pairs of nodes that overlap, with their thumbnails."""
    shapes = shapes_of(view)
    boxes = {name: (x, y, x + shapes[name].width, y + shapes[name].room) for name, (x, y) in view.positions.items()}
    return [
        (first, second)
        for (first, a), (second, b) in combinations(boxes.items(), 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]
