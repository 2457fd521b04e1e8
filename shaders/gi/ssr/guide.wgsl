// Helpers that the passes of screen-space reflections (SSR) share. The half-resolution buffer `rays` has, row by row,
// each traced pixel's `Guide` in two words, and the colour that its ray found in four half floats.
#import lib/gloss
#import lib/sampling
#import lib/vectors
#import interfaces/layers

// What decides whether two pixels can share a reflection.
struct Guide {
    normal: vec3f,
    roughness: f32,
    metres: f32,
}

// Which of each 2x2 pixels is traced in this frame.
fn traced_corner() -> vec2u {
    return vec2u(u.jitter.phase % 2u, (u.jitter.phase / 2u + u.jitter.phase) % 2u);
}

// The normal of a pixel's sharpest reflection, in view space.
fn gloss_normal(texel: vec2u, here: Gloss) -> vec3f {
    if HAS_CLEARCOAT && here.is_coat { return oct_decode(layer_at(texel, CLEARCOAT_LAYER).zw); }
    return unit_or(textureLoad(normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0));
}

fn ray_index(cell: vec2u) -> u32 {
    return cell.y * ((size_of_depth().x + 1u) / 2u) + cell.x;
}

fn packed_ray(traced: Guide, found: vec4f) -> vec4u {
    let guide = vec2u(pack4x8snorm(vec4f(traced.normal, traced.roughness)), bitcast<u32>(traced.metres));
    return vec4u(guide, pack2x16float(found.rg), pack2x16float(found.ba));
}

fn unpacked_color(words: vec4u) -> vec4f {
    return vec4f(unpack2x16float(words.z), unpack2x16float(words.w));
}

fn unpacked_guide(words: vec2u) -> Guide {
    let bytes = unpack4x8snorm(words.x);
    return Guide(bytes.xyz, bytes.w, bitcast<f32>(words.y));
}

// How well the reflection of a traced pixel suits another surface: from 0 to 1.
fn bilateral_weight(traced: Guide, here: Guide) -> f32 {
    // Half the squared distance is 1 - cos, but unlike that it forgives a normal whose length is rounded.
    let apart = traced.normal - here.normal;
    let turned = dot(apart, apart) / (0.02 + 0.4 * here.roughness * here.roughness);
    let unlike = turned + 8.0 * abs(traced.roughness - here.roughness);
    return depth_likeness(here.metres, traced.metres) / (1.0 + unlike * unlike * unlike);
}
