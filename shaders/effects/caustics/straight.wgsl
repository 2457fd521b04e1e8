// Implements interfaces/sun_transmittance for the caustics node: what is left of the light that comes straight.
// `inner_sun_tint` is the tint that arrives on its shadow input if HAS_INNER_TINT, and otherwise white.
#import effects/caustics/lookup

fn sun_tint(position: vec3f) -> vec3f {
    let found = caustic_sample(position);
    return found.straight * select(found.tint, inner_sun_tint(position), HAS_INNER_TINT);
}
