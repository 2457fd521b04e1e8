#import geometry/hit
#import lib/vectors
#import scene/maps

const NORMAL_SLOT = 2u;
const SLOTS = 5u;

// For a mesh without tangents: the direction in which the map's U grows, and on which side its V lies.
fn tangent_from_uvs(hit: Hit, map: Map, normal: vec3f) -> vec4f {
    let first = map_uv(map, hit.corners[1].uvs - hit.corners[0].uvs, 0.0);
    let second = map_uv(map, hit.corners[2].uvs - hit.corners[0].uvs, 0.0);
    let winding = sign(first.x * second.y - first.y * second.x);
    let along_u = winding * (hit.triangle.edges * vec2f(second.y, -first.y));
    // V runs down the image, and a normal map's green points up it.
    return vec4f(along_u, -winding * sign(dot(hit.triangle.face, normal)));
}

fn bumped(normal: vec3f, tangent: vec4f, texel: vec3f, scale: f32) -> vec3f {
    let across = unit_or(tangent.xyz - normal * dot(normal, tangent.xyz), vec3f(0.0));
    let bump = (2.0 * texel - 1.0) * vec3f(scale, scale, 1.0);
    return unit_or(mat3x3f(across, cross(normal, across) * tangent.w, normal) * bump, normal);
}

fn store(texel: vec2u, color: vec3f, normal: vec3f, face: vec3f, finish: vec3f) {
    textureStore(albedo_out, texel, vec4f(saturate(color), 1.0));
    textureStore(normal_out, texel, vec4f(normal, 1.0));
    textureStore(face_normal_out, texel, vec4f(face, 1.0));
    textureStore(surface_out, texel, vec4f(saturate(finish), 1.0));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(albedo_out)) { return; }
    let seen = textureLoad(ids, id.xy, 0).r;
    if seen == 0u {
        store(id.xy, vec3f(0.0), vec3f(0.0), vec3f(0.0), vec3f(0.0));
        return;
    }
    let hit = hit_at(id.xy, seen);
    let a = hit.corners[0];
    let b = hit.corners[1];
    let c = hit.corners[2];

    // Normals transform by the cofactor matrix, whose sign a mirroring turns.
    let handedness = select(1.0, -1.0, hit.instance.mirrored != 0u);
    let axes = hit.to_view;
    let cofactors = handedness * mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let face = handedness * unit_or(hit.triangle.face, vec3f(0.0, 0.0, 1.0));
    var normal = unit_or(cofactors * (mat3x4f(a.normal, b.normal, c.normal) * hit.weights).xyz, face);

    let index = hit.instance.material;
    let material = materials[index];
    let normal_map = maps[index * SLOTS + NORMAL_SLOT];
    if normal_map.lookup != 0u {
        let given = mat3x4f(vertex_tangent(a), vertex_tangent(b), vertex_tangent(c)) * hit.weights;
        var tangent = vec4f(axes * given.xyz, handedness * sign(given.w));
        if given.w == 0.0 { tangent = tangent_from_uvs(hit, normal_map, normal); }
        normal = bumped(normal, tangent, normal_texel(index, hit.at).xyz, material.normal_scale * u.params.bumps);
    }
    let side = select(1.0, -1.0, dot(face, hit.ray.step) > 0.0);

    let tint = mat3x4f(vertex_color(a), vertex_color(b), vertex_color(c)) * hit.weights;
    let color = (material.base_color * tint * base_color_texel(index, hit.at)).rgb;
    let occlusion = mix(1.0, occlusion_texel(index, hit.at).r, material.occlusion_strength * u.params.occlusion);
    let finish = vec2f(material.roughness, material.metallic) * metallic_roughness_texel(index, hit.at).gb;
    store(id.xy, color, side * normal, side * face, vec3f(occlusion, finish));
}
