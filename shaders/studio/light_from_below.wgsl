// What a ground leaves of the sky's light, for when there is no ground. See studio/light_off_ground.

fn share_from_below(position: vec3f, l: vec3f) -> f32 {
    return 1.0;
}
