// What a backdrop needs of its ground, for when it has none. studio/catching_ground describes these functions.
#import scene/view

fn caught_depth(texel: vec2u, size: vec2u, metres: f32) -> f32 {
    return EMPTY_DEPTH;
}

fn with_ground(behind: vec4f, texel: vec2u, point: vec3f, direction: vec3f, uv: vec2f) -> vec4f {
    return behind;
}
