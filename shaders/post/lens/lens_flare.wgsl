// Lens flare: adds the light that lens_flare_shapes has drawn.
#import post/reading

fn lens_flare(color: vec3f, pixel: Pixel, params: LensFlareParams, flare: texture_2d<f32>) -> vec3f {
    let added = params.strength * read_data(flare, pixel.uv).rgb;
    // No tone mapping follows on a finished picture, so there the light only approaches white.
    return color + select(added, saturate(1.0 - color) * added / (1.0 + added), params.is_display != 0u);
}
