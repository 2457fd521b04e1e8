// Filtered texture reads, for nodes that gather from other pixels. All but `read_data` filter with premultiplied alpha.
// The compiler declares the sampler `linear_clamp`.
#import post/alpha

// Samples bilinearly, with no regard for alpha: for a texture whose fourth channel holds other data.
fn read_data(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, linear_clamp, uv, 0.0);
}

// Samples bilinearly and returns premultiplied colour, to be summed with other samples and then `unpremultiplied`.
fn read_premultiplied(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let sampled = read_data(image, uv);
    // Where the four texels are all opaque or all transparent, the sampler's own result is right. A weight as
    // small as a rounding error is enough to let a hidden colour tip a later threshold, so the test is that strict.
    if ALPHA == ALPHA_OPAQUE || sampled.a >= 0.9999999 || sampled.a <= 0.0 { return premultiplied(sampled); }
    return load_premultiplied(image, uv * vec2f(textureDimensions(image)), false);
}

// Samples bilinearly and returns straight alpha.
fn read_at(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return unpremultiplied(read_premultiplied(image, uv));
}

// Samples a neighbour's colour for a pixel that keeps its own alpha. Where the neighbour is more transparent than the
// pixel, the pixel's `own` colour makes up the difference.
fn read_beside(image: texture_2d<f32>, uv: vec2f, own: vec4f) -> vec3f {
    let other = read_at(image, uv);
    if ALPHA == ALPHA_OPAQUE { return other.rgb; }
    return mix(own.rgb, other.rgb, min(alpha_weight(other.a) / alpha_weight(own.a), 1.0));
}

// Samples with a cubic B-spline filter, made of four bilinear reads (Sigg and Hadwiger 2005), so that a much enlarged
// image shows no creases.
fn read_smooth(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(image));
    let position = uv * size - 0.5;
    let t = fract(position);
    let s = 1.0 - t;
    let low_weight = (s * s * s + 3.0 * t * t * t - 6.0 * t * t + 4.0) / 6.0;
    let low = (floor(position) + 0.5 - s * s * s / 6.0 / low_weight) / size;
    let high = (floor(position) + 1.5 + t * t * t / 6.0 / (1.0 - low_weight)) / size;
    let top = mix(read_premultiplied(image, vec2f(high.x, low.y)), read_premultiplied(image, low), low_weight.x);
    let bottom = mix(read_premultiplied(image, high), read_premultiplied(image, vec2f(low.x, high.y)), low_weight.x);
    return unpremultiplied(mix(bottom, top, low_weight.y));
}
