// A light's shadows at a point that is not in the G-buffer, from the maps that lighting/lamp_visibility reads.
#import lighting/lamp_hard
#import lighting/lamp_soft

fn mapped_lamp(index: u32, point: vec3f, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    if index < SOFT_LAMPS { return soft_visibility(index, point, position, face, l); }
    if index < SOFT_LAMPS + HARD_LAMPS { return hard_visibility(index - SOFT_LAMPS, position, face, l); }
    return 1.0;
}
