// Implements interfaces/shadow for the cascades node under a sky that has no sun, where no shadow map is drawn.

fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    return 1.0;
}

fn sun_reaching(position: vec3f) -> f32 {
    return 1.0;
}
