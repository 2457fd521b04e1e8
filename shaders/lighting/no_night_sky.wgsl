// The moon and the stars, of which there are none. Python substitutes lighting/night_sky for a sky that has them.

fn moon_and_stars(direction: vec3f, spread: f32) -> vec3f {
    return vec3f(0.0);
}
