// The texture reads of a shader node. Users call them without the suffix. Unlike post/reading, they work on formats
// that no sampler can filter, and keep to the part of an image that dynamic resolution uses. Python generates
// `drawn_size_for_shader(image)`, the size of that part, and `filtered_for_shader(image, uv)`, which calls `filtered_by_sampler` or
// `filtered_by_loads`.
#import post/alpha

// Converts a place in the picture to texels, no nearer to an edge than the centre of the outermost texel.
fn texels_from_uv(image: texture_2d<f32>, uv: vec2f) -> vec2f {
    let size = vec2f(drawn_size_for_shader(image));
    return clamp(uv * size, vec2f(0.5), size - 0.5);
}

fn filtered_by_sampler(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    if !SHADER_IS_SCALED { return textureSampleLevel(image, linear_clamp, uv, 0.0); }
    return textureSampleLevel(image, linear_clamp, texels_from_uv(image, uv) / vec2f(textureDimensions(image)), 0.0);
}

fn filtered_by_loads(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    // Round as a sampler does. Else a read at a texel's centre would take a trace of the sky's depth of 1e9 beside it.
    let position = round(256.0 * (texels_from_uv(image, uv) - 0.5)) / 256.0;
    let low = vec2i(position);
    let high = vec2i(ceil(position));
    let weight = fract(position);
    let top = mix(textureLoad(image, low, 0), textureLoad(image, vec2i(high.x, low.y), 0), weight.x);
    return mix(top, mix(textureLoad(image, vec2i(low.x, high.y), 0), textureLoad(image, high, 0), weight.x), weight.y);
}

fn size_of_for_shader(image: texture_2d<f32>) -> vec2f {
    return vec2f(drawn_size_for_shader(image));
}

fn read_nearest_for_shader(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureLoad(image, vec2u(texels_from_uv(image, uv)), 0);
}

fn read_data_for_shader(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return filtered_for_shader(image, uv);
}

fn read_premultiplied_for_shader(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let sampled = filtered_for_shader(image, uv);
    // Where the four texels are all opaque or all transparent, plain filtering is right.
    if ALPHA == ALPHA_OPAQUE || sampled.a >= 0.9999 || sampled.a <= 0.0 { return premultiplied(sampled); }
    return load_premultiplied(image, texels_from_uv(image, uv), false);
}

fn read_at_for_shader(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return unpremultiplied(read_premultiplied_for_shader(image, uv));
}
