// Reads a product's hardware depth buffer, `source`, for a picture that it covers. `u.projection` is PROJECTION of
// app/graph/nodes/depth_buffer.py.

const DEPTH_BACKGROUND = 1e9;  // the linear depth where nothing is drawn

// Returns a texel's depth as reversed-Z has it: 0 at the far plane. Of a multisampled texel, it takes the first sample.
fn nearness_at(texel: vec2i) -> f32 {
    return abs(textureLoad(source, texel, 0).r - u.projection.far);
}

// Returns the texel under a pixel, where the buffer is scaled and cropped as io/fit does with colour. Depth is not
// filtered, as the mean of two surfaces lies on neither.
fn texel_under(pixel: vec2u, size: vec2u, source_size: vec2f) -> vec2i {
    let footprint = min(source_size.x / f32(size.x), source_size.y / f32(size.y));
    let position = 0.5 * source_size + (vec2f(pixel) + 0.5 - 0.5 * vec2f(size)) * footprint;
    return min(vec2i(position), vec2i(source_size) - 1);
}

// Returns the normalized device coordinates of a texel's centre.
fn ndc_of(texel: vec2i, source_size: vec2f) -> vec2f {
    return (vec2f(texel) + 0.5) * vec2f(2.0, -2.0) / source_size + vec2f(-1.0, 1.0);
}
