// Pixelation, in two passes: `pixelate_block` computes each block's colour, and `pixelate` enlarges the blocks.
#import lib/color
#import lib/thresholds
#import lib/ties
#import post/reading
#import lib/sampling

// Returns the side of a block, in whole pixels of the output.
fn pixelate_side(pixel: Pixel, params: PixelateParams) -> u32 {
    return u32(max(tolerant_round(scaled(pixel, params.size)), 1.0));
}

// Returns the quantised, sRGB-encoded mean colour of the block whose index is `pixel.texel`.
fn pixelate_block(source: texture_2d<f32>, palette: texture_2d<f32>, pixel: Pixel, params: PixelateParams) -> vec4f {
    let side = f32(pixelate_side(pixel, params));
    let corner = vec2f(pixel.texel) * side;
    if any(corner >= pixel.size) { return vec4f(0.0); }
    let taps = min(side, 8.0);
    var sum = vec4f(0.0);
    for (var row = 0.5; row < taps; row += 1.0) {
        for (var column = 0.5; column < taps; column += 1.0) {
            sum += premultiplied(saturate(read_at(source, (corner + vec2f(column, row) * side / taps) / pixel.size)));
        }
    }
    let mean = unpremultiplied(sum / (taps * taps));
    let shown = srgb_from_linear(mean.rgb);
    let nudge = params.dither * (ordered_threshold(pixel.texel) - 0.5);
    let steps = f32(params.levels - 1);
    var chosen = saturate(floor(shown * steps + 0.5 + nudge) / steps);
    var least = 1e9;
    for (var index = 0u; index < u32(entry_of(palette, 0u).a); index++) {
        let error = shown + 0.2 * nudge - entry_of(palette, index).rgb;
        // Lightness counts for more than hue, as it does to the eye.
        let cost = dot(error * error, vec3f(0.3, 0.45, 0.25)) + luma_of(error) * luma_of(error);
        if cost < least {
            least = cost;
            chosen = entry_of(palette, index).rgb;
        }
    }
    return vec4f(chosen, mean.a);
}

fn pixelate(source: texture_2d<f32>, pixel: Pixel, params: PixelateParams, blocks: texture_2d<f32>) -> vec4f {
    let block = textureLoad(blocks, pixel.texel / pixelate_side(pixel, params), 0);
    // Round again, as a half float holds an 8-bit value only approximately.
    return vec4f(linear_from_srgb(round(block.rgb * 255.0) / 255.0), block.a);
}
