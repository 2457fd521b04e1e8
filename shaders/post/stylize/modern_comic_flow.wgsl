// A modern comic: flat tones in Oklab between solid black and near white, with heavy silhouettes and fine creases.
#import post/stylize/ink
#import post/stylize/paint

fn modern_comic_flow(
    color: vec3f, pixel: Pixel, params: ModernComicParams, abstracted: texture_2d<f32>, field: texture_2d<f32>,
) -> vec3f {
    let paint = paint_at(abstracted, pixel);
    let black = oklab_lightness(params.black_threshold);
    let white = oklab_lightness(params.highlight_threshold);
    // The tones divide the range between the two thresholds evenly, and each lies in the middle of its part.
    let margin = 0.5 * (white - black) / f32(params.tone_steps);
    let tone = paint_tone(paint, black + margin, white - margin, f32(params.tone_steps), 0.01);
    let lit = mix(tone, mix(white, 1.0, 0.7), paint_above(paint, white, 0.002));
    let page = toned(paint.lab, lit, 1.0 + params.saturation_lift);

    let lines = ink_at(field, pixel, params.line_weight * vec2f(1.0, 0.5));
    let solid = 1.0 - paint_above(paint, black, 0.002);
    return inked(page, vec3f(0.002, 0.002, 0.004), max(max(lines.outer, solid), saturate(params.interior_line_strength * lines.inner)));
}
