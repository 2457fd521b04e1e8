// The indirect light at a pixel, by a lookup of its own. Python substitutes lighting/ambient_upsample where the probes
// are looked up at a lower resolution.
#import lighting/lighting

// `metres` is the pixel's depth, `position` is in the scene's own coordinates, and `v` points toward the camera.
fn ambient_of_pixel(texel: vec2u, metres: f32, position: vec3f, n: vec3f, v: vec3f, roughness: f32) -> Ambient {
    return ambient_on(position, n, v, roughness);
}
