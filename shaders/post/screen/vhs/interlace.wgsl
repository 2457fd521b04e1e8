// Weaves a frame from two pictures. The upper field is scanned first, so it shows the earlier one, if there is one.
#import lib/pixel

fn value_at(pixel: Pixel) -> vec4f {
    let before = textureLoad(earlier, pixel.texel, 0);
    return select(textureLoad(source, pixel.texel, 0), before, pixel.texel.y % 2u == 0u && before.a > 0.0);
}
