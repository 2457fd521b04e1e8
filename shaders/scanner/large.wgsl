// A workgroup takes a cell of the queue, and each of its threads every eighth pixel each way.
#import scanner/fill
#import scanner/queue

const SIDE = 8;

@compute @workgroup_size(SIDE, SIDE)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    for (var index = id.x; index < min(queue[PHASE], queue_room()); index += groups.x) {
        let entry = QUEUE_START + 2u * index;
        let outline = outline_of(queue[entry], queue[entry + 1u] >> VIEW_SHIFT);
        let cells = cells_of(outline);
        let cell = i32(queue[entry + 1u] % (1u << VIEW_SHIFT));
        let low = outline.low + cells.side * vec2i(cell % cells.counts.x, cell / cells.counts.x);
        fill(outline, low + vec2i(local.xy), min(low + cells.side - 1, outline.high), SIDE);
    }
}
