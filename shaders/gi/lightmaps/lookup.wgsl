// Looks up each pixel's lightmap from the visibility buffer, and shades it by the G-buffer's `normal`.
//
// Python provides what gi/lightmaps/mix wrote, `occlusion_at`, and two buffers. `chart_corners` has a packed UV and a
// chart for each corner of `triangles`. `regions` has a row for each instance, with the row of its first region and its
// number of charts, and then the regions: a packed corner and size for each chart's front, then for each one's back.
#import raster/hit
#import lib/pixel
#import lib/vectors

// The light at a place in a region, with 1 in alpha, and its slope. Both are 0 if the chart has no region.
fn lightmap_at(region_row: u32, uv: vec2f) -> mat2x4f {
    let words = regions[region_row];
    let size = vec2u(words.y & 0xffffu, words.y >> 16u);
    if size.x == 0u { return mat2x4f(); }
    let at = (vec2f(vec2u(words.x & 0xffffu, words.x >> 16u)) + 0.5 + uv * vec2f(size - 1u)) / vec2f(textureDimensions(page));
    return mat2x4f(textureSampleLevel(page, linear_clamp, at, 0.0), textureSampleLevel(slope_page, linear_clamp, at, 0.0));
}

fn indirect_at(texel: vec2u, triangle_id: u32) -> vec4f {
    if triangle_id == 0u { return vec4f(0.0); }
    let cluster = clusters[(triangle_id - 1u) / CLUSTER_TRIANGLES];
    let own = regions[cluster.instance];
    if own.y == 0u { return vec4f(0.0); }
    let hit = hit_at(texel, triangle_id);
    let face = select(1.0, -1.0, determinant(hit.to_view) < 0.0) * hit.triangle.face;
    let is_back = dot(face, hit.ray.step) > 0.0;
    let corners = chart_corners[cluster.first_triangle + (triangle_id - 1u) % CLUSTER_TRIANGLES];
    let rows = own.x + select(0u, own.y, is_back) + vec3u(corners[0].y, corners[1].y, corners[2].y);
    let uvs = mat3x2f(unpack2x16unorm(corners[0].x), unpack2x16unorm(corners[1].x), unpack2x16unorm(corners[2].x));
    var found: mat2x4f;
    if all(rows.xx == rows.yz) {
        found = lightmap_at(rows.x, uvs * hit.weights);
    } else {  // a simplified triangle that spans several charts
        found = hit.weights.x * lightmap_at(rows.x, uvs[0]) + hit.weights.y * lightmap_at(rows.y, uvs[1]) + hit.weights.z * lightmap_at(rows.z, uvs[2]);
    }
    let share = found[0].a;
    if share < 1e-3 { return vec4f(0.0); }

    // The light was baked about the vertex normal, and is extended to the shading normal to first order.
    let normals = mat3x3f(vertices[hit.indices[0]].normal.xyz, vertices[hit.indices[1]].normal.xyz, vertices[hit.indices[2]].normal.xyz);
    let baked = select(1.0, -1.0, is_back) * unit_or(normal_matrix(hit.to_view) * (normals * hit.weights), unit_or(face, vec3f()));
    let tilt = world_direction(u.camera, unit_or(textureLoad(normal, texel, 0).xyz, baked) - baked);
    let shading = max(1.0 + u.params.directionality * dot(found[1].xyz, tilt) / share, 0.0);
    return within_half(vec4f(u.params.strength * shading * occlusion_at(texel) * found[0].rgb / share, share));
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_indirect_out()) { return; }
    textureStore(indirect_out, id.xy, indirect_at(id.xy, textureLoad(ids, id.xy, 0).r));
}
