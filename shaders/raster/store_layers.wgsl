// Writes the G-buffer's layers for glTF's material extensions: a texture array with a layer for each extension that the
// scene uses. app/passes/raster/gbuffer.py generates interfaces/layers, with the HAS_* and *_LAYER constants.
#import scene/texturing
#import interfaces/extra_layers
#import interfaces/layers

const STORES_LAYERS = true;

fn store_layers(texel: vec2u, found: Layers) {
    if HAS_SPECULAR { textureStore(layers_out, texel, SPECULAR_LAYER, found.specular); }
    if HAS_CLEARCOAT { textureStore(layers_out, texel, CLEARCOAT_LAYER, found.coat); }
    if HAS_SHEEN { textureStore(layers_out, texel, SHEEN_LAYER, found.sheen); }
    if HAS_IRIDESCENCE { textureStore(layers_out, texel, IRIDESCENCE_LAYER, found.film); }
    if HAS_ANISOTROPY { textureStore(layers_out, texel, ANISOTROPY_LAYER, found.anisotropy); }
    if HAS_DIFFUSE_TRANSMISSION { textureStore(layers_out, texel, DIFFUSE_TRANSMISSION_LAYER, found.translucency); }
    if HAS_THICKNESS { textureStore(layers_out, texel, THICKNESS_LAYER, vec4f(min(found.thickness, 65504.0))); }
}
