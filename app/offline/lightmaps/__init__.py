"""Bakes lightmaps, a stage to a module: `charts`, `packing`, `texels`, `tracing`, `denoising`, `seams`, and `baker`."""
