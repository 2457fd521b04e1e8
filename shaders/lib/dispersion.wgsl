// Dispersion, for KHR_materials_dispersion. A place in the spectrum is -1 for red, 0 for green and 1 for blue. From red to
// blue the index of refraction rises by (n - 1) / V, where V is the Abbe number, and green has the material's own.

// A channel takes in the spectrum this far to either side. The channels overlap, so a fringe has yellow and cyan too.
const CHANNEL_REACH = 0.75;

// The index of refraction at a `place` in the spectrum. `dispersion` is 20 / V.
fn dispersed_ior(ior: f32, dispersion: f32, place: f32) -> f32 {
    return max(ior + (ior - 1.0) * dispersion / 40.0 * place, 1.0);
}

// Turns a uniform random number into a place anywhere in the spectrum.
fn spectral_place(random: f32) -> f32 {
    return (2.0 * random - 1.0) * (1.0 + CHANNEL_REACH);
}

// The colour of a place from `spectral_place`. Its mean is white.
fn spectral_color(place: f32) -> vec3f {
    return vec3f(abs(place - vec3f(-1.0, 0.0, 1.0)) <= vec3f(CHANNEL_REACH)) * (1.0 + CHANNEL_REACH) / CHANNEL_REACH;
}
