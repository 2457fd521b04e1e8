const WORKGROUP = 16u;
const TAPE_DIRECTION_FORWARD = 0u;
const TAPE_DIRECTION_REWIND = 1u;

struct TapeParams { enabled: u32, frame: u32, seed: u32, strength: f32, direction: u32, split: f32, echo: f32, wash: f32, smear: f32, grain: f32, bands: f32 }
struct ScanlinesParams { enabled: u32, strength: f32, period: f32 }
struct ApertureGrilleParams { enabled: u32, strength: f32, period: f32 }
struct OutputParams { enabled: u32 }
struct Uniforms { @align(16) step_0: TapeParams, @align(16) step_1: ScanlinesParams, @align(16) step_2: ApertureGrilleParams, @align(16) step_3: OutputParams }
@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var linear_clamp: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;
@group(0) @binding(3) var result: texture_storage_2d<rgba8unorm, write>;






@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if any(id.xy >= size) { return; }
    let pixel = pixel_at(id.xy, size);
    var color: vec4f;
    if u.step_0.enabled != 0u { color = tape(source, pixel, u.step_0); } else { color = textureLoad(source, pixel.texel, 0); }
    if u.step_1.enabled != 0u { color = vec4f(scanlines(color.rgb, pixel, u.step_1), color.a); }
    if u.step_2.enabled != 0u { color = vec4f(aperture_grille(color.rgb, pixel, u.step_2), color.a); }
    if u.step_3.enabled != 0u { color = vec4f(output_srgb(color.rgb, pixel, u.step_3), color.a); }
    textureStore(result, id.xy, color);
}

// What a per-pixel node knows of its place in the picture.
struct Pixel {
    texel: vec2u,
    uv: vec2f,  // of its centre; (0, 0) is the top left corner
    size: vec2f,
    aspect: f32,
}

fn pixel_at(texel: vec2u, size: vec2u) -> Pixel {
    let extent = vec2f(size);
    return Pixel(texel, (vec2f(texel) + 0.5) / extent, extent, extent.x / extent.y);
}

// What does not fit a half float would be stored as infinity.
fn within_half(color: vec4f) -> vec4f {
    return clamp(color, vec4f(-65504.0), vec4f(65504.0));
}

// Sizes in a look are in pixels of a picture 1080 high. This gives one in real pixels.
fn scaled(pixel: Pixel, size: f32) -> f32 {
    return size * pixel.size.y / 1080.0;
}

// The position in those same units, from the picture's centre.
fn place_of(pixel: Pixel) -> vec2f {
    return (pixel.uv - 0.5) * vec2f(pixel.aspect, 1.0) * 1080.0;
}

// `smoothstep`, but defined where its two ends are equal.
fn ramp(low: f32, high: f32, x: f32) -> f32 {
    let along = saturate((x - low) / max(high - low, 1e-6));
    return along * along * (3.0 - 2.0 * along);
}

// NaN and infinity become 0. They are told by their bits, as a compiler may assume that there are none.
fn finite(color: vec4f) -> vec4f {
    const EXPONENT = vec4u(0x7f800000u);
    return select(color, vec4f(0.0), (bitcast<vec4u>(color) & EXPONENT) == EXPONENT);
}

// Copies are mixed in linear light. Lift, grain and scanlines work on its square root, as a video signal would.
// Every distance is a share of the picture's width.



const TAPE_RED_OFFSET = 0.0034;
const TAPE_BLUE_OFFSET = 0.0039;
const TAPE_IN_RED_COPY = vec3f(0.59, 0.06, 0.0);
const TAPE_IN_BLUE_COPY = vec3f(0.0, 0.02, 0.47);
const TAPE_BLACK = 0.0807;  // 19/255 in sRGB
const TAPE_BEND = 0.0025;
const TAPE_BAND_REACH = vec3f(0.05, 0.032, 0.02);  // above and below each centre, as shares of the height

fn tape_read(source: texture_2d<f32>, uv: vec2f, shift: f32) -> vec4f {
    return textureSampleLevel(source, linear_clamp, vec2f(uv.x + shift, uv.y), 0.0);
}

// `blur` averages a reading to each side.
fn tape_read_blurred(source: texture_2d<f32>, uv: vec2f, shift: f32, blur: f32) -> vec4f {
    if blur == 0.0 { return tape_read(source, uv, shift); }
    return 0.5 * (tape_read(source, uv, shift - blur) + tape_read(source, uv, shift + blur));
}

// How far down its path each band is, from 0 to 1. Whole numbers keep this exact however long the tape runs.
fn tape_band_centers(params: TapeParams, travel: f32) -> vec3f {
    const PERIODS = vec3u(149u, 211u, 293u);  // in frames; primes, so that the pattern is slow to repeat
    const GOLDEN = 2654435769u;  // of 2³²; its multiples are evenly spread
    let starts = vec3f((3u * params.seed + vec3u(1u, 2u, 3u)) * GOLDEN) / 4294967296.0;
    return fract(starts + travel * vec3f(vec3u(params.frame) % PERIODS) / vec3f(PERIODS));
}

