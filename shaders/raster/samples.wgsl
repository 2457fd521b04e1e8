// The positions of the four samples of MSAA: the standard pattern of WebGPU, Vulkan and Direct3D. A mask has a bit for
// each sample, the first sample's lowest.

const EVERY_SAMPLE = 15u;
// From the pixel's centre, in eighths of a pixel to the right and down.
const SAMPLES_ACROSS = vec4i(-1, 3, -3, 1);
const SAMPLES_DOWN = vec4i(-3, -1, 1, 3);
const SAMPLE_REACH = 0.375;  // the furthest that a sample is from the centre along either axis, in pixels

fn mask_from(flags: vec4<bool>) -> u32 {
    return dot(vec4u(flags), vec4u(1u, 2u, 4u, 8u));
}

fn flags_from(mask: u32) -> vec4<bool> {
    return (vec4u(mask) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
}

// The mean of the `values` of the samples in a mask, which must not be empty.
fn mean_within(mask: u32, values: vec4f) -> f32 {
    return dot(vec4f(flags_from(mask)), values) / f32(countOneBits(mask));
}

// The mean position of the samples in a mask, in pixels from the centre. It is inside any triangle that covers them.
fn centroid_of(mask: u32) -> vec2f {
    return vec2f(mean_within(mask, vec4f(SAMPLES_ACROSS)), mean_within(mask, vec4f(SAMPLES_DOWN))) / 8.0;
}
