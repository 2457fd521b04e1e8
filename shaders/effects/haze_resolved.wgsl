// The haze node's per-pixel function under MSAA, where effects/haze_fragments has done its work already.
#import lib/pixel

fn haze_resolved(color: vec3f, pixel: Pixel, params: HazeParams, hazy: texture_2d<f32>) -> vec3f {
    return textureLoad(hazy, pixel.texel, 0).rgb;
}
