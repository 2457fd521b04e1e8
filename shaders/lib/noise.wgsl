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
