"""The finish: what is done to the picture once it is lit."""
