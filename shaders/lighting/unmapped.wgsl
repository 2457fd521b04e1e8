// Stands in for lighting/mapped_sun and lighting/mapped_lamps in a pass that shades only the G-buffer's own pixels. A
// shadow mask has all of those, so the pass binds no maps, and none is drawn unless another pass reads it.

fn mapped_sun(position: vec3f, lift: vec3f) -> f32 {
    return 1.0;
}

fn mapped_lamp(index: u32, point: vec3f, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    return 1.0;
}
