// Neon signs: draws the paths that post/stylize/tubes has found as glass tubes, which light the picture behind them.
#import lib/pixel
#import post/reading

fn neon_tubes(
    color: vec3f, pixel: Pixel, params: NeonParams, field: texture_2d<f32>, colors: texture_2d<f32>, halo: texture_2d<f32>,
) -> vec3f {
    let tube = read_data(field, pixel.uv);
    // The offset interpolates exactly across a tube, but also passes through 0 midway between two, unlike the distance.
    let away = max(length(tube.xy), tube.z - 600.0 / f32(textureDimensions(field).y));
    let radius = max(0.5 * params.thickness, 0.7 / scaled(pixel, 1.0));
    let cover = tube.w * saturate(0.5 + scaled(pixel, radius - away)) * 0.5 * params.thickness / radius;
    // The gas is as bright as the chord through the tube is long. Its middle overexposes to white, as in a photograph.
    let chord = sqrt(saturate(1.0 - away * away / (radius * radius)));
    let core = chord * chord * chord * chord;
    let gas = mix(read_data(colors, pixel.uv).rgb * (0.3 + 0.7 * chord), vec3f(1.0), 0.8 * core * core * core);

    let spill = params.glow * read_data(halo, pixel.uv).rgb;
    let surface = saturate(color);
    let wall = params.ground * surface * vec3f(0.7, 0.6, 1.4) + spill * (0.22 + 0.25 * sqrt(surface));
    return mix(wall, params.glow * gas, cover);
}
