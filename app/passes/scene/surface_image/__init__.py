"""The surface_image node, the placing of its pictures on surfaces, and the atlas that holds them."""