// 1 at a band's centre and 0 outside all three. Their path runs past both edges, so that none pops into view.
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

    // Noise has the grain of 1080 lines, however many rows the picture has.
    let cell = vec2u((vec2f(pixel.texel) + 0.5) / max(round(scaled(pixel, 1.0)), 1.0));
    let line_key = hash(cell.y + frame_key(params.frame, params.seed));
    let line_noise = unpack4x8unorm(line_key);
    let noise = unpack4x8unorm(hash(cell.x + line_key));

    let band = params.strength * params.bands * tape_band_envelope(pixel.uv.y, tape_band_centers(params, travel));
    let uv = pixel.uv - vec2f(travel * band * TAPE_BEND * (1.0 - 0.15 * line_noise.x), 0.0);

    let in_place = tape_read(source, uv, -travel * smear * 0.5 / 1920.0);
    let red_copy = tape_read_blurred(source, uv, -travel * split * TAPE_RED_OFFSET, smear * 0.75 / 1920.0).rgb;
    let blue_copy = tape_read_blurred(source, uv, travel * split * TAPE_BLUE_OFFSET, smear * 0.75 / 1920.0).rgb;
    var color = in_place.rgb + TAPE_IN_RED_COPY * (red_copy - in_place.rgb) + TAPE_IN_BLUE_COPY * (blue_copy - in_place.rgb);
    if echo > 0.0 {
        let copies = 0.25 * tape_read(source, uv, travel * 0.007).rgb + 0.1 * tape_read(source, uv, travel * 0.016).rgb;
        color = color * (1.0 - 0.35 * echo) + echo * copies;
    }

    var signal = sqrt(max(color, vec3f(0.0)));
    signal = mix(signal, vec3f(luma_of(signal)), 0.22 * smear) * (1.0 - 0.04 * grain * f32(cell.y & 1u));
    signal += TAPE_BLACK * params.strength * params.wash * saturate(1.0 - luma_of(signal));

    // The difference of two even draws is triangular. The chroma grain leaves luma alone.
    let chroma_grain = 0.25 * (noise.z - noise.w) * vec3f(1.0, -0.196, -1.0);
    signal += 0.008 * grain * (noise.x - noise.y + chroma_grain);
    // Within a band, about one line in eight is a little snowy.
    signal += 0.03 * band * step(0.875, line_noise.y) * (noise.z - noise.x);

    signal = max(signal, vec3f(0.0));
    return vec4f(signal * signal, textureLoad(source, pixel.texel, 0).a);
}



// The period is a whole number of real pixels, as any other would beat against them.
fn scanlines(color: vec3f, pixel: Pixel, params: ScanlinesParams) -> vec3f {
    let period = max(round(scaled(pixel, params.period)), 2.0);
    let wave = cos(6.2831853 * fract((f32(pixel.texel.y) + 0.01) / period));
    return color * (1.0 + params.strength * wave * (1.0 - 0.6 * saturate(luma_of(color))));
}

fn aperture_grille(color: vec3f, pixel: Pixel, params: ApertureGrilleParams) -> vec3f {
    let stripe = (pixel.texel.x / u32(max(round(scaled(pixel, params.period) / 3.0), 1.0))) % 3u;
    return color * mix(vec3f(1.0), 3.0 * vec3f(vec3u(stripe) == vec3u(0u, 1u, 2u)), params.strength);
}



fn output_srgb(color: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    // Rounded here, since NVIDIA's own conversion on storing leans low by a twentieth of a step.
    return round(255.0 * srgb_from_linear(saturate(color))) / 255.0;
}

fn output_linear(color: vec3f, pixel: Pixel, params: OutputParams) -> vec3f {
    return color;
}

// The sRGB transfer function (IEC 61966-2-1).
fn srgb_from_linear(linear: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(linear, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * linear, linear <= vec3f(0.0031308));
}

