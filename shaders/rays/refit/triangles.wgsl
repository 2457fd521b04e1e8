// Writes the BVH's skinned and morphed triangles as they are in this frame.
#import interfaces/vertices
#import rays/refit/boxes
#import scene/tables

fn corner_at(vertex: u32) -> vec4u {
    let normal = vertex_of(vertex).normal.xyz;
    return vec4u(bitcast<vec3u>(point_of(vertex)), select(0u, pack2x16snorm(oct_encode(normal)) | 1u, any(normal != vec3f())));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let indices = template_of(min(id.x, u.refit.size - 1u)).d;
    let row = BvhRow(corner_at(indices.x), corner_at(indices.y), corner_at(indices.z), indices);
    if id.x < u.refit.size { moving[id.x] = row; }
    let corners = mat3x3f(point_in(row.a), point_in(row.b), point_in(row.c));
    store_box(id.x, min(min(corners[0], corners[1]), corners[2]), max(max(corners[0], corners[1]), corners[2]));
}
