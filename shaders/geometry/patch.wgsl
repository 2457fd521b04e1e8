// The interpolated vertex at a pixel, for looking up its material. Directions are in view space.
#import geometry/hit
#import lib/vectors
#import scene/maps

const JITTERED_FOOTPRINT = 0.7;  // TAA filters over the pixel too, so textures can be read half a mip sharper

struct Patch {
    material: u32,
    at: Coordinates,
    color: vec4f,
    face: vec3f,  // this and the next two are of the triangle's front
    normal: vec3f,
    tangent: vec4f,  // all 0 where the mesh has none
    side: f32,  // -1 where its back is seen
    triangle: Triangle,
    uv_edges: mat2x4f,
}

fn patch_at(texel: vec2u, seen: u32) -> Patch {
    let hit = hit_at(texel, seen);
    let a = vertex_of(hit.indices[0]);
    let b = vertex_of(hit.indices[1]);
    let c = vertex_of(hit.indices[2]);

    let uvs = mat3x4f(a.uvs, b.uvs, c.uvs);
    let size = textureDimensions(ids);
    let reach = select(1.0, JITTERED_FOOTPRINT, u.jitter.jittered != 0u);
    let across = weights_along(hit.triangle, ray_through(u.camera, sample_position(texel) + vec2f(reach, 0.0), size));
    let down = weights_along(hit.triangle, ray_through(u.camera, sample_position(texel) + vec2f(0.0, reach), size));

    let handedness = select(1.0, -1.0, determinant(hit.to_view) < 0.0);
    let face = handedness * unit_or(hit.triangle.face, vec3f(0.0, 0.0, 1.0));
    let normal = (mat3x4f(a.normal, b.normal, c.normal) * hit.weights).xyz;
    let tangent = mat3x4f(vertex_tangent(a), vertex_tangent(b), vertex_tangent(c)) * hit.weights;
    return Patch(
        hit.instance.material,
        Coordinates(uvs * hit.weights, uvs * (across - hit.exact), uvs * (down - hit.exact)),
        mat3x4f(vertex_color(a), vertex_color(b), vertex_color(c)) * hit.weights,
        face,
        unit_or(normal_matrix(hit.to_view) * normal, face),
        vec4f(hit.to_view * tangent.xyz, handedness * sign(tangent.w)),
        select(1.0, -1.0, dot(face, hit.ray.step) > 0.0),
        hit.triangle,
        mat2x4f(b.uvs - a.uvs, c.uvs - a.uvs),
    );
}

// For a mesh without tangents: the direction in which the map's U grows, and on which side its V lies.
fn tangent_from_uvs(here: Patch, map: Map) -> vec4f {
    let first = map_uv(map, here.uv_edges[0], 0.0);
    let second = map_uv(map, here.uv_edges[1], 0.0);
    let winding = sign(first.x * second.y - first.y * second.x);
    let along_u = winding * (here.triangle.edges * vec2f(second.y, -first.y));
    // V runs down the image, and a normal map's green points up it.
    return vec4f(along_u, -winding * sign(dot(here.triangle.face, here.normal)));
}

// The normal of the side that is seen, with a `texel` of `map` applied if there is one.
fn bumped(here: Patch, map: Map, texel: vec3f, scale: f32) -> vec3f {
    let normal = here.normal;
    if map.lookup == 0u { return here.side * normal; }
    var tangent = here.tangent;
    if tangent.w == 0.0 { tangent = tangent_from_uvs(here, map); }
    let across = unit_or(tangent.xyz - normal * dot(normal, tangent.xyz), vec3f(0.0));
    let bump = (2.0 * texel - 1.0) * vec3f(scale, scale, 1.0);
    return here.side * unit_or(mat3x3f(across, cross(normal, across) * tangent.w, normal) * bump, normal);
}
