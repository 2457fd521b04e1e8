// 1-bit dithering. The ONE_BIT_PATTERN_ constants are generated from the node's `pattern` choices.
#import lib/color
#import lib/thresholds
#import lib/ties
#import post/reading

fn one_bit(source: texture_2d<f32>, pixel: Pixel, params: OneBitParams, thresholds: texture_2d<f32>) -> vec4f {
    let side = u32(max(tolerant_round(scaled(pixel, params.size)), 1.0));
    let cell = pixel.texel / side;
    let own = textureLoad(source, pixel.texel, 0);
    let color = read_beside(source, (vec2f(cell) + 0.5) * f32(side) / pixel.size, own);
    var threshold = blue_threshold(thresholds, cell);
    if params.pattern == ONE_BIT_PATTERN_ORDERED { threshold = ordered_threshold(cell); }
    // A power of 1.5 is a compromise between dithering lightness, which washes out as the eye blends the dots, and
    // dithering linear light, which loses the shadows.
    let lightness = saturate(0.4 + (lightness_of(color) - 0.4) * params.contrast);
    let lit = lightness * sqrt(lightness) > threshold;
    return vec4f(select(params.dark, params.light, lit), own.a);
}
