// Stands for gi/tracer/escape in a bake of lightmaps. With `u.round.ground_only`, the only light that enters the scene is
// that of the ground beyond it, which is the sky below the horizon.
fn escaping_share(origin: vec3f, direction: vec3f) -> f32 {
    return f32(u.round.ground_only == 0u || direction.y < 0.0);
}
