"""The Outliner panel: a list of what the scene holds, to choose, edit and hide it by."""
