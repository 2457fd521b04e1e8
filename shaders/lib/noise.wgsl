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
