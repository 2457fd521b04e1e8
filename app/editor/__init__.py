"""The open document, undo, autosave and the link to the render process. No Qt."""
