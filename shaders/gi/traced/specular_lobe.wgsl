// Stands in for gi/traced/lobe, with each pixel's sharpest reflection.
#import lib/gloss
#import gi/traced/facets
#import interfaces/extra_layers
#import interfaces/layers

fn guide_at(texel: vec2u) -> Guide {
    let lobe = unpacked_gloss(textureLoad(gloss, texel, 0));
    let face = unit_or(textureLoad(face_normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0));
    var n = unit_or(textureLoad(normal, texel, 0).xyz, face);
    if HAS_CLEARCOAT && lobe.is_coat { n = oct_decode(layer_at(texel, CLEARCOAT_LAYER).zw); }
    let is_traced = lobe.roughness <= u.params.max_roughness + 0.004 && largest_of(lobe.reflectance) > 0.0;
    return Guide(select(EMPTY_DEPTH, textureLoad(depth, texel, 0).r, is_traced), n, face, lobe.roughness);
}

fn second_lobe_share(texel: vec2u) -> f32 {
    return 0.0;
}

fn lobe_sample(texel: vec2u, here: Guide, v: vec3f, randoms: vec2f) -> Candidate {
    let lobe = unpacked_gloss(textureLoad(gloss, texel, 0));
    var frame = frame_around(here.normal);
    var alphas = vec2f(alpha_of_roughness(here.roughness));
    if HAS_ANISOTROPY && !lobe.is_coat {
        // The lobe's roughness is the root mean square of its two alphas, which this solves for the lesser.
        let anisotropy = layer_at(texel, ANISOTROPY_LAYER);
        let k = anisotropy.w * anisotropy.w;
        let squared = 1.0 + (1.0 - k) * (1.0 - k);
        let least = (sqrt(max(2.0 * squared * alphas.x * alphas.x - k * k, 0.0)) - k * (1.0 - k)) / squared;
        frame = anisotropic_frame(here.normal, anisotropy.xyz);
        alphas = anisotropic_alphas(sqrt(max(least, 0.0)), anisotropy.w);
    }
    let seen = above_horizon(v * frame);
    let l = reflect(-seen, anisotropic_visible_facet(seen, alphas, randoms));
    return Candidate(frame * l, vec2f(facet_weight(l, seen, alphas, largest_of(lobe.reflectance)), 0.0));
}

fn as_on_screen(light: vec3f, position: vec3f, n: vec3f) -> vec3f {
    let size = size_of_depth();
    let point = view_direction(u.camera, position - u.camera.position);
    let place = position_of(u.camera, point, size) - u.jitter.offset;
    if point.z >= 0.0 || any(place < vec2f(0.0)) || any(place >= vec2f(size)) { return light; }
    let texel = vec2u(place);
    let apart = distance(point_at(u.camera, texel, size, textureLoad(depth, texel, 0).r), point);
    let is_same = apart < 3.0 * pixel_span(u.camera, -point.z, size) && dot(textureLoad(normal, texel, 0).xyz, view_direction(u.camera, n)) > 0.8;
    return select(light, max(textureLoad(color, texel, 0).rgb - unpacked_gloss(textureLoad(gloss, texel, 0)).reflection, vec3f(0.0)), is_same);
}

fn lobe_slope(here: Guide, l: vec3f) -> vec3f {
    return vec3f(0.0);
}

fn lobe_unlikeness(there: Guide, here: Guide) -> f32 {
    let alpha = here.roughness * here.roughness;
    return (1.0 - dot(there.normal, here.normal)) / (0.002 + 0.25 * alpha * alpha) + 16.0 * abs(there.roughness - here.roughness);
}
