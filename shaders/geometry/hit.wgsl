// Rebuilds what a pixel sees from its triangle's id (Burns and Hunt 2013, "The Visibility Buffer").
#import geometry/tables
#import lib/view

// In view space.
struct Triangle {
    corner: vec3f,
    edges: mat2x3f,
    face: vec3f,  // the edges' cross product
}

struct Hit {
    instance: Instance,
    to_view: mat3x3f,  // from the instance's own space
    triangle: Triangle,
    corners: array<Vertex, 3>,
    weights: vec3f,  // of those corners
    at: Coordinates,
    ray: Ray,
}

// The weights of the three corners where a ray meets the triangle's plane (Möller and Trumbore 1997).
fn weights_along(triangle: Triangle, ray: Ray) -> vec3f {
    let slant = dot(ray.step, triangle.face);
    let turned = cross(ray.origin - triangle.corner, ray.step);
    let weights = vec2f(-dot(triangle.edges[1], turned), dot(triangle.edges[0], turned)) / select(slant, 1.0, slant == 0.0);
    return vec3f(1.0 - weights.x - weights.y, weights);
}

// `seen` is the pixel's id, and not 0.
fn hit_at(texel: vec2u, seen: u32) -> Hit {
    let cluster = clusters[(seen - 1u) / CLUSTER_TRIANGLES];
    let instance = instances[cluster.instance];
    let indices = triangles[cluster.first_triangle + (seen - 1u) % CLUSTER_TRIANGLES];
    let placement = u.motion.movers[instance.mover] * transpose(
        mat4x4f(instance.rows[0], instance.rows[1], instance.rows[2], vec4f(0.0, 0.0, 0.0, 1.0))
    );
    let to_view = mat3x3f(
        view_direction(u.camera, placement[0].xyz),
        view_direction(u.camera, placement[1].xyz),
        view_direction(u.camera, placement[2].xyz),
    );
    let first = positions[indices[0]].point;
    let edges = to_view * mat2x3f(positions[indices[1]].point - first, positions[indices[2]].point - first);
    let corner = to_view * first + view_direction(u.camera, placement[3].xyz - u.camera.position);
    let triangle = Triangle(corner, edges, cross(edges[0], edges[1]));

    let size = textureDimensions(ids);
    let center = vec2f(texel) + 0.5;
    let ray = ray_through(u.camera, center, size);
    let exact = weights_along(triangle, ray);
    // The rasteriser rounds vertices, so on a sliver the ray can pass well outside it.
    let weights = saturate(exact) / max(dot(saturate(exact), vec3f(1.0)), 1e-6);
    let corners = array(vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]);
    let uvs = mat3x4f(corners[0].uvs, corners[1].uvs, corners[2].uvs);
    let at = Coordinates(
        uvs * weights,
        uvs * (weights_along(triangle, ray_through(u.camera, center + vec2f(1.0, 0.0), size)) - exact),
        uvs * (weights_along(triangle, ray_through(u.camera, center + vec2f(0.0, 1.0), size)) - exact),
    );
    return Hit(instance, to_view, triangle, corners, weights, at, ray);
}
