// Converts a picture from premultiplied to straight alpha.

fn unpremultiply(source: texture_2d<f32>, pixel: Pixel, params: InputParams) -> vec4f {
    let color = textureLoad(source, pixel.texel, 0);
    let alpha = saturate(color.a);
    return vec4f(color.rgb / max(alpha, 1.0 / 1024.0), alpha);
}
