// Watercolour, by the model of Bousseau, Kaplan, Thollot and Sillion 2006, "Interactive Watercolor Rendering". `washes`
// is the square root of the picture, after a Kuwahara filter.
#import lib/noise
#import post/stylize/sectors

// The linear colour of the paint that reaches a pixel, and what it dries to there.
struct Wash {
    pigment: vec3f,
    dried: vec3f,
}

// `wobble` scales how far the paint strays from the drawing.
fn wash_at(washes: texture_2d<f32>, pixel: Pixel, params: WatercolorParams, wobble: f32) -> Wash {
    let place = place_of(pixel) / params.scale;
    let broad = value_noise(place / 130.0, 1u);
    let middling = value_noise(place * mat2x2f(0.8, 0.6, -0.6, 0.8) / 34.0 + broad.zw, 2u);
    let fine = value_noise(place * mat2x2f(0.6, -0.8, 0.8, 0.6) / 7.0, 3u);
    let step = 1.0 / (1080.0 * vec2f(pixel.aspect, 1.0));
    let uv = pixel.uv + (3.0 * middling.yz + 1.2 * fine.yz) * wobble * step;

    let own = read_at(washes, pixel.uv);
    let wash = read_beside(washes, uv, own);
    let across = read_beside(washes, uv + vec2f(2.0 * step.x, 0.0), own) - read_beside(washes, uv - vec2f(2.0 * step.x, 0.0), own);
    let down = read_beside(washes, uv + vec2f(0.0, 2.0 * step.y), own) - read_beside(washes, uv - vec2f(0.0, 2.0 * step.y), own);
    let edge = saturate(3.5 * sqrt(dot(across, across) + dot(down, down)));

    // Dilution lightens the darks most, and the palest washes leave the paper bare.
    let thinned = saturate(pow(wash + 0.002, vec3f(1.0 - 0.7 * params.dilution)) * (1.0 + 0.16 * params.dilution));
    let density = 1.0 + 1.5 * params.darkening * edge + params.blooms * (0.6 * broad.x + 0.4 * middling.x + 0.15 * fine.x);
    let signal = saturate(thinned * (1.0 - (1.0 - thinned) * (min(density, 2.2) - 1.0)));
    return Wash(wash * wash, signal * signal);
}

fn watercolor(color: vec3f, pixel: Pixel, params: WatercolorParams, washes: texture_2d<f32>) -> vec3f {
    return wash_at(washes, pixel, params, 1.0).dried;
}
