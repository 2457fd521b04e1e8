// The software (compute) rasteriser's first pass. Each thread sets up a triangle of the draw list, and draws it if it
// is small. A large triangle's cells are queued for raster/compute_raster/large.
// Python defines PHASE: 1 in the late phase of occlusion culling, and otherwise 0.
#import raster/packets
#import raster/compute_raster/fill
#import raster/compute_raster/queue

const THREADS = 128u;
// The area in pixels of the largest bounding box that a thread draws by itself. Depth alone is cheaper to store.
const LARGEST_BOX = select(96, 48, HAS_IDS);

// Queues a triangle's cells. Returns false if the queue is too full, and the thread must draw the triangle itself.
fn enqueue(state: RasterState, cells: u32) -> bool {
    let row = atomicAdd(&queue[2u * PHASE + 1u], 1u);
    if row >= arrayLength(&queued_triangles) { return false; }
    let first = atomicAdd(&queue[2u * PHASE], cells);
    let corners = vec2u(vec2i(state.low.x, state.high.x) | (vec2i(state.low.y, state.high.y) << vec2u(16u)));
    queued_triangles[row] = QueuedTriangle(
        state.across,
        state.number,
        state.down,
        first,
        vec3u(state.first & vec3(0xffffffffli)),
        2u * state.view + u32(state.cuts_out),
        vec3i(state.first >> vec3u(32u)),
        corners.x,
        state.z,
        corners.y,
        state.z_range,
    );
    for (var cell = first; cell < min(first + cells, queue_capacity()); cell++) { atomicStore(&queue[QUEUE_START + cell], row); }
    return first + cells <= queue_capacity();
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < arguments[0].x / 3u; index += groups.x * THREADS) {
        let listed = listed_triangle(index);
        let setup = triangle_setup_of(listed.number, listed.view);
        let size = setup.high - setup.low + 1;
        if any(size <= vec2i(0)) { continue; }
        let state = raster_state_of(setup);
        let cells = cells_of(state).count;
        // An alpha-tested triangle costs far more for each pixel, so it is queued sooner.
        if size.x * size.y * select(1, 4, state.cuts_out) > LARGEST_BOX && enqueue(state, cells) { continue; }
        for (var cell = 0u; cell < cells; cell++) { fill_cell(state, cell, vec2i(0), vec2i(1)); }
    }
}
