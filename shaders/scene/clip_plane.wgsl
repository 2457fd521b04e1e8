// Implements interfaces/clipping for the clip_plane node, from `u.clipping`, which app/passes/scene/clip_plane.py
// describes. It also reads the `tags` of `materials`.

const CLIPS = true;

struct Cut {
    steps: f32,
    normal: vec3f,
    is_capped: bool,
    color: vec3f,
}

// How far a point is on the side of a plane that is cut away, in metres. It is below 0 if the plane spares the material.
fn height_over_plane(index: u32, position: vec3f, material: u32) -> f32 {
    let tag = u.clipping.tags[index].x;
    if tag >= 0.0 && (materials[material].tags & (1u << u32(tag))) == 0u { return -1.0; }
    return dot(u.clipping.planes[index], vec4f(position, 1.0));
}

fn clipping_planes(position: vec3f, material: u32) -> u32 {
    var found = 0u;
    for (var index = 0u; index < u.clipping.count; index++) {
        found |= u32(height_over_plane(index, position, material) > 0.0) << index;
    }
    return found;
}

fn is_clipped(position: vec3f, material: u32) -> bool {
    return clipping_planes(position, material) != 0u;
}

fn cut_along(origin: vec3f, step: vec3f, material: u32) -> Cut {
    var last = Cut();
    for (var index = 0u; index < u.clipping.count; index++) {
        let normal = u.clipping.planes[index].xyz;
        let descent = -dot(normal, step);
        let height = height_over_plane(index, origin, material);
        if descent > 0.0 && height > last.steps * descent {
            let cap = u.clipping.caps[index];
            last = Cut(height / descent, normal, cap.a > 0.0 && (materials[material].tags & u.clipping.closed) != 0u, cap.rgb);
        }
    }
    return last;
}
