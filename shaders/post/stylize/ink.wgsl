// Draws the lines that post/stylize/fdog or post/stylize/contours has found. Their field is smooth, so they are sharp
// at any resolution.
#import post/stylize/edges

// Returns a pixel's coverage by each kind of line. `widths` are those that they were found with.
fn ink_at(lines: texture_2d<f32>, pixel: Pixel, widths: vec2f) -> Lines {
    let own = read_at(lines, pixel.uv);
    let across = read_beside(lines, pixel.uv + vec2f(1.0, 0.0) / pixel.size, own).xy - own.xy;
    let down = read_beside(lines, pixel.uv + vec2f(0.0, 1.0) / pixel.size, own).xy - own.xy;
    let cover = saturate((own.xy - 1.0) / clamp(1.3 * sqrt(across * across + down * down), vec2f(0.25), vec2f(2.0)) + 0.5);
    // No line is found narrower than about a texel and a half, so a finer one is drawn fainter instead.
    let faintness = sqrt(saturate(widths * min(pixel.size.y / 1080.0, 1.0) / 1.5));
    return Lines(cover.x * faintness.x * own.z, cover.y * faintness.y * own.z);
}
