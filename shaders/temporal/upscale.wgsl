// Upscales colour for dynamic resolution, by Catmull-Rom over 4x4 texels. The result is clamped to the range of the
// nearest four texels, so that a highlight does not ring.
//
// Python defines ROWS_A_THREAD. A thread goes down that many pixels, and so filters each row of the source only once.

// One row of the source, filtered across, with the range of its two nearest texels.
struct Row {
    sum: vec4f,
    low: vec4f,
    high: vec4f,
}

fn weights_at(t: f32) -> vec4f {
    return 0.5 * vec4f(t * (t * (2.0 - t) - 1.0), t * t * (3.0 * t - 5.0) + 2.0, t * (t * (4.0 - 3.0 * t) + 1.0), t * t * (t - 1.0));
}

fn row_at(columns: vec4i, row: i32, across: vec4f) -> Row {
    let y = clamp(row, 0, i32(size_of_source().y) - 1);
    let left = textureLoad(source, vec2i(columns.y, y), 0);
    let right = textureLoad(source, vec2i(columns.z, y), 0);
    let found = mat4x4f(textureLoad(source, vec2i(columns.x, y), 0), left, right, textureLoad(source, vec2i(columns.w, y), 0));
    return Row(found * across, min(left, right), max(left, right));
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    let top = ROWS_A_THREAD * id.y;
    if id.x >= size.x { return; }
    let ratio = vec2f(size_of_source()) / vec2f(size);
    let start = (vec2f(vec2u(id.x, top)) + 0.5) * ratio - 0.5;
    let across = weights_at(fract(start.x));
    let columns = clamp(i32(floor(start.x)) + vec4i(-1, 0, 1, 2), vec4i(0), vec4i(i32(size_of_source().x) - 1));
    var first = vec4f();
    var second = Row();
    var third = Row();
    var fourth = Row();
    var next = i32(floor(start.y)) - 1;
    for (var y = top; y < min(top + ROWS_A_THREAD, size.y); y++) {
        let place = (f32(y) + 0.5) * ratio.y - 0.5;
        for (; next <= i32(floor(place)) + 2; next++) {
            first = second.sum;
            second = third;
            third = fourth;
            fourth = row_at(columns, next, across);
        }
        let sum = mat4x4f(first, second.sum, third.sum, fourth.sum) * weights_at(fract(place));
        textureStore(result, vec2u(id.x, y), clamp(sum, min(second.low, third.low), max(second.high, third.high)));
    }
}
