// The shadow that a scene casts on a ground in the sky's light. By default there is none.

// The share of the sky's light, from 0 to 1, that reaches the ground at a `position` in world space.
fn sky_reaching_ground(position: vec3f) -> f32 {
    return 1.0;
}
