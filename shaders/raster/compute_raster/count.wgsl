// Counts the cells and the triangles that did not fit in the compute rasteriser's queue, over both phases.
// Python defines QUEUED_TRIANGLES, the number that it has room for.
#import raster/compute_raster/queue

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) phase: u32) {
    let counts = vec2u(queue[2u * phase], queue[2u * phase + 1u]);
    let capacity = vec2u(queue_capacity(), QUEUED_TRIANGLES);
    atomicAdd(&counters[0], dot(max(counts, capacity) - capacity, vec2u(1u)));
}
