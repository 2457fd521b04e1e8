// Soft shadows, where no light has them. lighting/lamp_marching replaces this where some do.

fn soft_visibility(index: u32, point: vec3f, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    return 1.0;
}
