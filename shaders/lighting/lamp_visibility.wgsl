// The shadows of the scene's lights. The first SOFT_LAMPS rows of `lamps` have soft shadows, and the next HARD_LAMPS
// have hard ones. Python defines those numbers. If there are any, it provides `lamp_maps` and defines LAMP_MAP_SIDE.
#import lighting/lamp_hard
#import lighting/lamp_soft

// The share of the light `index`, which lies in the direction `l`, that reaches a surface with the normal `face`.
// `point` is the same place as `position`, in view space.
fn lamp_visibility(index: u32, point: vec3f, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    if index < SOFT_LAMPS { return soft_visibility(index, point, position, face, l); }
    if index < SOFT_LAMPS + HARD_LAMPS { return hard_visibility(index - SOFT_LAMPS, position, face, l); }
    return 1.0;
}
