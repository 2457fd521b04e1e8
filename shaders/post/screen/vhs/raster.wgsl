// What the stages of the `vhs` node share: Y'UV, and the lines and fields of the raster. Each stage is a `value_at` for
// post/filters/each_pixel. app/passes/post/screen/vhs.py generates the constants in capitals, and `tape_speed`.
#import lib/noise
#import lib/pixel

const TAU = 6.2831853;

// Y'UV has the luma of ITU-R BT.601, and the colour differences at their scale in a composite signal.
const LUMA_WEIGHTS = vec3f(0.299, 0.587, 0.114);
const CHROMA_SCALE = vec2f(0.492, 0.877);

fn yuv_from_rgb(rgb: vec3f) -> vec3f {
    let luma = dot(rgb, LUMA_WEIGHTS);
    return vec3f(luma, CHROMA_SCALE * (rgb.br - luma));
}

fn rgb_from_yuv(yuv: vec3f) -> vec3f {
    let differences = yuv.yz / CHROMA_SCALE;
    return yuv.x + vec3f(differences.y, -dot(differences, LUMA_WEIGHTS.br) / LUMA_WEIGHTS.g, differences.x);
}

// Multiplies two complex numbers, which turns one by the other's angle.
fn turned(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Loads the sample at an offset from a pixel. The picture's edges repeat.
fn sample_beside(image: texture_2d<f32>, pixel: Pixel, across: i32, down: i32) -> vec3f {
    return textureLoad(image, clamp(vec2i(pixel.texel) + vec2i(across, down), vec2i(0), vec2i(pixel.size) - 1), 0).rgb;
}

// Returns the rows that the picture has for each of the standard's lines. It is below 1 only in a small picture.
fn rows_per_line(pixel: Pixel) -> f32 {
    return pixel.size.y / f32(LINES);
}

// Converts a time along a line, in µs, to a fraction of the picture's width.
fn widths_from(time: f32, pixel: Pixel) -> f32 {
    return time * SAMPLE_RATE / (f32(LINES) * pixel.aspect);
}

// Returns the line of the frame that a pixel is on, counted from the top through both fields.
fn line_of(pixel: Pixel) -> u32 {
    // In integers, as a small picture's rows have their centres exactly between two lines.
    return (2u * pixel.texel.y + 1u) * LINES / (2u * u32(pixel.size.y));
}

// Returns the number of the field that is being scanned now. `frame` counts sixtieths of a second.
fn present_field() -> u32 {
    return u.params.frame / 60u * FIELD_RATE + (u.params.frame % 60u * FIELD_RATE + 20u) / 60u;
}

// Whether the picture is one field, not a frame of two. A deck shows only one unless it plays.
fn shows_one_field() -> bool {
    return IS_SINGLE_FIELD || tape_speed() != 1.0;
}

// Returns the number of the field that a line belongs to.
fn field_of(line: u32) -> u32 {
    return select((present_field() & ~1u) + line % 2u, present_field(), shows_one_field());
}

// Returns three channels of white noise, with a mean of 0 and a standard deviation of 1.
fn white_noise(key: u32) -> vec3f {
    return 2.449 * (unpack4x8unorm(hash(key)).xyz - unpack4x8unorm(hash(~key)).xyz);
}
