// Finds the ground in the camera's picture.
#import studio/ground

// The depth of the ground at a pixel, or EMPTY_DEPTH where there is none or a surface at `metres` hides it.
fn ground_depth_at(texel: vec2u, size: vec2u, metres: f32) -> f32 {
    let ray = world_ray(u.camera, sample_position(texel), size);
    let ground = steps_to_ground(ray.origin, ray.step);
    return select(EMPTY_DEPTH, ground, is_ground_seen(ground, metres));
}
