// The light that falls on a matt surface from the scene's lights, for a shadow catcher. By default there is none.

// The illuminance in lux on a surface with the normal `n`: x without shadows, and y with them. `point` is in view
// space. `position` is the same place in world space, where `n` is too. It may lie far outside the scene's bounds.
fn lamp_illuminance(point: vec3f, position: vec3f, n: vec3f) -> vec2f {
    return vec2f(0.0);
}
