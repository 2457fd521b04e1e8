// The last step of the anisotropic Kuwahara filter: converts what post/stylize/strokes painted from Oklab.
#import lib/pixel
#import post/reading
#import post/stylize/tones

fn kuwahara_anisotropic(color: vec3f, pixel: Pixel, params: KuwaharaParams, painted: texture_2d<f32>) -> vec3f {
    return linear_in_gamut(read_at(painted, pixel.uv).rgb);
}
