// Pixel art: each block takes its dominant colour, and that is quantised in Oklab so that it keeps its hue.
#import lib/angles
#import post/screen/pixelate
#import post/stylize/tones

const ART_HUES = 45.0;  // so that no hue moves by more than 4°
const ART_CHROMA = 0.17;  // the scale of the steps of chroma, which grow as their number squared

// Returns the Oklab colour of most of a block, and its mean alpha. The mean colour would blur an edge that crosses the
// block, so that is moved toward the nearest cluster of samples, by two steps of mean shift.
fn dominant_color(source: texture_2d<f32>, pixel: Pixel, side: f32) -> vec4f {
    let taps = min(side, 4.0);
    var found = vec4f(0.0);
    for (var shift = 0.0; shift < 3.0; shift += 1.0) {
        var sum = vec4f(0.0);
        var alpha = 0.0;
        for (var row = 0.5; row < taps; row += 1.0) {
            for (var column = 0.5; column < taps; column += 1.0) {
                let color = saturate(read_at(source, (vec2f(pixel.texel) + vec2f(column, row) / taps) * side / pixel.size));
                let lab = oklab_from_linear(color.rgb);
                let apart = 1.0 + 40.0 * shift * dot(lab - found.rgb, lab - found.rgb);
                // Colourful samples count for more, so that a thin stem or a red lamp survives.
                let colorful = min(dot(lab.yz, lab.yz) / 0.008, 1.0);
                sum += alpha_weight(color.a) * (0.0025 + colorful * colorful) / (apart * apart) * vec4f(lab, 1.0);
                alpha += color.a;
            }
        }
        found = vec4f(sum.rgb / sum.a, alpha / (taps * taps));
    }
    return found;
}

// Returns the nearest colour in ramps of `levels` lightnesses, of which there is one for each hue and chroma. Only
// lightness is dithered, by `nudge`.
fn nearest_in_ramps(lab: vec3f, levels: i32, nudge: f32) -> vec3f {
    let steps = f32(levels - 1);
    let lightness = TONES_BLACK + (1.0 - TONES_BLACK) * saturate(round(tone_position(lab.x) * steps + nudge) / steps);
    let chroma = round(sqrt(length(lab.yz) / ART_CHROMA) * 0.7 * steps) / (0.7 * steps);
    let hue = 360.0 / ART_HUES * round(atan2(lab.z, lab.y + 1e-9) * ART_HUES / radians(360.0));
    return linear_in_gamut(vec3f(lightness, ART_CHROMA * chroma * chroma * direction_of_degrees(hue)));
}

// Returns the quantised, sRGB-encoded colour of the block whose index is `pixel.texel`.
fn pixelate_art_block(source: texture_2d<f32>, palette: texture_2d<f32>, pixel: Pixel, params: PixelateParams) -> vec4f {
    let side = f32(pixelate_side(pixel, params));
    if any(vec2f(pixel.texel) * side >= pixel.size) { return vec4f(0.0); }
    let block = dominant_color(source, pixel, side);
    let nudge = params.dither * (ordered_threshold(pixel.texel) - 0.5);
    var chosen = srgb_from_linear(nearest_in_ramps(block.rgb, params.levels, nudge));
    var least = 1e9;
    for (var index = 0u; index < u32(entry_of(palette, 0u).a); index++) {
        let entry = entry_of(palette, index).rgb;
        // Hue counts for more than lightness, so that a blue sky takes a darker blue before a green.
        let error = (block.rgb + vec3f(0.2 * nudge, 0.0, 0.0) - oklab_from_linear(linear_from_srgb(entry))) * vec3f(1.0, 2.0, 2.0);
        if dot(error, error) < least {
            least = dot(error, error);
            chosen = entry;
        }
    }
    return vec4f(chosen, block.a);
}
