// Writes the placements of the BVH's moving instances as they are in this frame.
#import rays/refit/boxes
#import scene/pose

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = u.refit.first + min(id.x, u.refit.size - 1u);
    let links = template_of(row).d;  // the pair that has the mesh's bounds, and the instance
    var bounds: BvhRow;
    if (links.x & MOVING) != 0u { bounds = moving[links.x >> 4u]; } else { bounds = bvh[links.x >> 4u]; }
    let fixed = bvh[links.y];
    let own = matrix_in(fixed);
    let matrix = pose_matrix(fixed.d.z) * mat4x4f(vec4f(own[0], 0.0), vec4f(own[1], 0.0), vec4f(own[2], 0.0), vec4f(own[3], 1.0));
    let rows = transpose(matrix);
    if id.x < u.refit.size { moving[row] = BvhRow(bitcast<vec4u>(rows[0]), bitcast<vec4u>(rows[1]), bitcast<vec4u>(rows[2]), fixed.d); }
    let center = matrix * vec4f(0.5 * (point_in(bounds.a) + point_in(bounds.b)), 1.0);
    let half_size = mat3x3f(abs(matrix[0]), abs(matrix[1]), abs(matrix[2])) * (0.5 * (point_in(bounds.b) - point_in(bounds.a)));
    store_box(id.x, center - half_size, center + half_size);
}
