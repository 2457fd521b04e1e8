// CRT scanlines. The period is a whole number of output pixels, as any other would cause moiré.
#import lib/color
#import lib/ties

fn scanlines(color: vec3f, pixel: Pixel, params: ScanlinesParams) -> vec3f {
    let period = max(tolerant_round(scaled(pixel, params.period)), 2.0);
    let wave = cos(6.2831853 * fract((f32(pixel.texel.y) + 0.01) / period));
    return color * (1.0 + params.strength * wave * (1.0 - 0.6 * saturate(luma_of(color))));
}
