// Hard shadows, where no light has them. lighting/lamp_pcf replaces this where some do.

fn hard_visibility(index: u32, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    return 1.0;
}
