// What a camera port lets a shader node call. Users leave out the suffix. View space has x to the right, y up and z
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

fn world_direction_for_shader(direction: vec3f) -> vec3f {
    return mat3x3f(u.camera.right, u.camera.up, u.camera.back) * direction;
}

fn world_position_for_shader(point: vec3f) -> vec3f {
    return u.camera.origin + u.camera.position + world_direction_for_shader(point);
}

fn camera_exposure_for_shader() -> f32 {
    return u.exposure.scale;
}
