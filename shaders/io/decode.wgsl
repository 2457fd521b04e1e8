// Turns a frame of footage, in the planes that its decoder gave, into upright linear Rec. 709.
#import lib/signal

// It is a constant wherever it is used, so the branches on it fold away.
struct PlateLayout {
    is_rgba: bool,  // one plane holds all; otherwise there are luma, interleaved chroma and alpha
    has_chroma: bool,
    has_alpha: bool,
    is_deep: bool,  // a code value takes two channels, the low byte first
    swapped: bool,
    mirrored: vec2<bool>,
    chroma_step: vec2f,  // in pixels
    chroma_site: vec2f,  // of the first sample, in pixels from the first pixel's centre
    white: f32,  // the largest code value
    offset: vec3f,
    to_rgb: mat3x3f,
    transfer: u32,
    to_rec709: mat3x3f,
}

// The first two code values of a texel.
fn plate_codes(plane: texture_2d<f32>, texel: vec2i, is_deep: bool) -> vec2f {
    let bytes = 255.0 * textureLoad(plane, texel, 0);
    if is_deep { return round(bytes.rb) + 256.0 * round(bytes.ga); }
    return bytes.rg;
}

// Interpolates only along the axes that are subsampled.
fn plate_chroma(plane: texture_2d<f32>, texel: vec2i, plate: PlateLayout) -> vec2f {
    let position = (vec2f(texel) - plate.chroma_site) / plate.chroma_step;
    let share = fract(position);
    let low = max(vec2i(floor(position)), vec2i(0));
    let high = min(vec2i(floor(position)) + 1, vec2i(textureDimensions(plane)) - 1);
    var top = plate_codes(plane, low, plate.is_deep);
    if plate.chroma_step.x > 1.0 { top = mix(top, plate_codes(plane, vec2i(high.x, low.y), plate.is_deep), share.x); }
    if plate.chroma_step.y == 1.0 { return top; }
    let bottom = mix(plate_codes(plane, vec2i(low.x, high.y), plate.is_deep), plate_codes(plane, high, plate.is_deep), share.x);
    return mix(top, bottom, share.y);
}

fn decode_plate(
    luma: texture_2d<f32>, pixel: Pixel, params: InputParams,
    chroma: texture_2d<f32>, alpha: texture_2d<f32>, plate: PlateLayout,
) -> vec4f {
    let turned = vec2i(select(pixel.texel, pixel.texel.yx, plate.swapped));
    let texel = select(turned, vec2i(textureDimensions(luma)) - 1 - turned, plate.mirrored);
    var codes = vec4f(plate.offset, plate.white);
    if plate.is_rgba {
        codes = 255.0 * textureLoad(luma, texel, 0).gbra;
    } else {
        codes.x = plate_codes(luma, texel, plate.is_deep).x;
        if plate.has_chroma { codes = vec4f(codes.x, plate_chroma(chroma, texel, plate), codes.w); }
        if plate.has_alpha { codes.w = plate_codes(alpha, texel, plate.is_deep).x; }
    }
    let light = light_from_signal(saturate(plate.to_rgb * (codes.xyz - plate.offset)), plate.transfer);
    let color = vec4f(plate.to_rec709 * light, codes.w / plate.white);
    // Rounded to half floats, as a still is, so that the picture is the same whether or not this is stored.
    return bitcast<vec4f>((bitcast<vec4u>(color) + 0x1000u) & vec4u(0xffffe000u));
}
