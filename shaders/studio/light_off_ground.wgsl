// Replaces studio/light_from_below. Light from below the horizon comes off the ground, so the shadow there dims it.
#import studio/ground
#import interfaces/ground_sky

// The share of the sky's light from the direction `l` that the ground leaves for a `position` in world space.
fn share_from_below(position: vec3f, l: vec3f) -> f32 {
    let steps = steps_to_ground(position, l);
    if steps >= EMPTY_DEPTH { return 1.0; }
    return mix(1.0, sky_reaching_ground(position + steps * l), u.ground.shadow);
}
