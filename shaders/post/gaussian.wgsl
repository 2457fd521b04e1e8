// A one-dimensional Gaussian blur, with premultiplied alpha.
#import post/reading

// Blurs along `step`, which is one texel in UV, out to three standard deviations. `sigma` is in texels. Each bilinear
// read covers two texels.
fn gaussian_along(image: texture_2d<f32>, uv: vec2f, step: vec2f, sigma: f32) -> vec4f {
    var sum = read_premultiplied(image, uv);
    var total = 1.0;
    let falloff = -0.5 / max(sigma * sigma, 1e-6);
    // Just short of 0.5, as round sizes make that sum whole, and its last bit would then decide on two more taps.
    for (var near = 1.0; near < 3.0 * sigma + 0.4997; near += 2.0) {
        let weights = exp(falloff * vec2f(near * near, (near + 1.0) * (near + 1.0)));
        let weight = weights.x + weights.y + 1e-20;
        let offset = step * (near + weights.y / weight);
        sum += weight * (read_premultiplied(image, uv + offset) + read_premultiplied(image, uv - offset));
        total += 2.0 * weight;
    }
    return unpremultiplied(sum / total);
}