fn linear_from_srgb(encoded: vec3f) -> vec3f {
    let curved = pow((max(encoded, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
    return select(curved, encoded / 12.92, encoded <= vec3f(0.04045));
}

// Rec. 709.
fn luma_of(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Luma as the eye ranks it, from 0 to 1: its sRGB encoding.
fn lightness_of(color: vec3f) -> f32 {
    return srgb_from_linear(vec3f(saturate(luma_of(color)))).x;
}

fn grey_of(lightness: f32) -> f32 {
    return linear_from_srgb(vec3f(lightness)).x;
}

// The same hue at another lightness. It is paler only where it would clip, and grey if too dark to have had a hue.
fn relit(color: vec3f, lightness: f32) -> vec3f {
    let positive = max(color, vec3f(0.0)) + 2e-4;
    let grey = grey_of(lightness);
    let vivid = positive * grey / luma_of(positive);
    let peak = max(max(vivid.r, vivid.g), vivid.b);
    return mix(vec3f(grey), vivid, saturate((1.0 - grey) / max(peak - grey, 1e-6)));
}

fn saturated(color: vec3f, amount: f32) -> vec3f {
    return max(mix(vec3f(luma_of(color)), color, amount), vec3f(0.0));
}

// The part of a colour that is above a threshold, easing in over `knee` times the threshold on each side of it.
fn bright_part(color: vec3f, threshold: f32, knee: f32) -> vec3f {
    let light = clamp(color, vec3f(0.0), vec3f(65504.0));
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let width = threshold * knee + 1e-6;
    let eased = clamp(peak - threshold + width, 0.0, 2.0 * width);
    return light * min(max(peak - threshold, eased * eased / (4.0 * width)) / peak, 1.0);
}

// Grey stays as it is, whatever the weights add up to.
fn weighted_luma(color: vec3f, weights: vec3f) -> f32 {
    return dot(color, (weights + 1e-9) / dot(weights + 1e-9, vec3f(1.0)));
}

// The PCG hash (Jarzynski and Olano 2020, "Hash Functions for GPU Rendering").
fn hash(key: u32) -> u32 {
    let state = key * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// Differs for every frame and seed.
fn frame_key(frame: u32, seed: u32) -> u32 {
    return frame * 0x9e3779b1u + seed * 0x85ebca77u;
}

// Four even draws from 0 to 1, in steps of 1/255.
fn draws_at(cell: vec2i, key: u32) -> vec4f {
    return unpack4x8unorm(hash(bitcast<u32>(cell.x) + hash(bitcast<u32>(cell.y) + key)));
}

// Two even draws from 0 to 1, in steps of 1/65535.
fn fine_draws(key: u32) -> vec2f {
    return unpack2x16unorm(hash(key));
}

// Four smooth fields from -1 to 1, with features one unit across.
fn value_noise(position: vec2f, key: u32) -> vec4f {
    let cell = vec2i(floor(position));
    let weight = smoothstep(vec2f(0.0), vec2f(1.0), fract(position));
    let top = mix(draws_at(cell, key), draws_at(cell + vec2i(1, 0), key), weight.x);
    let bottom = mix(draws_at(cell + vec2i(0, 1), key), draws_at(cell + 1, key), weight.x);
    return 2.0 * mix(top, bottom, weight.y) - 1.0;
}

// The number of the film frame, at 24 a second, that a frame at 60 a second falls in.
fn film_frame(frame: u32) -> u32 {
    return frame / 5u * 2u + frame % 5u * 2u / 5u;
}

// Four smooth wanderings from -1 to 1 that take a new direction every `period` frames.
fn wander(frame: u32, period: u32, seed: u32) -> vec4f {
    let along = smoothstep(0.0, 1.0, f32(frame % period) / f32(period));
    let last = unpack4x8unorm(hash(frame_key(frame / period, seed)));
    return 2.0 * mix(last, unpack4x8unorm(hash(frame_key(frame / period + 1u, seed))), along) - 1.0;
}

// From 0 to 1, and evenly spread over any 3x3 pixels (Jimenez 2014, interleaved gradient noise). It moves by `phase`.
fn gradient_noise(texel: vec2u, phase: u32) -> f32 {
    return fract(52.9829189 * fract(dot(vec2f(texel), vec2f(0.06711056, 0.00583715))) + 0.625 * f32(phase % 8u));
}

// Turns by the golden angle. Points at radii √((i + ½) / n), each turned so from the last, fill a disc evenly (Vogel).
const GOLDEN_TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// A smooth field from 0 to 1 in space, with features one unit across.
fn solid_noise(position: vec3f, key: u32) -> f32 {
    let cell = bitcast<vec3u>(vec3i(floor(position)));
    let weight = smoothstep(vec3f(0.0), vec3f(1.0), fract(position));
    let columns = (cell.x + vec4u(0u, 1u, 0u, 1u)) * 0x8da6b343u + (cell.y + vec4u(0u, 0u, 1u, 1u)) * 0xd8163841u + key;
    let between = mix(scrambled(columns + cell.z * 0xcb1ab31fu), scrambled(columns + (cell.z + 1u) * 0xcb1ab31fu), weight.z);
    let rows = mix(between.xz, between.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

// Four even draws from 0 to 1, for a fraction of the cost of `hash`.
fn scrambled(keys: vec4u) -> vec4f {
    return vec4f(((keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du) >> vec4u(8u)) / 16777216.0;
}
