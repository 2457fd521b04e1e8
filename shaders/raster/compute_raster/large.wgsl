// The software (compute) rasteriser's second pass, for large triangles: a workgroup takes a cell from the queue, and
// its threads share the pixels. Python defines PHASE: 1 in the late phase of occlusion culling, and otherwise 0.
#import raster/compute_raster/fill
#import raster/compute_raster/queue

// Shadow maps have more thin triangles, for which fewer threads along a row waste less.
const THREADS = select(vec2i(4, 16), vec2i(8, 8), HAS_IDS);

fn unpacked_state(queued: QueuedTriangle) -> RasterState {
    return RasterState(
        queued.across,
        queued.down,
        (vec3<i64>(queued.first_high) << vec3u(32u)) | vec3<i64>(vec3<u64>(queued.first_low)),
        vec2i(vec2u(queued.low & 0xffffu, queued.low >> 16u)),
        vec2i(vec2u(queued.high & 0xffffu, queued.high >> 16u)),
        queued.z,
        queued.z_range,
        queued.number,
        queued.view_and_cutout / 2u,
        queued.view_and_cutout % 2u == 1u,
    );
}

@compute @workgroup_size(THREADS.x, THREADS.y)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
) {
    for (var cell = id.x; cell < min(queue[2u * PHASE], queue_capacity()); cell += groups.x) {
        let queued = queued_triangles[queue[QUEUE_START + cell]];
        fill_cell(unpacked_state(queued), cell - queued.first_cell, vec2i(thread.xy), THREADS);
    }
}
