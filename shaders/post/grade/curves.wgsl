// Applies RGB curves to sRGB-encoded values, by linear interpolation in a table of how far they move each value.
#import post/lookups

fn curves(encoded: vec3f, pixel: Pixel, params: CurvesParams, table: texture_2d<f32>, length: f32) -> vec3f {
    let x = saturate(encoded);
    let moved = vec3f(lookup_filtered(table, length, x.r).r, lookup_filtered(table, length, x.g).g, lookup_filtered(table, length, x.b).b);
    return saturate(x + moved);
}
