// Halftone screens, in one ink or CMYK. The HALFTONE_INKS_ constants are generated from the node's `inks` choices.
#import lib/angles
#import lib/color
#import post/reading

// Returns a pixel's ink coverage, in a screen that runs `along` a direction and covers the fraction `wanted` of the paper.
fn halftone_cover(wanted: f32, along: vec2f, pixel: Pixel, params: HalftoneParams) -> f32 {
    let phase = 6.2831853 * fract(place_of(pixel) * mat2x2f(along, vec2f(-along.y, along.x)) / params.dot);
    // Round dots that meet in a checkerboard at half coverage. The curve on `height` keeps the inked area close to
    // `wanted`.
    let height = 0.5 * (cos(phase.x) + cos(phase.y));
    let threshold = 0.5 - height * (0.5 + 0.36 * (1.0 - abs(height)));
    let soft = min(2.0 / scaled(pixel, params.dot), 1.0);
    return saturate((wanted * (1.0 + soft) - threshold) / soft);
}

fn halftone(source: texture_2d<f32>, pixel: Pixel, params: HalftoneParams) -> vec4f {
    // Blur slightly, as detail finer than a dot would only fray its edge.
    let reach = 0.22 * params.dot / (1080.0 * vec2f(pixel.aspect, 1.0));
    let own = textureLoad(source, pixel.texel, 0);
    let color = 0.25 * (read_beside(source, pixel.uv + reach, own) + read_beside(source, pixel.uv - reach, own)
        + read_beside(source, pixel.uv + vec2f(reach.x, -reach.y), own) + read_beside(source, pixel.uv - vec2f(reach.x, -reach.y), own));
    var key = 1.0 - lightness_of(color);
    var page = params.paper;
    let along = direction_of_degrees(params.angle);
    if params.inks == HALFTONE_INKS_CMYK {
        let shown = srgb_from_linear(saturate(color));
        let brightest = max(max(shown.r, shown.g), max(shown.b, 1e-3));
        let tints = 1.0 - shown / brightest;
        key = 1.0 - brightest;
        // The other screens are turned from the key's by -30°, 30° and -45°.
        let turn = mat2x2f(along, vec2f(-along.y, along.x));
        page *= 1.0 - 0.97 * vec3f(
            halftone_cover(tints.r, turn * vec2f(sqrt(0.75), -0.5), pixel, params),
            halftone_cover(tints.g, turn * vec2f(sqrt(0.75), 0.5), pixel, params),
            halftone_cover(tints.b, turn * vec2f(sqrt(0.5), -sqrt(0.5)), pixel, params),
        );
    }
    let printed = mix(sqrt(page), sqrt(params.ink), halftone_cover(key, along, pixel, params));
    return vec4f(printed * printed, own.a);
}
