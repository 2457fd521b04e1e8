// Stands in for scene/widening in a scene with lines or points. It moves their vertices in or out, so that they neither
// vanish in the distance nor swell when the camera is close. app/scene/thin_meshes.py makes their triangles.
#import interfaces/vertices
#import scene/tables

// The range of a line's radius and of a point's, in pixels at 1080p.
const LINE_RADII = vec2f(1.0, 1.5);
const POINT_RADII = vec2f(1.5, 8.0);
// The least radius of each in real pixels, at which it covers a pixel's area or more from any side.
const LEAST_RADII = vec2f(0.7, 1.0);
const NEAREST_DEPTH = 1e-4;  // as a share of the depth of a segment's other end

// The point, or the end of a segment, that a vertex belongs to.
fn middle_of(vertex: u32) -> vec3f {
    return point_of(vertex) - abs(vertices[vertex].normal.w) * vertex_tangent(vertex_of(vertex)).xyz;
}

fn drawn_point(vertex: u32, flags: u32, placement: mat4x3f) -> vec3f {
    if (flags & (THIN_LINES | THIN_POINTS)) == 0u { return point_of(vertex); }
    let is_line = (flags & THIN_LINES) != 0u;
    let radius = vertices[vertex].normal.w;
    let axes = mat3x3f(placement[0], placement[1], placement[2]);
    let to_clip = transpose(u.raster_views.matrices[0]);
    let to_w = vec4f(to_clip[3].xyz * axes, dot(to_clip[3], vec4f(placement[3] - u.raster_views.positions[0].xyz, 1.0)));

    var middle = middle_of(vertex);
    var w = dot(to_w, vec4f(middle, 1.0));
    // An end behind the camera has no width in pixels, so it slides along its segment until it is just in front.
    if is_line && w <= 0.0 {
        let other = middle_of(select(vertex - 3u, vertex + 3u, radius > 0.0));
        let other_w = dot(to_w, vec4f(other, 1.0));
        if other_w > 0.0 {
            middle = mix(other, middle, (1.0 - NEAREST_DEPTH) * other_w / (other_w - w));
            w = NEAREST_DEPTH * other_w;
        }
    }
    let spoke = vertex_tangent(vertex_of(vertex)).xyz;
    // The picture's height at the vertex's depth, in the mesh's units.
    let height = 2.0 * max(w, 0.0) / max(length(to_clip[1].xyz) * length(axes * spoke), 1e-20);
    let least = select(LEAST_RADII.y, LEAST_RADII.x, is_line) / f32(u.viewport.size.y);
    let limits = height * max(select(POINT_RADII, LINE_RADII, is_line) / 1080.0, vec2f(least));
    return middle + clamp(abs(radius), limits.x, limits.y) * spoke;
}
