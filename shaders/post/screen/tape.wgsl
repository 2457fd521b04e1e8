// A VHS tape in fast-forward or rewind. Shifted copies are mixed in linear light. Lift, grain and scanlines work on its
// square root, as on a video signal. Horizontal distances are fractions of the picture's width. The TAPE_DIRECTION_
// constants are generated from the node's `direction` choices.
#import lib/color
#import lib/noise
#import lib/ties
#import post/reading

const TAPE_RED_OFFSET = 0.0034;
const TAPE_BLUE_OFFSET = 0.0039;
const TAPE_IN_RED_COPY = vec3f(0.59, 0.06, 0.0);
const TAPE_IN_BLUE_COPY = vec3f(0.0, 0.02, 0.47);
const TAPE_BLACK = 0.0807;  // 19/255 in sRGB
const TAPE_BEND = 0.0025;
const TAPE_BAND_REACH = vec3f(0.05, 0.032, 0.02);  // each band's half-height, as a fraction of the picture's

fn tape_read(source: texture_2d<f32>, own: vec4f, uv: vec2f, shift: f32) -> vec3f {
    return read_beside(source, vec2f(uv.x + shift, uv.y), own);
}

// Reads a shifted copy, as the mean of two samples that are `blur` to each side.
fn tape_read_blurred(source: texture_2d<f32>, own: vec4f, uv: vec2f, shift: f32, blur: f32) -> vec3f {
    if blur == 0.0 { return tape_read(source, own, uv, shift); }
    return 0.5 * (tape_read(source, own, uv, shift - blur) + tape_read(source, own, uv, shift + blur));
}

// Returns how far down its path each band is, from 0 to 1. Integer arithmetic keeps this exact at any time.
fn tape_band_centers(params: TapeParams, travel: f32) -> vec3f {
    const PERIODS = vec3u(149u, 211u, 293u);  // in frames; primes, so that the pattern is slow to repeat
    const GOLDEN = 2654435769u;  // 2³² over the golden ratio; its multiples are evenly spread
    let starts = vec3f((3u * params.seed + vec3u(1u, 2u, 3u)) * GOLDEN) / 4294967296.0;
    return fract(starts + travel * vec3f(vec3u(params.frame) % PERIODS) / vec3f(PERIODS));
}

// Returns 1 at a band's centre and 0 outside all three. Their path runs past both edges, so that none pops into view.
fn tape_band_envelope(y: f32, centers: vec3f) -> f32 {
    let offsets = (y - (1.1 * centers - 0.05)) / TAPE_BAND_REACH;
    let bumps = saturate(1.0 - offsets * offsets);
    return min(dot(bumps, bumps), 1.0);
}

fn tape(source: texture_2d<f32>, pixel: Pixel, params: TapeParams) -> vec4f {
    let travel = select(1.0, -1.0, params.direction == TAPE_DIRECTION_REWIND);
    let split = params.strength * params.split;
    let echo = params.strength * params.echo;
    let smear = params.strength * params.smear;
    let grain = params.strength * params.grain;

    // Noise cells are sized for 1080 lines, however many rows the picture has.
    let cell = vec2u((vec2f(pixel.texel) + 0.5) / max(tolerant_round(scaled(pixel, 1.0)), 1.0));
    let line_key = hash(cell.y + frame_key(params.frame, params.seed));
    let line_noise = unpack4x8unorm(line_key);
    let noise = unpack4x8unorm(hash(cell.x + line_key));

    let band = params.strength * params.bands * tape_band_envelope(pixel.uv.y, tape_band_centers(params, travel));
    let uv = pixel.uv - vec2f(travel * band * TAPE_BEND * (1.0 - 0.15 * line_noise.x), 0.0);

    let own = textureLoad(source, pixel.texel, 0);
    let in_place = tape_read(source, own, uv, -travel * smear * 0.5 / 1920.0);
    let red_copy = tape_read_blurred(source, own, uv, -travel * split * TAPE_RED_OFFSET, smear * 0.75 / 1920.0);
    let blue_copy = tape_read_blurred(source, own, uv, travel * split * TAPE_BLUE_OFFSET, smear * 0.75 / 1920.0);
    var color = in_place + TAPE_IN_RED_COPY * (red_copy - in_place) + TAPE_IN_BLUE_COPY * (blue_copy - in_place);
    if echo > 0.0 {
        let copies = 0.25 * tape_read(source, own, uv, travel * 0.007) + 0.1 * tape_read(source, own, uv, travel * 0.016);
        color = color * (1.0 - 0.35 * echo) + echo * copies;
    }

    var signal = sqrt(max(color, vec3f(0.0)));
    signal = mix(signal, vec3f(luma_of(signal)), 0.22 * smear) * (1.0 - 0.04 * grain * f32(cell.y & 1u));
    signal += TAPE_BLACK * params.strength * params.wash * saturate(1.0 - luma_of(signal));

    // The difference of two uniform random numbers has a triangular distribution. The chroma grain leaves luma alone.
    let chroma_grain = 0.25 * (noise.z - noise.w) * vec3f(1.0, -0.196, -1.0);
    signal += 0.008 * grain * (noise.x - noise.y + chroma_grain);
    // Within a band, about one line in eight is a little snowy.
    signal += 0.03 * band * step(0.875, line_noise.y) * (noise.z - noise.x);

    signal = max(signal, vec3f(0.0));
    return vec4f(signal * signal, own.a);
}
