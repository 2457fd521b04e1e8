// Turns, saturates and brightens each hue, by linear interpolation in a table of the three curves.
#import lib/color
#import lib/sampling
#import post/hsv

const HUE_CURVES_STEPS = 240.0;  // one less than the SAMPLES of the node

fn hue_curves(color: vec3f, pixel: Pixel, params: HueCurvesParams, samples: texture_2d<f32>) -> vec3f {
    let before = hsv_from_encoded(srgb_from_linear(min(color, vec3f(65504.0))));
    let position = before.hue * HUE_CURVES_STEPS;
    let below = u32(min(position, HUE_CURVES_STEPS - 1.0));
    let heights = mix(entry_of(samples, below).xyz, entry_of(samples, below + 1u).xyz, position - f32(below));
    let turned = encoded_from_hsv(HsvColor(before.hue + (heights.x + params.shift) / 360.0, before.chroma, before.value));

    // Saturation turns about luma, and rises only until a channel reaches 0, so that the hue holds.
    let luma = luma_of(turned);
    let most = max(luma / max(luma - before.value + before.chroma, 1e-9), 1.0);
    let vivid = mix(vec3f(luma), turned, min(heights.y, most));
    return linear_from_srgb(vivid * mix(1.0, heights.z, hsv_saturation(before)));
}
