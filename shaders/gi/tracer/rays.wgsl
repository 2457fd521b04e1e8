// Ray casting for the path tracer: traverses a bounding volume hierarchy (BVH) and intersects its triangles.
//
// app/passes/gi/tracer.py provides the buffers `nodes`, `faces` and `vertices`, and the scene's materials. It defines
// MAX_DEPTH (the BVH's), HAS_SEE_THROUGH, HAS_GLASS and FIRST_REST, the row of `vertices` at which rest positions
// start.
#import scene/texturing
#import gi/tracer/random

struct Corner {
    point: vec3f,
    vertex: u32,
}

// Flags in the `vertex` of a face's first corner.
const SEE_THROUGH = 0x80000000u;
const ONE_SIDED = 0x40000000u;
const FAR = 1e30;
const EDGE_SLACK = 2e-6;  // so that no ray slips between two triangles

// The kinds of ray.
const BOUNCE_RAY = 0u;
const CAMERA_RAY = 1u;  // passes through the back faces that the rasteriser culls
const SHADOW_RAY = 2u;  // stops at any hit, not just the nearest
const TINTED_SHADOW_RAY = 3u;  // a shadow ray that passes straight through glass

struct RayHit {
    distance: f32,  // FAR for a miss
    face: u32,
    weights: vec2f,  // the barycentric weights of the second and the third corner
    tint: vec3f,  // the transmittance of the glass surfaces on the way
    absorbed: vec3f,  // the optical depth within that glass
}

fn triangle_of(face: u32) -> Triangle {
    let corners = faces[face];
    let edges = mat2x3f(corners[1].point - corners[0].point, corners[2].point - corners[0].point);
    return Triangle(corners[0].point, edges, cross(edges[0], edges[1]));
}

// The point on a face at the barycentric weights `along`, in world space, as seen along `direction`. Its textures are
// read at their finest mip level.
fn surface_point_on(face: u32, along: vec2f, direction: vec3f) -> SurfacePoint {
    let rows = vec3u(faces[face][0].vertex & (ONE_SIDED - 1u), faces[face][1].vertex, faces[face][2].vertex);
    let a = vertices[rows.x];
    let b = vertices[rows.y];
    let c = vertices[rows.z];
    let rests = mat3x4f(vertices[FIRST_REST + rows.x].normal, vertices[FIRST_REST + rows.y].normal, vertices[FIRST_REST + rows.z].normal);
    let weights = vec3f(1.0 - along.x - along.y, along);
    let triangle = triangle_of(face);
    let front = unit_or(triangle.face, -direction);
    let tangent = mat3x4f(vertex_tangent(a), vertex_tangent(b), vertex_tangent(c)) * weights;
    return SurfacePoint(
        u32(a.normal.w),
        Coordinates(mat3x4f(a.uvs, b.uvs, c.uvs) * weights, vec4f(), vec4f()),
        mat3x4f(vertex_color(a), vertex_color(b), vertex_color(c)) * weights,
        front,
        unit_or(mat3x3f(a.normal.xyz, b.normal.xyz, c.normal.xyz) * weights, front),
        vec4f(tangent.xyz, sign(tangent.w)),
        select(1.0, -1.0, dot(front, direction) > 0.0),
        triangle,
        mat2x4f(b.uvs - a.uvs, c.uvs - a.uvs),
        (rests * weights).xyz,
        0.0,
        0.0,  // rays measure a volume, and so ignore the material's thickness
        mat3x3f(vec3f(), vec3f(), cross((rests[1] - rests[0]).xyz, (rests[2] - rests[0]).xyz)),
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

// The slab test: how far along a ray a BVH node's AABB begins, or FAR for a miss.
fn aabb_entry(node: Node, origin: vec3f, inverse_direction: vec3f, limit: f32) -> f32 {
    let low = (node.low - origin) * inverse_direction;
    let high = (node.high - origin) * inverse_direction;
    let entry = max(largest_of(min(low, high)), 0.0);
    return select(FAR, entry, entry <= min(-largest_of(-max(low, high)) * 1.000001, limit));
}

// Finds the nearest hit within `reach`, or for a shadow ray any hit.
fn trace_ray(origin: vec3f, direction: vec3f, reach: f32, ray_kind: u32) -> RayHit {
    let inverse_direction = 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    var found = RayHit(FAR, 0u, vec2f(), vec3f(1.0), vec3f(0.0));
    var limit = reach;
    var stack: array<u32, MAX_DEPTH>;
    var stack_size = 0u;
    var first = nodes[0].first;
    var count = nodes[0].count;
    loop {
        // Descends to a leaf first, so that neighbouring threads test triangles together (Aila and Laine 2009).
        while count == 0u {
            let left = nodes[first];
            let right = nodes[first + 1u];
            let entries = vec2f(aabb_entry(left, origin, inverse_direction, limit), aabb_entry(right, origin, inverse_direction, limit));
            let right_first = entries.y < entries.x;
            if max(entries.x, entries.y) < FAR {
                stack[stack_size] = select((right.first << 2u) | right.count, (left.first << 2u) | left.count, right_first);
                stack_size++;
            }
            var next = select((left.first << 2u) | left.count, (right.first << 2u) | right.count, right_first);
            if min(entries.x, entries.y) == FAR {
                if stack_size == 0u { return found; }
                stack_size--;
                next = stack[stack_size];
            }
            first = next >> 2u;
            count = next & 3u;
        }
        for (var face = first; face < first + count; face++) {
            // The ray-triangle test of Möller and Trumbore 1997.
            let triangle = triangle_of(face);
            let slant = dot(direction, triangle.face);
            let offset = origin - triangle.corner;
            let turned = cross(offset, direction);
            let solved = vec3f(-dot(triangle.edges[1], turned), dot(triangle.edges[0], turned), -dot(offset, triangle.face)) / slant;
            let within = min(min(solved.x, solved.y), 1.0 - solved.x - solved.y) >= -EDGE_SLACK;
            if !(within && slant != 0.0 && solved.z > 0.0 && solved.z < limit) { continue; }
            let flags = faces[face][0].vertex;
            if ray_kind == CAMERA_RAY && slant > 0.0 && (flags & ONE_SIDED) != 0u { continue; }
            if HAS_SEE_THROUGH && (flags & SEE_THROUGH) != 0u {
                let here = surface_point_on(face, solved.xy, direction);
                let passing = surface_transmittance(here, ray_kind);
                if largest_of(passing) > 0.0 {
                    found.tint *= passing;
                    // Exits add their distance and entries subtract it, so the order of the hits does not matter.
                    let material = &materials[here.material];
                    if HAS_GLASS && material.refraction > 0.0 { found.absorbed += sign(slant) * solved.z * material.absorption; }
                    continue;
                }
            }
            found = RayHit(solved.z, face, solved.xy, found.tint, found.absorbed);
            limit = solved.z;
            if ray_kind >= SHADOW_RAY { return found; }
        }
        if stack_size == 0u { break; }
        stack_size--;
        first = stack[stack_size] >> 2u;
        count = stack[stack_size] & 3u;
    }
    return found;
}

// A point on a triangle, offset toward `side` by more than its rounding error, to prevent self-intersection.
fn offset_point(triangle: Triangle, weights: vec2f, side: vec3f) -> vec3f {
    let point = triangle.corner + triangle.edges * mix(weights, vec2f(1.0 / 3.0), 8.0 * EDGE_SLACK);
    let size = largest_of(abs(triangle.corner) + abs(triangle.edges[0]) + abs(triangle.edges[1]));
    return point + side * (2e-6 * size);
}
