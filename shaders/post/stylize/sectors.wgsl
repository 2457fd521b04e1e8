// The generalised Kuwahara filter (Papari, Petkov and Campisi 2007), with polynomial weights for its eight sectors.
#import lib/color
#import post/reading

const SECTOR_STEPS = 4;  // samples from the centre of the kernel to its rim

// The weighted sums for four sectors at once, one in each component.
struct Sectors {
    weight: vec4f,
    red: vec4f,
    green: vec4f,
    blue: vec4f,
    squares: vec4f,
}

// Adds a sample to four sectors' sums, with its weight in each.
fn sectors_add(sums: Sectors, weight: vec4f, color: vec3f) -> Sectors {
    return Sectors(
        sums.weight + weight,
        sums.red + weight * color.r,
        sums.green + weight * color.g,
        sums.blue + weight * color.b,
        sums.squares + weight * dot(color, color),
    );
}

// Returns the weighted sum of the sectors' mean colours, with the total weight in alpha. A sector's weight falls as its
// variance, times `gain`, grows.
fn sectors_weighted_sum(sums: Sectors, gain: f32, sharpness: f32) -> vec4f {
    let red = sums.red / sums.weight;
    let green = sums.green / sums.weight;
    let blue = sums.blue / sums.weight;
    let variance = abs(sums.squares / sums.weight - red * red - green * green - blue * blue);
    let weight = pow(1.0 + gain * variance, vec4f(-sharpness));
    return vec4f(dot(weight, red), dot(weight, green), dot(weight, blue), dot(weight, vec4f(1.0)));
}

// Returns the mean of an ellipse's sectors, favouring those of least variance. `axes` maps the unit disc to it, in UV.
fn sectors_filter(image: texture_2d<f32>, pixel: Pixel, axes: mat2x2f, gain: f32, sharpness: f32) -> vec4f {
    var straight: Sectors;
    var slanted: Sectors;
    for (var row = -SECTOR_STEPS; row <= SECTOR_STEPS; row++) {
        let half_row = SECTOR_STEPS - max(abs(row) - 2, 0);  // an octagon
        for (var column = -half_row; column <= half_row; column++) {
            let offset = vec2f(f32(column), f32(row)) / f32(SECTOR_STEPS);
            let color = read_at(image, pixel.uv + axes * offset);
            let turned = 0.7071 * vec2f(offset.x + offset.y, offset.y - offset.x);
            let along = max(vec4f(offset, -offset) + 0.2 - 3.0 * offset.yxyx * offset.yxyx, vec4f(0.0));
            let aslant = max(vec4f(turned, -turned) + 0.2 - 3.0 * turned.yxyx * turned.yxyx, vec4f(0.0));
            let fade = exp2(-3.0 * dot(offset, offset)) * alpha_weight(color.a);
            straight = sectors_add(straight, fade * along * along, color.rgb);
            slanted = sectors_add(slanted, fade * aslant * aslant, color.rgb);
        }
    }
    let sum = sectors_weighted_sum(straight, gain, sharpness) + sectors_weighted_sum(slanted, gain, sharpness);
    return vec4f(sum.rgb / sum.a, alpha_weight(textureLoad(image, pixel.texel, 0).a));
}

// Filters over a disc. `radius` is in pixels at 1080p, and `image` holds values from 0 to 1.
fn kuwahara_filter(image: texture_2d<f32>, pixel: Pixel, radius: f32, sharpness: f32) -> vec4f {
    let reach = radius / (1080.0 * vec2f(pixel.aspect, 1.0));
    return sectors_filter(image, pixel, mat2x2f(reach.x, 0.0, 0.0, reach.y), 2000.0, sharpness);
}
