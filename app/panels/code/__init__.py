"""The Code panel, which edits the WGSL or GLSL of the selected node."""
