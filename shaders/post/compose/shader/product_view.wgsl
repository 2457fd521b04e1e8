// Stands in for post/compose/shader/view where a product gives its own depth buffer and projection. `u.projection` is
// PROJECTION of app/graph/nodes/depth_buffer.py.

// The size of the picture in the product's normalized device coordinates. A buffer of another shape is cropped to it.
fn product_view_span() -> vec2f {
    let shapes = u.camera.half_extent.x / u.camera.half_extent.y / u.projection.aspect;
    return vec2f(2.0, -2.0) * min(vec2f(shapes, 1.0 / shapes), vec2f(1.0));
}

fn view_position_for_shader(uv: vec2f, metres: f32) -> vec3f {
    let to_clip = u.projection.to_clip;
    let on_axis = to_clip * vec4f(0.0, 0.0, -metres, 1.0);
    let rest = (uv - 0.5) * product_view_span() * on_axis.w - on_axis.xy;
    let lens = mat2x2f(to_clip[0].xy, to_clip[1].xy);
    // Cramer's rule
    let solved = vec2f(determinant(mat2x2f(rest, lens[1])), determinant(mat2x2f(lens[0], rest)));
    return vec3f(solved / determinant(lens), -metres);
}

fn screen_uv_for_shader(point: vec3f) -> vec2f {
    let clip = u.projection.to_clip * vec4f(point, 1.0);
    return clip.xy / clip.w / product_view_span() + 0.5;
}
