// The projection of a shader node's camera port. Users leave out the suffix. View space has x to the right, y up and z
// toward the viewer. TAA's jitter is left out, so that an edit of such a shader after `taa` does not restart it.

// Half the width and the height of the view at a depth, in metres.
fn half_view_at(metres: f32) -> vec2f {
    return u.camera.half_extent * select(metres, 1.0, u.camera.orthographic != 0u);
}

fn view_position_for_shader(uv: vec2f, metres: f32) -> vec3f {
    return vec3f((uv - 0.5) * vec2f(2.0, -2.0) * half_view_at(metres), -metres);
}

fn screen_uv_for_shader(point: vec3f) -> vec2f {
    return point.xy / half_view_at(-point.z) * vec2f(0.5, -0.5) + 0.5;
}
