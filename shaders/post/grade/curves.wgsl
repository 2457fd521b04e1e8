// Applies RGB curves to sRGB-encoded values, by linear interpolation in a table of how far they move each value.
#import lib/color
#import post/lookups

fn curves(color: vec3f, pixel: Pixel, params: CurvesParams, table: texture_2d<f32>, length: f32) -> vec3f {
    let x = srgb_from_linear(saturate(color));
    let moved = vec3f(lookup_filtered(table, length, x.r).r, lookup_filtered(table, length, x.g).g, lookup_filtered(table, length, x.b).b);
    return linear_from_srgb(saturate(x + moved));
}
