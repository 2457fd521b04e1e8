// A thread takes a triangle of the list. It draws a small one, and queues a large one's cells.
#import geometry/packets
#import scanner/fill
#import scanner/queue

const THREADS = 128u;
const LARGEST_BOX = 256;  // pixels

// False if the queue is too full, and the thread must draw it after all.
fn queued(outline: Outline) -> bool {
    let cells = cells_of(outline);
    let count = u32(cells.counts.x * cells.counts.y);
    let first = atomicAdd(&queue[PHASE], count);
    for (var cell = 0u; cell < count && first + cell < queue_room(); cell++) {
        let entry = QUEUE_START + 2u * (first + cell);
        atomicStore(&queue[entry], outline.number);
        atomicStore(&queue[entry + 1u], (outline.view << VIEW_SHIFT) | cell);
    }
    return first + count <= queue_room();
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < arguments[0].x / 3u; index += groups.x * THREADS) {
        let listed = listed_triangle(index);
        let outline = outline_of(listed.number, listed.view);
        let size = outline.high - outline.low + 1;
        if any(size <= vec2i(0)) { continue; }
        if size.x * size.y <= LARGEST_BOX || !queued(outline) { fill(outline, outline.low, outline.high, 1); }
    }
}
