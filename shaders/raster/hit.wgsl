// Reconstructs the triangle and the barycentrics at a pixel from its id in the visibility buffer `ids` (Burns and Hunt
// 2013, "The Visibility Buffer").
#import raster/shaded_position
#import scene/placement
#import scene/view
#import scene/widening

// Where a pixel's ray meets its triangle, in view space.
struct Hit {
    instance: Instance,
    to_view: mat3x3f,  // from object space to view space
    triangle: Triangle,
    indices: array<u32, 3>,  // the triangle's three vertices
    exact: vec3f,  // the barycentrics where the ray meets the triangle's plane
    weights: vec3f,  // `exact`, clamped to the triangle
    ray: Ray,
}

// The barycentrics at which a ray meets a triangle's plane (Möller and Trumbore 1997).
fn barycentrics_along(triangle: Triangle, ray: Ray) -> vec3f {
    let slant = dot(ray.step, triangle.face);
    let turned = cross(ray.origin - triangle.corner, ray.step);
    let weights = vec2f(-dot(triangle.edges[1], turned), dot(triangle.edges[0], turned)) / select(slant, 1.0, slant == 0.0);
    return vec3f(1.0 - weights.x - weights.y, weights);
}

// The instance that a triangle belongs to. `triangle_id` must not be 0.
fn instance_index(triangle_id: u32) -> u32 {
    return clusters[(triangle_id - 1u) / CLUSTER_TRIANGLES].instance;
}

fn hit_at(texel: vec2u, triangle_id: u32) -> Hit {
    let cluster = clusters[(triangle_id - 1u) / CLUSTER_TRIANGLES];
    let instance = instances[cluster.instance];
    let indices = triangles[cluster.first_triangle + (triangle_id - 1u) % CLUSTER_TRIANGLES];
    let placement = placement_of(instance);
    let to_view = mat3x3f(
        view_direction(u.camera, placement[0]),
        view_direction(u.camera, placement[1]),
        view_direction(u.camera, placement[2]),
    );
    let first = drawn_point(indices[0], instance.flags, placement);
    let second = drawn_point(indices[1], instance.flags, placement);
    let edges = to_view * mat2x3f(second - first, drawn_point(indices[2], instance.flags, placement) - first);
    let corner = to_view * first + view_direction(u.camera, placement[3] - u.camera.position);
    let triangle = Triangle(corner, edges, cross(edges[0], edges[1]));

    let ray = ray_through(u.camera, shaded_position(texel), size_of_ids());
    let exact = barycentrics_along(triangle, ray);
    // The rasteriser snaps vertices, so the ray can pass well outside a sliver triangle.
    let weights = saturate(exact) / max(dot(saturate(exact), vec3f(1.0)), 1e-6);
    return Hit(instance, to_view, triangle, indices, exact, weights, ray);
}
