// Interpolates a triangle's vertex attributes at a pixel of the visibility buffer, with analytic UV derivatives, for
// evaluating its material. Directions are in view space.
#import raster/hit
#import scene/texturing

const JITTERED_FOOTPRINT = 0.7;  // TAA filters over the pixel too, so textures can be read half a mip sharper

fn surface_point_at(texel: vec2u, triangle_id: u32) -> SurfacePoint {
    let hit = hit_at(texel, triangle_id);
    let a = vertex_of(hit.indices[0]);
    let b = vertex_of(hit.indices[1]);
    let c = vertex_of(hit.indices[2]);

    let uvs = mat3x4f(a.uvs, b.uvs, c.uvs);
    let size = size_of_ids();
    let reach = select(1.0, JITTERED_FOOTPRINT, u.jitter.jittered != 0u);
    let across = barycentrics_along(hit.triangle, ray_through(u.camera, shaded_position(texel) + vec2f(reach, 0.0), size));
    let down = barycentrics_along(hit.triangle, ray_through(u.camera, shaded_position(texel) + vec2f(0.0, reach), size));

    let handedness = select(1.0, -1.0, determinant(hit.to_view) < 0.0);
    let face = handedness * unit_or(hit.triangle.face, vec3f(0.0, 0.0, 1.0));
    let normal = (mat3x4f(a.normal, b.normal, c.normal) * hit.weights).xyz;
    let tangent = mat3x4f(vertex_tangent(a), vertex_tangent(b), vertex_tangent(c)) * hit.weights;
    let scale = sqrt(hit.instance.rows[0] * hit.instance.rows[0] + hit.instance.rows[1] * hit.instance.rows[1] + hit.instance.rows[2] * hit.instance.rows[2]).xyz;
    let rests = mat3x3f(positions[hit.indices[0]].point, positions[hit.indices[1]].point, positions[hit.indices[2]].point);
    let rest_edges = mat2x3f(scale * (rests[1] - rests[0]), scale * (rests[2] - rests[0]));
    let spans = rest_edges * mat2x2f((across - hit.exact).yz, (down - hit.exact).yz);
    let here = SurfacePoint(
        hit.instance.material,
        Coordinates(uvs * hit.weights, uvs * (across - hit.exact), uvs * (down - hit.exact)),
        mat3x4f(vertex_color(a), vertex_color(b), vertex_color(c)) * hit.weights,
        face,
        unit_or(normal_matrix(hit.to_view) * normal, face),
        vec4f(hit.to_view * tangent.xyz, handedness * sign(tangent.w)),
        select(1.0, -1.0, dot(face, hit.ray.step) > 0.0),
        hit.triangle,
        mat2x4f(b.uvs - a.uvs, c.uvs - a.uvs),
        scale * (rests * hit.weights),
        max(length(hit.triangle.edges * (across - hit.exact).yz), length(hit.triangle.edges * (down - hit.exact).yz)),
        (scale.x + scale.y + scale.z) / 3.0,
        rest_edges,
        mat3x3f(spans[0], spans[1], cross(rest_edges[0], rest_edges[1])),
        SurfaceDetail(),
    );
    return detailed(here, spans);
}
