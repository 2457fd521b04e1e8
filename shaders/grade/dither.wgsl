#import lib/color

fn dither(color: vec3f, pixel: Pixel, params: DitherParams, thresholds: texture_2d<f32>) -> vec3f {
    let noise = textureLoad(thresholds, pixel.texel % textureDimensions(thresholds), 0).r - 0.5;
    return linear_from_srgb(srgb_from_linear(color) + noise * params.amplitude / 255.0);
}
