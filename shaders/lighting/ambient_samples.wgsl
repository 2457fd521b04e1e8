// The layout of the buffer `samples`, which holds the indirect light of one pixel in each square of DIVISOR pixels a
// side, row by row. Beside the packed light, a sample has its pixel's normal, depth and roughness.
#import lib/vectors
#import interfaces/probes_packing

const ROUGHNESS_STEPS = 63u;  // roughness takes the lowest bits of the depth
const WIDEST_TURN = 25.0;  // the degrees between the normals of two pixels that may share their light
const WIDEST_ROUGHNESS = 0.25;  // and the difference in their roughness

fn sample_grid() -> vec2u {
    return (size_of_depth() + DIVISOR - 1u) / DIVISOR;
}

// The pixel that a square is sampled at. Under TAA it moves from frame to frame, so that the average has them all.
fn sampled_corner() -> vec2u {
    let phase = u.jitter.phase;
    let corner = vec2u(phase % 2u, (phase / 2u + phase) % 2u);
    return select(vec2u(DIVISOR / 2u), (2u * corner + 1u) * DIVISOR / 4u, u.jitter.jittered != 0u);
}

fn packed_sample(ambient: Ambient, metres: f32, n: vec3f, roughness: f32) -> vec4u {
    let light = packed_ambient(ambient);
    let depth_and_roughness = (bitcast<u32>(metres) & ~ROUGHNESS_STEPS) | u32(roughness * f32(ROUGHNESS_STEPS) + 0.5);
    return vec4u(light.xy, light.z | pack4x8snorm(vec4f(0.0, 0.0, oct_encode(n))), depth_and_roughness);
}

// Whether a sample's surface is so like a pixel's that they can share their light. `reach` is how far their depths may differ.
fn sample_suits(sample: vec4u, metres: f32, reach: f32, n: vec3f, roughness: f32) -> bool {
    let apart = abs(bitcast<f32>(sample.w) - metres);
    let cosine = dot(n, oct_decode(unpack4x8snorm(sample.z).zw));
    let rougher = abs(f32(sample.w & ROUGHNESS_STEPS) / f32(ROUGHNESS_STEPS) - roughness);
    return apart <= reach && cosine >= cos(radians(WIDEST_TURN)) && rougher <= WIDEST_ROUGHNESS;
}
