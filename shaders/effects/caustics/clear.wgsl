// Clears the buffer `sums`. The pyramid has fewer than twice the finest level's texels, and each has two entries.

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const SIDE = u32(CAUSTIC_SIDE);
    if any(id.xy >= vec2u(SIDE)) { return; }
    for (var index = id.y * SIDE + id.x; index < ENTRIES; index += SIDE * SIDE) { sums[index] = vec4u(); }
}
