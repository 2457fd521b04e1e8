// Rebuilds the surface at each pixel from its triangle's id (Burns and Hunt 2013, "The Visibility Buffer").
#import geometry/tables
#import lib/pixel
#import lib/vectors
#import lib/view
#import scene/maps

const NORMAL_SLOT = 2u;
const SLOTS = 5u;

// In view space.
struct Triangle {
    corner: vec3f,
    edges: mat2x3f,
    face: vec3f,  // the edges' cross product
}

// The weights of the three corners where a ray meets the triangle's plane.
fn weights_along(triangle: Triangle, ray: Ray) -> vec3f {
    let slant = dot(ray.step, triangle.face);
    let offset = ray.origin - triangle.corner;
    let turned = cross(offset, ray.step);
    let weights = vec2f(-dot(triangle.edges[1], turned), dot(triangle.edges[0], turned)) / select(slant, 1.0, slant == 0.0);
    return vec3f(1.0 - weights.x - weights.y, weights);
}

// For a mesh without tangents: the direction in which the map's U grows, and on which side its V lies.
fn tangent_from_uvs(triangle: Triangle, map: Map, uvs: mat3x4f, normal: vec3f) -> vec4f {
    let first = map_uv(map, uvs[1] - uvs[0], 0.0);
    let second = map_uv(map, uvs[2] - uvs[0], 0.0);
    let winding = sign(first.x * second.y - first.y * second.x);
    let along_u = winding * (triangle.edges * vec2f(second.y, -first.y));
    // V runs down the image, and a normal map's green points up it.
    return vec4f(along_u, -winding * sign(dot(triangle.face, normal)));
}

fn bumped(normal: vec3f, tangent: vec4f, texel: vec3f, scale: f32) -> vec3f {
    let across = unit_or(tangent.xyz - normal * dot(normal, tangent.xyz), vec3f(0.0));
    let bump = (2.0 * texel - 1.0) * vec3f(scale, scale, 1.0);
    return unit_or(mat3x3f(across, cross(normal, across) * tangent.w, normal) * bump, normal);
}

fn store(texel: vec2u, color: vec3f, normal: vec3f, face: vec3f, finish: vec3f, glow: vec3f) {
    textureStore(albedo_out, texel, vec4f(saturate(color), 1.0));
    textureStore(normal_out, texel, vec4f(normal, 1.0));
    textureStore(face_normal_out, texel, vec4f(face, 1.0));
    textureStore(surface_out, texel, vec4f(saturate(finish), 1.0));
    textureStore(emissive_out, texel, within_half(vec4f(max(glow, vec3f(0.0)), 1.0)));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(albedo_out);
    if any(id.xy >= size) { return; }
    let seen = textureLoad(ids, id.xy, 0).r;
    if seen == 0u {
        store(id.xy, vec3f(0.0), vec3f(0.0), vec3f(0.0), vec3f(0.0), vec3f(0.0));
        return;
    }

    let cluster = clusters[(seen - 1u) / CLUSTER_TRIANGLES];
    let instance = instances[cluster.instance];
    let corners = triangles[cluster.first_triangle + (seen - 1u) % CLUSTER_TRIANGLES];
    let placement = u.motion.movers[instance.mover] * transpose(
        mat4x4f(instance.rows[0], instance.rows[1], instance.rows[2], vec4f(0.0, 0.0, 0.0, 1.0))
    );
    let to_view = mat3x3f(
        view_direction(u.camera, placement[0].xyz),
        view_direction(u.camera, placement[1].xyz),
        view_direction(u.camera, placement[2].xyz),
    );
    let first = positions[corners[0]].point;
    let edges = to_view * mat2x3f(positions[corners[1]].point - first, positions[corners[2]].point - first);
    let corner = to_view * first + view_direction(u.camera, placement[3].xyz - u.camera.position);
    let triangle = Triangle(corner, edges, cross(edges[0], edges[1]));

    let center = vec2f(id.xy) + 0.5;
    let ray = ray_through(u.camera, center, size);
    let exact = weights_along(triangle, ray);
    // The rasteriser rounds vertices, so on a sliver the ray can pass well outside it.
    let weights = saturate(exact) / max(dot(saturate(exact), vec3f(1.0)), 1e-6);
    let a = vertices[corners[0]];
    let b = vertices[corners[1]];
    let c = vertices[corners[2]];
    let uvs = mat3x4f(a.uvs, b.uvs, c.uvs);
    let at = Coordinates(
        uvs * weights,
        uvs * (weights_along(triangle, ray_through(u.camera, center + vec2f(1.0, 0.0), size)) - exact),
        uvs * (weights_along(triangle, ray_through(u.camera, center + vec2f(0.0, 1.0), size)) - exact),
    );

    // Normals transform by the cofactor matrix, whose sign a mirroring turns.
    let handedness = select(1.0, -1.0, instance.mirrored != 0u);
    let cofactors = mat3x3f(cross(to_view[1], to_view[2]), cross(to_view[2], to_view[0]), cross(to_view[0], to_view[1]));
    let face = handedness * unit_or(triangle.face, vec3f(0.0, 0.0, 1.0));
    var normal = unit_or(handedness * (cofactors * (mat3x4f(a.normal, b.normal, c.normal) * weights).xyz), face);

    let index = instance.material;
    let material = materials[index];
    let normal_map = maps[index * SLOTS + NORMAL_SLOT];
    if normal_map.lookup != 0u {
        let given = mat3x4f(vertex_tangent(a), vertex_tangent(b), vertex_tangent(c)) * weights;
        var tangent = vec4f(to_view * given.xyz, handedness * sign(given.w));
        if given.w == 0.0 { tangent = tangent_from_uvs(triangle, normal_map, uvs, normal); }
        normal = bumped(normal, tangent, normal_texel(index, at).xyz, material.normal_scale * u.params.bumps);
    }
    let side = select(1.0, -1.0, dot(face, ray.step) > 0.0);

    let tint = mat3x4f(vertex_color(a), vertex_color(b), vertex_color(c)) * weights;
    let color = (material.base_color * tint * base_color_texel(index, at)).rgb;
    let occlusion = mix(1.0, occlusion_texel(index, at).r, material.occlusion_strength * u.params.occlusion);
    let finish = vec3f(occlusion, vec2f(material.roughness, material.metallic) * metallic_roughness_texel(index, at).gb);
    let glow = material.emissive * u.params.emission * emissive_texel(index, at).rgb;
    store(id.xy, color, side * normal, side * face, finish, glow);
}
