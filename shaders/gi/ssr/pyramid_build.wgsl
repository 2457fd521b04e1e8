// Builds the Hi-Z pyramid of gi/ssr/pyramid in one pass. A workgroup makes every level of one coarsest cell: each
// thread reduces 4x4 pixels, and then ever fewer threads merge the results.
#import gi/ssr/pyramid

var<workgroup> ranges: array<array<vec2f, WORKGROUP>, WORKGROUP>;

fn spanning(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(min(a.x, b.x), max(a.y, b.y));
}

fn store(level: u32, cell: vec2u, range: vec2f) {
    if any(cell << vec2u(level) >= size_of_depth()) { return; }
    result[pyramid_index(level, cell << vec2u(level))] = vec2f(slab_of(range.x).x, slab_of(range.y).y);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let last = size_of_depth() - 1u;
    var range = vec2f(3e38, 0.0);
    for (var quarter = 0u; quarter < 4u; quarter++) {
        let cell = 2u * id.xy + vec2u(quarter % 2u, quarter / 2u);
        var fine = vec2f(3e38, 0.0);
        for (var pixel = 0u; pixel < 4u; pixel++) {
            fine = spanning(fine, textureLoad(depth, min(2u * cell + vec2u(pixel % 2u, pixel / 2u), last), 0).rr);
        }
        store(1u, cell, fine);
        range = spanning(range, fine);
    }
    store(2u, id.xy, range);
    ranges[local.y][local.x] = range;
    for (var level = 3u; level <= COARSEST_LEVEL; level++) {
        workgroupBarrier();
        let apart = 1u << (level - 3u);
        if all(local.xy % (2u * apart) == vec2u(0u)) {
            let below = spanning(ranges[local.y + apart][local.x], ranges[local.y + apart][local.x + apart]);
            range = spanning(spanning(range, ranges[local.y][local.x + apart]), below);
            ranges[local.y][local.x] = range;
            store(level, id.xy / (2u * apart), range);
        }
    }
}
