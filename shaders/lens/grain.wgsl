#import lib/color
#import lib/noise

// Grain is added to the square root of the light, where it looks even.
fn grain(color: vec3f, pixel: Pixel, params: GrainParams) -> vec3f {
    let width = scaled(pixel, params.size);
    let key = frame_key(params.frame, params.seed) + 0x68bc21ebu;
    // The lattice is shifted for each frame, or its regular pattern would show through. Both branches have variance 1.
    var noise = 3.464 * (draws_at(vec2i(pixel.texel), key) - 0.5);
    if width > 1.0 { noise = 2.322 * value_noise(vec2f(pixel.texel) / width + fine_draws(key), key); }
    let own = params.chroma * noise.gba;
    let grains = (noise.r * (1.0 - params.chroma) + own) / length(vec2f(1.0 - params.chroma, params.chroma));

    let signal = sqrt(max(color, vec3f(0.0)));
    let level = saturate(luma_of(signal));
    let shown = max(1.0 - params.response * (1.0 - 4.0 * level * (1.0 - level)), 0.0);
    // Grains smaller than a pixel average out.
    let grainy = max(signal + params.strength * min(width, 1.0) * shown * grains, vec3f(0.0));
    return select(grainy * grainy, min(grainy * grainy, vec3f(1.0)), params.clamp != 0u);
}
