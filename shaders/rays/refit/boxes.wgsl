// Stores the AABBs of one level's triangles or instances in the buffer `boxes`, for rays/refit/nodes. After them come
// the unions of each 16, and then of each 256, so that any node's bounds take few reads and no pass for each depth.
// A box is its low corner and its negated high corner, so that `min` gives a union.
#import lib/vectors
#import rays/refit/layout

var<workgroup> block: array<mat2x4f, BLOCK>;

fn union_of_16(first: u32, stride: u32) -> mat2x4f {
    var box = block[first];
    for (var next = 1u; next < 16u; next++) { box = joined(box, block[first + next * stride]); }
    return box;
}

// Every thread of a workgroup must call this. The box is widened as in app/scene/scene_bvh.py.
fn store_box(index: u32, low: vec3f, high: vec3f) {
    let slack = 1e-5 * largest_of(high - low) + 4e-7 * max(-low, high);
    let thread = index % BLOCK;
    block[thread] = mat2x4f(vec4f(low - slack, 0.0), vec4f(-high - slack, 0.0));
    boxes[index] = block[thread];
    workgroupBarrier();
    if thread % 16u == 0u {
        block[thread] = union_of_16(thread, 1u);
        boxes[first_sixteen() + index / 16u] = block[thread];
    }
    workgroupBarrier();
    if thread == 0u { boxes[first_block() + index / BLOCK] = union_of_16(0u, 16u); }
}
