// Turns a frame of footage, in the planes that its decoder gave, into upright linear Rec. 709.
// decode/layout has the frame's constants, and `codes_at`, which reads one pixel's code values and its alpha.
#import decode/layout
#import lib/signal

// The two samples of a subsampled plane that lie around a pixel, and the share of the second.
struct Taps {
    low: vec2i,
    high: vec2i,
    share: vec2f,
}

fn chroma_taps(texel: vec2i) -> Taps {
    let position = (vec2f(texel) - CHROMA_SITE) / CHROMA_STEP;
    let below = floor(position);
    return Taps(max(vec2i(below), vec2i(0)), min(vec2i(below) + 1, CHROMA_SIZE - 1), position - below);
}

// Some adapters truncate what they store as half floats. Rounding first gives a frame the texels of a still.
fn nearest_half(value: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(value) + 0x1000u) & vec4u(0xffffe000u));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) { return; }
    let turned = vec2i(select(id.xy, id.yx, SWAPPED));
    let codes = codes_at(select(turned, STORED_SIZE - 1 - turned, MIRRORED));
    let light = light_from_signal(saturate(TO_RGB * (codes.xyz - OFFSET)), TRANSFER);
    textureStore(result, id.xy, nearest_half(vec4f(TO_REC709 * light, codes.w)));
}
