// A pyramid of halvings (Jimenez 2014, "Next Generation Post Processing in Call of Duty"). Its levels are summed in
// one small pass, as a pass for each on the way back up would cost more in gaps than in work.
#import lib/color
#import lib/reading

// Four reads that weigh the finer level's texels 1, 3, 3, 1 each way.
fn bloom_down(finer: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let step = 0.75 / vec2f(textureDimensions(finer));
    let other = vec2f(step.x, -step.y);
    return 0.25 * (read_at(finer, pixel.uv + step) + read_at(finer, pixel.uv - step)
        + read_at(finer, pixel.uv + other) + read_at(finer, pixel.uv - other));
}

// Adds a level to the weighted sum of the wider ones. Alpha holds the sum of the weights.
fn bloom_with_level(wider: vec4f, level: texture_2d<f32>, pixel: Pixel, params: BloomParams) -> vec4f {
    return params.radius * wider + vec4f(read_smooth(level, pixel.uv).rgb, 1.0);
}

fn bloom_mean(sum: vec4f) -> vec4f {
    return sum / sum.a;
}

fn bloom(color: vec3f, pixel: Pixel, params: BloomParams, halo: texture_2d<f32>) -> vec3f {
    let taken = min(params.strength, 1.0) * bright_part(color, params.threshold, params.knee);
    return color - taken + params.strength * read_at(halo, pixel.uv).rgb;
}
