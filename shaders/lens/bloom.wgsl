// A pyramid of halvings, summed on the way back up (Jimenez 2014, "Next Generation Post Processing in Call of Duty").
#import lib/color
#import lib/reading

// Nine reads weighted 1, 2, 1 each way, `step` apart.
fn bloom_tent(image: texture_2d<f32>, uv: vec2f, step: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var row = -1.0; row <= 1.0; row += 1.0) {
        for (var column = -1.0; column <= 1.0; column += 1.0) {
            sum += read_at(image, uv + vec2f(column, row) * step) * (2.0 - abs(row)) * (2.0 - abs(column));
        }
    }
    return sum / 16.0;
}

fn bloom_down(finer: texture_2d<f32>, pixel: Pixel) -> vec4f {
    return bloom_tent(finer, pixel.uv, 1.0 / vec2f(textureDimensions(finer)));
}

// The weighted mean of this level and the `count` wider ones, which `wider` is the mean of.
fn bloom_up(own: texture_2d<f32>, wider: texture_2d<f32>, pixel: Pixel, count: i32, params: BloomParams) -> vec4f {
    var total = 1.0;
    for (var level = 0; level < count; level++) { total = 1.0 + params.radius * total; }
    let spread = bloom_tent(wider, pixel.uv, 1.0 / vec2f(textureDimensions(wider)));
    return mix(spread, bloom_tent(own, pixel.uv, 1.0 / pixel.size), 1.0 / total);
}

fn bloom(color: vec3f, pixel: Pixel, params: BloomParams, halo: texture_2d<f32>) -> vec3f {
    let taken = min(params.strength, 1.0) * bright_part(color, params.threshold, params.knee);
    return color - taken + params.strength * read_at(halo, pixel.uv).rgb;
}
