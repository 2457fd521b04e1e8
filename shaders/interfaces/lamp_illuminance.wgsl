// The light that falls on a matt surface from the scene's lights, for a shadow catcher. By default there is none.

// The illuminance in lux on a surface with the normal `n`: RGB with shadows, and in w the luma without them. `point`
// is in view space. `position` is the same place in world space, where `n` is too.
// It may lie far outside the scene's bounds.
fn lamp_illuminance(point: vec3f, position: vec3f, n: vec3f) -> vec4f {
    return vec4f(0.0);
}
