// Filtered reads, for nodes that gather.

fn read_at(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, linear_clamp, uv, 0.0);
}

// A cubic B-spline from four bilinear reads (Sigg and Hadwiger 2005), so that a much enlarged image shows no creases.
fn read_smooth(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(image));
    let position = uv * size - 0.5;
    let t = fract(position);
    let s = 1.0 - t;
    let low_weight = (s * s * s + 3.0 * t * t * t - 6.0 * t * t + 4.0) / 6.0;
    let low = (floor(position) + 0.5 - s * s * s / 6.0 / low_weight) / size;
    let high = (floor(position) + 1.5 + t * t * t / 6.0 / (1.0 - low_weight)) / size;
    let top = mix(read_at(image, vec2f(high.x, low.y)), read_at(image, low), low_weight.x);
    let bottom = mix(read_at(image, high), read_at(image, vec2f(low.x, high.y)), low_weight.x);
    return mix(bottom, top, low_weight.y);
}
