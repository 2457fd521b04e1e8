// Limits a per-pixel node to a mask. The compiler calls these around the node's own function.
#import post/alpha
#import lib/color

// Returns how far a picture selects a pixel when it is used as a mask, from 0 to 1.
fn mask_share(mask: vec3f) -> f32 {
    return saturate(luma_of(mask));
}

// Blends a node's result with its source. A full share gives the result exactly.
fn masked_color(source: vec3f, result: vec3f, share: f32) -> vec3f {
    return select(mix(source, result, share), result, share >= 1.0);
}

fn masked_with_alpha(source: vec4f, result: vec4f, share: f32) -> vec4f {
    return unpremultiplied((1.0 - share) * premultiplied(source) + share * premultiplied(result));
}
