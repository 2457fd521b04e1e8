// Stands in for gi/traced/lobe, with each pixel's sharpest reflection.
#import lib/brdf
#import lib/gloss
#import lib/vectors
#import interfaces/layers

fn guide_at(texel: vec2u) -> Guide {
    let lobe = unpacked_gloss(textureLoad(gloss, texel, 0));
    let face = unit_or(textureLoad(face_normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0));
    var n = unit_or(textureLoad(normal, texel, 0).xyz, face);
    if HAS_CLEARCOAT && lobe.is_coat { n = oct_decode(layer_at(texel, CLEARCOAT_LAYER).zw); }
    let is_traced = lobe.roughness <= u.params.max_roughness + 0.004 && largest_of(lobe.reflectance) > 0.0;
    return Guide(select(EMPTY_DEPTH, textureLoad(depth, texel, 0).r, is_traced), n, face, lobe.roughness);
}

// Samples GGX's visible normals. What is left of the BRDF is Fresnel and the masking of the light (Heitz 2018).
fn lobe_sample(texel: vec2u, here: Guide, v: vec3f, randoms: vec2f) -> vec4f {
    let frame = frame_around(here.normal);
    let seen = v * frame;
    let alpha = alpha_of_roughness(here.roughness);
    let facet = frame * visible_facet(vec3f(seen.xy, max(seen.z, 1e-3)), alpha, randoms);
    let l = reflect(-v, facet);
    let cosine = max(dot(l, here.normal), 0.0);
    let unmasked = cosine / (cosine + sqrt(mix(alpha * alpha, 1.0, cosine * cosine)));
    let f0 = largest_of(unpacked_gloss(textureLoad(gloss, texel, 0)).reflectance);  // near enough, for a weight
    return vec4f(l, unmasked * mix(f0, 1.0, fresnel_weight(dot(v, facet))) + 1e-6);
}

fn lobe_slope(here: Guide, l: vec3f) -> vec3f {
    return vec3f(0.0);
}

fn lobe_unlikeness(there: Guide, here: Guide) -> f32 {
    let alpha = here.roughness * here.roughness;
    return (1.0 - dot(there.normal, here.normal)) / (0.002 + 0.25 * alpha * alpha) + 16.0 * abs(there.roughness - here.roughness);
}
