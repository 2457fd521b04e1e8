// The conversions that the compiler puts round consecutive nodes that work on sRGB-encoded values. Both go on past 1.
#import lib/color

fn encoding_begin(light: vec3f) -> vec3f {
    return srgb_from_linear(min(max(light, vec3f(-65504.0)), vec3f(65504.0)));  // in this order NaN comes out dark
}

fn encoding_end(encoded: vec3f) -> vec3f {
    return linear_from_srgb(min(encoded, vec3f(107.1)));  // which is just under the largest half float
}
