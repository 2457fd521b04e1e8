// Ray casting for the path tracer: its kinds of ray, what they pass through, and the surface at a hit.
//
// app/passes/gi/tracer.py provides what rays/bvh reads, and the scene's `vertices` and materials. It defines HAS_GLASS.
#import scene/texturing
#import gi/tracer/random
#import rays/bvh

// The kinds of ray.
const BOUNCE_RAY = 0u;
const CAMERA_RAY = 1u;  // passes through the back faces that the rasteriser culls
const SCATTERED_RAY = 2u;  // has left a rough surface, so the path's `caustic_blur` applies from its start
const SHADOW_RAY = 3u;  // stops at any hit, not just the nearest
const TINTED_SHADOW_RAY = 4u;  // a shadow ray that passes straight through glass

struct RayHit {
    distance: f32,  // FAR for a miss
    face: vec2u,
    weights: vec2f,  // the barycentric weights of the second and the third corner
    tint: vec3f,  // the transmittance of the glass surfaces on the way
    absorbed: vec3f,  // the optical depth within that glass
}

// Those last two members, of the ray that is being traced.
var<private> ray_tint: vec3f;
var<private> ray_absorbed: vec3f;

fn is_one_sided(face: vec2u) -> bool {
    return (placement_row(face).d.y & ONE_SIDED) != 0u;
}

fn deformed_normal(word: u32) -> vec3f {
    return select(vec3f(), oct_decode(unpack2x16snorm(word)), word != 0u);
}

// `SurfacePoint.rest` at each corner of a face, whose instance has this transform.
fn rest_corners(face: vec2u, matrix: mat4x3f) -> mat3x3f {
    var stored = bvh_row(face.x);
    if HAS_DEFORMED && (face.x & MOVING) != 0u { stored = bvh[u.bvh_roots.first_template + (face.x >> 4u)]; }
    let row = face_row(face, stored);
    var points = mat3x3f(point_in(row.a), point_in(row.b), point_in(row.c));
    if face.y == 0u {
        let cofactors = mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
        points = transpose(cofactors) * (points - mat3x3f(matrix[3], matrix[3], matrix[3])) * (1.0 / dot(matrix[0], cofactors[0]));
    }
    let fixed = matrix_in(bvh[placement_row(face).d.w]);
    let scale = vec3f(length(fixed[0]), length(fixed[1]), length(fixed[2]));
    return mat3x3f(scale * points[0], scale * points[1], scale * points[2]);
}

// The point on a face at the barycentric weights `along`, in world space, as seen along `direction`. Its textures are
// read at their finest mip level.
fn surface_point_on(face: vec2u, along: vec2f, direction: vec3f) -> SurfacePoint {
    let row = face_row(face, bvh_row(face.x));
    let a = vertices[row.d.x];
    let b = vertices[row.d.y];
    let c = vertices[row.d.z];
    let weights = vec3f(1.0 - along.x - along.y, along);
    var normal = mat3x3f(a.normal.xyz, b.normal.xyz, c.normal.xyz) * weights;
    var tangent = mat3x4f(vertex_tangent(a), vertex_tangent(b), vertex_tangent(c)) * weights;
    if HAS_DEFORMED && (face.x & MOVING) != 0u {
        normal = mat3x3f(deformed_normal(row.a.w), deformed_normal(row.b.w), deformed_normal(row.c.w)) * weights;
        tangent = vec4f();  // the BVH has no deformed tangents, so they come from the UVs
    }
    let placement = placement_row(face);
    let matrix = matrix_in(placement);
    let axes = mat3x3f(matrix[0], matrix[1], matrix[2]);
    let handedness = select(1.0, -1.0, determinant(axes) < 0.0);
    let rests = rest_corners(face, matrix);
    let rest_edges = mat2x3f(rests[1] - rests[0], rests[2] - rests[0]);
    let triangle = triangle_of(face);
    let front = unit_or(triangle.face, -direction);
    return SurfacePoint(
        placement.d.y & MATERIAL_BITS,
        Coordinates(mat3x4f(a.uvs, b.uvs, c.uvs) * weights, vec4f(), vec4f()),
        mat3x4f(vertex_color(a), vertex_color(b), vertex_color(c)) * weights,
        front,
        unit_or(normal_matrix(axes) * normal, front),
        vec4f(axes * tangent.xyz, handedness * sign(tangent.w)),
        select(1.0, -1.0, dot(front, direction) > 0.0),
        triangle,
        mat2x4f(b.uvs - a.uvs, c.uvs - a.uvs),
        rests * weights,
        0.0,
        0.0,  // rays measure a volume, and so ignore the material's thickness
        rest_edges,
        mat3x3f(vec3f(), vec3f(), handedness * cross(rest_edges[0], rest_edges[1])),
        SurfaceDetail(),
    );
}

