// The terms of glTF 2.0's BRDF, from its Appendix B. lighting/material combines them.
//
//   n      the surface's normal       l   toward the light
//   v      toward the viewer          h   halfway between l and v
//   alpha  roughness squared          f0  reflectance at normal incidence
#import lib/vectors

const DIELECTRIC_F0 = 0.04;  // the reflectance for an index of refraction of 1.5
const LEAST_ROUGHNESS = 0.04;  // below this, the specular peak is narrower than 32-bit floats resolve

// The GGX (Trowbridge-Reitz) normal distribution function. The cross product gives 1 - (n·h)² without cancellation.
fn ggx_distribution(n: vec3f, h: vec3f, alpha: f32) -> f32 {
    let n_dot_h = dot(n, h);
    let sine = cross(n, h);
    let root = alpha / (dot(sine, sine) + n_dot_h * n_dot_h * alpha * alpha);
    return select(0.0, root * root / PI, n_dot_h > 0.0);
}

// The visibility term: height-correlated Smith masking and shadowing, divided by 4 |n·l| |n·v| (Heitz 2014).
fn smith_visibility(n_dot_l: f32, n_dot_v: f32, alpha: f32) -> f32 {
    let cosines = abs(vec2f(n_dot_l, n_dot_v));
    let roots = sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosines * cosines);
    return 0.5 / max(dot(cosines, roots.yx), 1e-6);
}

// The factor (1 - |v·h|)⁵ of Schlick's Fresnel approximation (Schlick 1994). It is multiplied out, as rounding can
// leave a base below 0, where `pow` is undefined.
fn fresnel_weight(v_dot_h: f32) -> f32 {
    let base = 1.0 - abs(v_dot_h);
    let squared = base * base;
    return squared * squared * base;
}

// Returns the Fresnel reflectance, by Schlick's approximation.
fn schlick(f0: vec3f, cosine: f32) -> vec3f {
    return mix(f0, vec3f(1.0), fresnel_weight(cosine));
}

fn alpha_of_roughness(roughness: f32) -> f32 {
    let floored = max(roughness, LEAST_ROUGHNESS);
    return floored * floored;
}

// Returns the specular BRDF without its Fresnel term. It is 0 where l and v are opposite, as h is then passed as 0.
fn specular_lobe(n: vec3f, l: vec3f, v: vec3f, h: vec3f, roughness: f32) -> f32 {
    let alpha = alpha_of_roughness(roughness);
    return select(0.0, ggx_distribution(n, h, alpha) * smith_visibility(dot(n, l), dot(n, v), alpha), dot(n, h) > 0.0);
}

// Samples a microfacet normal from the GGX distribution of visible normals (VNDF), in tangent space, where n is +z.
// `random` is two uniform random numbers. Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
fn visible_facet(v: vec3f, alpha: f32, random: vec2f) -> vec3f {
    return anisotropic_visible_facet(v, vec2f(alpha), random);
}

// As `visible_facet`, with one alpha along x and another along y.
fn anisotropic_visible_facet(v: vec3f, alpha: vec2f, random: vec2f) -> vec3f {
    let stretched = normalize(vec3f(alpha * v.xy, v.z));
    let z = 1.0 - random.y * (1.0 + stretched.z);
    let turn = 2.0 * PI * random.x;
    let facet = stretched + vec3f(sqrt(saturate(1.0 - z * z)) * vec2f(cos(turn), sin(turn)), z);
    return unit_or(vec3f(alpha * facet.xy, facet.z), vec3f(0.0, 0.0, 1.0));
}
