// Samples a GGX lobe by its visible normals, for the real-time rays. Directions are in the lobe's frame, with its
// normal along z.
#import lib/anisotropy
#import lib/brdf

// `v` as a lobe is seen from. A shading normal can face away from the camera.
fn above_horizon(v: vec3f) -> vec3f {
    return vec3f(v.xy, max(v.z, 1e-3));
}

// What is left of the BRDF in a sample of the visible normals: Fresnel, and the masking of the light (Heitz 2018).
fn facet_weight(l: vec3f, v: vec3f, alphas: vec2f, f0: f32) -> f32 {
    return anisotropic_masking(l, alphas) * mix(f0, 1.0, fresnel_weight(dot(v, unit_or(l + v, v)))) + 1e-6;
}
