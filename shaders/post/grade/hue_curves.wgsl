// Turns, saturates and brightens each hue, by linear interpolation in a table of the three curves.
#import lib/color
#import post/hsv
#import post/lookups

fn hue_curves(encoded: vec3f, pixel: Pixel, params: HueCurvesParams, table: texture_2d<f32>, length: f32) -> vec3f {
    let before = hsv_from_encoded(encoded);
    let heights = lookup_filtered(table, length, before.hue);
    let turned = encoded_from_hsv(HsvColor(before.hue + (heights.x + params.shift) / 360.0, before.chroma, before.value));

    // Saturation turns about luma, and rises only until a channel reaches 0, so that the hue holds.
    let luma = luma_of(turned);
    let most = max(luma / max(luma - before.value + before.chroma, 1e-9), 1.0);
    let vivid = mix(vec3f(luma), turned, min(heights.y, most));
    return vivid * mix(1.0, heights.z, hsv_saturation(before));
}
