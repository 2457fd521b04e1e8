"""Documents whose only light comes from light nodes."""

from frameloom.editor.session.splicing import with_scene_edit
from support.graphs import frame


def lit_by(scene, *lights, **settings):
    """The standard frame at night, with a light node `light0`, `light1`, … for each table of values."""
    document = frame(scene, **{"daylight__bypass": True, "camera__ev100": 3, "lights__shadow_size": 256, **settings})
    for number, values in enumerate(lights):
        document, _ = with_scene_edit(document, "light", f"light{number}", **values)
    return document
