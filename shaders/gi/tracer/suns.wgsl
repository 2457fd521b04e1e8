// The suns that a path samples. By default that is the one of this frame, and gi/probes/suns has one for each baked hour.

const SUNS = 1u;

fn has_sun() -> bool {
    return u.sun.illuminance.r > 0.0;
}

// A sun's direction, and the radius of its disc, which is below 0 if that sun does not shine.
fn sun_disc(index: u32) -> vec4f {
    return vec4f(u.sun.direction, u.sun.radius);
}

// Is told of each `light` that a path finds from a sun, for each lux of its illuminance.
fn count_sunlight(index: u32, light: vec3f) {
}
