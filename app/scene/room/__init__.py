from ..model import Scene
def build_room() -> Scene:
    return Scene("room", ())
