// The anisotropic GGX lobe of KHR_materials_anisotropy (Heitz 2014). The symbols are those of lib/brdf. Directions are in
// the lobe's own frame, where x is the direction of the greater roughness and z is the normal.
#import lib/brdf

// The lobe's frame about the normal `n`. `along` need not be at right angles to it, and may be 0.
fn anisotropic_frame(n: vec3f, along: vec3f) -> mat3x3f {
    let across = unit_or(cross(n, along), frame_around(n)[1]);
    return mat3x3f(cross(across, n), across, n);
}

// The lobe's alpha along x and along y.
fn anisotropic_alphas(roughness: f32, strength: f32) -> vec2f {
    let alpha = alpha_of_roughness(roughness);
    return vec2f(mix(alpha, 1.0, strength * strength), alpha);
}

fn anisotropic_distribution(h: vec3f, alphas: vec2f) -> f32 {
    let stretched = vec3f(h.xy / alphas, h.z);
    let squared = dot(stretched, stretched);
    return select(0.0, 1.0 / (PI * alphas.x * alphas.y * squared * squared), h.z > 0.0);
}

// The cosine of a direction times 1 + 2Λ, where Λ is Smith's auxiliary function.
fn smith_root(direction: vec3f, alphas: vec2f) -> f32 {
    return length(vec3f(direction.xy * alphas, direction.z));
}

// Smith's masking function G1. It is 0 below the surface.
fn anisotropic_masking(direction: vec3f, alphas: vec2f) -> f32 {
    let cosine = max(direction.z, 0.0);
    return 2.0 * cosine / max(cosine + smith_root(direction, alphas), 1e-9);
}

// The specular BRDF without its Fresnel term, with height-correlated masking and shadowing.
fn anisotropic_lobe(l: vec3f, v: vec3f, h: vec3f, alphas: vec2f) -> f32 {
    let roots = abs(l.z) * smith_root(v, alphas) + abs(v.z) * smith_root(l, alphas);
    return anisotropic_distribution(h, alphas) * 0.5 / max(roots, 1e-6);
}
