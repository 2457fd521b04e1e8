// Reads a pixel of a multisampled visibility buffer, for the passes that sort its samples into fragments. They work in
// tiles of 16x16 pixels.
#import raster/fragments/tiles
#import raster/read_target
#import raster/samples

struct PixelSamples {
    ids: vec4u,
    z: vec4f,
}

fn samples_at(texel: vec2u) -> PixelSamples {
    return PixelSamples(
        vec4u(id_at(texel, 0u), id_at(texel, 1u), id_at(texel, 2u), id_at(texel, 3u)),
        vec4f(z_at(texel, 0u), z_at(texel, 1u), z_at(texel, 2u), z_at(texel, 3u)),
    );
}

fn mask_of(samples: PixelSamples, id: u32) -> u32 {
    return mask_from(samples.ids == vec4u(id));
}

// The number of distinct ids, less one.
fn extras_in(samples: PixelSamples) -> u32 {
    let ids = samples.ids;
    return u32(ids.y != ids.x) + u32(all(ids.zz != ids.xy)) + u32(all(ids.www != ids.xyz));
}
