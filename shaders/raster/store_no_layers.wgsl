// Stands in for raster/store_layers where a scene has no material extensions, or raster/layers writes them.
#import scene/texturing

const STORES_LAYERS = false;

fn store_layers(texel: vec2u, found: Layers) {}
