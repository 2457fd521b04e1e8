// A photon that has landed. The buffer `photons` has a map of them for each of CHANNELS: 3 with dispersion, or else 1.
#import effects/caustics/space
#import lib/packing

struct Photon {
    point: vec3f,  // where it landed, in map space
    light: vec3f,  // as a share of the open sun's light on one texel; 0 if it was lost
    blur: f32,  // the radius in texels over which the sun's size and the glass's roughness spread it
}

fn photon_index(texel: vec2i, channel: i32) -> i32 {
    return channel * CAUSTIC_SIDE * CAUSTIC_SIDE + map_index(texel);
}

fn packed_photon(photon: Photon) -> vec4u {
    return vec4u(pack2x16unorm(photon.point.xy / f32(CAUSTIC_SIDE)), bitcast<u32>(photon.point.z), pack_rgb9e5(photon.light), bitcast<u32>(photon.blur));
}

fn unpacked_photon(words: vec4u) -> Photon {
    return Photon(vec3f(unpack2x16unorm(words.x) * f32(CAUSTIC_SIDE), bitcast<f32>(words.y)), unpack_rgb9e5(words.z), bitcast<f32>(words.w));
}

// The tangent of the angle by which the sun's disc spreads light.
fn sun_spread() -> f32 {
    return u.params.softness * tan(min(u.sun.radius, 1.0));
}
