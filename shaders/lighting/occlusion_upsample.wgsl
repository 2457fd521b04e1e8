// Denoises ambient occlusion (GTAO) with a 4x4 depth-aware (bilateral) blur, which spans all sixteen rotations of the
// slices. It then upsamples that to full resolution in the same way, and applies the strength. A thread writes 2x2
// pixels, and a workgroup keeps both half-resolution stages in its own memory, as the occlusion and the depth.
#import lib/sampling

const BLURRED = WORKGROUP + 2u;
const NOISY = BLURRED + 3u;

var<workgroup> noisy: array<vec2f, NOISY * NOISY>;
var<workgroup> blurred: array<vec2f, BLURRED * BLURRED>;

// Blurs the 4x4 cells that start at this index of `noisy`.
fn blurred_at(corner: u32) -> vec2f {
    let metres = noisy[corner + NOISY + 1u].y;
    var sum = vec2f(0.0);
    for (var tap = 0u; tap < 16u; tap++) {
        let other = noisy[corner + tap / 4u * NOISY + tap % 4u];
        sum += depth_likeness(metres, other.y) * vec2f(other.x, 1.0);
    }
    return vec2f(sum.x / sum.y, metres);
}

// Upsamples to a pixel from the 2x2 cells that start at this index of `blurred`.
fn upsampled_at(texel: vec2u, corner: u32, between: vec2f) -> f32 {
    let metres = textureLoad(depth, texel, 0).r;
    let weights = bilinear_weights(between) + 0.01;
    var sum = vec2f(1e-6);  // a pixel whose depth matches no neighbour's stays unoccluded
    for (var tap = 0u; tap < 4u; tap++) {
        let other = blurred[corner + tap / 2u * BLURRED + tap % 2u];
        sum += weights[tap] * depth_likeness(metres, other.y) * vec2f(other.x, 1.0);
    }
    return sum.x / sum.y;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let thread = local.y * WORKGROUP + local.x;
    for (var index = thread; index < NOISY * NOISY; index += WORKGROUP * WORKGROUP) {
        let cell = clamp(vec2i(id.xy - local.xy + vec2u(index % NOISY, index / NOISY)) - 2, vec2i(0), vec2i(size_of_source()) - 1);
        noisy[index] = vec2f(textureLoad(source, cell, 0).r, textureLoad(depth, 2 * cell, 0).r);
    }
    workgroupBarrier();
    for (var index = thread; index < BLURRED * BLURRED; index += WORKGROUP * WORKGROUP) {
        blurred[index] = blurred_at(index / BLURRED * NOISY + index % BLURRED);
    }
    workgroupBarrier();
    for (var quarter = 0u; quarter < 4u; quarter++) {
        let offset = vec2u(quarter % 2u, quarter / 2u);
        let texel = 2u * id.xy + offset;
        if any(texel >= size_of_occlusion_out()) { continue; }
        // The blur's window is even, so each of its results is centred one pixel past the one that it was traced for.
        let open = upsampled_at(texel, (local.y + offset.y) * BLURRED + local.x + offset.x, 0.5 * vec2f(1u - offset));
        textureStore(occlusion_out, texel, vec4f(vec3f(pow(max(open, 1e-6), u.params.strength)), 1.0));
    }
}
