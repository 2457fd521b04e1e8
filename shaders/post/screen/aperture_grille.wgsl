// A CRT's aperture grille. Each stripe is a whole number of pixels wide, and mean brightness is preserved.
#import lib/ties

fn aperture_grille(color: vec3f, pixel: Pixel, params: ApertureGrilleParams) -> vec3f {
    let stripe = (pixel.texel.x / u32(max(tolerant_round(scaled(pixel, params.period) / 3.0), 1.0))) % 3u;
    return color * mix(vec3f(1.0), 3.0 * vec3f(vec3u(stripe) == vec3u(0u, 1u, 2u)), params.strength);
}
