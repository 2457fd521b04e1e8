// Finds the lights that flare. The picture is blurred before anything non-linear is done to it, so that a light gives
// the same flare wherever it falls among the pixels, and at any resolution. Lengths are in pixels at 1080p.
#import lib/color
#import lib/pixel
#import post/reading

const LENS_FLARE_WHITE = 16.0;  // the light that a finished picture's white is taken to have clipped
const LENS_FLARE_FULL = 0.12;  // the mean light around a source at which its flare starts to level off
const LENS_FLARE_AREAS = 0.22;  // how much a large bright area flares, as a share of a small light

// The light of a pixel. In a finished picture, that of the highlights has to be guessed.
fn lens_flare_light(color: vec3f, params: LensFlareParams) -> vec3f {
    let light = clamp(finite(vec4f(color, 0.0)).rgb, vec3f(0.0), vec3f(65504.0));
    let level = saturate(0.5 * (luma_of(light) + max(max(light.r, light.g), light.b)));
    let expansion = 1.0 / (1.0 - (1.0 - 1.0 / LENS_FLARE_WHITE) * level * level);
    return light * select(1.0, expansion, params.is_display != 0u);
}

// A Gaussian blur from `count` x `count` samples, `spacing` apart.
fn lens_flare_blurred(image: texture_2d<f32>, pixel: Pixel, count: f32, spacing: f32, sigma: f32) -> vec4f {
    let stride = spacing / (1080.0 * vec2f(pixel.aspect, 1.0));
    let falloff = -0.5 * spacing * spacing / (sigma * sigma);
    var sum = vec4f(0.0);
    for (var row = 0.5 - 0.5 * count; row < 0.5 * count; row += 1.0) {
        for (var column = 0.5 - 0.5 * count; column < 0.5 * count; column += 1.0) {
            sum += exp(falloff * (row * row + column * column)) * vec4f(read_data(image, pixel.uv + vec2f(column, row) * stride).rgb, 1.0);
        }
    }
    return sum / sum.a;
}

// The light above the threshold.
fn lens_flare_highlights(reduced: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    return vec4f(bright_part(lens_flare_blurred(reduced, pixel, 3.0, 3.3, 2.3).rgb, params.threshold, 0.5), 1.0);
}

fn lens_flare_near(bright: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    return lens_flare_blurred(bright, pixel, 7.0, 8.0, 12.0);
}

fn lens_flare_wide(near: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    return lens_flare_blurred(near, pixel, 10.0, 28.0, 60.0);
}

// Scales the highlights by what is around them.
fn lens_flare_sources(bright: texture_2d<f32>, near: texture_2d<f32>, wide: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    let around = luma_of(read_smooth(wide, pixel.uv).rgb);
    // This ratio is about 20 for a lone point, 2 at the edge of a bright area, and 1 inside it.
    let compactness = luma_of(read_smooth(near, pixel.uv).rgb) / (around + 1e-6);
    let share = mix(LENS_FLARE_AREAS, 1.0, ramp(2.0, 9.0, compactness));
    // A light fades toward the picture's edge, so that its flare does not vanish all at once as it leaves.
    let to_edge = 1080.0 * vec2f(pixel.aspect, 1.0) * (0.5 - abs(pixel.uv - 0.5));
    let inside = ramp(0.0, 40.0, min(to_edge.x, to_edge.y));
    return vec4f(textureLoad(bright, pixel.texel, 0).rgb * share * inside * pow(1.0 + around / LENS_FLARE_FULL, -0.75), 1.0);
}

fn lens_flare_softened(sources: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    return lens_flare_blurred(sources, pixel, 6.0, 4.6, 5.5);
}
