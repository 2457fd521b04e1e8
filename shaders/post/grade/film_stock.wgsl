// Photographic film: light exposes three layers, which develop into dyes, through which a print is exposed in turn.
// film_stock.py folds the curves' slopes, the printer lights and all changes of logarithm base into the parameters.
#import lib/noise
#import post/reading

const FILM_STOCK_TILE = 512.0;  // the side of the grain's tile, in texels; one more row and column repeat the first

// Estimates the light in a tone-mapped picture. It undoes a plain print's contrast, keeps mid grey, and puts white
// about 5.5 stops above that.
fn film_stock_expanded(shown: vec3f) -> vec3f {
    let level = clamp(shown, vec3f(1e-9), vec3f(1.0));
    let odds = level / (1.0 - 0.975 * level) * ((1.0 - 0.975 * 0.18) / 0.18);
    return 0.18 * pow(odds, vec3f(0.72)) * max(shown, vec3f(1.0));
}

// One field of grain for each layer, in the tile's units. `place` is in texels of the tile.
fn film_stock_grains(tile: texture_2d<f32>, place: vec2f, params: FilmStockParams) -> vec3f {
    let noise = read_data(tile, (FILM_STOCK_TILE * fract(place / FILM_STOCK_TILE) + 0.5) / (FILM_STOCK_TILE + 1.0)) - 0.5;
    return params.grain_mix.x * noise.a + params.grain_mix.y * noise.rgb;
}

// The grain in each layer's density. A layer has coarse crystals, which little light develops, and fine ones, which
// need more. Each kind is noisiest when half have developed, as the variance of a count is p (1 - p).
fn film_stock_grain(exposure: vec3f, pixel: Pixel, params: FilmStockParams, tile: texture_2d<f32>) -> vec3f {
    const TURN = mat2x2f(0.8, 0.6, -0.6, 0.8);  // so that the two fields never repeat together
    let start = FILM_STOCK_TILE * fine_draws(frame_key(params.frame, params.seed) + 0x2c1b3c6du);
    let place = vec2f(pixel.texel) + 0.5;
    let fine = film_stock_grains(tile, place * params.grain_texels.x + start, params);
    let coarse = film_stock_grains(tile, TURN * place * params.grain_texels.y + start.yx, params);
    // With p = x / (1 + x), the standard deviation is √x / (1 + x). Half of the coarse crystals develop 3 stops under mid
    // grey, and half of the fine ones 2 stops over. The factors make the sum's deviation 1 at mid grey.
    let light = (exposure + params.toe) / 0.18;
    let root = sqrt(light);
    return root * (6.9 * params.grain_strengths.y * coarse / (1.0 + 8.0 * light) + 0.8 * params.grain_strengths.x * fine / (1.0 + 0.25 * light));
}

fn film_stock(color: vec3f, pixel: Pixel, params: FilmStockParams, tile: texture_2d<f32>) -> vec3f {
    let light = clamp(color, vec3f(-65504.0), vec3f(65504.0));
    var exposure = max((params.sensitivity * vec4f(light, 0.0)).rgb, vec3f(0.0));
    // This follows the layers' overlap, or one clipped channel would flood the other two and turn a red orange.
    if params.expands != 0u { exposure = film_stock_expanded(exposure); }
    // The characteristic (H&D) curve: straight against log exposure between the toe and the shoulder, and flat outside.
    var negative = log2((exposure + params.toe) / (exposure + params.shoulder));
    if params.grain > 0.0 { negative += film_stock_grain(exposure, pixel, params, tile); }
    // The print's curve is a logistic function of the negative's density.
    let held_back = (params.printing * vec4f(negative, 0.0)).rgb + params.print_offset;
    let print = params.print_black / (1.0 + exp2(min(held_back, vec3f(64.0))));
    return exp2(-(params.dyes * vec4f(print, 0.0)).rgb);
}
