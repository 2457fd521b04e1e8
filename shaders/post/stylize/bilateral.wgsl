// The orientation-aligned bilateral filter (Kyprianidis and Döllner 2008): one pass across the flow, and one along it.
#import post/stylize/flow

const BILATERAL_STEPS = 4;  // the samples on each side of a pixel, out to two standard deviations

// Filters an Oklab image along one line. `sigma` is in pixels at 1080p, and `range` is the standard deviation of the
// weight by Oklab distance.
fn bilateral(lab: texture_2d<f32>, flow: texture_2d<f32>, pixel: Pixel, is_along: bool, sigma: f32, range: f32) -> vec4f {
    let gradient = gradient_of(orientation_of(read_at(flow, pixel.uv).xyz));
    let direction = select(gradient, vec2f(-gradient.y, gradient.x), is_along);
    let stride = direction * scaled(pixel, 2.0 * sigma / f32(BILATERAL_STEPS)) / pixel.size;
    let own = read_at(lab, pixel.uv);
    var sum = alpha_weight(own.a) * vec4f(own.rgb, 1.0);
    for (var step = 1; step <= BILATERAL_STEPS; step++) {
        for (var side = -1.0; side < 2.0; side += 2.0) {
            let other = read_at(lab, pixel.uv + side * f32(step) * stride);
            // Oklab's colour axes span less than its lightness does. Doubled, they keep hues from bleeding.
            let change = (other.rgb - own.rgb) * vec3f(1.0, 2.0, 2.0) / range;
            let falloff = 2.0 * f32(step * step) / f32(BILATERAL_STEPS * BILATERAL_STEPS) + 0.5 * dot(change, change);
            sum += exp(-falloff) * alpha_weight(other.a) * vec4f(other.rgb, 1.0);
        }
    }
    return vec4f(sum.rgb / sum.a, own.a);
}
