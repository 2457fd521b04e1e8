// The metallic-roughness BRDF of glTF 2.0, Appendix B.
//
//   n      the surface's normal       l   toward the light
//   v      toward the viewer          h   halfway between l and v
//   alpha  roughness squared          f0  reflectance at normal incidence
#import lib/vectors

const DIELECTRIC_F0 = 0.04;  // an index of refraction of 1.5
const LEAST_ROUGHNESS = 0.04;  // a narrower peak is finer than 32-bit floats resolve

struct Surface {
    base_color: vec3f,
    metallic: f32,
    roughness: f32,
}

// Trowbridge-Reitz, or GGX. The cross product gives 1 - (n·h)² without cancellation.
fn ggx_distribution(n: vec3f, h: vec3f, alpha: f32) -> f32 {
    let n_dot_h = dot(n, h);
    let sine = cross(n, h);
    let root = alpha / (dot(sine, sine) + n_dot_h * n_dot_h * alpha * alpha);
    return select(0.0, root * root / PI, n_dot_h > 0.0);
}

// Height-correlated Smith masking, over 4 |n·l| |n·v| (Heitz 2014).
fn smith_visibility(n_dot_l: f32, n_dot_v: f32, alpha: f32) -> f32 {
    let cosines = abs(vec2f(n_dot_l, n_dot_v));
    let roots = sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosines * cosines);
    return 0.5 / max(dot(cosines, roots.yx), 1e-6);
}

// Schlick 1994. Multiplied out, as rounding can leave a base below 0, where `pow` is undefined.
fn fresnel_weight(v_dot_h: f32) -> f32 {
    let base = 1.0 - abs(v_dot_h);
    let squared = base * base;
    return squared * squared * base;
}

fn f0_of(surface: Surface) -> vec3f {
    return mix(vec3f(DIELECTRIC_F0), surface.base_color, surface.metallic);
}

fn brdf(surface: Surface, n: vec3f, l: vec3f, v: vec3f) -> vec3f {
    let h = unit_or(l + v, n);
    let roughness = max(surface.roughness, LEAST_ROUGHNESS);
    let alpha = roughness * roughness;
    let weight = fresnel_weight(dot(v, h));
    let specular = ggx_distribution(n, h, alpha) * smith_visibility(dot(n, l), dot(n, v), alpha);
    let transmitted = (1.0 - surface.metallic) * (1.0 - DIELECTRIC_F0) * (1.0 - weight);
    return transmitted * surface.base_color / PI + mix(f0_of(surface), vec3f(1.0), weight) * specular;
}

// The specular lobe's albedo under even light is f0 x + y (the fit of Karis 2014, "Physically Based Shading on Mobile").
fn specular_albedo_terms(roughness: f32, n_dot_v: f32) -> vec2f {
    let smoothness = 1.0 - roughness;
    let grazing = min(smoothness * smoothness, exp2(-9.28 * n_dot_v)) * smoothness + 0.0425 - 0.0275 * roughness;
    return max(vec2f(1.04 - 0.572 * roughness - 1.04 * grazing, 1.04 * grazing + 0.022 * roughness - 0.04), vec2f(0.0));
}
