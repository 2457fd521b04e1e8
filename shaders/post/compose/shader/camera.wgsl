// The place and the exposure of a shader node's camera port. Users leave out the suffix.

fn world_direction_for_shader(direction: vec3f) -> vec3f {
    return mat3x3f(u.camera.right, u.camera.up, u.camera.back) * direction;
}

fn world_position_for_shader(point: vec3f) -> vec3f {
    return u.camera.origin + u.camera.position + world_direction_for_shader(point);
}

fn camera_exposure_for_shader() -> f32 {
    return u.exposure.scale;
}
