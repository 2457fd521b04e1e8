// Fits the nodes of one level of the BVH's moving part to the `boxes` that rays/refit/boxes has stored. Each node holds
// a consecutive range of them, so all are fitted at once.
#import rays/refit/layout

// The low and the high half of a node. `words` has the start and the end of its range, and its link.
fn fitted(words: vec4u) -> array<vec4u, 2> {
    var box = boxes[words.x];
    var at = words.x;
    while at < words.y {
        var step = vec2u(at, 1u);  // the row of `boxes`, and how many that stands for
        if at % 16u == 0u && at + 16u <= words.y { step = vec2u(first_sixteen() + at / 16u, 16u); }
        if at % BLOCK == 0u && at + BLOCK <= words.y { step = vec2u(first_block() + at / BLOCK, BLOCK); }
        box = joined(box, boxes[step.x]);
        at += step.y;
    }
    return array(vec4u(bitcast<vec3u>(box[0].xyz), words.w), bitcast<vec4u>(-box[1]));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= u.refit.pairs { return; }
    let row = u.refit.first + u.refit.size + id.x;
    let left = fitted(template_of(row).a);
    let right = fitted(template_of(row).c);
    moving[row] = BvhRow(left[0], left[1], right[0], right[1]);
}
