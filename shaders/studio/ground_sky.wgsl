// Implements interfaces/ground_sky for the sky_shadows node, which provides `ground_shadow`.
#import studio/ground_layout

fn sky_reaching_ground(position: vec3f) -> f32 {
    return textureSampleLevel(ground_shadow, linear_clamp, ground_uv_of(position), 0.0).r;
}
