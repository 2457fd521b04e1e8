// A pixel's sharpest specular reflection, which the lighting pass packs for screen-space reflections (SSR) to refine.
#import lib/packing

struct Gloss {
    is_coat: bool,  // the lobe is the clearcoat's, and so has that layer's normal
    roughness: f32,
    reflectance: vec3f,  // the fraction of incoming light that this lobe reflects
    reflection: vec3f,  // the reflected light that the lit colour already includes
}

// Packs the reflection into one word. The other has the square root of the reflectance, 7 bits of roughness and the flag.
fn packed_gloss(gloss: Gloss) -> vec4u {
    let word = pack4x8unorm(vec4f(sqrt(gloss.reflectance), gloss.roughness * (127.0 / 255.0)));
    return vec4u(pack_rgb9e5(gloss.reflection), word | (u32(gloss.is_coat) << 31u), 0u, 0u);
}

fn unpacked_gloss(words: vec4u) -> Gloss {
    let bytes = unpack4x8unorm(words.y & 0x7fffffffu);
    return Gloss(words.y >= 0x80000000u, bytes.a * (255.0 / 127.0), bytes.rgb * bytes.rgb, unpack_rgb9e5(words.x));
}

// Returns the value for a pixel that reflects nothing.
fn no_gloss() -> Gloss {
    return Gloss(false, 1.0, vec3f(0.0), vec3f(0.0));
}
