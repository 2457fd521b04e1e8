// The lobes that a node traces: by default the diffuse one, and second the specular one beneath any clearcoat.
// gi/traced/specular_lobe replaces this module.
#import gi/traced/facets
#import interfaces/extra_layers
#import interfaces/layers

const GLOSSY_SHARE = 0.25;  // of the directions, which are drawn from the second lobe

// The surface at a pixel.
fn guide_at(texel: vec2u) -> Guide {
    let face = unit_or(textureLoad(face_normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0));
    return Guide(textureLoad(depth, texel, 0).r, unit_or(textureLoad(normal, texel, 0).xyz, face), face, 1.0);
}

// How far the rays can be trusted for a pixel's second lobe. They are filtered too widely for a sharp one.
fn second_lobe_share(texel: vec2u) -> f32 {
    if HAS_ANISOTROPY && layer_at(texel, ANISOTROPY_LAYER).w > 0.0 { return 0.0; }
    return saturate(10.0 * textureLoad(surface, texel, 0).g - 1.5);
}

// A direction from the lobes at a pixel, for two `randoms` from 0 to 1. `v` points to the camera. The weights are those of
// multiple importance sampling (MIS), by the balance heuristic.
fn lobe_sample(texel: vec2u, here: Guide, v: vec3f, randoms: vec2f) -> Candidate {
    let frame = frame_around(here.normal);
    let seen = above_horizon(v * frame);
    let properties = saturate(textureLoad(surface, texel, 0));
    let alphas = vec2f(alpha_of_roughness(max(properties.g, 0.15)));
    let across = (randoms.x - GLOSSY_SHARE) / (1.0 - GLOSSY_SHARE);
    var l = vec3f(sqrt(saturate(across)) * vec2f(cos(2.0 * PI * randoms.y), sin(2.0 * PI * randoms.y)), sqrt(saturate(1.0 - across)));
    if across < 0.0 { l = reflect(-seen, anisotropic_visible_facet(seen, alphas, vec2f(randoms.y, randoms.x / GLOSSY_SHARE))); }
    let glossy = anisotropic_distribution(unit_or(l + seen, seen), alphas) / (2.0 * (seen.z + smith_root(seen, alphas)));
    let pdfs = vec2f(max(l.z, 0.0) / PI, glossy) + 1e-9;
    let weights = pdfs * vec2f(1.0, facet_weight(l, seen, alphas, mix(DIELECTRIC_F0, 0.7, properties.b)));
    return Candidate(frame * l, weights / mix(pdfs.x, pdfs.y, GLOSSY_SHARE));
}

// The exposed light of a surface that a ray has met, less its sharpest reflection. A node that has the lit picture can do
// better than the `light` that was found with the probes. `position` and `n` are in world space.
fn as_on_screen(light: vec3f, position: vec3f, n: vec3f) -> vec3f {
    return light;
}

// How quickly the light from `l` grows as the normal turns, as a share of it: the gradient of the cosine.
fn lobe_slope(here: Guide, l: vec3f) -> vec3f {
    let cosine = dot(here.normal, l);
    return (l - cosine * here.normal) / max(cosine, 0.25);
}

// How much two lobes differ, in halvings of the weight with which they share their light.
fn lobe_unlikeness(there: Guide, here: Guide) -> f32 {
    return 8.0 * (1.0 - dot(there.normal, here.normal));
}
