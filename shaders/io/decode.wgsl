// Decodes a frame of footage, from the planes that the video decoder gave to upright linear Rec. 709.
#import io/rounding
#import lib/signal

// How a frame's planes are stored. app/passes/io/signal.py generates it as a constant, so branches on it fold away.
struct PlateLayout {
    is_rgba: bool,  // one RGBA plane; otherwise there are planes of luma, interleaved chroma and alpha
    has_chroma: bool,
    has_alpha: bool,
    is_deep: bool,  // over 8 bits: a code value takes two channels, the low byte first
    swapped: bool,  // x and y are exchanged
    mirrored: vec2<bool>,
    chroma_step: vec2f,  // the distance between chroma samples, in pixels
    chroma_site: vec2f,  // the position of the first chroma sample, in pixels from the first pixel's centre
    white: f32,  // the largest code value
    offset: vec3f,  // the code values of black
    to_rgb: mat3x3f,  // from code values, less `offset`, to R'G'B'
    transfer: u32,  // the transfer function's code point; see lib/signal
    to_rec709: mat3x3f,  // from the footage's primaries, in linear light
}

// Returns the first two code values of a texel.
fn plate_codes(plane: texture_2d<f32>, texel: vec2i, is_deep: bool) -> vec2f {
    let bytes = 255.0 * textureLoad(plane, texel, 0);
    if is_deep { return round(bytes.rb) + 256.0 * round(bytes.ga); }
    return bytes.rg;
}

// Returns a pixel's two chroma code values, interpolating only along the axes that are subsampled.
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

// Returns a pixel's R'G'B' signal and its alpha. The signal is not clipped, so it keeps super-whites and sub-blacks.
fn plate_signal(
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
    return vec4f(plate.to_rgb * (codes.xyz - plate.offset), codes.w / plate.white);
}

fn decode_plate(
    luma: texture_2d<f32>, pixel: Pixel, params: InputParams,
    chroma: texture_2d<f32>, alpha: texture_2d<f32>, plate: PlateLayout,
) -> vec4f {
    let signal = plate_signal(luma, pixel, params, chroma, alpha, plate);
    return rounded_to_half(vec4f(plate.to_rec709 * light_from_signal(saturate(signal.rgb), plate.transfer), signal.a));
}
