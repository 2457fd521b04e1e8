// Applies morph targets and then linear blend skinning, with a thread for each deformed vertex. The three layers of
// `result` get the vertex's position, normal and tangent.
// `u.deformed` has the `count` of those vertices, and `first_weight`, the first row of morph weights in `pose`.
// app/passes/scene/deform.py packs `deform_starts`, `joints` and `morphs`.
#import scene/tables
#import lib/vectors
#import scene/pose

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let width = size_of_result().x;
    let index = id.y * width + id.x;
    if id.x >= width || index >= u.deformed.count { return; }
    let tangent = vertex_tangent(vertices[index]);
    var shape = mat3x3f(positions[index].point, vertices[index].normal.xyz, tangent.xyz);
    let start = deform_starts[index];  // the vertex's first row of `joints` in x, and of `morphs` in y
    let end = deform_starts[index + 1u];

    for (var row = start.y; row < end.y; row++) {
        let slot = morphs[row].weight;
        let weight = pose[u.deformed.first_weight + slot / 4u][slot % 4u];
        if weight == 0.0 { continue; }
        let by = morphs[row].offsets;
        shape += weight * mat3x3f(by[0], by[1], by[2], by[3], by[4], by[5], by[6], by[7], by[8]);
    }
    if end.x > start.x {
        var skin = mat4x3f();
        for (var row = start.x; row < end.x; row++) { skin += joints[row].weight * pose_matrix(joints[row].transform_index); }
        let axes = mat3x3f(skin[0], skin[1], skin[2]);
        shape = mat3x3f(skin * vec4f(shape[0], 1.0), normal_matrix(axes) * shape[1], axes * shape[2]);
    }
    textureStore(result, id.xy, 0, vec4f(shape[0], 1.0));
    textureStore(result, id.xy, 1, vec4f(unit_or(shape[1], vec3f(0.0)), 0.0));
    textureStore(result, id.xy, 2, vec4f(unit_or(shape[2], vec3f(0.0)), tangent.w));
}
