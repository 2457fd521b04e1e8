"""Octahedral impostors: the `impostors` node, its atlas, and the passes that draw cards in place of far meshes."""
