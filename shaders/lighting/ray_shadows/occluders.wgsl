// Shadow rays, which pass through what casts no shadow in a shadow map: glass, and the holes of alpha-tested surfaces.
#import raster/alpha
#import rays/bvh

// The any-hit test of rays/bvh.
fn is_passed_through(crossing: Crossing, flags: u32, from_behind: bool, origin: vec3f, direction: vec3f, ray_kind: u32) -> bool {
    if !HAS_SEE_THROUGH || (flags & SEE_THROUGH) == 0u { return false; }
    if (flags & GLASS) != 0u { return true; }
    let rows = vertices_of(crossing.face);
    let weights = vec3f(1.0 - crossing.weights.x - crossing.weights.y, crossing.weights);
    let uvs = mat3x4f(vertices[rows.x].uvs, vertices[rows.y].uvs, vertices[rows.z].uvs) * weights;
    let alphas = vec3f(vertex_color(vertices[rows.x]).a, vertex_color(vertices[rows.y]).a, vertex_color(vertices[rows.z]).a);
    let material = flags & MATERIAL_BITS;
    let cutoff = select(materials[material].alpha_cutoff, CASTING_ALPHA, (materials[material].flags & BLENDED) != 0u);
    return alpha_at(material, Coordinates(uvs, vec4f(), vec4f()), dot(alphas, weights)) < cutoff;
}