fn color_of(here: SurfacePoint) -> vec4f {
    return saturate(materials[here.material].base_color * recolored(here.material, here.color * base_color_texel(here.material, here.at)));
}

// The alpha test: whether a ray misses a surface. For a blended material the test is stochastic.
fn is_cut_out(here: SurfacePoint, alpha: f32) -> bool {
    let material = &materials[here.material];
    return alpha < material.alpha_cutoff && ((material.flags & BLENDED) == 0u || alpha <= random_float());
}

// The share of light that passes straight through a surface, for this kind of ray.
fn surface_transmittance(here: SurfacePoint, ray_kind: u32) -> vec3f {
    let color = color_of(here);
    if is_cut_out(here, color.a) { return vec3f(1.0); }
    if !HAS_GLASS || ray_kind != TINTED_SHADOW_RAY { return vec3f(0.0); }
    let material = &materials[here.material];
    let clear = material.transmission * transmission_texel(here.material, here.at).r;
    let metallic = material.metallic * metallic_roughness_texel(here.material, here.at).b;
    return clear * (1.0 - metallic) * (1.0 - material.dielectric.a * material.dielectric.rgb) * color.rgb;
}

// The any-hit test of rays/bvh. `flags` are those of the face's material, and `from_behind` says which side is met.
fn is_passed_through(crossing: Crossing, flags: u32, from_behind: bool, origin: vec3f, direction: vec3f, ray_kind: u32) -> bool {
    let is_cut_open = CLIPS && is_clipped(origin - u.bvh_roots.offset, flags & MATERIAL_BITS);
    if ray_kind == CAMERA_RAY && from_behind && (flags & ONE_SIDED) != 0u && !is_cut_open { return true; }
    if !HAS_SEE_THROUGH || (flags & SEE_THROUGH) == 0u { return false; }
    let here = surface_point_on(crossing.face, crossing.weights, direction);
    let passing = surface_transmittance(here, ray_kind);
    if largest_of(passing) <= 0.0 { return false; }
    ray_tint *= passing;
    // Exits add their distance and entries subtract it, so the order of the hits does not matter.
    let material = &materials[here.material];
    if HAS_GLASS && material.refraction > 0.0 { ray_absorbed += select(-1.0, 1.0, from_behind) * crossing.distance * material.absorption; }
    return true;
}

// Finds the nearest hit within `reach`, or for a shadow ray any hit.
fn trace_ray(origin: vec3f, direction: vec3f, reach: f32, ray_kind: u32) -> RayHit {
    ray_tint = vec3f(1.0);
    ray_absorbed = vec3f(0.0);
    let found = traverse(origin, direction, reach, ray_kind >= SHADOW_RAY, ray_kind);
    return RayHit(found.distance, found.face, found.weights, ray_tint, ray_absorbed);
}

// A point on a triangle, offset toward `side` by more than its rounding error, to prevent self-intersection.
fn offset_point(triangle: Triangle, weights: vec2f, side: vec3f) -> vec3f {
    let point = triangle.corner + triangle.edges * mix(weights, vec2f(1.0 / 3.0), 8.0 * EDGE_SLACK);
    let size = largest_of(abs(triangle.corner) + abs(triangle.edges[0]) + abs(triangle.edges[1]));
    return point + side * (2e-6 * size);
}
