// Cel shading in Oklab: quantises the lightness of the abstracted picture into bands, and adds a highlight.
#import post/stylize/paint

const CEL_LIGHTEST = 0.93;  // the Oklab lightness of the lightest band

fn cel_flow(color: vec3f, pixel: Pixel, params: CelParams, abstracted: texture_2d<f32>) -> vec3f {
    let paint = paint_at(abstracted, pixel);
    let darkest = oklab_lightness(params.shadow);
    // The bands are spaced evenly, and the input is shifted so that `threshold` falls midway between the outer two.
    let middle = 0.5 * (darkest + CEL_LIGHTEST);
    let threshold = oklab_lightness(params.threshold);
    let gain = select((1.0 - middle) / (1.0 - threshold), middle / threshold, paint.lab.x < threshold);
    let shifted = Paint(vec3f(middle + gain * (paint.lab.x - threshold), 0.0, 0.0), gain * paint.slope);
    let tone = paint_tone(shifted, darkest, CEL_LIGHTEST, f32(params.bands), params.softness);
    let highlight = paint_above(paint, oklab_lightness(params.spec_threshold), 0.2 * params.spec_roughness);
    return mix(toned(paint.lab, tone, 1.0), vec3f(1.0), saturate(params.spec * highlight));
}
