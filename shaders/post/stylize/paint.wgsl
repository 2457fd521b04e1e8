// Reads the abstracted picture that app/passes/post/stylize/flow.py makes, for painting in flat tones.
#import lib/pixel
#import post/reading
#import post/stylize/tones

struct Paint {
    lab: vec3f,
    slope: f32,  // the change of lightness over one pixel, by which the edge of a tone is anti-aliased
}

fn paint_at(abstracted: texture_2d<f32>, pixel: Pixel) -> Paint {
    let own = read_at(abstracted, pixel.uv);
    let right = read_beside(abstracted, pixel.uv + vec2f(1.0, 0.0) / pixel.size, own).x;
    let below = read_beside(abstracted, pixel.uv + vec2f(0.0, 1.0) / pixel.size, own).x;
    return Paint(own.rgb, 1.3 * length(vec2f(right, below) - own.x));
}

// Returns how much of a pixel is lighter than an Oklab `lightness`, over a ramp at least `softness` wide.
fn paint_above(paint: Paint, lightness: f32, softness: f32) -> f32 {
    return saturate((paint.lab.x - lightness) / max(max(paint.slope, softness), 1e-4) + 0.5);
}

// Returns the nearest of `count` even steps of lightness from `low` to `high`. `softness` is the fraction of each step
// that fades into the next.
fn paint_tone(paint: Paint, low: f32, high: f32, count: f32, softness: f32) -> f32 {
    let step = max(high - low, 1e-4) / (count - 1.0);
    return low + step * clamp(soft_round((paint.lab.x - low) / step, max(softness, paint.slope / step)), 0.0, count - 1.0);
}
