// Caustics. By default there are none.

// The sun's red, green and blue that glass has refracted onto a surface at a point in world space, as a multiple of the
// open sun's. It is added to the light that comes straight, and so is not shadowed again.
fn sun_refracted(position: vec3f) -> vec3f {
    return vec3f(0.0);
}
