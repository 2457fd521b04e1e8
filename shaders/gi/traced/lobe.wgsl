// The lobe that a node traces. The default is the diffuse one, and gi/traced/specular_lobe replaces it.
#import lib/vectors

// The surface at a pixel.
fn guide_at(texel: vec2u) -> Guide {
    let face = unit_or(textureLoad(face_normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0));
    return Guide(textureLoad(depth, texel, 0).r, unit_or(textureLoad(normal, texel, 0).xyz, face), face, 1.0);
}

// A direction from the lobe at a pixel, for two `randoms` from 0 to 1, and its weight in w. `v` points to the camera.
fn lobe_sample(texel: vec2u, here: Guide, v: vec3f, randoms: vec2f) -> vec4f {
    let turn = 2.0 * PI * randoms.y;
    return vec4f(frame_around(here.normal) * vec3f(sqrt(randoms.x) * vec2f(cos(turn), sin(turn)), sqrt(1.0 - randoms.x)), 1.0);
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
