"""Video files, read and written by FFmpeg through the optional package av."""
