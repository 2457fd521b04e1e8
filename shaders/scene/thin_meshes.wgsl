// Stands in for scene/widening in a scene with lines or points. It moves their vertices in or out, so that they neither
// vanish in the distance nor swell when the camera is close. app/scene/thin_meshes.py makes their triangles.
#import interfaces/vertices
#import scene/tables

// The range of a line's radius and of a point's, in pixels at 1080p.
const LINE_RADII = vec2f(1.0, 1.5);
const POINT_RADII = vec2f(1.5, 8.0);
// The least radius of each in real pixels, at which it covers a pixel's area or more from any side.
const LEAST_RADII = vec2f(0.7, 1.0);

fn drawn_point(vertex: u32, flags: u32, placement: mat4x3f) -> vec3f {
    if (flags & (THIN_LINES | THIN_POINTS)) == 0u { return point_of(vertex); }
    let radius = vertices[vertex].normal.w;
    let spoke = vertex_tangent(vertex_of(vertex)).xyz;
    let middle = point_of(vertex) - radius * spoke;

    let axes = mat3x3f(placement[0], placement[1], placement[2]);
    let to_clip = transpose(u.raster_views.matrices[0]);
    let w = dot(to_clip[3], vec4f(axes * middle + (placement[3] - u.raster_views.positions[0].xyz), 1.0));
    // The picture's height at the vertex's depth, in the mesh's units. It is negative behind the camera, so that a line
    // which passes the camera has the right width all along its visible part.
    let height = 2.0 * w / max(length(to_clip[1].xyz) * length(axes * spoke), 1e-20);
    let is_line = (flags & THIN_LINES) != 0u;
    let least = select(LEAST_RADII.y, LEAST_RADII.x, is_line) / f32(u.viewport.size.y);
    let shares = max(select(POINT_RADII, LINE_RADII, is_line) / 1080.0, vec2f(least));
    let share = clamp(radius / max(abs(height), 1e-30), shares.x, shares.y);
    return middle + share * height * spoke;
}
