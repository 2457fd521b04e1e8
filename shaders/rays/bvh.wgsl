// Ray traversal of the scene's two-level bounding volume hierarchy (BVH). The importer defines `is_passed_through`, the
// any-hit test. app/passes/rays/bvh.py provides `bvh_row`, `u.bvh_roots`, STACK_SIZE, HAS_INSTANCES and HAS_DEFORMED.
//
// A *face* is one triangle of one instance: the links of its row and of its placement. The second is 0 for a triangle
// that is stored in world space.
#import interfaces/clipping
#import lib/vectors
#import rays/rows
#import scene/tables

const FAR = 1e30;
const EDGE_SLACK = 2e-6;  // so that no ray slips between two triangles
const MIRRORS = 1u;  // in a face's placement: the transform reverses the winding, so two corners trade places

// Where a ray meets a face.
struct Crossing {
    distance: f32,  // FAR for a miss
    face: vec2u,
    weights: vec2f,  // the barycentric weights of the second and the third corner
}

// A ray in world space or in an instance's, where its direction keeps distances as they are in the world.
struct LocalRay {
    origin: vec3f,
    direction: vec3f,
    inverse: vec3f,
    shift: vec3f,  // -origin * inverse, which makes a slab test one multiply-add
}

var<private> stack: array<u32, STACK_SIZE>;  // not a local, which WGSL would clear for every ray

fn local_ray(origin: vec3f, direction: vec3f) -> LocalRay {
    let inverse = 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    return LocalRay(origin, direction, inverse, -origin * inverse);
}

// The slab test: how far along a ray an AABB begins, or FAR for a miss.
fn aabb_entry(low_corner: vec4u, high_corner: vec4u, ray: LocalRay, limit: f32) -> f32 {
    let low = fma(point_in(low_corner), ray.inverse, ray.shift);
    let high = fma(point_in(high_corner), ray.inverse, ray.shift);
    let entry = max(largest_of(min(low, high)), 0.0);
    return select(FAR, entry, entry <= min(-largest_of(-max(low, high)) * 1.000001, limit));
}

// Pushes a tree's root, if there is such a tree, on a stack of this size. Returns its new size.
fn with_root(size: u32, link: u32) -> u32 {
    stack[size] = link;
    return size + u32(link != NOTHING);
}

// Finds the nearest crossing within `reach`, or with `stops_at_any` the first that it comes upon. `ray_kind` is passed
// on to `is_passed_through`.
fn traverse(start: vec3f, direction: vec3f, reach: f32, stops_at_any: bool, ray_kind: u32) -> Crossing {
    let origin = start - u.bvh_roots.offset;
    var ray = local_ray(origin, direction);
    var found = Crossing(FAR, vec2u(), vec2f());
    var limit = reach;
    var placement = vec2u();  // the link and the material of the instance that the ray is in
    stack[0] = NOTHING;
    var size = 1u;
    if HAS_INSTANCES { size = with_root(with_root(size, u.bvh_roots.moving), u.bvh_roots.still); }
    size = with_root(size, u.bvh_roots.merged) - 1u;
    var next = stack[size];
    while next != NOTHING {
        // Descends to a leaf first, so that neighbouring threads test triangles together (Aila and Laine 2009).
        while (next & KIND_BITS) == PAIR {
            let pair = bvh_row(next);
            let entries = vec2f(aabb_entry(pair.a, pair.b, ray, limit), aabb_entry(pair.c, pair.d, ray, limit));
            // Where any hit will do, the left child goes first, as it has the larger triangles.
            let right_first = entries.y < select(entries.x, select(0.0, FAR, entries.x == FAR), stops_at_any);
            next = select(pair.a.w, pair.c.w, right_first);
            if max(entries.x, entries.y) < FAR {
                stack[size] = select(pair.c.w, pair.a.w, right_first);
                size++;
            } else if min(entries.x, entries.y) == FAR {
                size--;
                next = stack[size];
            }
        }
        let kind = next & KIND_BITS;
        if kind == NOTHING { break; }
        if HAS_INSTANCES && kind == PLACEMENT {
            let row = bvh_row(next);
            let matrix = matrix_in(row);
            let cofactors = mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
            let volume = dot(matrix[0], cofactors[0]);
            if abs(volume) > 1e-36 {
                ray = local_ray((origin - matrix[3]) * cofactors / volume, direction * cofactors / volume);
                placement = vec2u(next | select(0u, MIRRORS, volume < 0.0), row.d.y);
                stack[size] = LEAVE_INSTANCE;
                size++;
                next = row.d.x;
                continue;
            }
        }
        if HAS_INSTANCES && kind == LEAVE_INSTANCE {
            ray = local_ray(origin, direction);
            placement = vec2u();
        }
        for (var index = 0u; index < select(0u, kind, kind < PLACEMENT); index++) {
            // The ray-triangle test of Möller and Trumbore 1997.
            let link = (next & ~KIND_BITS) + 16u * index;
            let row = bvh_row(link);
            let edges = mat2x3f(point_in(row.b) - point_in(row.a), point_in(row.c) - point_in(row.a));
            let normal = cross(edges[0], edges[1]);
            let slant = dot(ray.direction, normal);
            let offset = ray.origin - point_in(row.a);
            let turned = cross(offset, ray.direction);
            let solved = vec3f(-dot(edges[1], turned), dot(edges[0], turned), -dot(offset, normal)) / slant;
            let within = min(min(solved.x, solved.y), 1.0 - solved.x - solved.y) >= -EDGE_SLACK;
            if !(within && slant != 0.0 && solved.z > 0.0 && solved.z < limit) { continue; }
            let crossing = Crossing(solved.z, vec2u(link, placement.x), select(solved.xy, solved.yx, (placement.x & MIRRORS) != 0u));
            let flags = select(row.a.w, placement.y, placement.x != 0u);
            if CLIPS && is_clipped(origin + solved.z * direction, flags & MATERIAL_BITS) { continue; }
            if is_passed_through(crossing, flags, slant > 0.0, start, direction, ray_kind) { continue; }
            found = crossing;
            limit = solved.z;
            if stops_at_any { return found; }
        }
        size--;
        next = stack[size];
    }
    return found;
}

// A face's row, with its corners in the order that makes them anticlockwise from the front in world space.
fn face_row(face: vec2u, stored: BvhRow) -> BvhRow {
    if HAS_INSTANCES && (face.y & MIRRORS) != 0u { return BvhRow(stored.a, stored.c, stored.b, stored.d.xzyw); }
    return stored;
}

// The placement of a face's instance.
fn placement_row(face: vec2u) -> BvhRow {
    return bvh_row(select(16u * bvh_row(face.x).d.w, face.y, face.y != 0u));
}

// A face's three rows of the scene's `vertices`.
fn vertices_of(face: vec2u) -> vec3u {
    return face_row(face, bvh_row(face.x)).d.xyz;
}

// A face in the coordinates that rays are in.
fn triangle_of(face: vec2u) -> Triangle {
    let row = face_row(face, bvh_row(face.x));
    var corner = point_in(row.a);
    var edges = mat2x3f(point_in(row.b) - corner, point_in(row.c) - corner);
    if HAS_INSTANCES && face.y != 0u {
        let matrix = matrix_in(bvh_row(face.y));
        corner = matrix * vec4f(corner, 1.0);
        edges = mat3x3f(matrix[0], matrix[1], matrix[2]) * edges;
    }
    return Triangle(corner + u.bvh_roots.offset, edges, cross(edges[0], edges[1]));
}
