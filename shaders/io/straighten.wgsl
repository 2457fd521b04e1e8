// Converts a product's texture to the graph's straight alpha. `decodes` says that its colour is to be decoded from
// sRGB, which comes last, as such a texture was blended in its encoded values.
#import io/unpremultiply
#import lib/color

fn straighten(source: texture_2d<f32>, pixel: Pixel, params: InputParams, is_opaque: bool, decodes: bool) -> vec4f {
    var color = vec4f(textureLoad(source, pixel.texel, 0).rgb, 1.0);
    if !is_opaque { color = unpremultiply(source, pixel, params); }
    if decodes { return vec4f(linear_from_srgb(saturate(color.rgb)), color.a); }
    return color;
}
